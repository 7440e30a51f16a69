"""Time and memory of `synet export` on 10,000 and 100,000 rules: `python -m benchmarks.formats [FORMAT...]`."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from synet.engines import FORMATS


def rules(count):
    """Made-up rules of two to five terms: a tenth are one-way, and a tenth hold a term of an earlier rule."""
    chance, earlier = random.Random(count), ["first"]
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeioué"]

    def term():
        return " ".join("".join(chance.choices(syllables, k=4)) for _ in range(chance.choice((1, 1, 2, 3))))

    for _ in range(count):
        terms = [term() for _ in range(chance.randint(2, 5))] + [chance.choice(earlier)] * (chance.random() < 0.1)
        earlier.append(terms[0])
        yield f"{terms[0]} => " * (chance.random() < 0.1) + ", ".join(terms) + "\n"


def export(source, format, output):
    """Wall seconds and peak megabytes of one whole command."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "synet", "export", source, "--format", format, "-o", output]
    _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def main(*formats):
    print("| format | write 10,000 | write 100,000 | read 10,000 | read 100,000 |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        sources = {count: Path(name) / f"{count}.txt" for count in (10_000, 100_000)}
        for count, source in sources.items():
            source.write_text("".join(rules(count)), encoding="utf-8")
        for format in formats or ("solr", "meilisearch", "skos", "csv", "jsonl"):
            files = {count: Path(name) / f"{format}-{count}{FORMATS[format].ending}" for count in sources}
            written = [export(sources[count], format, file) for count, file in files.items()]
            read = [export(file, "jsonl", f"{file}.jsonl") for file in files.values()]
            print(f"| {format} | {' | '.join(written + read)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
