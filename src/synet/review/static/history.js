// Every decision, and those that contradict each other.

import { get, latestOnly, project } from "./api.js";
import { confirm, handleOf, undo } from "./deciding.js";
import { counted, fillFrom, h } from "./dom.js";
import { listing } from "./listing.js";
import { describe } from "./words.js";

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function decisionRow(decision, ...actions) {
  const { id, time, by, source, note, undone } = decision;
  const onclick = () => undo(handleOf(decision));
  return h(
    `li.${undone ? "undone" : ""}`,
    h("span.muted.id", String(id)),
    h("span.what", describe(decision), note && h("span.muted", ` · ${note}`)),
    h("span.muted", [by, source, when(time)].filter(Boolean).join(" · ")),
    actions,
    undone
      ? h("span.tag", { title: when(undone) }, "undone")
      : h("button.small", { onclick, "aria-label": `Undo decision ${id}` }, "Undo"),
  );
}

function contradictionCard({ holds, against, message }, seen) {
  const row = (decision) =>
    decisionRow(decision, h("button.small", { onclick: () => confirm(decision, seen) }, "Confirm"));
  return h("div.card.contradiction", h("p", message), h("ul.rows", [holds, ...against].map(row)));
}

export async function historyView(parameters) {
  const getContradictions = latestOnly(() => get("contradictions"));
  const contradictions = h("section");
  const decisions = listing("history", parameters, {
    label: "Search the decisions",
    moreLabel: "Older decisions",
    heading: () => "Decisions, newest first",
    row: (decision) => decisionRow(decision),
    none: "No decisions yet. They will be listed here, and each can be undone.",
  });
  const cards = ({ rows, revision }) =>
    rows.length > 0 && [
      h("h3", counted(project.counts.contradictions, "contradiction")),
      rows.map((one) => contradictionCard(one, revision)),
    ];
  const refresh = () => Promise.all([fillFrom(contradictions, getContradictions, cards), decisions.refresh()]);

  await refresh();
  const head = h("header.page-head", h("h1", "History"), decisions.box);
  return { element: h("div.page", head, contradictions, decisions.element), refresh };
}
