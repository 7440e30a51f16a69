// The queue's search box and menus.

import { form, h, key, searchBox, select } from "./dom.js";
import { KINDS, ORIGINS } from "./words.js";

const { decision: _, ...SOURCES } = ORIGINS;
const MENUS = {
  status: { suggested: "Suggested", accepted: "Accepted", rejected: "Rejected", any: "Any status" },
  origin: { "": "Any source", ...SOURCES },
  kind: { "": "Any kind", ...KINDS },
  score: {
    "": "Any score",
    ...Object.fromEntries([0.9, 0.8, 0.7, 0.6, 0.5].map((edge) => [`${edge}-1`, `${edge} or more`])),
    ...Object.fromEntries([0.5, 0.4, 0.3, 0.2, 0.1].map((edge) => [`0-${edge}`, `${edge} or less`])),
  },
};

/** Filters that start as the address has them. `ondone` hears of Enter in the search box. */
export function filterBar(parameters, ondone, onchange) {
  const values = { search: parameters.search ?? "" };
  const setter = (name) => (value) => {
    values[name] = value;
    onchange();
  };
  const menus = Object.entries(MENUS).map(([name, options]) => {
    values[name] = Object.hasOwn(options, parameters[name]) ? parameters[name] : Object.keys(options)[0];
    return select(`Filter by ${name}`, options, values[name], setter(name));
  });
  const onclick = () => (toggle.ariaExpanded = String(toggle.ariaExpanded !== "true"));
  const toggle = h("button.toggle", { "aria-expanded": "false", onclick }, "Filter");
  const search = form("form.keyed", ondone, searchBox("Search the pairs", values.search, setter("search")), key("/"));

  return {
    element: h("div.filters", search, toggle, h("div.menus", menus)),
    address: () => ({ ...values, status: values.status === "suggested" ? null : values.status }),
    /** As the server takes them. */
    chosen() {
      const { status, score, ...others } = values;
      const [lowest, highest] = score.split("-");
      const all = { ...others, status: status === "any" ? null : status, lowest, highest };
      return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
    },
    words: () => [
      ...Object.keys(MENUS).flatMap((name) => (values[name] ? [MENUS[name][values[name]]] : [])),
      ...(values.search ? [`“${values.search}”`] : []),
    ],
  };
}
