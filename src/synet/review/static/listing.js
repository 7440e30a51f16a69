// A long list with a search box. The address keeps the search, and how far the list is unrolled.

import { keepPlace } from "./address.js";
import { get, latestOnly } from "./api.js";
import { fillFrom, h, searchBox } from "./dom.js";

const PAGE = 100;

/** `view` names both the view and its route, which answers with `rows`, and whether there are `more`. */
export function listing(view, parameters, { label, moreLabel, heading, row, none }) {
  const getRows = latestOnly((place) => get(view, place));
  const element = h("section");
  let search = parameters.search ?? "";
  let limit = Number(parameters.limit) || PAGE;

  function refresh(changes = {}) {
    ({ search, limit } = { search, limit, ...changes });
    keepPlace(view, { search, limit: limit > PAGE ? limit : null });
    return fillFrom(element, () => getRows({ search, limit }), draw);
  }

  function draw(page) {
    if (!page.rows.length) return h("p.muted", search ? "Nothing here has that text." : none);
    const onclick = () => refresh({ limit: page.rows.length + PAGE });
    return [
      h("h3", heading(page)),
      h(
        "ul.rows",
        page.rows.map((one) => row(one, page)),
      ),
      page.more && h("button", { onclick }, moreLabel),
    ];
  }

  const box = searchBox(label, search, (search) => refresh({ search, limit: PAGE }));
  return { element, box, refresh: () => refresh() };
}
