// The frame of the page: routes, keys, the theme and the term box.
//
// A view is an async function of the address's parameters. It returns its `element`, and `refresh`, which hears of
// each change to the project. It may return `keys`, the element to `focus`, and what to do once it is `shown`.

import { currentPlace, route } from "./address.js";
import { Refusal, latestOnly, project } from "./api.js";
import { isSaving, undo } from "./deciding.js";
import { byId, failure, fill, h } from "./dom.js";
import { exportView, queryView } from "./engines.js";
import { watchGestures } from "./gestures.js";
import { historyView } from "./history.js";
import { notify } from "./notices.js";
import { queueView } from "./queue.js";
import { termView } from "./term.js";
import { askNewSet, setsView } from "./sets.js";
import { thresholdView } from "./threshold.js";
import { look, watch } from "./watch.js";

const VIEWS = {
  queue: queueView,
  sets: setsView,
  term: termView,
  query: queryView,
  threshold: thresholdView,
  history: historyView,
  export: exportView,
};
const tabs = [...document.querySelectorAll("nav a")];
const tabOf = (name) => tabs.find((tab) => tab.hash.split("?")[0] === `#${name === "term" ? "sets" : name}`);
let view = {};
let visits = 0;

async function show() {
  const token = location.hash.match(/^#token=(.+)/);
  if (token) localStorage.setItem("token", token[1]);
  if (!Object.hasOwn(VIEWS, currentPlace().view)) history.replaceState(null, "", "#queue");
  const { view: name, parameters } = currentPlace();
  const visit = ++visits;
  let missed = false;
  view = { refresh: () => (missed = true) };
  byId("view").inert = true;
  if (!project.identity) await look(isSaving);
  const next = project.identity
    ? await VIEWS[name](parameters).catch((error) => ({ element: failure(error, show), refresh: show }))
    : { refresh: show };
  if (visit !== visits) return;
  view = next;
  byId("panel").close();
  for (const tab of tabs) tab.ariaCurrent = tab === tabOf(name) ? "page" : null;
  Object.assign(fill(byId("view"), view.element), { scrollTop: 0, inert: false });
  home().focus({ preventScroll: true });
  view.shown?.();
  if (missed) view.refresh({});
}

const home = () => view.focus ?? byId("view");

const KEYS = {
  u: () => undo(),
  n: () => askNewSet(),
  t: () => byId("find-term").focus(),
  "/": () => (byId("view").querySelector("input[type=search]") ?? byId("find-term")).focus(),
  "?": () => byId("keys").showModal(),
  ...Object.fromEntries(tabs.map((tab, place) => [place + 1, () => tab.click()])),
};

const complete = latestOnly();

/** Complete the last of the terms in a box. Without the server there are no offers, and the page says why. */
async function offerTerms({ target }) {
  if (target.getAttribute("list") !== "completions") return;
  const [, before, start] = target.value.match(target.type === "text" ? /^(.*[,，、]\s*)?(.*)/ : /^()(.*)/);
  const { terms = [] } = start.trim() ? await complete("complete", { start: start.trim() }).catch(() => ({})) : {};
  fill(
    byId("completions"),
    terms.map((name) => h("option", { value: (before ?? "") + name })),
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
byId("find").addEventListener("submit", (event) => {
  event.preventDefault();
  const box = byId("find-term");
  if (box.value.trim()) location.hash = route("term", { term: box.value.trim() });
  box.value = "";
  byId("view").focus();
});
watchGestures((name) => view.keys?.[name] ?? KEYS[name], home);
addEventListener("input", offerTerms);
addEventListener("hashchange", show);
// A view's tab leads back to where the curator left it.
addEventListener("placed", ({ detail }) => (tabOf(detail.view).hash = detail.address));
addEventListener("changed", ({ detail }) => view.refresh(detail));
addEventListener("error", ({ message }) => notify("error", `The page failed: ${message}`));
addEventListener("unhandledrejection", (event) => {
  if (!event.reason.told) notify("error", event.reason.message);
  if (event.reason instanceof Refusal) event.preventDefault();
});
setTheme(localStorage.getItem("theme"));
show();
watch(isSaving);
