// All the sets, and making a new one.

import { route } from "./address.js";
import { project } from "./api.js";
import { decide } from "./deciding.js";
import { counted, fill, form, h, key, openDialog, term, termBox, termLink, termList, typedTerms } from "./dom.js";
import { effectBox } from "./effect.js";
import { listing } from "./listing.js";

export async function setsView(parameters) {
  const sets = listing("sets", parameters, {
    label: "Search the sets",
    moreLabel: "More sets",
    heading: ({ total }) => counted(total, "set"),
    row: ({ terms }) => h("li", h("span.what", termList(terms, 30, termLink))),
    none: "No sets yet. A pair that is a rule of its own, such as a misspelling, is among the queue’s accepted pairs.",
  });
  await sets.refresh();
  const button = h("button", { onclick: () => askNewSet() }, "New set", key("N"));
  const head = h("header.page-head", h("h1", "Sets"), sets.box, button);
  return { element: h("div.page", head, sets.element), refresh: sets.refresh };
}

/** The dialog for a new set, which may start with a term. */
export function askNewSet(first) {
  const box = termBox("Terms, with commas between");
  const chips = h("p.nodes");
  const [effect, showEffect] = effectBox();
  const save = h("button.accept", "Make the set");
  const change = () => ({ action: "new-set", left: [...new Set([first ?? [], typedTerms(box)].flat())], right: [] });

  function preview() {
    const { left } = change();
    save.disabled = left.length < 2;
    fill(
      chips,
      left.map((name) => h("span.node", term(name))),
      save.disabled && h("span.muted", "A set needs two different terms or more."),
    );
    showEffect(save.disabled ? null : change());
  }

  async function make() {
    dialog.close();
    const { left } = await decide(change(), project.revision);
    if (!first) location.hash = route("term", { term: left[0] });
  }

  box.addEventListener("input", preview);
  const dialog = openDialog(
    first ? `A new sense of ${first}` : "New set",
    form("form.inline", make, box, save),
    chips,
    effect,
  );
  preview();
  box.focus();
}
