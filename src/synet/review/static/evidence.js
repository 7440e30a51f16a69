// The evidence on two terms: bridges, sentences with their mentions marked, and the senses that each term has.

import { get } from "./api.js";
import { between, counted, h, langOf, meter, openDialog, score, term, termLink } from "./dom.js";

export const ORIGINS = {
  pattern: "Stated in the text",
  transitive: "Through a bridge",
  neighbour: "Used alike",
  known: "Known pair",
};
const FIRST_SENTENCES = 4;

export const statusTag = (status) => h(`span.tag.${status}`, status);

export function evidence({ explanation, senses }, offer) {
  const { left, right, finding, steps, bridges } = explanation;
  const tone = (name) => (name === left ? "first" : name === right ? "second" : "middle");
  const own = finding?.evidence ?? [];
  const weighed = own.flatMap((pair) =>
    [
      [pair.left, pair.left_support],
      [pair.right, pair.right_support],
    ]
      .filter(([, support]) => support.length)
      .map(([end, support]) => ({ left: end, right: pair.bridge, support, reason: "as the verifier weighed them" })),
  );
  const isWeighed = (step) =>
    weighed.some((bag) => [step.left, step.right].every((t) => t === bag.left || t === bag.right));
  const pairs = [
    ...own.filter((pair) => pair.origin !== "transitive" || pair.support.length),
    ...weighed,
    ...steps.filter((step) => !isWeighed(step)).map((step) => step.evidence[0] ?? { ...step, support: [] }),
  ];
  return [
    bridges.length > 0 &&
      h(
        "section",
        h("h3", "Bridges"),
        bridges.map((bridge) => bridgeRow(bridge, tone)),
      ),
    senses.flat().length > 0 &&
      h(
        "section",
        h("h3", "Accepted so far"),
        h("dl.so-far", sensesOf(left, senses[0]), sensesOf(right, senses[1])),
        offer,
      ),
    pairs.map((pair) => pairSection(pair, tone)),
  ];
}

function bridgeRow({ left, term: middle, right, refused, probability, reason }, tone) {
  const node = (name) => h(`span.node.${tone(name)}`, termLink(name));
  const verdict = refused ? "not joined" : "joined";
  return h(
    "div.bridge",
    h("span.chain", node(left), h("span.wire"), node(middle), h("span.wire"), node(right)),
    h(
      "span.muted",
      [verdict, probability == null ? "not judged" : score(probability), reason].filter(Boolean).join(" · "),
    ),
  );
}

function pairSection(pair, tone) {
  const bag = pair.support.toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
  const sentences = bag.map((support) => sentence(support, tone(pair.left), tone(pair.right)));
  const origin = ORIGINS[pair.origin] ?? (pair.decision && "Your decision");
  const source = [origin, pair.reason !== origin?.toLowerCase() && pair.reason].filter(Boolean).join(" · ");
  const rest = sentences.slice(FIRST_SENTENCES);
  return h(
    "section.support",
    h(
      "header",
      h("h4", term(pair.left), h("span.muted", " ~ "), term(pair.right)),
      h("span.muted", { lang: langOf(source) }, source),
      !["known", "decision", undefined].includes(pair.origin) && meter(pair.probability),
    ),
    sentences.length ? sentences.slice(0, FIRST_SENTENCES) : h("p.muted.none", "No sentence was kept for this pair."),
    rest.length > 0 && h("details", h("summary", counted(rest.length, "more sentence")), rest),
  );
}

function sentence({ text, first, second, document, weight }, firstTone, secondTone) {
  const characters = [...text]; // Spans count code points, where a string counts UTF-16 units.
  const parts = [];
  let done = 0;
  for (const [[start, end], tone] of [
    [first, firstTone],
    [second, secondTone],
  ].sort((a, b) => a[0][0] - b[0][0])) {
    const from = Math.max(start, done);
    if (end <= from) continue;
    parts.push(characters.slice(done, from).join(""), h(`mark.${tone}`, characters.slice(from, end).join("")));
    done = end;
  }
  return h(
    "figure",
    h("blockquote", { lang: langOf(text), dir: "auto" }, parts, characters.slice(done).join("")),
    h("figcaption", term(document), weight != null && h("span.weight", "weight", meter(weight))),
  );
}

function sensesOf(name, sets) {
  const lines = sets.map(({ terms }) => {
    const others = terms.filter((other) => other !== name);
    return h("span.set", between(others.slice(0, 8).map(term), ", "), others.length > 8 && ", …");
  });
  return [h("dt", termLink(name)), h("dd", lines.length ? lines : h("span.muted", "no synonyms"))];
}

/** The evidence on two terms, in a dialog. */
export async function showEvidence(left, right) {
  const pair = await get("pair", { left, right });
  openDialog(`${left} ~ ${right}`, h("p.verdict", pair.explanation.message), evidence(pair));
}

/** A row for a list of pairs, which opens their evidence. */
export function pairRow(pair, label, ...actions) {
  const open = h(
    "button.plain",
    { onclick: () => showEvidence(pair.left, pair.right), title: "Show the evidence" },
    label,
  );
  return h(
    "li",
    open,
    h("span.muted", pair.decision ? "Your decision" : ORIGINS[pair.origin]),
    meter(pair.probability),
    actions,
  );
}
