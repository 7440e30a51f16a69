// Talking to the server.

import { query } from "./address.js";

/** What the server says of the project, kept current. The tab belongs to the first project that it sees. */
export const project = {};

/** A failure that the curator can mend, as opposed to a fault in the page. */
export class Refusal extends Error {}

async function request(path, options) {
  const token = localStorage.getItem("token");
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(project.identity && { "Synet-Project": project.identity }),
  };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
    throw new Refusal("The server does not answer. Is “synet review” still running?");
  });
  const body = await response.json().catch(() => ({ error: `The server failed (${response.status}). See its log.` }));
  if (body.error) throw Object.assign(new Refusal(body.error), body, { status: response.status });
  return body;
}

/** Each answer holds the `revision` that it was read at. */
export const get = (path, parameters = {}, options = {}) => request(`${path}?${query(parameters)}`, options);
export const post = (path, body) => request(path, { method: "POST", body: JSON.stringify(body) });

/** One request at a time, which settles only if no later one is asked for: a slow answer never wins. */
export function latestOnly(ask = get) {
  const never = () => new Promise(() => {});
  let calls = 0;
  let busy;
  return async (...parameters) => {
    const call = ++calls;
    await busy;
    if (call !== calls) return never();
    const answer = ask(...parameters);
    await (busy = answer.catch(() => {}));
    return call === calls ? answer : never();
  };
}
