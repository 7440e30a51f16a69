// The lines of a term's graph. The senses are ordinary boxes, which the browser lays out; the lines follow them.

import { fill, h, score, term } from "./dom.js";

export function drawGraph(name, cards, sets, { links, gaps }) {
  const centre = h("div.centre", term(name));
  const lines = h("svg.lines", { "aria-hidden": "true" });
  const labels = h("div.labels", { "aria-hidden": "true" });
  const column = (side) =>
    h(
      "div.column",
      cards.filter((_, place) => place % 2 === side),
    );
  const graph = h(`div.graph.${cards.length === 1 ? "single" : ""}`, lines, column(0), centre, column(1), labels);

  function draw() {
    const frame = graph.getBoundingClientRect();
    const box = (element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      return {
        left: left - frame.left,
        right: right - frame.left,
        top: top - frame.top,
        y: (top + bottom) / 2 - frame.top,
      };
    };
    const hub = box(centre);
    const outward = (card) => (box(card).left > hub.left ? 1 : -1);
    const edge = (element, side) => box(element)[side > 0 ? "right" : "left"];
    const paths = cards.flatMap((card) => {
      const side = outward(card);
      const rows = new Map([...card.querySelectorAll("[data-term]")].map((row) => [row.dataset.term, box(row).y]));
      const [start, inner, outer] = [edge(centre, side), edge(card, -side), edge(card, side)];
      const hue = [...card.classList].find((style) => style.startsWith("hue-"));
      const direct = links.filter((link) => link.origin !== "transitive");
      const spokes = [...rows].flatMap(([other, y]) => {
        const indirect = !direct.some(
          ({ left, right }) => [left, right].includes(name) && [left, right].includes(other),
        );
        const middle = (start + inner) / 2;
        const d = `M${start},${hub.y} C${middle},${hub.y} ${middle},${y} ${inner},${y}`;
        return [
          h(`path.${hue}.${indirect ? "indirect" : ""}`, { d }),
          h(`circle.${hue}`, { cx: inner, cy: y, r: 3.5 }),
        ];
      });
      const within = direct.filter(({ left, right }) => rows.has(left) && rows.has(right)).slice(0, 30);
      const arcs = within.map(({ left, right }) => {
        const [from, to] = [rows.get(left), rows.get(right)];
        const reach = outer + side * Math.min(44, 14 + Math.abs(to - from) / 6);
        return h(`path.${hue}`, { d: `M${outer},${from} C${reach},${from} ${reach},${to} ${outer},${to}` });
      });
      return [...spokes, ...arcs];
    });
    const refused = drawnGaps(gaps, sets).map(({ gap, places }) => {
      const [a, b] = places.map((place) => {
        const card = cards[place];
        return { x: edge(card, -outward(card)), y: box(card.firstChild).y, side: outward(card), top: box(card).top };
      });
      // Senses across from each other are joined over the term, and those in one column by the gap between them.
      const across = a.side !== b.side;
      const x = across ? (a.x + b.x) / 2 : (box(cards[places[1]]).left + box(cards[places[1]]).right) / 2;
      const above = across ? 0 : box(cards[places[0]]).y * 2 - a.top;
      const y = across ? Math.min(a.y, b.y) - 24 : (above + b.top) / 2;
      const d = across ? `M${a.x},${a.y} Q${x},${2 * y - (a.y + b.y) / 2} ${b.x},${b.y}` : `M${x},${above} V${b.top}`;
      const why = gap.decision ? "by you" : `· ${score(gap.probability)}`;
      return [
        h("path.refused", { d }),
        h("span.gap", { style: { left: `${x}px`, top: `${y}px` } }, `✕ kept apart ${why}`),
      ];
    });
    fill(
      lines,
      paths,
      refused.map(([path]) => path),
    );
    fill(
      labels,
      refused.map(([, label]) => label),
    );
  }

  const observer = new ResizeObserver(draw);
  for (const element of [graph, ...cards]) observer.observe(element);
  const sample = (style, text) => h("span", h(`i.${style}`), text);
  const legend = [
    sample("direct", "direct pair"),
    sample("indirect", "through another term"),
    sample("refused", "different meanings"),
  ];
  return h("figure.map", graph, h("figcaption.legend", legend));
}

/** The gaps between senses that stand next to each other. The list below has every one. */
function drawnGaps(gaps, sets) {
  return gaps
    .map((gap) => ({ gap, places: gap.senses.map((id) => sets.findIndex((set) => set.id === id)) }))
    .filter(({ places: [a, b] }) => b === a + 2 || (a === 0 && b === 1));
}
