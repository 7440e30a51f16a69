"""What mined rules do to real searches: `python -m benchmarks.shop [RUN...] [--opensearch]`.

Each run mines a judged collection with default settings, and scores its rules on the queries of `qrels.txt`. Recall is
the share of a query's relevant documents that hold all its words, and nDCG ranks by BM25 on any word.
"""

import argparse
import json
import shutil
from contextlib import nullcontext
from statistics import fmean

from benchmarks.commands import synet as command
from recipes import DATA, RUNS
from synet import Analyzer, Project
from synet.corpus import read_documents
from synet.engines import Previewer, prepare
from synet.records import Thesaurus
from synet.search import QueryLog, read_judgments
from synet.search.index import SearchIndex, numbers_in
from synet.search.judgments import DEPTH, ndcg
from tests.engines.servers import opensearch

ANALYZER = Analyzer("english")
RUN_NAMES = ("homedepot", "homedepot-clicks", "homedepot-unseen", "nfcorpus", "cranfield", "npl")
FOLDER = RUNS / "shop"
MOST_HITS = 10_000


def mine(run, folder, log, judged):
    """`clicks` adds the click log, and `unseen` leaves the scored queries out of the log."""
    project, options = FOLDER / run, ["--queries", folder / "queries.tsv"]
    shutil.rmtree(project, ignore_errors=True)
    if run.endswith("clicks"):
        options += ["--clicks", folder / "clicks.tsv"]
    if run.endswith("unseen"):
        options[1] = FOLDER / "unseen.jsonl"
        options[1].write_text("".join(json.dumps({"query": q}) + "\n" for q in log.counts if q not in judged))
    done = command("mine", folder / "corpus.jsonl.xz", *options, "-o", project)
    return Project(project).thesaurus(), done


def embedded(documents):
    index = SearchIndex.of(documents, ANALYZER)

    def search(rules, queries, fuzzy=False):
        previewer = Previewer(rules, analyzer=ANALYZER)
        for query in queries:
            parts = [list(map(ANALYZER.key, part.terms)) for part in previewer.parts(query)]
            yield set(numbers_in(index.matching(parts))), index.best(parts, DEPTH)

    return search


def live(engine, documents):
    def search(rules, queries, fuzzy=False):
        settings = json.loads(prepare(rules, "opensearch", analyzer=ANALYZER).content)
        engine.create(settings, ())
        rows = (row for n, (_, text) in enumerate(documents) for row in ({"index": {"_id": n}}, {"text": text}))
        engine.call("POST", f"/{engine.index}/_bulk?refresh=true", "".join(json.dumps(r) + "\n" for r in rows).encode())
        for query in queries:
            match = {"query": query} | ({"fuzziness": "AUTO"} if fuzzy else {})
            hits = []
            for operator, size in (("and", MOST_HITS), ("or", DEPTH)):
                body = {"size": size, "_source": False, "query": {"match": {"text": match | {"operator": operator}}}}
                found = engine.call("POST", f"/{engine.index}/_search", body)["hits"]["hits"]
                hits.append([int(hit["_id"]) for hit in found])
            yield set(hits[0]), hits[1]

    return search


def score(results, grades):
    rows = []
    for (matches, ranking), own in zip(results, grades, strict=True):
        relevant = [document for document, grade in own.items() if grade > 0]
        gain = ndcg([own.get(document, 0) for document in ranking], list(own.values()))
        rows.append((fmean(document in matches for document in relevant), gain, not matches))
    return [fmean(column) for column in zip(*rows, strict=True)]


def report(run, engine, reuse):
    folder = DATA / "search" / run.partition("-")[0]
    log = QueryLog.read(folder / "queries.tsv")
    judged = {q: own for q, own in read_judgments(folder / "qrels.txt", log).items() if max(own.values()) > 0}
    if reuse:
        rules, cost = Project(FOLDER / run).thesaurus(), ""
    else:
        rules, done = mine(run, folder, log, judged)
        cost = f"{done.seconds:.0f} s, {done.gigabytes:.1f} GB"
    documents = [(one.name, one.text) for one in read_documents(folder / "corpus.jsonl.xz")]
    numbers = {name: number for number, (name, _) in enumerate(documents)}
    grades = [{numbers[name]: grade for name, grade in own.items() if name in numbers} for own in judged.values()]
    search = live(engine, documents) if engine else embedded(documents)
    rows = {"no synonyms": (Thesaurus(), False), "synet": (rules, False)}
    rows |= {"fuzziness: AUTO": (Thesaurus(), True), "both": (rules, True)} if engine and run == "homedepot" else {}
    first = None
    for name, (own, fuzzy) in rows.items():
        recall, gain, empty = figures = score(search(own, judged, fuzzy), grades)
        first = first or figures
        changes = f"{recall:.3f} ({recall / max(first[0], 1e-9) - 1:+.1%}) | {gain:.3f} ({gain / first[1] - 1:+.1%})"
        print(f"| {run} | {name} | {changes} | {empty:.1%} | {cost * (name == 'synet')} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", metavar="RUN", help=", ".join(RUN_NAMES))
    parser.add_argument("--opensearch", action="store_true", help="score on a live OpenSearch, not on synet's index")
    parser.add_argument("--reuse", action="store_true", help="score the projects that were mined last time")
    options = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    print("| collection | rules | recall | nDCG@10 | empty | mining |\n|---|---|---|---|---|---|")
    with opensearch("1g") if options.opensearch else nullcontext() as engine:
        for run in options.runs or RUN_NAMES:
            report(run, engine, options.reuse)


if __name__ == "__main__":
    main()
