// A term's page. Its senses are the nodes of a graph, and are edited in place.

import { route } from "./address.js";
import { latestOnly } from "./api.js";
import { between, byId, counted, empty, fillFrom, h, score, term, termLink, termList } from "./dom.js";
import { deciding, effectBox } from "./effect.js";
import { pairRow, showEvidence } from "./evidence.js";
import { drawGraph } from "./graph.js";
import { senseCard } from "./sense.js";
import { askNewSet } from "./sets.js";

export async function termView({ term: asked = "", start }) {
  const getTerm = latestOnly();
  const content = h("div.page.wide");
  const [peek, showEffect] = effectBox();
  /** What the curator has begun in each sense, which outlasts a redraw. */
  const drafts = new Map();

  const load = () =>
    getTerm("term", { term: asked, start }).catch((error) => {
      if (!error.near) throw error;
      return { near: error.near };
    });

  async function refresh() {
    const typing = document.activeElement.matches("input[type=text]");
    const sense = document.activeElement.closest(".sense")?.id;
    showEffect(null);
    await fillFrom(content, load, (page) =>
      page.near ? unknownTerm(asked, page.near) : termPage({ ...page, drafts, showEffect }),
    );
    // The keyboard stays in the sense that was just edited.
    const card = sense && document.activeElement === document.body && byId(sense);
    if (card) (typing ? card.querySelector("input[type=text]") : card).focus({ preventScroll: true });
  }

  await refresh();
  return { element: h("div", content, h("div.peek", peek)), refresh };
}

function unknownTerm(name, near) {
  const advice = near.length ? ["Did you mean ", termList(near, 8, termLink), "?"] : "Check its spelling.";
  const button = h("button", { onclick: () => askNewSet(name) }, "Give it synonyms");
  return [empty(["Nothing on ", term(name)], advice), h("p.centred", button)];
}

function termPage(page) {
  const { term: name, entry, sets, graph, start, size, total, revision, showEffect } = page;
  const cards = sets.map((set, place) => senseCard(page, set, start + place + 1));
  const turn = (label, from) => h("a", { href: route("term", { term: name, start: from }) }, label);
  const other = (pair) => (pair.left === name ? pair.right : pair.left);
  const button = (action, label, pair) => {
    const change = () => ({ action, left: [pair.left], right: [pair.right] });
    return h(`button.small.${action}`, deciding(change, revision, showEffect), label);
  };
  const list = (title, rows) => rows.length > 0 && h("section", h("h3", title), h("ul.rows", rows));
  const pairRows = (pairs, actions) => pairs.map((pair) => pairRow(pair, term(other(pair)), actions(pair)));
  const numberOf = (id) => start + 1 + sets.findIndex((set) => set.id === id);
  return [
    h(
      "header.page-head",
      h("h1", term(name)),
      h(
        "p.facts",
        h("span", total ? counted(total, "sense") : "In no set"),
        entry.variants.length > 0 && h("span", "Other forms: ", between(entry.variants.map(termLink), ", ")),
        entry.other_cases.length > 0 && h("span", "See also: ", between(entry.other_cases.map(termLink), ", ")),
        start > 0 && turn("Earlier senses", Math.max(0, start - size)),
        start + size < total && turn("More senses", start + size),
      ),
      h("button.apart", { onclick: () => askNewSet(name) }, "New sense…"),
    ),
    sets.length > 0 && drawGraph(name, cards, sets, graph),
    list(
      "Why the senses are apart",
      graph.gaps.map((gap) => gapRow(name, gap, numberOf)),
    ),
    list(
      "Rules of their own",
      entry.rules.map((rule) => ruleRow(rule, button)),
    ),
    list(
      "Suggested",
      pairRows(entry.suggested, (pair) => [button("accept", "Accept", pair), button("reject", "Reject", pair)]),
    ),
    list(
      "Rejected",
      pairRows(entry.rejected, (pair) => button("accept", "Accept", pair)),
    ),
  ];
}

function gapRow(name, { senses, left, right, probability, decision }, numberOf) {
  const why = decision ? `decision ${decision}` : `at best ${score(probability)}`;
  const chain = between([left, name, right].map(term), " ~ ");
  return h(
    "li",
    h("button.plain", { onclick: () => showEvidence(left, right), title: "Show the evidence" }, chain),
    h("span.muted", `senses ${senses.map(numberOf).join(" and ")} · ${why}`),
  );
}

function ruleRow({ inputs, outputs }, button) {
  const found = outputs.filter((name) => inputs.length > 1 || name !== inputs[0]);
  const pair = inputs.length === 1 && found.length === 1 && { left: inputs[0], right: found[0] };
  return h(
    "li",
    h("span.what", termList(inputs, 20, termLink), " → ", termList(found, 20, termLink)),
    pair && h("button.plain.muted", { onclick: () => showEvidence(pair.left, pair.right) }, "why?"),
    pair && button("reject", "Reject", pair),
  );
}
