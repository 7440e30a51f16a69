"""`mine` from nothing, by stage: `python -m benchmarks.mine [CORPUS] [--against SRC]`.

A small corpus is timed beside gensim's training on the same tokens. Wikipedia is mined again with NFCorpus added, which
is 1.3% more text, and then come the reruns and the quick commands. `--against` times another checkout's `src` too.
"""

import argparse
import json
import os
import shutil
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from benchmarks.commands import synet
from benchmarks.vectors.speed import train_gensim, write_tokens
from recipes import DATA, RUNS
from synet.corpus import Corpus
from synet.corpus.stream import default_min_count
from synet.records import THRESHOLD

CORPORA = {
    "wikipedia": DATA / "wikipedia",
    "nfcorpus": DATA / "search" / "nfcorpus" / "corpus.jsonl.xz",
    "bestbuy": DATA / "catalogues" / "bestbuy.jsonl.xz",
    "postgres": Path("/usr/share/doc/postgresql-doc-15/html"),
}


def mine(name: str, *arguments) -> float:
    seconds, peak, _, output, _ = synet("mine", *arguments, "--json")
    summary = json.loads(output)
    print(f"{name}: {summary['tokens']:,} tokens, {seconds:.1f} s, {peak:.2f} GB, {summary['accepted']:,} pairs")
    print(summary["seconds"], summary["kinds"], summary["origins"], flush=True)
    return seconds


def reruns(corpus: Path, project: Path, first: float) -> None:
    left, right = json.loads(synet("export", project, "--format", "jsonl").output.splitlines()[0])["terms"][:2]
    for name, arguments in (("--help", []), ("lookup", [project, left]), ("explain", [project, left, right])):
        print(f"{name}: {statistics.median(synet(name, *arguments).seconds for _ in range(5)):.2f} s")
    deciding = synet("decide", project, "reject", left, right).seconds
    again = synet("mine", "-o", project).seconds
    print(f"decide: {deciding:.1f} s; mine after it: {again:.1f} s ({first / again:.0f}x)")
    synet("decide", project, "undo")
    again = synet("mine", "-o", project, "--threshold", 0.9).seconds
    print(f"mine with another threshold: {again:.1f} s ({first / again:.0f}x)")
    synet("mine", "-o", project, "--threshold", THRESHOLD)
    with TemporaryDirectory(dir=project.parent) as folder:
        copy = shutil.copytree(project, Path(folder, "project"))
        print(f"{first / mine('with more documents', corpus, CORPORA['nfcorpus'], '-o', copy):.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", choices=CORPORA, default="wikipedia")
    parser.add_argument("--against", type=Path, metavar="SRC")
    parser.add_argument("--reproducible", action="store_true")
    options = parser.parse_args()
    corpus, project = CORPORA[options.corpus], RUNS / "mine" / options.corpus
    flags = ["--reproducible"] * options.reproducible
    shutil.rmtree(project, ignore_errors=True)
    first = mine("synet", corpus, "-o", project, *flags)
    if options.corpus == "wikipedia":
        reruns(corpus, project, first)
    with TemporaryDirectory() as folder:
        if options.corpus != "wikipedia":
            read = Corpus(project / "derived" / "corpus")
            write_tokens(read, Path(folder))
            theirs, _ = train_gensim(Path(folder), 5, default_min_count(len(read.tokens)))
            print(f"gensim's training: {theirs:.1f} s; mine takes {first / theirs:.2f} times that")
        if options.against:
            with mock.patch.dict(os.environ, PYTHONPATH=str(options.against)):
                theirs = mine(str(options.against), corpus, "-o", Path(folder, "project"), *flags)
            print(f"{theirs / first:.2f} times as fast")


if __name__ == "__main__":
    main()
