// Talking to the server, and this tab's decisions.

import { between, byId, h, key, number, term, toast } from "./dom.js";

/** What the server says of the project, kept current. */
export const project = {};

/** A failure that the curator can mend, as opposed to a fault in the page. */
export class Refusal extends Error {}

async function request(path, options = {}) {
  const token = localStorage.getItem("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
    throw new Refusal("The server does not answer. Start `synet review` again.");
  });
  const body = await response.json().catch(() => ({ error: `The server failed (${response.status}). See its log.` }));
  if (!response.ok) throw Object.assign(new Refusal(body.error), body);
  return body;
}

export function get(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null);
  return request(`${path}?${new URLSearchParams(given)}`);
}

/** A `get` whose promise settles only if no later call has been made, so that a slow answer never wins. */
export function latestOnly() {
  let calls = 0;
  return async (...parameters) => {
    const call = ++calls;
    const answer = get(...parameters);
    await answer.catch(() => {});
    return call === calls ? answer : new Promise(() => {});
  };
}

export async function loadProject() {
  Object.assign(project, await get("project"));
  byId("project-name").textContent = project.name;
  showCounts();
}

function showCounts() {
  byId("waiting").textContent = number(project.counts.suggested);
  byId("contradictions").textContent = project.counts.contradictions ? number(project.counts.contradictions) : "";
}

let lastChange = Promise.resolve();

/** Changes reach the server in the order of the keys that made them. */
function inTurn(change) {
  const result = lastChange.then(change);
  lastChange = result.catch(() => {});
  return result;
}

// The tab remembers its own decisions, so that U never undoes another tab's.
const made = () => JSON.parse(sessionStorage.getItem(`made ${project.folder}`) ?? "[]");
const remember = (ids) => sessionStorage.setItem(`made ${project.folder}`, JSON.stringify(ids.slice(-1000)));

async function post(path, body) {
  const outcome = await request(path, { method: "POST", body: JSON.stringify(body) });
  const { decision } = outcome;
  project.counts = outcome.counts;
  if (decision.undone) toast("done", h("span", "Undone: ", describe(decision)));
  else
    toast("done", h("span", describe(decision)), h("button", { onclick: () => undo(decision.id) }, "Undo", key("U")));
  for (const warning of outcome.warnings) toast("warning", warning);
  dispatchEvent(new CustomEvent("decided", { detail: decision }));
  showCounts();
  return decision;
}

export function decide(action, left, right) {
  return inTurn(async () => {
    const decision = await post("decide", { action, left, right }).catch((error) => {
      throw new Refusal(`Not saved: ${action} ${left.join(", ")} and ${right.join(", ")}. ${error.message}`);
    });
    remember([...made(), decision.id]);
    return decision;
  });
}

export function setThreshold(value) {
  return inTurn(async () => {
    await request("threshold", { method: "POST", body: JSON.stringify({ value }) });
    await loadProject();
  });
}

export function undo(id) {
  return inTurn(async () => {
    id ??= made().at(-1);
    if (id == null) return toast("done", "This tab has nothing to undo. Older decisions are under History.");
    const forget = () => remember(made().filter((other) => other !== id));
    await post("undo", { decision: id }).then(forget, (error) => {
      if (error.error) forget();
      throw error;
    });
  });
}

/** A decision in words. */
export function describe({ action, left, right }) {
  const side = (terms) => h("b", between(terms.slice(0, 8).map(term), ", "), terms.length > 8 && ", …");
  const [a, b] = [side(left), side(right)];
  if (action === "one-way") return ["One way: ", a, " → ", b];
  if (left.length + right.length === 2)
    return action === "accept" ? ["Accepted ", a, " = ", b] : ["Rejected ", a, " ≠ ", b];
  if (left.length === 1) return action === "accept" ? ["Added ", a, " to ", b] : ["Removed ", a, " from ", b];
  return action === "accept" ? ["Merged ", a, " with ", b] : ["Split ", a, " from ", b];
}
