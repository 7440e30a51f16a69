"""Load a whole export into each real engine, in strict mode: `python -m benchmarks.engines SOURCE [ENGINE...]`.

The terms of 300 sets are then indexed, one a document, and each is searched for. It should find the synonyms that
`synet preview` promises.
"""

import random
import sys

from synet.engines import Previewer
from synet.engines.meilisearch import BYTES_BEFORE_1_6
from synet.engines.solr.rules import CLOUD_BYTES
from synet.shipping.opening import read_source
from tests.engines import servers

RUNS = (
    (lambda: servers.opensearch("1g"), "OpenSearch", ("solr", "opensearch", "wordnet")),
    (lambda: servers.solr("1g"), "Solr", ("solr",)),
    (servers.meilisearch, "Meilisearch", ("meilisearch",)),
    (servers.postgresql, "PostgreSQL", ("postgres-thesaurus", "postgres-synonym")),
)
ROOM = {servers.Solr: CLOUD_BYTES, servers.Meilisearch: BYTES_BEFORE_1_6}


def check(engine, thesaurus, format, terms):
    options = {"max_bytes": room} if (room := ROOM.get(type(engine))) else {}
    losses = engine.load(thesaurus, terms, **(options or {"format": format}))
    previewer, indexed = Previewer(thesaurus, format, **options), {term.lower() for term in terms}
    lost = {term.lower() for loss in losses if not loss.kind.startswith("ambiguous") for term in loss.terms}
    promised = {}
    for term in terms:
        if len((preview := previewer.preview(term)).parts) == 1 and term.lower() not in lost:
            promised[term] = {found.lower() for found in preview.finds} & indexed - lost
    queries = [term for term in promised if promised[term]]
    found = dict(zip(queries, engine.search_all(queries), strict=True))
    missed = [(term, other) for term in queries for other in promised[term] - {text.lower() for text in found[term]}]
    total = sum(map(len, promised.values()))
    if missed:
        print(f"{format} missed", missed[:12], file=sys.stderr)
    return f"{len(lost):,} | {total - len(missed):,} of {total:,}"


def main(source, *names):
    thesaurus = read_source(source)
    sample = random.Random(0).sample(thesaurus.sets, min(300, len(thesaurus.sets)))
    terms = sorted({term for group in sample for term in group.terms})
    print(f"{len(thesaurus.sets):,} sets, {len(thesaurus.rules):,} one-way rules\n")
    print("| engine | format | terms reported lost | promised matches found |\n|---|---|---|---|")
    for server, name, formats in [run for run in RUNS if run[1] in names or not names]:
        with server() as engine:
            for format in formats:
                print(f"| {name} | {format} | {check(engine, thesaurus, format, terms)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
