// The queue: pairs on the left, most useful first, and the chosen one's evidence on the right.

import { decide, latestOnly, project, undo } from "./api.js";
import { counted, empty, fill, form, h, key, meter, route, score, select, term, termLink } from "./dom.js";
import { ORIGINS, evidence, statusTag } from "./evidence.js";

const FILTERS = {
  status: { suggested: "Suggested", accepted: "Accepted", rejected: "Rejected", "": "Any status" },
  origin: { "": "Any source", ...ORIGINS },
  kind: {
    "": "Any kind",
    synonym: "Synonyms",
    abbreviation: "Abbreviations",
    spelling: "Spellings",
    variant: "Variants",
  },
};
const SIGNS = { accept: "=", reject: "≠" };

// These outlast the view, so that a look at a term's senses does not lose the curator's place.
const filters = { status: "suggested", origin: "", kind: "", search: "" };
let pairs = [];
let more = false;
let place = 0;
let listedAt = null;

const progress = () => JSON.stringify(project.counts);

/** Each term with its one sense, if accepting the pair alone would give either a second one. */
function sidesToJoin({ explanation: { left, right, synonyms }, senses }) {
  const bridged = senses[0].some((one) =>
    senses[1].some((other) => other.terms.some((name) => one.terms.includes(name))),
  );
  if (synonyms || bridged || Math.max(...senses.map((sets) => sets.length)) !== 1) return null;
  return [left, right].map((name, side) => senses[side][0]?.terms ?? [name]);
}

