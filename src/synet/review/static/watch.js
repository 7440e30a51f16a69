// Watching the server: whether it answers, which project it serves, and what has changed there.

import { get, project } from "./api.js";
import { byId, h, number } from "./dom.js";
import { standing } from "./notices.js";

const PAUSE_MS = 2000;
const PATIENCE_MS = 6000;

let updates = 0;
let lost = false;

/** Take in what the server says of the project. */
export function update(state) {
  updates += 1;
  const { name, counts, unwritten, kept_edits: kept } = Object.assign(project, state);
  document.title = `${name} · synet`;
  byId("project-name").textContent = name;
  byId("waiting").textContent = number(counts.suggested);
  byId("contradictions").textContent = counts.contradictions ? number(counts.contradictions) : "";
  standing(
    "file",
    unwritten && `Your decisions are saved, but synonyms.txt is out of date. ${unwritten} Trying again…`,
  );
  standing(
    "edits",
    kept.length > 0 &&
      `Someone edited synonyms.txt by hand. Their version is kept as ${kept.join(", ")}. ` +
        "Make its changes here, and then delete it.",
  );
}

/** Ask once. It fires `changed` if the project has moved on without this tab, or is back in reach. */
export async function look(isSaving) {
  const before = updates;
  try {
    const state = await get("project", {}, { signal: AbortSignal.timeout(PATIENCE_MS) });
    standing("server", null);
    // An answer that crossed with a decision of this tab's may be older than it.
    if (before !== updates || isSaving()) return;
    const elsewhere = project.revision != null && state.revision !== project.revision;
    update(state);
    if (elsewhere || lost) dispatchEvent(new CustomEvent("changed", { detail: { elsewhere } }));
    lost = false;
  } catch (error) {
    lost = true;
    const reload =
      error.swapped && h("button.small", { onclick: () => location.replace(location.pathname) }, "Open it");
    standing("server", error.message + (isSaving() ? " Your last decisions are not saved yet." : ""), reload);
  }
}

export async function watch(isSaving) {
  document.addEventListener("visibilitychange", () => document.hidden || look(isSaving));
  for (;;) {
    await new Promise((wake) => setTimeout(wake, PAUSE_MS));
    if (!document.hidden) await look(isSaving);
  }
}
