// What another threshold would add or drop.

import { keepPlace } from "./address.js";
import { get, latestOnly, project } from "./api.js";
import { setThreshold } from "./deciding.js";
import { counted, fill, fillFrom, h, score, term } from "./dom.js";
import { effectOf } from "./effect.js";
import { pairRow } from "./evidence.js";
import { signOf } from "./words.js";

const UNMOVED = "Your own synonyms and decisions do not depend on it, and terms that are only used alike wait for you.";

/** A threshold from the command line may lie between the slider's steps. */
const exact = (value) => (Number(score(value)) === value ? score(value) : String(value));

export async function thresholdView(parameters) {
  const getChange = latestOnly(async (value) => value !== project.threshold && get("threshold", { value }));
  const chart = h("div.spread", { "aria-hidden": "true" });
  const oninput = () => update(slider.valueAsNumber);
  const slider = h("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": "Threshold", oninput });
  const value = h("output");
  const lead = h("p.lead");
  const result = h("section", { "aria-live": "polite" });
  /** Null until the curator moves the slider. */
  let chosen = parameters.value ? Number(parameters.value) : null;

  function update(wanted) {
    chosen = wanted;
    const shown = (slider.value = chosen ?? project.threshold);
    keepPlace("threshold", { value: chosen });
    value.textContent = exact(shown);
    lead.textContent = `Pairs that synet finds are accepted from a score of ${exact(project.threshold)} up. ${UNMOVED}`;
    [...chart.children].forEach((bar, place, bars) => {
      const middle = (place + 0.5) / bars.length;
      const [was, is] = [middle >= project.threshold, middle >= shown];
      bar.className = was === is ? (is ? "kept" : "") : is ? "added" : "dropped";
    });
    // The button would apply the last value, which is no longer the slider's.
    result.querySelector(".change button")?.setAttribute("disabled", "");
    return fillFrom(result, () => getChange(shown), proposal);
  }

  async function refresh({ decision } = {}) {
    const { spread } = await get("spread");
    const tallest = Math.max(1, ...spread);
    // Square roots, or the many hopeless pairs would flatten the bars that matter.
    const bar = (count) =>
      h("span", { style: { "--fill": Math.sqrt(count / tallest) }, title: counted(count, "pair") });
    fill(chart, spread.map(bar));
    await update(decision?.action === "threshold" ? null : chosen);
  }

  await refresh();
  const marks = ["0", "0.25", "0.5", "0.75", "1"].map((mark) => h("span", mark));
  const head = h("header.page-head", h("h1", "Threshold ", value));
  const element = h("div.page", head, lead, h("div.card", chart, slider, h("div.axis", marks)), result);
  return { element, focus: slider, refresh };
}

function proposal(change) {
  if (!change) return h("p.verdict", "Move the slider, or use the arrow keys, to try another.");
  const { threshold, adds, count, pairs, effect, revision } = change;
  const apply = h("button", { onclick: () => setThreshold(threshold, revision) }, `Apply ${exact(threshold)}`);
  const title = count ? `Would ${adds ? "add" : "drop"} ${counted(count, "pair")}` : "No pair would change";
  const rows = pairs.map((pair) => pairRow(pair, [term(pair.left), ` ${signOf(pair)} `, term(pair.right)]));
  return [
    h("header.change", h("h2", title), apply),
    count > 0 && [h("div.card", effectOf(effect)), h("ul.rows", rows)],
    count > pairs.length && h("p.muted", `These are the ${pairs.length} most useful.`),
  ];
}
