// This tab's changes to the project. A change is `{action, left, right}`, and `seen` the revision that it was made on.

import { Refusal, post, project } from "./api.js";
import { byId, h, key, number } from "./dom.js";
import { clearWarnings, notify, say } from "./notices.js";
import { update } from "./watch.js";
import { describe } from "./words.js";

let lastChange = Promise.resolve();
let waiting = 0;

export const isSaving = () => waiting > 0;

/** Changes reach the server in the order of the keys that made them. */
function inTurn(change) {
  const count = (step, mark) => {
    waiting += step;
    byId("saving").textContent = waiting ? `Saving ${waiting > 1 ? number(waiting) : ""}…` : mark;
    byId("saving").classList.toggle("suggested", waiting > 0);
  };
  count(1);
  const result = lastChange.then(change);
  lastChange = result.then(
    () => count(-1, "Saved"),
    () => count(-1, ""),
  );
  return result;
}

// Keys may come faster than answers, so this tab's own changes never make its decision on a pair stale: each revision
// that it left leads to the one that it made. Other changes rest on all that the view showed, and get no such leave.
const PAIR_ACTIONS = new Set(["accept", "reject", "one-way"]);
const successors = new Map();
const caughtUp = (revision) => (successors.has(revision) ? caughtUp(successors.get(revision)) : revision);

// The tab remembers its own decisions, so that U never undoes another tab's.
const made = () => JSON.parse(sessionStorage.getItem(`made ${project.identity}`) ?? "[]");
const remember = (keys) => sessionStorage.setItem(`made ${project.identity}`, JSON.stringify(keys.slice(-1000)));
const forget = (handle) => remember(made().filter((other) => other !== handle));

/** What names a decision to undo, or all that were made with it. */
export const handleOf = (decision) => (decision.size > 1 ? decision.batch : decision.key);

async function send(path, body, what) {
  const outcome = await post(path, body).catch((error) => {
    say();
    notify("error", h("b", "Not saved"), ": ", what, ". ", error.message);
    if (error.stale) dispatchEvent(new CustomEvent("changed", { detail: { elsewhere: true } }));
    throw Object.assign(error, { told: true });
  });
  const { decision, repeated, warnings, revision: was, state } = outcome;
  const elsewhere = was !== project.revision;
  if (was !== state.revision) successors.set(was, state.revision);
  update(state);
  const handle = handleOf(decision);
  forget(handle);
  if (!decision.undone) remember([...made(), handle]);
  say(
    h("span", decision.undone ? "Undone: " : repeated && "Already so: ", describe(decision)),
    !decision.undone && h("button.quiet.small", { onclick: () => undo(handle) }, "Undo", key("U")),
  );
  clearWarnings();
  for (const warning of warnings) notify("warning", warning);
  dispatchEvent(new CustomEvent("changed", { detail: { decision, elsewhere } }));
  return decision;
}

function write(path, body, seen, what) {
  const onPair = PAIR_ACTIONS.has(body.change?.action);
  return inTurn(() => send(path, { ...body, seen: onPair ? caughtUp(seen) : seen }, what));
}

export const decide = (change, seen) => write("decide", { change }, seen, describe(change));
export const confirm = (decision, seen) => write("confirm", { key: decision.key }, seen, describe(decision));
export const setThreshold = (value, seen) => write("threshold", { value }, seen, `The threshold of ${value}`);
export const decideAll = (action, filter, seen) => write("all", { action, filter }, seen, "The decision on all");

/** Undo a decision, or else this tab's last. */
export function undo(handle) {
  return inTurn(async () => {
    handle ??= made().at(-1);
    if (handle == null) return say("This tab has nothing to undo. Older decisions are under History.");
    await send("undo", { key: handle }, "Undo").catch((error) => {
      // It is undone already, or gone, so the next U goes on to the one before.
      if (error instanceof Refusal && error.status === 400) forget(handle);
      throw error;
    });
  });
}

addEventListener("beforeunload", (event) => isSaving() && event.preventDefault());
