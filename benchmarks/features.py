"""Logs, clicks, candidates, languages, readers, `push` and `pull`, through the CLI and the API, at two sizes.

python -m benchmarks.features [CASE...]

The large input is ten times the small one. The CLI's time is the whole command's. The API's is the call's, in a process
that has mined before. A reader is timed in the lightest command that reads a corpus: `expand` of one pair.
"""

import argparse
import json
import lzma
import random
import shutil
import time
from contextlib import ExitStack
from functools import cache
from itertools import islice
from pathlib import Path

import synet
from benchmarks import commands
from benchmarks.documents import MAKERS
from recipes import DATA, RUNS
from recipes.definitions.corpora import SOURCES
from synet.corpus import read_documents
from tests.engines.servers import opensearch

HOME = RUNS / "features"
OUT = HOME / "out"
LANGUAGES = {"German": "de-wikipedia", "French": "fr-manuals", "Spanish": "es-manuals", "Chinese": "zh-news"}
PRODUCTS, QUERIES, GROUPS, CHARACTERS, LEADS = 2000, 1000, 1000, 300_000, 1000
"""In a small input."""
servers = ExitStack()


def lines(path: Path) -> list[str]:
    with lzma.open(path, "rt", encoding="utf-8") as stream:
        return stream.read().splitlines()


def write(name: str, content) -> Path:
    HOME.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else "".join(f"{line}\n" for line in content)
    (HOME / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return HOME / name


def products(size: int) -> list[dict]:
    return list(
        map(json.loads, random.Random(0).sample(lines(DATA / "catalogues" / "bestbuy.jsonl.xz"), PRODUCTS * size))
    )


def groups(size: int) -> Path:
    listed = [line.replace("\t", ", ") for line in lines(DATA / "thesauri" / "english-wordnet.tsv.xz") if "\t" in line]
    return write("groups.txt", random.Random(0).sample(listed, GROUPS * size))


def mining(corpus: Path, **inputs: Path):
    options = [part for name, path in inputs.items() for part in (f"--{name}", path)]
    return ["mine", corpus, *options, "-o", OUT], lambda: synet.mine(corpus, OUT, **inputs)


def shop(size: int, feature: str):
    """The searches are stretches of titles, one in six with a letter left out, and each led to its title."""
    chance, stock, clicks = random.Random(0), products(size), {}
    while len(clicks) < QUERIES * size:
        words = (product := chance.choice(stock))["title"].lower().replace('"', "").replace(" - ", " ").split()
        start = chance.randrange(len(words))
        query = " ".join(words[start : start + chance.randint(1, 3)])
        slip = chance.randrange(6 * len(query))
        clicks[query[:slip] + query[slip + 1 :] or query] = product["id"]
    inputs = {
        "queries": lambda: write("queries.tsv", ["query", *clicks]),
        "clicks": lambda: write("clicks.tsv", ["query\tdocument", *map("\t".join, clicks.items())]),
        "candidates": lambda: groups(size),
    }
    return mining(write("products.jsonl", map(json.dumps, stock)), **{feature: inputs[feature]()})


@cache
def texts(source: str) -> list[str]:
    return [document.text for document in read_documents(SOURCES[source]())]


def language(size: int, name: str):
    kept, room = [], CHARACTERS * size
    for text in texts(LANGUAGES[name]):
        kept.append(json.dumps({"text": text[:room]}))
        if (room := room - len(text)) <= 0:
            break
    return mining(write("prose.jsonl", kept))


def reader(size: int, suffix: str):
    leads = islice(lines(DATA / "wikipedia" / "leads.jsonl.xz"), LEADS * size)
    records = [{key: str(value) for key, value in json.loads(line).items()} for line in leads]
    corpus, pair = write(f"leads.{suffix}", MAKERS[suffix](records)), write("pair.txt", ["town, city"])
    return ["expand", pair, "--corpus", corpus, "-o", OUT], lambda: synet.expand(pair, OUT, corpus=corpus)


@cache
def engine():
    return servers.enter_context(opensearch("1g"))


def live(size: int, command: str):
    """Each run gets an index of its own, with the products and one rule."""
    rules, server = groups(size), engine()
    titles, places = [product["title"] for product in products(size)], []
    for _ in range(2):
        server.load([("sofa", "couch")], titles)
        places.append({"engine": "opensearch", "url": server.url, "index": server.index})
    options = [part for name, value in places[0].items() for part in (f"--{name}", value)]
    if command == "pull":
        return ["pull", *options, "-o", OUT], lambda: synet.pull(OUT, **places[1])
    return ["push", rules, *options, "--yes", "--history", OUT], lambda: synet.push(rules, history=OUT, **places[1])


CASES = (
    dict.fromkeys(("queries", "clicks", "candidates"), shop)
    | dict.fromkeys(LANGUAGES, language)
    | dict.fromkeys(MAKERS, reader)
    | dict.fromkeys(("push", "pull"), live)
)


def measure(name: str, size: int) -> tuple[commands.Run, float]:
    arguments, call = CASES[name](size, name)
    shutil.rmtree(OUT, ignore_errors=True)
    run = commands.synet(*arguments)
    shutil.rmtree(OUT, ignore_errors=True)
    start = time.perf_counter()
    call()
    return run, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CASE", help=", ".join(CASES))
    names = parser.parse_args().names or CASES
    shutil.rmtree(OUT, ignore_errors=True)
    shop(1, "queries")[1]()
    print("| case | CLI, small | CLI, large | API, small | API, large | memory, small | memory, large |")
    print("|---" * 7 + "|")
    with servers:
        for name in names:
            runs, calls = zip(*(measure(name, size) for size in (1, 10)), strict=True)
            cells = [f"{seconds:.1f} s" for seconds in (*(run.seconds for run in runs), *calls)]
            print(f"| {name} | {' | '.join(cells + [f'{run.gigabytes:.2f} GB' for run in runs])} |", flush=True)


if __name__ == "__main__":
    main()
