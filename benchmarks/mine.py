"""`mine` on Wikipedia from nothing, by stage, then its reruns and the quick commands.

python -m benchmarks.mine [--shards 2] [--reproducible]
"""

import argparse
import json
import shutil
import statistics

from benchmarks.commands import synet
from recipes import DATA, RUNS
from synet.records import THRESHOLD


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", type=int, help="use only this many of the 20 core files")
    parser.add_argument("--reproducible", action="store_true")
    options = parser.parse_args()
    corpus = sorted((DATA / "wikipedia").glob("core-*"))[: options.shards] if options.shards else [DATA / "wikipedia"]
    project = RUNS / "mine" / f"wikipedia{options.shards or ''}"
    shutil.rmtree(project, ignore_errors=True)
    mine = ["mine", *corpus, "-o", project, "--json", *["--reproducible"] * options.reproducible]

    first, peak, _, output, _ = synet(*mine)
    summary = json.loads(output)
    print(f"{summary['tokens']:,} tokens: {first:.1f} s, {peak:.2f} GB, {summary['accepted']:,} pairs accepted")
    print(summary["seconds"], summary["kinds"], summary["origins"])

    left, right = json.loads(synet("export", project, "--format", "jsonl").output.splitlines()[0])["terms"][:2]
    for name, arguments in (("--help", []), ("lookup", [project, left]), ("explain", [project, left, right])):
        print(f"{name}: {statistics.median(synet(name, *arguments).seconds for _ in range(5)):.2f} s")
    deciding = synet("decide", project, "reject", left, right).seconds
    again = synet(*mine).seconds
    print(f"decide: {deciding:.1f} s; mine after it: {again:.1f} s ({first / again:.0f}x)")
    synet("decide", project, "undo")
    again = synet(*mine, "--threshold", 0.9).seconds
    print(f"mine with another threshold: {again:.1f} s ({first / again:.0f}x)")
    synet(*mine, "--threshold", THRESHOLD)


if __name__ == "__main__":
    main()
