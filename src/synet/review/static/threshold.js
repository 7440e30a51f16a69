// What another threshold would add or drop.

import { get, latestOnly, project } from "./api.js";
import { counted, fill, h, score, term } from "./dom.js";
import { pairRow } from "./evidence.js";

export async function thresholdView() {
  const getChange = latestOnly();
  const spread = await get("spread");
  const tallest = Math.max(1, ...spread);
  // Square roots, or the many hopeless pairs would flatten the bars that matter.
  const bars = spread.map((count) =>
    h("span", { style: { "--fill": Math.sqrt(count / tallest) }, title: counted(count, "pair") }),
  );
  const slider = h("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    value: project.threshold,
    "aria-label": "Threshold",
    oninput: update,
  });
  const value = h("output");
  const result = h("section", { "aria-live": "polite" });

  async function update() {
    const chosen = slider.valueAsNumber;
    value.textContent = score(chosen);
    bars.forEach((bar, place) => {
      const middle = (place + 0.5) / bars.length;
      const [was, is] = [middle >= project.threshold, middle >= chosen];
      bar.className = was === is ? (is ? "kept" : "") : is ? "added" : "dropped";
    });
    const { adds, count, pairs } = await getChange("threshold", { value: chosen });
    if (!count) return fill(result, h("p.verdict", "No pair would change. Move the slider, or use the arrow keys."));
    fill(
      result,
      h("h2", adds ? "Would add " : "Would drop ", counted(count, "pair")),
      h(
        "p.muted",
        "To apply it, run your last command again with ",
        h("code", `--threshold ${chosen}`),
        ". Your decisions hold either way.",
      ),
      h(
        "ul.rows",
        pairs.map((pair) => pairRow(pair, [term(pair.left), " ~ ", term(pair.right)])),
      ),
      count > pairs.length && h("p.muted", `These are the ${pairs.length} most useful.`),
    );
  }

  await update();
  const element = h(
    "div.page",
    h("header.page-head", h("h1", "Threshold ", value)),
    h(
      "p.lead",
      `The last run accepted found pairs from ${score(project.threshold)} up. Known pairs, bridges and your decisions do not depend on it, and terms that are only used alike always wait for you.`,
    ),
    h(
      "div.card",
      h("div.spread", { "aria-hidden": "true" }, bars),
      slider,
      h(
        "div.axis",
        ["0", "0.25", "0.5", "0.75", "1"].map((mark) => h("span", mark)),
      ),
    ),
    result,
  );
  return { element, focus: slider };
}
