// One sense of a term, as a card in which terms are added, removed and split off, and sets merged.

import { latestOnly } from "./api.js";
import { decide } from "./deciding.js";
import { fillFrom, form, h, openDialog, score, term, termBox, termLink, termList, typedTerms } from "./dom.js";
import { deciding, effectBox } from "./effect.js";
import { showEvidence } from "./evidence.js";
import { notify } from "./notices.js";

const FIRST_TERMS = 10;

export function senseCard({ term: name, graph, revision, drafts, showEffect }, set, number) {
  const draft = drafts.get(set.id) ?? drafts.set(set.id, { text: "", opened: false }).get(set.id);
  const others = set.terms.filter((other) => other !== name);
  const chosen = new Set();
  const without = (terms) => set.terms.filter((other) => !terms.includes(other));
  const keep = h("input", { type: "checkbox", checked: true });
  const split = () => {
    const leaving = [...(keep.checked ? [name] : []), ...chosen];
    return { action: "split", left: leaving, right: without([...chosen]) };
  };
  const splitBar = h(
    "div.split",
    { hidden: true },
    h("button.small", deciding(split, revision, showEffect), "Split off"),
    h("label", keep, h("span", term(name), " stays in both")),
  );

  function termRow(other) {
    const link = graph.links.find(
      ({ left, right }) => (left === name && right === other) || (left === other && right === name),
    );
    const onchange = (event) => {
      chosen[event.target.checked ? "add" : "delete"](other);
      splitBar.hidden = chosen.size === 0;
      keep.disabled = chosen.size === others.length;
      if (keep.disabled) keep.checked = false;
    };
    const why = { known: "yours", decision: "yours" }[link?.origin] ?? (link ? score(link.probability) : "why?");
    const remove = deciding(() => ({ action: "remove", left: [other], right: without([other]) }), revision, showEffect);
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
      h("button.icon", { ...remove, "aria-label": `Remove ${other}` }, "✕"),
    );
  }

  const box = Object.assign(termBox("Add a term"), { value: draft.text });
  const addition = () => {
    const left = typedTerms(box).filter((one) => !set.terms.includes(one));
    return { action: left.length > 1 ? "merge" : "add", left, right: set.terms };
  };
  box.addEventListener("input", () => {
    draft.text = box.value;
    showEffect(addition().left.length ? addition() : null);
  });

  async function add() {
    const change = addition();
    if (!change.left.length)
      return notify("warning", "Nothing to add: this set has ", h("b", term(box.value)), " already.");
    const { text } = draft;
    draft.text = box.value = "";
    await decide(change, revision).catch((error) => {
      draft.text = box.value = text;
      throw error;
    });
  }

  const shown = draft.opened ? others : others.slice(0, FIRST_TERMS);
  const terms = h("ul", shown.map(termRow));
  const showAll = (event) => {
    draft.opened = true;
    terms.append(...others.slice(FIRST_TERMS).map(termRow));
    event.target.remove();
  };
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
      form("form.inline", add, box),
      h("button.small", { onclick: () => askMerge(name, set, number, revision) }, "Merge…"),
    ),
  );
}

function askMerge(name, set, number, seen) {
  const getSenses = latestOnly();
  const choices = h("div.candidates");
  const box = termBox("Or find another term’s senses");
  const [effect, showEffect] = effectBox();

  const choice = (other) => {
    const merge = deciding(() => ({ action: "merge", left: set.terms, right: other.terms }), seen, showEffect);
    const button = h("button", merge, h("span", termList(other.terms, 20)));
    button.addEventListener("click", () => dialog.close());
    return button;
  };

  async function offer(of) {
    const draw = ({ sets }) => {
      const others = sets.filter((other) => other.id !== set.id);
      return others.length ? others.map(choice) : h("p.muted", term(of), " has no other sense.");
    };
    await fillFrom(choices, () => getSenses("senses", { term: of }), draw);
    (choices.querySelector("button") ?? box).focus();
  }

  const find = form("form.inline", () => offer(box.value), box, h("button", "Find"));
  const dialog = openDialog(`Merge sense ${number} with…`, choices, find, effect);
  offer(name);
}
