// The evidence on two terms: synonyms that they share, sentences, searches and titles, and the senses of each.

import { get } from "./api.js";
import { counted, h, langOf, meter, openDialog, score, term, termLink, termList } from "./dom.js";
import { ORIGINS, signOf } from "./words.js";

const FIRST_EXAMPLES = 4;

export const statusTag = (status) => h(`span.tag.${status}`, status);

export function evidence({ explanation, senses }) {
  const { left, right, finding, steps, bridges } = explanation;
  const tone = (name) => (name === left ? "first" : name === right ? "second" : "middle");
  const own = finding?.evidence ?? [];
  const weighed = own.flatMap((pair) =>
    [
      [pair.left, pair.left_support],
      [pair.right, pair.right_support],
    ]
      .filter(([, support]) => support.length)
      .map(([end, support]) => ({ left: end, right: pair.bridge, support, reason: "the most telling first" })),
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
        h("h3", "Shared synonyms"),
        bridges.map((bridge) => bridgeRow(bridge, tone)),
      ),
    senses.flat().length > 0 &&
      h("section", h("h3", "Accepted so far"), h("dl.so-far", sensesOf(left, senses[0]), sensesOf(right, senses[1]))),
    pairs.map((pair) => pairSection(pair, tone)),
  ];
}

function bridgeRow({ left, term: middle, right, refused, probability, reason }, tone) {
  const node = (name) => h(`span.node.${tone(name)}`, termLink(name));
  const verdict = refused ? "not in one set" : "in one set";
  return h(
    "div.bridge",
    h("span.chain", node(left), h("span.wire"), node(middle), h("span.wire"), node(right)),
    h("span.muted", [verdict, probability != null && score(probability), reason].filter(Boolean).join(" · ")),
  );
}

function pairSection(pair, tone) {
  const bag = pair.support.toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
  const sentences = bag.map((support) => sentence(support, tone(pair.left), tone(pair.right)));
  const origin = ORIGINS[pair.origin] ?? (pair.decision && "Your decision");
  const source = [origin, pair.reason !== origin?.toLowerCase() && pair.reason].filter(Boolean).join(" · ");
  const figures = [...(pair.examples ?? []).map((one) => example(one, pair, tone)), ...sentences];
  const rest = figures.slice(FIRST_EXAMPLES);
  return h(
    "section.support",
    h(
      "header",
      h("h4", term(pair.left), h("span.muted", ` ${signOf(pair)} `), term(pair.right)),
      h("span.muted", { lang: langOf(source) }, source),
      !["known", "decision", undefined].includes(pair.origin) && meter(pair.probability),
    ),
    figures.length ? figures.slice(0, FIRST_EXAMPLES) : h("p.muted.none", "No example was kept for this pair."),
    rest.length > 0 && h("details", h("summary", counted(rest.length, "more example")), rest),
  );
}

/** A search from the log, or a document's title, with the pair's terms marked where they stand as they are spelled. */
function example({ kind, text, count }, { left, right }, tone) {
  const spanOf = (name) => {
    const start = text.toLowerCase().indexOf(name.toLowerCase());
    return start < 0 ? [0, 0] : [start, start + name.length].map((end) => [...text.slice(0, end)].length);
  };
  const [what, verb] = kind === "query" ? ["A search", "made"] : ["A title", "seen"];
  const document = count > 1 ? `${what}, ${verb} ${counted(count, "time")}` : what;
  return sentence({ text, first: spanOf(left), second: spanOf(right), document }, tone(left), tone(right));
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
    return h("span.set", termList(others));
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
