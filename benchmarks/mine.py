"""`mine` on Wikipedia from nothing, by stage, then its reruns and the quick commands.

python -m benchmarks.mine [--shards 2] [--reproducible]
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import time

import psutil

from benchmarks import DATA, RUNS


def synet(*arguments) -> tuple[float, float, str]:
    """A command's seconds, the peak of its processes' resident memory together in GB, and its output."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-m", "synet", *map(str, arguments)], stdout=subprocess.PIPE, text=True) as run:
        while True:
            try:
                output, _ = run.communicate(timeout=0.2)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _resident(run))
    if run.returncode:
        raise SystemExit(run.returncode)
    return time.perf_counter() - start, peak / 1e9, output


def _resident(run: psutil.Process) -> int:
    try:
        return sum(process.memory_info().rss for process in (run, *run.children(recursive=True)))
    except psutil.Error:
        return 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", type=int, help="use only this many of the 20 core files")
    parser.add_argument("--reproducible", action="store_true")
    options = parser.parse_args()
    corpus = sorted((DATA / "wikipedia").glob("core-*"))[: options.shards] if options.shards else [DATA / "wikipedia"]
    project = RUNS / "mine" / f"wikipedia{options.shards or ''}"
    shutil.rmtree(project, ignore_errors=True)
    mine = ["mine", *corpus, "-o", project, "--json", *["--reproducible"] * options.reproducible]

    first, peak, output = synet(*mine)
    summary = json.loads(output)
    print(f"{summary['tokens']:,} tokens: {first:.1f} s, {peak:.2f} GB, {summary['accepted']:,} pairs accepted")
    print(summary["seconds"], summary["kinds"], summary["origins"])

    left, right = json.loads(synet("export", project, "--format", "jsonl")[2].splitlines()[0])["terms"][:2]
    for name, arguments in (("--help", []), ("lookup", [project, left]), ("explain", [project, left, right])):
        print(f"{name}: {statistics.median(synet(name, *arguments)[0] for _ in range(5)):.2f} s")
    deciding = synet("decide", project, "reject", left, right)[0]
    again = synet(*mine)[0]
    print(f"decide: {deciding:.1f} s; mine after it: {again:.1f} s ({first / again:.0f}x)")
    synet("decide", project, "undo")
    again = synet(*mine, "--threshold", 0.9)[0]
    print(f"mine with another threshold: {again:.1f} s ({first / again:.0f}x)")
    synet(*mine)


if __name__ == "__main__":
    main()
