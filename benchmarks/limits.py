"""Input at and past each stated limit, under caps of 120 s and 2 GB: `python -m benchmarks.limits`."""

import gzip
import random
import string
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import synet


def words(count: int) -> list[str]:
    chance = random.Random(0)
    return ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 9))) for _ in range(count)]


def cases(folder: Path) -> dict[str, list]:
    def file(name: str, *parts: str) -> Path:
        with gzip.open(folder / f"{name}.gz", "wt", compresslevel=1, encoding="utf-8") as stream:
            stream.writelines(parts)
        return folder / f"{name}.gz"

    line = " ".join(words(10_000)) + " "
    cues = "Foo Bar (FB), also known as Baz or " * 25 + "甲，又称乙（" * 15
    return {
        "a line of 100 MB": ["expand", file("a.txt", "tv, telly"), "--corpus", file("line.txt", *[line] * 1400)],
        "100 MB without a space": ["mine", file("word.txt", *["x" * 10**6] * 100)],
        "a record of 2 GB": ["mine", file("record.jsonl", '{"text": "', *["word " * 10**6] * 400, '"}')],
        "sentences of nothing but cues": ["mine", file("cues.txt", *(f"{word} {cues}\n" for word in words(300)))],
        "a term of 1 MB": ["expand", file("term.txt", f"tv, {'long ' * 200_000}")],
        "a hub in 10,000 pairs": ["expand", file("hub.txt", *(f"hub, {word}\n" for word in words(10_000)))],
        "a set of 10,000 terms": ["expand", file("set.txt", ", ".join(words(10_000)))],
    }


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for number, (name, command) in enumerate(cases(Path(scratch)).items()):
            run = synet(*command, "-o", Path(scratch, str(number)), seconds=120, gigabytes=2, check=False)
            refusal = run.messages.splitlines()[-1][-170:] if run.status and run.messages else ""
            print(f"{name}: status {run.status}, {run.seconds:.1f} s, {run.gigabytes:.2f} GB {refusal}", flush=True)
