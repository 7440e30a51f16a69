// The search engine's side: what a query will find, and the file to load.

import { keepPlace } from "./address.js";
import { get, latestOnly, project } from "./api.js";
import { counted, fill, fillFrom, h, searchBox, select, term, termLink, termList } from "./dom.js";

const FORMATS = {
  solr: ["Solr", "Lucene’s rule file, which Elasticsearch and OpenSearch read too"],
  elasticsearch: ["Elasticsearch", "A body for the synonyms API"],
  opensearch: ["OpenSearch", "Index settings"],
  meilisearch: ["Meilisearch", "The synonyms setting"],
  typesense: ["Typesense", "A synonym set"],
  algolia: ["Algolia", "A batch of synonyms"],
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
  const menu = select("Engine", engines, parameters.engine ?? localStorage.getItem("engine"), (engine) => {
    localStorage.setItem("engine", engine);
    refresh();
  });
  const box = searchBox("Query", parameters.text, refresh);
  const result = h("section", { "aria-live": "polite" });

  function refresh() {
    const asked = { text: box.value, engine: menu.value };
    keepPlace("query", asked);
    return fillFrom(result, () => getPreview("query", asked), preview);
  }

  const head = h("header.page-head", h("h1", "What will this query find?"));
  const element = h("div.page", head, h("div.inline.large", box, menu), result);
  return { element, focus: box, refresh, shown: refresh };
}

function preview({ parts, finds, losses }) {
  if (!parts.length) return h("p.muted", "It shows what the export finds, with the engine’s default settings.");
  const node = (name) => (finds.includes(name) ? h("span.node.added", termLink(name)) : h("span.node", term(name)));
  const note = (loss) => h("li", h("b", termList(loss.terms, 8, termLink)), h("span", loss.reason));
  return [
    h("h2", finds.length ? `Also finds ${counted(finds.length, "term")}` : "Finds only its own words"),
    h(
      "ul.rows.parts",
      parts.map((part) => h("li", h("b", term(part.text)), h("span.nodes", part.terms.map(node)))),
    ),
    losses.length > 0 && [h("h3", "Notes"), h("ul.rows.parts", distinct(losses).map(note))],
  ];
}

const distinct = (losses) => [...new Map(losses.map((loss) => [`${loss.terms} ${loss.reason}`, loss])).values()];

function save(name, content) {
  const link = h("a", { href: URL.createObjectURL(new Blob([content])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export async function exportView() {
  const getExport = latestOnly();
  const lead = h("p.lead");
  const result = h("section", { "aria-live": "polite" });

  async function download(format) {
    fill(result, h("p.muted", "Writing…"));
    const name = `${project.name}-${format}`;
    const draw = ({ content, losses }) => {
      const file = name + project.endings[format];
      save(
        file,
        Uint8Array.from(atob(content), (character) => character.charCodeAt(0)),
      );
      const rows = losses.map((group) => lossRow(group, `${name}-${group.kind}.txt`));
      return [
        h("h2", "Downloaded ", h("code", file)),
        h("ul.rows", rows.length ? rows : h("li", "The format holds everything.")),
      ];
    };
    await fillFrom(result, () => getExport("export", { format }), draw);
    result.scrollIntoView({ block: "nearest" });
  }

  function refresh({ decision, elsewhere } = {}) {
    const { accepted, sets } = project.counts;
    fill(
      lead,
      `${counted(accepted, "accepted pair")} and ${counted(sets, "set")}, with your decisions applied. The project’s own `,
      h("code", "synonyms.txt"),
      " follows each decision by itself. For a stemmer or stop words, use ",
      h("code", "synet export"),
      ".",
    );
    if (result.firstChild && (decision || elsewhere))
      fill(result, h("p.muted", "The project has changed since your download. Download it again."));
  }

  const button = (format) =>
    h("button.card", { onclick: () => download(format) }, h("b", title(format)), h("span.muted", FORMATS[format]?.[1]));
  const group = (heading, formats) => h("section", h("h3", heading), h("div.formats", formats.map(button)));
  const others = Object.keys(project.endings).filter((format) => !project.engines.includes(format));
  const element = h(
    "div.page",
    h("header.page-head", h("h1", "Export")),
    lead,
    group("Search engines", project.engines),
    group("Knowledge graphs and tables", others),
    result,
  );
  return { element, refresh, shown: refresh };
}

function lossRow({ heading, mined, terms }, file) {
  const all = h("button.small", { onclick: () => save(file, `${terms.join("\n")}\n`) }, "Download the list");
  const words = [
    h("b", counted(terms.length, "term")),
    mined && " that synet found,",
    ` ${heading}: `,
    termList(terms, 12, termLink),
  ];
  return h("li", h("span.what", words), terms.length > 12 && all);
}
