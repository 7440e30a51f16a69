"""Each command through the CLI and the API, on a small input and on one ten times as large.

python -m benchmarks.scaling [COMMAND...]

The CLI's time is the whole command's. The API's is the call's, in a process that has made it once on the small input.
"""

import argparse
import json
import lzma
import random
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice, pairwise
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace

import synet
from benchmarks import commands
from recipes import DATA, RUNS
from synet.evaluation.ranking import Gold, evaluate_ranking
from synet.evaluation.sets import evaluate_sets
from synet.evaluation.verifying import evaluate_verifier
from synet.vectors.files import write_vectors
from synet.vectors.neighbours.lists import find_neighbours

HOME = RUNS / "scaling"
WORDNET = Path("/usr/share/wordnet")

CASES = {
    "expand": ("expand {pairs} -o {out}", lambda i: synet.expand(i.pairs, i.out)),
    "expand --corpus": (
        "expand {pairs} --corpus {corpus} -o {out}",
        lambda i: synet.expand(i.pairs, i.out, corpus=i.corpus),
    ),
    "audit": ("audit {rules}", lambda i: synet.audit(i.rules)),
    "audit --corpus": ("audit {rules} --corpus {corpus}", lambda i: synet.audit(i.rules, corpus=i.corpus)),
    "impact": (
        "impact {rules} --corpus {corpus} --queries {queries}",
        lambda i: synet.measure_impact(i.rules, i.corpus, i.queries),
    ),
    "export": (
        "export {project} -f opensearch -o {out}",
        lambda i: synet.Project(i.project).export("opensearch", i.out),
    ),
    "preview": ("preview {project} {term}", lambda i: synet.Project(i.project).preview(i.term)),
    "diff": ("diff {rules} {project}", lambda i: synet.diff(i.rules, i.project)),
    "lookup": ("lookup {project} {term}", lambda i: synet.Project(i.project).lookup(i.term)),
    "explain": ("explain {project} {term} {other}", lambda i: synet.Project(i.project).explain(i.term, i.other)),
    "decide": (
        "decide {copy} reject {term} {other}",
        lambda i: synet.Project(i.copy).decide("reject", i.term, i.other),
    ),
    "embed": ("embed {corpus} -o {out}", lambda i: synet.embed(i.corpus, i.out)),
    "neighbours": (
        "neighbours {vectors} -o {out}",
        lambda i: find_neighbours(synet.read_vectors(i.vectors)).write(i.out),
    ),
    "similar": ("similar {vectors} river", lambda i: list(synet.Similar.open(i.vectors).lookup(["river"]))),
    "judge": ("judge {triples}", lambda i: synet.judge(i.triples)),
    "dataset": (
        "dataset {groups} --corpus {corpus} -o {out}",
        lambda i: synet.build_dataset(i.groups, i.corpus, i.out),
    ),
    "train": ("train {triples} -o {out}", lambda i: synet.train(i.triples, i.out)),
    "evaluate verifier": ("evaluate verifier {triples}", lambda i: evaluate_verifier([i.triples])),
    "evaluate sets": ("evaluate sets {project} --gold {rules}", lambda i: evaluate_sets(i.project, i.rules)),
    "evaluate ranking": (
        f"evaluate ranking {{vectors}} --gold {WORDNET}",
        lambda i: evaluate_ranking(synet.Similar.open(i.vectors), Gold.read(WORDNET), ["cosine", "intimacy"]),
    ),
}


def read_records(name: str) -> list[dict]:
    with lzma.open(DATA / "triples" / name, "rt", encoding="utf-8") as lines:
        records = [record for record in map(json.loads, lines) if record.get("split", "train") == "train"]
    return random.Random(0).sample(records, len(records))


def write_lines(path: Path, lines) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def prepare(size: int) -> None:
    """For each unit of size: 3M words, 2,000 groups, 1,000 queries, 8,000 vectors and 300 triples."""
    folder = HOME / str(size)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "corpus").mkdir(parents=True)
    for file in sorted((DATA / "wikipedia").glob("core-*"))[-size:]:
        shutil.copyfile(file, folder / "corpus" / file.name)
    groups = (
        read_records("wikidata-groups.jsonl.xz")[: 1000 * size] + read_records("wordnet-groups.jsonl.xz")[: 1000 * size]
    )
    write_lines(folder / "groups.jsonl", map(json.dumps, groups))
    write_lines(folder / "pairs.tsv", ("\t".join(pair) for group in groups for pair in pairwise(group["terms"])))
    write_lines(folder / "queries.txt", (group["terms"][-1] for group in groups[::2]))
    write_lines(folder / "triples.jsonl", map(json.dumps, islice(read_records("wordnet-train.jsonl.xz"), 300 * size)))
    synet.write_synonyms(
        synet.read_synonyms(folder / "groups.jsonl"), "solr", folder / "rules.txt", ambiguous="two-way"
    )
    synet.expand(folder / "pairs.tsv", folder / "project")
    vectors = synet.embed(folder / "corpus", min_count=5)
    write_vectors(synet.Vectors(vectors.terms[: 8000 * size], vectors.matrix[: 8000 * size]), folder / "vectors.bin")


def inputs(size: int) -> SimpleNamespace:
    """The files by their stems, a pair of terms, a fresh `copy` of the project, and a free path `out`."""
    folder, scratch = HOME / str(size), HOME / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(folder / "project", scratch / "copy")
    term, other = (folder / "pairs.tsv").read_text(encoding="utf-8").splitlines()[0].split("\t")
    files = {path.stem: path for path in folder.iterdir()}
    return SimpleNamespace(**files, term=term, other=other, copy=scratch / "copy", out=scratch / "out")


def time_command(name: str, size: int) -> commands.Run:
    given = vars(inputs(size))
    # audit ends with status 1 when it finds errors.
    return commands.synet(
        *(part.format(**given) for part in CASES[name][0].split()), check=not name.startswith("audit")
    )


def time_calls(name: str) -> list[float]:
    seconds = []
    for size in (1, 1, 10):
        given = inputs(size)
        start = time.perf_counter()
        CASES[name][1](given)
        seconds.append(time.perf_counter() - start)
    return seconds[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="COMMAND", help=", ".join(CASES))
    names = parser.parse_args().names or CASES
    for size in (1, 10):
        if not (HOME / str(size) / "vectors.bin").exists():
            prepare(size)
    print("| command | CLI, small | CLI, large | API, small | API, large | memory, small | memory, large |")
    print("|---" * 7 + "|")
    for name in names:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            calls = process.submit(time_calls, name).result()
        runs = [time_command(name, size) for size in (1, 10)]
        cells = [f"{seconds:.{2 if seconds < 1 else 1}f} s" for seconds in (*(run.seconds for run in runs), *calls)]
        print(f"| `{name}` | {' | '.join(cells + [f'{run.gigabytes:.2f} GB' for run in runs])} |", flush=True)


if __name__ == "__main__":
    main()
