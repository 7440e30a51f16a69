"""The abstracts whose abbreviations Ab3P's authors marked. The scorer learns from half, and is measured on the rest."""

import csv
import json
import re
import zlib

from recipes import DATA
from synet.core.files import open_text

_HOME = DATA / "abbreviations"


def _is_held_out(abstract: str) -> bool:
    return zlib.crc32(abstract.encode()) % 2 == 1


def abstracts(*, held_out: bool) -> list[dict]:
    with open_text(_HOME / "corpus.jsonl.xz") as lines:
        return [one for one in map(json.loads, lines) if _is_held_out(one["id"]) == held_out]


def loose_key(*terms: str) -> frozenset[str]:
    """A pair without case, punctuation or a plural s."""
    return frozenset(re.sub(r"[\W_]", "", term.lower()).removesuffix("s") for term in terms)


def gold_pairs(*, held_out: bool) -> set[frozenset[str]]:
    with open_text(_HOME / "gold.tsv") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {loose_key(row["short"], row["long"]) for row in rows if _is_held_out(row["document"]) == held_out}