export async function queueView() {
  const getPairs = latestOnly();
  const getPair = latestOnly();
  const list = h("div.pairs", { role: "listbox", tabindex: 0, "aria-label": "Pairs", onscroll: () => loadAhead() });
  const tally = h("p.tally");
  const head = h("header.pair-head");
  const body = h("div.pair-body");
  let loading = false;

  async function load(after = 0) {
    loading = true;
    const chosen = Object.fromEntries(Object.entries(filters).filter(([, value]) => value));
    const page = await getPairs("pairs", { ...chosen, after }).finally(() => (loading = false));
    [pairs, more, listedAt] = [[...(after ? pairs : []), ...page.pairs], page.more, progress()];
    if (after) return list.append(...page.pairs.map(row));
    fill(list, pairs.map(row)).scrollTop = 0;
    choose(0);
  }

  function loadAhead() {
    const nearEnd = place > pairs.length - 15 || list.scrollTop > list.scrollHeight - 1.5 * list.clientHeight;
    if (more && nearEnd && !loading) load(pairs.at(-1).rank);
  }

  function row(pair) {
    const { decision } = pair;
    const sign = decision ? (SIGNS[decision.action] ?? (decision.left[0] === pair.left ? "→" : "←")) : "~";
    const onclick = () => choose(pairs.indexOf(pair));
    return h(
      `div.pair.${pair.status}.${decision ? "decided" : ""}`,
      { role: "option", id: `pair-${pair.rank}`, "aria-selected": String(pair === pairs[place]), onclick },
      h("span.dot", { role: "img", "aria-label": pair.status }),
      h("span.names", term(pair.left), h("span.sign", ` ${sign} `), term(pair.right)),
      h("span.score", score(pair.probability)),
    );
  }

  function redraw(pair) {
    list.children[pairs.indexOf(pair)]?.replaceWith(row(pair));
  }

  /** One place past the last pair is the end of the queue. */
  function choose(wanted) {
    place = Math.max(0, Math.min(wanted, pairs.length - (more ? 1 : 0)));
    list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    list.children[place]?.setAttribute("aria-selected", "true");
    list.children[place]?.scrollIntoView({ block: "nearest" });
    list.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
    showTally();
    showPair(pairs[place]);
    loadAhead();
  }

  function showTally() {
    const { decisions, sets } = project.counts;
    fill(tally, `${counted(decisions, "decision")} made · ${counted(sets, "set")} accepted`);
  }

  async function showPair(pair) {
    head.hidden = !pair;
    if (!pair) {
      const ending = pairs.length ? "That is the end of this list" : "No pairs here";
      return fill(
        body,
        empty(ending, "Change the filters, or ", h("a", { href: "#export" }, "export"), " what you have."),
      );
    }
    showHead(pair);
    body.ariaBusy = "true";
    const details = await getPair("pair", { left: pair.left, right: pair.right }).catch((error) => ({ error }));
    body.ariaBusy = null;
    if (pair !== pairs[place]) return;
    if (details.error) return fill(body, h("p.verdict", details.error.message));
    // Another tab, or an undo, may have changed the pair since it was listed.
    const { finding, message } = details.explanation;
    if (finding && !pair.saving) Object.assign(pair, { status: finding.status, decision: finding.decision });
    redraw(pair);
    showHead(pair, finding?.evidence);
    pair.toJoin = sidesToJoin(details);
    const offer =
      pair.toJoin &&
      h(
        "div.offer",
        h("p", "Accept gives this pair a sense of its own. Is it all one sense?"),
        button("accept.small", "m", "Accept and merge"),
      );
    fill(body, h("p.verdict", message), evidence(details, offer)).scrollTop = 0;
  }

  function showHead(pair, records = []) {
    const most = (field) => Math.max(0, ...records.map((record) => record[field]));
    const [frequency, searches] = [most("frequency"), most("searches")];
    fill(
      head,
      h("h1", h("span.first", termLink(pair.left)), h("span.sign", " ~ "), h("span.second", termLink(pair.right))),
      h(
        "p.facts",
        statusTag(pair.status),
        meter(pair.probability),
        h("span", ORIGINS[pair.origin]),
        pair.kind !== "synonym" && h("span", pair.kind),
        frequency > 0 && h("span", { title: "Of the rarer term" }, counted(frequency, "mention")),
        searches > 0 && h("span", { title: "In your query log" }, counted(searches, "search", "searches")),
      ),
    );
  }

  async function judge(action, { backwards = false, sides = null } = {}) {
    const pair = pairs[place];
    if (!pair || pair.saving) return;
    sides ??= [[pair.left], [pair.right]];
    if (backwards) sides.reverse();
    pair.saving = true;
    choose(place + 1);
    try {
      pair.decision = await decide(action, ...sides);
      pair.status = action === "reject" ? "rejected" : "accepted";
      redraw(pair);
    } catch (error) {
      choose(pairs.indexOf(pair));
      throw error;
    } finally {
      pair.saving = false;
    }
  }

  function decided({ left, right, undone }) {
    listedAt = progress();
    const covers = (a, b) => left.includes(a) && right.includes(b);
    const found = pairs.findIndex((pair) => covers(pair.left, pair.right) || covers(pair.right, pair.left));
    // The pair in view is shown afresh too, as its terms may have gained or lost a sense.
    choose(undone && found >= 0 ? found : place);
  }

  function setFilter(name, value) {
    filters[name] = value;
    load();
  }

  const visit = (side) => pairs[place] && (location.hash = route("term", { term: pairs[place][side] }));
  const keys = {
    a: () => judge("accept"),
    m: () => pairs[place]?.toJoin && judge("accept", { sides: pairs[place].toJoin }),
    r: () => judge("reject"),
    o: () => judge("one-way"),
    b: () => judge("one-way", { backwards: true }),
    s: () => choose(place + 1),
    j: () => choose(place + 1),
    k: () => choose(place - 1),
    arrowdown: () => choose(place + 1),
    arrowup: () => choose(place - 1),
    pagedown: () => body.scrollBy(0, 0.8 * body.clientHeight),
    pageup: () => body.scrollBy(0, -0.8 * body.clientHeight),
    "[": () => visit("left"),
    "]": () => visit("right"),
  };
  const button = (style, name, label, title) =>
    h(
      `button.${style}`,
      { onclick: keys[name] ?? (() => undo()), "aria-keyshortcuts": name, title },
      label,
      key(name.toUpperCase()),
    );
  const search = h("input", {
    type: "search",
    value: filters.search,
    placeholder: "Search the pairs",
    "aria-label": "Search the pairs",
    oninput: (event) => setFilter("search", event.target.value),
  });
  const menus = Object.entries(FILTERS).map(([name, options]) =>
    select(`Filter by ${name}`, options, filters[name], (value) => setFilter(name, value)),
  );
  const actions = h(
    "div.actions",
    button("accept", "a", "Accept"),
    button("reject", "r", "Reject"),
    button("", "o", "One way →", "A query for the first term finds the second, and not the reverse"),
    button("", "b", "← One way", "A query for the second term finds the first, and not the reverse"),
    button("quiet.apart", "s", "Skip"),
    button("quiet", "u", "Undo"),
  );

  if (listedAt === progress()) fill(list, pairs.map(row));
  else await load();
  const side = h(
    "aside",
    form("form.keyed", () => list.focus(), search, key("/")),
    h("div.filters", menus),
    list,
    tally,
  );
  const element = h("div.queue", side, h("article", head, body, actions));
  return { element, focus: list, keys, decided, shown: () => choose(place) };
}
