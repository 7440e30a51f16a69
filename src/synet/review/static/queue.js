// The queue: pairs on the left, most useful first, and the chosen one on the right.

import { keepPlace, route } from "./address.js";
import { get, latestOnly } from "./api.js";
import { askAll } from "./bulk.js";
import { decide, undo } from "./deciding.js";
import { counted, failure, fill, h, key, score, term } from "./dom.js";
import { filterBar } from "./filters.js";
import { say } from "./notices.js";
import { CHOICES, pairPane } from "./pane.js";
import { signOf } from "./words.js";

const PAGE = 50;
const FURTHEST_FROM_TOP = 500;

const isOn = ({ left, right }, pair) =>
  (left.includes(pair.left) && right.includes(pair.right)) || (left.includes(pair.right) && right.includes(pair.left));

const link = (href, text) => h("a", { href }, text);

export async function queueView(parameters) {
  const filters = filterBar(parameters, () => list.focus(), load);
  const getPairs = latestOnly((page) => get("pairs", { ...filters.chosen(), limit: PAGE, ...page }));
  const getTotal = latestOnly(() => get("pairs", { ...filters.chosen(), limit: 0 }));
  const pane = pairPane(catchUp);
  const list = h("div.pairs", { role: "listbox", tabindex: 0, "aria-label": "Pairs", onscroll: () => loadAhead() });
  const tally = h("p.tally");
  let pairs = [];
  let place = 0;
  let more = false;
  /** The list whose next page is on its way. */
  let loading = null;
  /** Whether the list may lack rows: it starts part of the way down, or the project has changed elsewhere. */
  let partial = false;
  /** Until the list is there, the rank that it was asked for. */
  let awaited = 0;

  /** List afresh, with the cursor on the first pair of this rank or later. Meanwhile there is nothing to decide. */
  async function load(at = 0) {
    [pairs, more, awaited, list.ariaBusy] = [[], false, at, "true"];
    pane.show(null);
    keepPlace("queue", { ...filters.address(), at: at || null });
    try {
      let page = await getPairs({ limit: at ? FURTHEST_FROM_TOP : PAGE });
      partial = page.more && page.pairs.at(-1).rank < at;
      if (partial) page = await getPairs({ after: at - 1 });
      awaited = null;
      fill(list).scrollTop = 0;
      append(page);
      choose(pairs.filter((pair) => pair.rank < at).length);
    } catch (error) {
      fill(
        list,
        failure(error, () => load(at)),
      );
      fill(tally);
    }
    list.ariaBusy = null;
  }

  function append(page) {
    const added = page.pairs.map((pair) => ({ ...pair, seen: page.revision }));
    pairs.push(...added);
    more = page.more;
    list.append(...added.map(row));
    showTally(page.total);
  }

  async function loadAhead() {
    const nearEnd = place > pairs.length - 15 || list.scrollTop > list.scrollHeight - 1.5 * list.clientHeight;
    if (!more || !nearEnd || loading === pairs) return;
    loading = pairs;
    const page = await getPairs({ after: pairs.at(-1).rank }).finally(() => (loading = null));
    const atEnd = place === pairs.length;
    append(page);
    if (atEnd) choose(place);
  }

  function showTally(total) {
    fill(
      tally,
      h("span", counted(total, "pair")),
      partial && h("button.quiet.small", { onclick: () => load() }, "List again"),
      total > 1 && h("button.small", { onclick: () => askAll(filters.chosen(), filters.words()) }, "Decide all…"),
    );
  }

  function row(pair) {
    const { decision, saving } = pair;
    const oneWay = decision?.action === "one-way" && (decision.left[0] === pair.left ? "→" : "←");
    const sign = decision ? oneWay || (pair.status === "rejected" ? "≠" : "=") : signOf(pair);
    const onclick = () => choose(pairs.indexOf(pair));
    return h(
      `div.pair.${pair.status}.${decision ? "decided" : ""}`,
      { role: "option", id: `pair-${pair.rank}`, "aria-selected": String(pair === pairs[place]), onclick },
      h("span.dot", { role: "img", "aria-label": pair.status }),
      h("span.names", term(pair.left), h("span.sign", ` ${sign} `), term(pair.right)),
      h("span.score", saving ? "saving…" : score(pair.probability)),
    );
  }

  function redraw(pair, changes) {
    Object.assign(pair, changes);
    list.children[pairs.indexOf(pair)]?.replaceWith(row(pair));
  }

  /** Another tab, or an undo, may have changed the pair since it was listed. A decision rests on what the pane shows. */
  function catchUp(pair, { explanation: { finding }, choices, revision }) {
    const { status, decision } = finding ?? pair;
    if (!pair.saving) redraw(pair, { status, decision, merge: choices.merge, seen: revision });
  }

  /** One place past the last pair is the end of the queue. */
  function choose(wanted) {
    if (awaited !== null) return;
    place = Math.max(0, Math.min(wanted, pairs.length));
    const chosen = pairs[place] && list.children[place];
    list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    chosen?.setAttribute("aria-selected", "true");
    chosen?.scrollIntoView({ block: "nearest" });
    list.setAttribute("aria-activedescendant", chosen?.id ?? "");
    keepPlace("queue", { ...filters.address(), at: place ? rankHere() : null });
    const ending = pairs.length ? "That is the end of this list" : "No pairs here";
    const advice = [
      "Check the ",
      link("#queue?status=accepted", "accepted pairs"),
      ", or ",
      link("#export", "export"),
      " them.",
    ];
    pane.show(pairs[place], ...(more ? [] : [ending, advice]));
    loadAhead();
  }

  const rankHere = () => pairs[place]?.rank ?? (pairs.at(-1)?.rank ?? -1) + 1;

  async function judge(choice) {
    const pair = pairs[place];
    if (!pair || pair.saving) return;
    const [left, right] = choice === "backward" ? [[pair.right], [pair.left]] : [[pair.left], [pair.right]];
    const action = { forward: "one-way", backward: "one-way" }[choice] ?? choice;
    const change = choice === "merge" ? pair.merge?.change : { action, left, right };
    if (!change) return say(pair.merge?.why_not ?? "Wait until the pane shows what a merge would do.");
    redraw(pair, { saving: true });
    choose(place + 1);
    try {
      const decision = await decide(change, pair.seen);
      redraw(pair, { saving: false, decision, status: choice === "reject" ? "rejected" : "accepted" });
    } catch (error) {
      redraw(pair, { saving: false });
      if (pairs.includes(pair)) choose(Math.min(place, pairs.indexOf(pair)));
      throw error;
    }
  }

  // Rows stay where they are, so that no pair slides under a key. Only this tab's own larger changes list afresh.
  async function refresh({ decision, elsewhere }) {
    if (decision?.size > 1 || decision?.action === "threshold") return load();
    if (awaited !== null) return load(decision?.undone ? await rankOf(decision, awaited) : awaited);
    partial ||= elsewhere;
    const undone = decision?.undone && pairs.findIndex((pair) => isOn(decision, pair));
    if (undone === -1) return load(await rankOf(decision, rankHere()));
    choose(decision?.undone ? undone : place);
    const listed = pairs;
    const { total } = await getTotal();
    if (listed === pairs) showTally(total);
  }

  async function rankOf({ left, right }, otherwise) {
    if (left.length !== 1 || right.length !== 1) return otherwise;
    // A term that only this decision had is gone with it.
    const details = await get("pair", { left, right }).catch(() => null);
    return details?.explanation.finding?.rank || otherwise;
  }

  const visit = (side) => pairs[place] && (location.hash = route("term", { term: pairs[place][side] }));
  const keys = {
    ...Object.fromEntries(Object.entries(CHOICES).map(([letter, { name }]) => [letter, () => judge(name)])),
    s: () => choose(place + 1),
    j: () => choose(place + 1),
    k: () => choose(place - 1),
    arrowdown: () => choose(place + 1),
    arrowup: () => choose(place - 1),
    " ": (event) => pane.scroll(event.shiftKey ? -1 : 1),
    pagedown: () => pane.scroll(1),
    pageup: () => pane.scroll(-1),
    "[": () => visit("left"),
    "]": () => visit("right"),
  };
  const button = (style, letter, label, title, onclick = keys[letter]) =>
    h(`button.${style}`, { onclick, "aria-keyshortcuts": letter, title }, label, key(letter.toUpperCase()));
  const actions = h(
    "div.actions",
    ["a", "r", "m", "o", "b"].map((letter) => {
      const { name, label, title } = CHOICES[letter];
      return button(name, letter, label, title);
    }),
    button("quiet.apart", "s", "Skip"),
    button("quiet", "u", "Undo", null, () => undo()),
  );

  const element = h("div.queue", h("aside", filters.element, list, tally), h("article", pane.head, pane.body, actions));
  return { element, focus: list, keys, refresh, shown: () => load(Number(parameters.at) || 0) };
}
