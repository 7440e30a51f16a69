"""How fast a large project answers: `python -m benchmarks.review [--sets 100000]`.

The project is made up, with the shape of a mined one: small sets, a few ambiguous terms that are in many of them, and
more suggested pairs than accepted ones. Requests go over HTTP to `synet review`, while it rewrites synonyms.txt.
"""

import argparse
import json
import random
import statistics
import string
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from synet.project import Project
from synet.records import Pair, Support, SynonymSet
from synet.store import save_run

TIMES = defaultdict(list)


@contextmanager
def timed(name):
    start = time.perf_counter()
    yield
    TIMES[name].append(1000 * (time.perf_counter() - start))


def make_run(size, rng):
    def word():
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 10)))

    def term():
        return " ".join(word() for _ in range(rng.choice((1, 1, 2))))

    filler = " ".join(word() for _ in range(20))

    def found(left, right, probability, status, origin="pattern"):
        start = len(left) + len(", also called ")
        said = Support(f"{left}, also called {right}, {filler}.", (0, len(left)), (start, start + len(right)), "a.txt")
        support = (said,) * rng.choice((1, 1, 1, 2, 5))
        return Pair(left, right, probability, origin, status, frequency=int(rng.paretovariate(0.7)), support=support)

    ambiguous = [term() for _ in range(size // 20)]
    sets, pairs = [], []
    for _ in range(size):
        head, *others = (term() for _ in range(rng.choice((2, 2, 2, 2, 3, 3, 4, 6))))
        if rng.random() < 0.15:
            others[0] = ambiguous[int(len(ambiguous) * rng.random() ** 2)]
        sets.append(SynonymSet((head, *others)))
        pairs += [found(head, other, rng.uniform(0.8, 1), "accepted") for other in others]
        pairs += [
            Pair(a, b, rng.uniform(0.8, 1), "transitive", "accepted", bridge=head) for a, b in combinations(others, 2)
        ]
    for _ in range(2 * size):
        origin = rng.choice(("pattern", "neighbour"))
        pairs.append(found(rng.choice(sets).terms[0], term(), rng.uniform(0, 0.8), "suggested", origin))
    return sets, pairs


def browse(address, hub, rounds, rng):
    headers = {"Content-Type": "application/json"}

    def ask(name, path, body=None, **parameters):
        url = f"{address}api/{path}?{urllib.parse.urlencode(parameters)}"
        request = urllib.request.Request(url, body and json.dumps(body).encode(), headers)
        with timed(name), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    def decide(name, view, action, left, right):
        change = {"action": action, "left": left, "right": right}
        return {"key": ask(name, "decide", {"change": change, "seen": view["revision"]})["decision"]["key"]}

    headers["Synet-Project"] = ask("(first request)", "project")["identity"]
    accepted = ask("queue", "pairs", status="accepted")["pairs"]
    for number in range(rounds):
        ask("counts", "project")
        pair = ask("queue", "pairs", status="suggested")["pairs"][0]
        ask("queue, a filter that matches nothing", "pairs", status="suggested", kind="spelling")
        ask("queue, a search for one term", "pairs", search=pair["right"])
        ask("a sample", "sample", status="suggested", seed=number)
        view = ask("evidence, and each key's effect", "pair", left=pair["left"], right=pair["right"], deciding=True)
        decide("accept", view, "accept", [pair["left"]], [pair["right"]])
        pair = accepted[number % len(accepted)]
        view = ask("term", "term", term=pair["left"])
        first, *others = view["sets"][0]["terms"]
        ask("undo", "undo", decide("remove a term", view, "remove", [first], others))
        view = ask("the most ambiguous term", "term", term=hub)
        first, second, *_ = (one["terms"] for one in view["sets"])
        ask("undo", "undo", decide("merging two of its senses", view, "merge", first, second))
        ask("sets, a search", "sets", search=pair["left"])
        ask("histogram", "spread")
        ask("history", "history")
        ask("contradictions", "contradictions")
    ask("(the first query after a change)", "query", text=hub, engine="solr")
    for pair in accepted[:rounds]:
        ask("query", "query", text=f"the {pair['left']} of {pair['right']}", engine="solr")
    for _ in range(3):
        ask("threshold", "threshold", value=round(rng.uniform(0.7, 0.9), 2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=100_000)
    parser.add_argument("--decisions", type=int, default=2_000, help="made before the page is timed")
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the project, and to reuse it from")
    options, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        if not (folder / "synonyms.txt").exists():
            sets, pairs = make_run(options.sets, rng)
            with timed("(saving the run, with synonyms.txt)"):
                save_run(folder, sets, pairs, threshold=0.8, summary={})
            project = Project(folder, refresh=False)
            rows = [(p.left, p.right, rng.choice(("accept", "reject"))) for p in project.pairs(limit=options.decisions)]
            with timed("(reading a sheet of decisions)"):
                project.read_sheet(rows)
            del sets, pairs
        project = Project(folder)
        ((hub, senses),) = Counter(term for one in project.thesaurus().sets for term in one.terms).most_common(1)
        print(project.counts(), f"most senses: {senses}")
        (pair,) = project.pairs("accepted", limit=1)
        synet = [sys.executable, "-m", "synet"]
        for command in [["lookup", pair.left], ["explain", pair.left, pair.right], ["lookup", pair.left + "x"]] * 3:
            with timed(f"(synet {command[0]}{', an unknown term' * (command[1] != pair.left)})"):
                subprocess.run([*synet, command[0], folder, *command[1:]], capture_output=True)
        with subprocess.Popen([*synet, "review", folder, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
            try:
                browse(server.stdout.readline().strip(), hub, options.rounds, rng)
            finally:
                server.terminate()
    print(f"{'milliseconds':40}{'median':>8}{'slowest':>8}")
    for name, times in TIMES.items():
        print(f"{name:40}{statistics.median(times):8.0f}{max(times):8.0f}")


if __name__ == "__main__":
    main()
