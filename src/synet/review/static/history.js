// Every decision, and those that contradict each other.

import { decide, describe, get, project, undo } from "./api.js";
import { counted, empty, fill, h } from "./dom.js";

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function decisionRow(decision, ...actions) {
  const { id, time, source, note, undone } = decision;
  return h(
    `li.${undone ? "undone" : ""}`,
    h("span.muted.id", String(id)),
    h("span.what", describe(decision), note && h("span.muted", ` · ${note}`)),
    h("span.muted", `${source} · ${when(time)}`),
    actions,
    undone
      ? h("span.tag", { title: when(undone) }, "undone")
      : h("button.small", { onclick: () => undo(id), "aria-label": `Undo decision ${id}` }, "Undo"),
  );
}

function contradictionCard({ holds, against, message }) {
  const confirm = h("button.small", { onclick: () => decide(holds.action, holds.left, holds.right) }, "Confirm");
  return h(
    "div.card.contradiction",
    h("p", message),
    h(
      "ul.rows",
      decisionRow(holds, confirm),
      against.map((other) => decisionRow(other)),
    ),
  );
}

export async function historyView() {
  const element = h("div.page");

  async function render() {
    const [first, contradictions] = await Promise.all([get("history"), get("contradictions")]);
    const count = project.counts.contradictions;
    const list = h("ul.rows");
    const older = h(
      "button",
      { onclick: async () => add(await get("history", { before: oldest })) },
      "Older decisions",
    );
    let oldest;

    function add({ decisions, more }) {
      list.append(...decisions.map((decision) => decisionRow(decision)));
      oldest = decisions.at(-1)?.id;
      older.hidden = !more;
    }

    add(first);
    if (oldest == null)
      return fill(element, empty("No decisions yet", "They will be listed here, and each can be undone."));
    fill(
      element,
      h("header.page-head", h("h1", "History")),
      count > 0 && h("section", h("h3", counted(count, "contradiction")), contradictions.map(contradictionCard)),
      h("section", h("h3", "Decisions, newest first"), list, older),
    );
  }

  await render();
  return { element, decided: render };
}
