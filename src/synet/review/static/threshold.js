// What another threshold would add or drop.

import { get, latestOnly, project, setThreshold } from "./api.js";
import { counted, fill, h, score, term, toast } from "./dom.js";
import { pairRow } from "./evidence.js";

const UNMOVED = "Known pairs and your decisions do not depend on it, and terms that are only used alike wait for you.";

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
  const lead = h("p.lead");
  const result = h("section", { "aria-live": "polite" });

  async function update() {
    const chosen = slider.valueAsNumber;
    value.textContent = score(chosen);
    lead.textContent = `Found pairs are accepted from ${score(project.threshold)} up. ${UNMOVED}`;
    bars.forEach((bar, place) => {
      const middle = (place + 0.5) / bars.length;
      const [was, is] = [middle >= project.threshold, middle >= chosen];
      bar.className = was === is ? (is ? "kept" : "") : is ? "added" : "dropped";
    });
    const { adds, count, pairs } = await getChange("threshold", { value: chosen });
    if (!count) return fill(result, h("p.verdict", "No pair would change. Move the slider, or use the arrow keys."));
    fill(
      result,
      h(
        "header.change",
        h("h2", adds ? "Would add " : "Would drop ", counted(count, "pair")),
        h("button", { onclick: apply }, `Apply ${score(chosen)}`),
      ),
      h(
        "p.muted",
        adds ? "Each becomes a set of its own." : "What was reached only through them goes too.",
        " Going back restores the sets exactly.",
      ),
      h(
        "ul.rows",
        pairs.map((pair) => pairRow(pair, [term(pair.left), " ~ ", term(pair.right)])),
      ),
      count > pairs.length && h("p.muted", `These are the ${pairs.length} most useful.`),
    );
  }

  async function apply({ target }) {
    const chosen = slider.valueAsNumber;
    target.disabled = true;
    await setThreshold(chosen).finally(() => (target.disabled = false));
    toast("done", h("span", "Applied. To keep it on a rerun, pass ", h("code", `--threshold ${chosen}`)));
    slider.focus();
    await update();
  }

  await update();
  const element = h(
    "div.page",
    h("header.page-head", h("h1", "Threshold ", value)),
    lead,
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
