"""`mine` on the shop with a large log: `python -m benchmarks.log [QUERIES...]`.

The log has that many different queries: the shop's own with a word added, a number changed or a key missed, and
stretches of its titles.
"""

import random
import re
import shutil
import string
import sys

from benchmarks.commands import synet
from recipes import DATA, RUNS
from synet.corpus import read_documents
from synet.search import QueryLog

SHOP = DATA / "search" / "homedepot"


def write_log(size, path):
    chance, real = random.Random(size), list(QueryLog.read(SHOP / "queries.tsv").counts)
    titles = [one.text.lower().split() for one in read_documents(SHOP / "corpus.jsonl.xz")]
    queries = dict.fromkeys(real)
    while len(queries) < size:
        title = chance.choice(titles)
        start = chance.randrange(len(title))
        stretch = " ".join(title[start : start + chance.randint(1, 4)])
        query = chance.choice([stretch, f"{chance.choice(real)} {title[start]}", chance.choice(real)])
        query = re.sub(r"\d+", lambda number: str(chance.randint(1, 96)) if chance.random() < 0.3 else number[0], query)
        if chance.random() < 0.15:
            at = chance.randrange(len(query))
            query = query[:at] + chance.choice(["", *string.ascii_lowercase]) + query[at + chance.randint(0, 1) :]
        queries[query.replace('"', "")] = None
    rows = (f"{query}\t{1 + 20_000 // rank}\n" for rank, query in enumerate(queries, 1))
    path.write_text("query\tsearches\n" + "".join(rows), encoding="utf-8")


def main(*sizes):
    (folder := RUNS / "log").mkdir(parents=True, exist_ok=True)
    for size in map(int, sizes or (100_000, 1_000_000)):
        write_log(size, log := folder / f"{size}.tsv")
        shutil.rmtree(project := folder / "project", ignore_errors=True)
        done = synet("mine", SHOP / "corpus.jsonl.xz", "--queries", log, "-o", project)
        print(done.messages, done.output, f"{size:,} queries: {done.seconds:.0f} s, {done.gigabytes:.2f} GB", sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
