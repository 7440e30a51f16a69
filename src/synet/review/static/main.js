// The frame of the page: routes, keys, the theme and the term box.
//
// A view is an async function of the address's parameters. It returns its element, and may return `keys`, `focus`,
// and `decided`, which hears of each decision and undo.

import { Refusal, latestOnly, loadProject, project, undo } from "./api.js";
import { byId, empty, fill, h, route, toast } from "./dom.js";
import { exportView, queryView } from "./engines.js";
import { historyView } from "./history.js";
import { queueView } from "./queue.js";
import { termView } from "./senses.js";
import { thresholdView } from "./threshold.js";

const VIEWS = {
  queue: queueView,
  term: termView,
  query: queryView,
  threshold: thresholdView,
  history: historyView,
  export: exportView,
};
const tabs = [...document.querySelectorAll("nav a")];
let view = {};
let visits = 0;

async function show() {
  const token = location.hash.match(/^#token=(.+)/);
  if (token) {
    localStorage.setItem("token", token[1]);
    history.replaceState(null, "", "#queue");
  }
  const [, asked, parameters] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const name = Object.hasOwn(VIEWS, asked) ? asked : "queue";
  const visit = ++visits;
  view = {};
  let next;
  try {
    await loadProject();
    next = await VIEWS[name](new URLSearchParams(parameters));
  } catch (error) {
    next = { element: empty("This view cannot be shown", error.message) };
  }
  if (visit !== visits) return;
  view = next;
  byId("panel").close();
  for (const tab of tabs) tab.ariaCurrent = tab.hash.split("?")[0] === `#${name}` ? "page" : null;
  // A view's tab leads back to where the curator left it.
  tabs.find((tab) => tab.ariaCurrent).hash = `#${name}?${parameters}`;
  document.title = `${project.name ?? "review"} · synet`;
  fill(byId("view"), view.element).scrollTop = 0;
  (view.focus ?? byId("view")).focus({ preventScroll: true });
  view.shown?.();
}

const KEYS = {
  u: () => undo(),
  t: () => byId("find-term").focus(),
  "/": () => (byId("view").querySelector("input[type=search]") ?? byId("find-term")).focus(),
  "?": () => byId("keys").showModal(),
  ...Object.fromEntries(tabs.map((tab, place) => [place + 1, () => tab.click()])),
};
const REPEATING_KEYS = new Set(["j", "k", "arrowdown", "arrowup"]);

function onKey(event) {
  const name = event.key?.toLowerCase();
  const command = event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
  if (command || event.isComposing || document.querySelector("dialog[open]")) return;
  const { target } = event;
  if (target.matches("input[type=search], input[type=text], select")) {
    if (name !== "escape") return;
    event.preventDefault();
    return byId("view").focus();
  }
  const action = view.keys?.[name] ?? KEYS[name];
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not decide a hundred pairs unseen.
  if (!event.repeat || REPEATING_KEYS.has(name)) action();
}

const complete = latestOnly();

async function offerTerms({ target }) {
  if (target.getAttribute("list") !== "completions") return;
  const terms = target.value.trim() ? await complete("complete", { start: target.value.trim() }) : [];
  fill(
    byId("completions"),
    terms.map((value) => h("option", { value })),
  );
}

function setTheme(theme) {
  if (theme) localStorage.setItem("theme", (document.documentElement.dataset.theme = theme));
}

byId("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  setTheme((document.documentElement.dataset.theme ?? system) === "dark" ? "light" : "dark");
});
byId("show-keys").addEventListener("click", KEYS["?"]);
byId("find-term").setAttribute("list", "completions");
byId("find").addEventListener("submit", (event) => {
  event.preventDefault();
  const box = byId("find-term");
  if (box.value.trim()) location.hash = route("term", { term: box.value.trim() });
  box.value = "";
  byId("view").focus();
});
addEventListener("keydown", onKey);
addEventListener("input", offerTerms);
// In a menu, letters choose an option. After a choice by mouse, they should go back to deciding.
let pointing = false;
addEventListener("pointerdown", () => (pointing = true));
addEventListener("keydown", () => (pointing = false));
addEventListener("change", ({ target }) => pointing && target.matches("select") && view.focus?.focus());
addEventListener("hashchange", show);
addEventListener("decided", (event) => view.decided?.(event.detail));
addEventListener("unhandledrejection", (event) => {
  toast("error", event.reason.message);
  if (event.reason instanceof Refusal) event.preventDefault();
});
setTheme(localStorage.getItem("theme"));
show();
