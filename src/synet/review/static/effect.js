// What a change would do: which searches find what, the lines of synonyms.txt, and the searches in the log.

import { latestOnly, post } from "./api.js";
import { decide } from "./deciding.js";
import { between, counted, fillFrom, h, number, term } from "./dom.js";

const MOST_NAMED = 4;

/** Each list of an effect is `{count, first}`: a large change is counted in full, and shown in part. */
export function effectOf({ added, removed, gained, lost, searches }, unfolded = 8) {
  if (!added.count && !removed.count) return h("div.effect", h("p.muted", "No rule changes."));
  const lines = ({ count, first }, style, sign) => [
    first.map((line) => h(`code.rule.${style}`, `${sign} `, term(line))),
    count > first.length && h(`span.rule.${style}`, `${sign} ${counted(count - first.length, "more rule")}`),
  ];
  const rules = h("p.rules", { title: "In synonyms.txt" }, lines(added, "added", "+"), lines(removed, "dropped", "−"));
  const summary = h("summary.muted", `${counted(added.count, "rule")} added, ${number(removed.count)} removed`);
  return h(
    "div.effect",
    h("p", matches(gained, "find", "finds"), h("span.loss", matches(lost, "no longer find", "no longer finds"))),
    !gained.count && !lost.count && h("p.muted", "Each term finds what it finds now."),
    added.count + removed.count > unfolded ? h("details", summary, rules) : rules,
    searches && searchLine(searches),
  );
}

/** Sentences such as "sofa and couch find each other" and "tv finds telly". */
function matches({ count, first }, plural, singular) {
  const has = (query, found) => first.some(([a, b]) => a === query && b === found);
  const shown = first.filter(([a, b]) => a < b || !has(b, a)).slice(0, MOST_NAMED);
  const sentences = shown.map(([a, b]) => {
    const [query, found] = [a, b].map((name) => h("b", term(name)));
    return has(b, a) ? [query, " and ", found, ` ${plural} each other. `] : [query, ` ${singular} `, found, ". "];
  });
  const rest = count - shown.length - shown.filter(([a, b]) => has(b, a)).length;
  return [sentences, rest > 0 && `And ${number(rest)} more like that. `];
}

function searchLine({ count, first }) {
  if (!count) return h("p.muted", "No search in your log changes.");
  const shown = first
    .slice(0, MOST_NAMED)
    .map((search) => ["“", term(search.query), `” (${number(search.before)} → ${counted(search.after, "result")})`]);
  return h(
    "p.muted",
    `Changes ${counted(count, "search", "searches")} in your log: `,
    between(shown, ", "),
    count > MOST_NAMED && ", …",
  );
}

/** A box, and the function that shows a change's effect in it. */
export function effectBox() {
  const box = h("div.preview", { "aria-live": "polite" });
  const ask = latestOnly(async (change) => change && post("try", { change }));
  const show = (change) =>
    fillFrom(
      box,
      () => ask(change),
      (answer) => answer && effectOf(answer.effect),
    );
  return [box, show];
}

/** The listeners of a button that makes a change, and shows its effect while the pointer or the keyboard is on it. */
export function deciding(change, seen, showEffect) {
  const [show, hide] = [() => showEffect(change()), () => showEffect(null)];
  return { onclick: () => decide(change(), seen), onmouseenter: show, onfocus: show, onmouseleave: hide, onblur: hide };
}
