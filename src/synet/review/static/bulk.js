// Deciding all the pairs that pass the filters, after a look at a sample.

import { get, latestOnly, post } from "./api.js";
import { decideAll } from "./deciding.js";
import { counted, fill, fillFrom, h, meter, number, openDialog, term } from "./dom.js";
import { effectOf } from "./effect.js";
import { KINDS, ORIGINS, signOf } from "./words.js";

const VERBS = { accept: "Accept", reject: "Reject" };

export function askAll(filter, words) {
  const getSample = latestOnly();
  const tryAll = latestOnly(post);
  const sample = h("section");
  const step = h("section.step", { "aria-live": "polite" });
  let seed = 0;

  const drawSample = () =>
    fillFrom(
      sample,
      () => getSample("sample", { ...filter, seed: seed++ }),
      ({ pairs, total }) => [
        h(
          "header.change",
          h("h3", pairs.length < total ? `${pairs.length} of ${number(total)}, at random` : counted(total, "pair")),
          pairs.length < total && h("button.quiet.small", { onclick: drawSample }, "Another sample"),
        ),
        h("ul.rows.sample", pairs.map(sampleRow)),
      ],
    );

  function propose(action) {
    fill(step, h("p.muted", "Working out the rules…"));
    const draw = ({ total, effect, revision }) => {
      if (!total) return h("p.muted", `None of these is left to ${action}.`);
      const onclick = () => {
        dialog.close();
        return decideAll(action, filter, revision);
      };
      const label = `${VERBS[action]} ${counted(total, "pair")}`;
      return [
        effectOf(effect),
        h(
          "p.inline",
          h(`button.${action}`, { onclick }, label),
          h("span.muted", "Pairs that you have decided stay as they are. One Undo takes it all back."),
        ),
      ];
    };
    fillFrom(step, () => tryAll("try-all", { action, filter }), draw).then(() => step.scrollIntoView());
  }

  const dialog = openDialog(
    "Decide all of these",
    h(
      "p.facts",
      words.map((word) => h("span.tag", word)),
    ),
    sample,
    h(
      "p.inline",
      Object.entries(VERBS).map(([action, verb]) => h("button", { onclick: () => propose(action) }, `${verb} all…`)),
    ),
    step,
  );
  drawSample();
}

function sampleRow(pair) {
  return h(
    "li",
    h("span.what", term(pair.left), h("span.sign", ` ${signOf(pair)} `), term(pair.right)),
    h("span.muted", pair.kind === "synonym" ? ORIGINS[pair.origin] : KINDS[pair.kind]),
    meter(pair.probability),
  );
}
