// The queue's pane: one pair, what each key would do to the rules, and the evidence.

import { get, latestOnly } from "./api.js";
import { counted, empty, fill, fillFrom, h, key, meter, termLink } from "./dom.js";
import { effectOf } from "./effect.js";
import { evidence, statusTag } from "./evidence.js";
import { KINDS, ORIGINS, signOf } from "./words.js";

/** The decisions on a pair, by their keys. */
export const CHOICES = {
  a: { name: "accept", label: "Accept" },
  m: { name: "merge", label: "Merge", title: "Make one set of these two terms and their synonyms" },
  r: { name: "reject", label: "Reject" },
  o: {
    name: "forward",
    label: "One way →",
    unfolded: 2,
    title: "A search for the first term finds the second, and not the reverse",
  },
  b: {
    name: "backward",
    label: "← One way",
    unfolded: 2,
    title: "A search for the second term finds the first, and not the reverse",
  },
};

/** `onshown` hears of a pair whose details are on the screen. */
export function pairPane(onshown) {
  const head = h("header.pair-head");
  const body = h("div.pair-body");
  const getPair = latestOnly(
    async (pair) => pair && get("pair", { left: pair.left, right: pair.right, deciding: true }),
  );
  let current = null;

  /** Show a pair, or else why there is none. */
  function show(pair, ...reason) {
    const moved = current !== pair;
    current = pair;
    showHead(pair);
    fillFrom(
      body,
      () => getPair(pair),
      (details) => {
        if (moved) body.scrollTop = 0;
        if (!pair) return reason.length > 0 && empty(...reason);
        onshown(pair, details);
        showHead(pair, details.explanation.finding?.evidence);
        return [
          choices(details.choices),
          h("div.evidence", h("p.verdict", details.explanation.message), evidence(details)),
        ];
      },
    );
  }

  function showHead(pair, records = []) {
    head.hidden = !pair;
    if (!pair) return;
    const frequency = Math.max(0, ...records.map((record) => record.frequency));
    const fact = (count, title, ...words) => count > 0 && h("span", { title }, counted(count, ...words));
    const side = (style, name) => h(`span.${style}`, termLink(name));
    fill(
      head,
      h("h1", side("first", pair.left), h("span.sign", ` ${signOf(pair)} `), side("second", pair.right)),
      h(
        "p.facts",
        statusTag(pair.status),
        meter(pair.probability),
        pair.kind !== "synonym" && h("span", KINDS[pair.kind], pair.direction === "forward" && ", one way"),
        pair.kind === "synonym" && pair.direction === "forward" && h("span", "One way"),
        h("span", ORIGINS[pair.origin]),
        fact(frequency, "Of the rarer term, in your documents", "mention"),
        fact(pair.searches, "With one of the terms, in your log", "search", "searches"),
        pair.rescued > 0 &&
          h("span.tag.added", `${counted(pair.rescued, "search finds", "searches find")} nothing without it`),
      ),
    );
  }

  return { head, body, show, scroll: (pages) => body.scrollBy(0, 0.8 * pages * body.clientHeight) };
}

function choices(offered) {
  const rows = Object.entries(CHOICES)
    .filter(([, { name }]) => offered[name].effect)
    .map(([letter, { name, label, unfolded }]) =>
      h(
        "li",
        { "data-choice": name },
        h("span.label", key(letter.toUpperCase()), label),
        effectOf(offered[name].effect, unfolded),
      ),
    );
  return h("section.outcomes", h("h3", "What each choice does"), h("ul.rows.choices", rows));
}
