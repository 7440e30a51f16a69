// A term's page. Its senses are the nodes of a graph, and are edited in place.

import { decide, get, latestOnly } from "./api.js";
import { between, byId, counted, empty, fill, form, h, key, openDialog, route, score, term, termLink } from "./dom.js";
import { pairRow, showEvidence } from "./evidence.js";
import { drawGraph } from "./graph.js";

const FIRST_TERMS = 10;

const termBox = (label) =>
  h("input", {
    type: "text",
    list: "completions",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    required: true,
  });

export async function termView(parameters) {
  const element = h("div.page.wide");
  if (!parameters.get("term")) {
    return { element: fill(element, empty("See a term’s senses", "Press ", key("T"), " and type a term.")) };
  }
  const getTerm = latestOnly();
  const opened = new Set();

  async function render() {
    const asked = { term: parameters.get("term"), start: parameters.get("start") };
    const page = await getTerm("term", asked).catch((error) => {
      if (!error.near) throw error;
      return { near: error.near };
    });
    const typing = document.activeElement.matches("input[type=text]");
    const sense = document.activeElement.closest(".sense")?.id;
    fill(element, page.near ? unknownTerm(asked.term, page.near) : termPage(page, opened));
    // The keyboard stays in the sense that was just edited.
    const card = sense && byId(sense);
    if (card) (typing ? card.querySelector("input[type=text]") : card).focus();
  }

  await render();
  return { element, decided: render };
}

function unknownTerm(name, near) {
  const advice = near.length
    ? ["Did you mean ", between(near.map(termLink), ", "), "?"]
    : "Check its spelling, or give it one.";
  return [empty(["Nothing on ", term(name)], advice), newSense(name, "Add a synonym")];
}

function newSense(name, label) {
  const box = termBox(label);
  return form("form.inline.new-sense", () => decide("accept", [name], [box.value]), box, h("button", "Add"));
}

function termPage({ term: name, entry, sets, graph, start, size, total }, opened) {
  const cards = sets.map((set, place) => senseCard(name, set, start + place + 1, sets, graph.links, opened));
  const turn = (label, from) => h("a", { href: route("term", { term: name, start: from }) }, label);
  const other = (pair) => (pair.left === name ? pair.right : pair.left);
  const button = (action, label, pair) =>
    h(`button.small.${action}`, { onclick: () => decide(action, [pair.left], [pair.right]) }, label);
  const list = (title, pairs, actions) =>
    pairs.length > 0 &&
    h(
      "section",
      h("h3", title),
      h(
        "ul.rows",
        pairs.map((p) => pairRow(p, term(other(p)), actions(p))),
      ),
    );
  const numberOf = (id) => start + 1 + sets.findIndex((set) => set.id === id);
  return [
    h(
      "header.page-head",
      h("h1", term(name)),
      h(
        "p.facts",
        h("span", total ? counted(total, "sense") : "No accepted synonyms"),
        entry.variants.length > 0 && h("span", "Variants: ", between(entry.variants.map(termLink), ", ")),
        entry.other_cases.length > 0 && h("span", "See also: ", between(entry.other_cases.map(termLink), ", ")),
        start > 0 && turn("Earlier senses", Math.max(0, start - size)),
        start + size < total && turn("More senses", start + size),
      ),
      newSense(name, "A synonym in a new sense"),
    ),
    sets.length > 0 && drawGraph(name, cards, sets, graph),
    graph.gaps.length > 0 &&
      h(
        "section",
        h("h3", "Refused bridges"),
        h(
          "ul.rows",
          graph.gaps.map((gap) => gapRow(name, gap, numberOf)),
        ),
      ),
    entry.rules.length > 0 && h("section", h("h3", "One-way rules"), h("ul.rows", entry.rules.map(ruleRow))),
    list("Suggested", entry.suggested, (pair) => [button("accept", "Accept", pair), button("reject", "Reject", pair)]),
    list("Rejected", entry.rejected, (pair) => button("accept", "Accept", pair)),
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

function ruleRow({ inputs, outputs }) {
  return h("li", h("span", between(inputs.map(termLink), ", "), " → ", between(outputs.map(termLink), ", ")));
}

function senseCard(name, set, number, sets, links, opened) {
  const others = set.terms.filter((other) => other !== name);
  const chosen = new Set();
  const without = (terms) => set.terms.filter((other) => !terms.includes(other));
  const keep = h("input", { type: "checkbox", checked: true });
  const split = () => decide("reject", without([...chosen]), [...(keep.checked ? [name] : []), ...chosen]);
  const splitBar = h(
    "div.split",
    { hidden: true },
    h("button.small", { onclick: split }, "Split off"),
    h("label", keep, h("span", term(name), " stays in both")),
  );

  function termRow(other) {
    const link = links.find(
      ({ left, right }) => (left === name && right === other) || (left === other && right === name),
    );
    const onchange = (event) => {
      chosen[event.target.checked ? "add" : "delete"](other);
      splitBar.hidden = chosen.size === 0;
      keep.disabled = chosen.size === others.length;
      if (keep.disabled) keep.checked = false;
    };
    const why = { known: "known", decision: "yours" }[link?.origin] ?? (link ? score(link.probability) : "why?");
    return h(
      "li",
      { "data-term": other },
      h("input", { type: "checkbox", "aria-label": `Choose ${other} for a split`, onchange }),
      termLink(other),
      h(
        "button.plain.why",
        { onclick: () => showEvidence(name, other), "aria-label": `Evidence for ${other}: ${why}` },
        why,
      ),
      h(
        "button.icon",
        {
          onclick: () => decide("reject", [other], without([other])),
          "aria-label": `Remove ${other}`,
          title: "Remove",
        },
        "✕",
      ),
    );
  }

  const shown = opened.has(set.id) ? others : others.slice(0, FIRST_TERMS);
  const terms = h("ul", shown.map(termRow));
  const showAll = (event) => {
    opened.add(set.id);
    terms.append(...others.slice(FIRST_TERMS).map(termRow));
    event.target.remove();
  };
  const box = termBox("Add a term");
  return h(
    `section.sense.hue-${(number - 1) % 6}`,
    { id: set.id, tabindex: -1, "aria-label": `Sense ${number}` },
    h("header", h("h2", `Sense ${number}`), h("code", { title: set.id }, set.concept ?? set.id)),
    terms,
    shown.length < others.length &&
      h("button.plain.more", { onclick: showAll }, `and ${others.length - shown.length} more`),
    splitBar,
    h(
      "footer",
      form("form.inline", () => decide("accept", [box.value], set.terms), box),
      h("button.small", { onclick: () => askMerge(set, number, sets) }, "Merge…"),
    ),
  );
}

function askMerge(set, number, sets) {
  const choices = h("ul.choices");
  const box = termBox("Or find another term’s senses");
  const offer = (found) => {
    const merge = (other) => () => {
      dialog.close();
      decide("accept", set.terms, other.terms);
    };
    const rows = found
      .filter((other) => other.id !== set.id)
      .map((other) =>
        h("li", h("button", { onclick: merge(other) }, h("span", between(other.terms.slice(0, 20).map(term), ", ")))),
      );
    fill(choices, rows.length ? rows : h("li.muted", "No other sense."));
  };
  const find = () =>
    get("senses", { term: box.value }).then(offer, (error) => fill(choices, h("li.muted", error.message)));
  const dialog = openDialog(
    `Merge sense ${number} with…`,
    choices,
    form("form.inline", find, box, h("button", "Find")),
  );
  offer(sets);
  (choices.querySelector("button") ?? box).focus();
}
