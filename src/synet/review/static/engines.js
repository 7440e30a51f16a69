// The search engine's side: what a query will find, and the file to load.

import { get, latestOnly, project } from "./api.js";
import { between, counted, fill, h, select, term, termLink } from "./dom.js";

const FORMATS = {
  solr: ["Solr", "Lucene’s rule file, which Elasticsearch and OpenSearch read too"],
  elasticsearch: ["Elasticsearch", "A body for the synonyms API"],
  opensearch: ["OpenSearch", "Index settings"],
  meilisearch: ["Meilisearch", "The synonyms setting"],
  typesense: ["Typesense", "A synonym set"],
  "postgres-synonym": ["PostgreSQL synonyms", "A dictionary of single words"],
  "postgres-thesaurus": ["PostgreSQL thesaurus", "A dictionary of phrases"],
  querqy: ["Querqy", "Common rules, with weights"],
  wordnet: ["WordNet", "Prolog facts, as Lucene reads them"],
  skos: ["SKOS", "A concept for each sense, in Turtle"],
  csv: ["CSV", "A table of sets"],
  xlsx: ["Excel", "A table of sets"],
  jsonl: ["JSON Lines", "Each set with its id"],
};
const title = (format) => FORMATS[format]?.[0] ?? format;

export async function queryView(parameters) {
  const getPreview = latestOnly();
  const engines = Object.fromEntries(project.engines.map((engine) => [engine, title(engine)]));
  const menu = select("Engine", engines, localStorage.getItem("engine"), (engine) => {
    localStorage.setItem("engine", engine);
    update();
  });
  const box = h("input", {
    type: "search",
    value: parameters.get("text"),
    placeholder: "Type a query",
    "aria-label": "Query",
    maxlength: 300,
    oninput: update,
  });
  const result = h("section", { "aria-live": "polite" });

  async function update() {
    const { parts, finds, losses } = await getPreview("query", { text: box.value, engine: menu.value });
    if (!parts.length)
      return fill(result, h("p.muted", "It shows what the export finds, with the engine’s default analyzer."));
    const node = (name) => (finds.includes(name) ? h("span.node.added", termLink(name)) : h("span.node", term(name)));
    const note = (loss) => h("li", h("b", between(loss.terms.map(termLink), ", ")), h("span", loss.reason));
    fill(
      result,
      h("h2", finds.length ? `Also finds ${counted(finds.length, "term")}` : "Finds only its own words"),
      h(
        "ul.rows.parts",
        parts.map((part) => h("li", h("b", term(part.text)), h("span.nodes", part.terms.map(node)))),
      ),
      menu.value === "elasticsearch" &&
        h("p.muted", "Its API holds 10,000 rules in a set. Export lists any that do not fit."),
      losses.length > 0 && [h("h3", "Notes"), h("ul.rows.parts", distinct(losses).map(note))],
    );
  }

  await update();
  const head = h("header.page-head", h("h1", "What will this query find?"));
  return { element: h("div.page", head, h("div.inline.large", box, menu), result), focus: box, decided: update };
}

const distinct = (losses) => [...new Map(losses.map((loss) => [`${loss.terms} ${loss.reason}`, loss])).values()];

export async function exportView() {
  const result = h("section", { "aria-live": "polite" });

  async function download(format) {
    fill(result, h("p.muted", "Writing…"));
    const { content, losses } = await get("export", { format }).finally(() => fill(result));
    const name = `${project.name}-${format}${project.endings[format]}`;
    const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
    const link = h("a", { href: URL.createObjectURL(new Blob([bytes])), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    const notes = losses.length ? losses : ["The format holds everything."];
    fill(
      result,
      h("h2", "Downloaded ", h("code", name)),
      h(
        "ul.rows",
        notes.map((line) => h("li", term(line))),
      ),
    );
    result.scrollIntoView({ block: "nearest" });
  }

  const button = (format) =>
    h("button.card", { onclick: () => download(format) }, h("b", title(format)), h("span.muted", FORMATS[format]?.[1]));
  const group = (heading, formats) => h("section", h("h3", heading), h("div.formats", formats.map(button)));
  const element = h(
    "div.page",
    h("header.page-head", h("h1", "Export")),
    h(
      "p.lead",
      `${counted(project.counts.sets, "set")}, with your decisions applied. The project’s own `,
      h("code", "synonyms.txt"),
      " follows each decision by itself. For a stemmer or stop words, use ",
      h("code", "synet export"),
      ".",
    ),
    group("Search engines", project.engines),
    group(
      "Knowledge graphs and tables",
      Object.keys(project.endings).filter((format) => !project.engines.includes(format)),
    ),
    result,
  );
  return { element };
}
