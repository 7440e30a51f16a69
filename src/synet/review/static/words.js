// The project's records in a merchandiser's words.

import { counted, h, termList } from "./dom.js";

export const ORIGINS = {
  pattern: "Stated in the text",
  transitive: "Share a synonym",
  neighbour: "Used alike",
  catalogue: "In the catalogue",
  queries: "In the search log",
  clicks: "From clicks",
  thesaurus: "In a thesaurus",
  candidates: "On your list to check",
  known: "In your synonyms",
  decision: "Your decision",
};

export const KINDS = {
  synonym: "Synonym",
  abbreviation: "Abbreviation",
  misspelling: "Misspelling",
  spelling: "Another spelling",
  compound: "One word or two",
  measure: "Size or unit",
  translation: "Translation",
  variant: "Form of one word",
};

export const signOf = (pair) => (pair.direction === "forward" ? "→" : "~");

/** A decision, or a change that would be one. */
export function describe({ action, left, right = [], size, source }) {
  if (size > 1) {
    const verb = source !== "page" ? "Decided" : action === "reject" ? "Rejected" : "Accepted";
    return [`${verb} `, h("b", counted(size, "pair")), " at once"];
  }
  const [a, b] = [left, right].map((terms) => h("b", termList(terms)));
  return {
    accept: ["Accepted ", a, " = ", b],
    reject: ["Rejected ", a, " ≠ ", b],
    "one-way": ["One way: ", a, " → ", b],
    add: ["Added ", a, " to ", b],
    remove: ["Removed ", a, " from ", b],
    merge: ["Merged ", a, " with ", b],
    split: ["Split ", a, " from ", b],
    "new-set": ["New set: ", a],
    threshold: ["Moved the threshold from ", a, " to ", b],
  }[action];
}
