"""The IBW paper's rating study: people mark each method's terms from 0 to 10 without knowing the method."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

from synet.core.errors import InputError
from synet.core.files import StrPath, check_output, open_text, write_atomically
from synet.evaluation.ratings import as_number
from synet.formats.sheets import read_sheet, write_sheet
from synet.text.words import fold

Lists = Mapping[str, Mapping[str, Sequence[str]]]
"""For each method, each word's list."""

_HEADER = ("word", "candidate", "mark (0 = unrelated to 10 = the same)")
_KIND = "synet rating study"


def key_path(sheet: StrPath) -> Path:
    """Where a sheet's key goes. It tells which method gave which term, so raters must not get it."""
    return Path(sheet).with_suffix(".key.json")


def write_study(lists: Lists, sheet: StrPath, *, force: bool = False) -> int:
    """Write a sheet with each pair once, in an order that hides its method and rank, and its key. Count its rows."""
    check_output(sheet, lambda _: key_path(sheet).exists(), force=force)
    if not force and key_path(sheet).exists():
        raise InputError(key_path(sheet), "a study's marks mean nothing without this key. Choose another output.")
    terms: dict[str, set[str]] = defaultdict(set)
    for by_word in lists.values():
        for word, candidates in by_word.items():
            terms[word].update(candidates)
    shuffle = random.Random(0).sample
    rows = [(word, term, "") for word, found in terms.items() for term in shuffle(sorted(found), len(found))]
    with write_atomically(key_path(sheet)) as stream:
        json.dump({"kind": _KIND, "format": 1, "lists": lists}, stream, ensure_ascii=False)
    write_sheet(sheet, _HEADER, rows)
    return len(rows)


def summarise_study(key: StrPath, sheets: Iterable[StrPath], encoding: str | None = None) -> list[dict[str, Any]]:
    """For each method, the mean over words of the mean and of the standard deviation of the marks of a word's list."""
    lists = _read_key(key)
    marks: dict[tuple[str, str], list[float]] = {
        (fold(word), fold(term)): [] for by_word in lists.values() for word, terms in by_word.items() for term in terms
    }
    for sheet in sheets:
        found = list(_read_marks(sheet, encoding))
        if not found:
            raise InputError(sheet, "there are no marks in it. Fill in its third column.")
        for line, word, term, mark in found:
            if (fold(word), fold(term)) not in marks:
                raise InputError(sheet, f"{word!r} and {term!r} are not a pair in {key}. Name this sheet's key.", line)
            marks[fold(word), fold(term)].append(mark)
    rows = []
    for method, by_word in lists.items():
        given = [[mark for term in terms for mark in marks[fold(word), fold(term)]] for word, terms in by_word.items()]
        given = [values for values in given if values]
        mean, deviation = (fmean(map(figure, given)) if given else None for figure in (fmean, pstdev))
        counts = {"words": len(given), "marks": sum(map(len, given))}
        rows.append({"method": method, **counts, "mean": mean, "deviation": deviation})
    return rows


def _read_marks(sheet: StrPath, encoding: str | None) -> Iterator[tuple[int, str, str, float]]:
    rows = read_sheet(sheet, encoding=encoding)
    header = next((at for at, row in enumerate(rows) if list(map(fold, row.cells[:2])) == list(_HEADER[:2])), -1)
    for line, cells in rows[header + 1 :]:
        if len(cells) > 2 and cells[2]:
            mark = as_number(cells[2])
            if mark is None or not 0 <= mark <= 10:
                raise InputError(sheet, f"{cells[2]!r} is not a mark from 0 to 10. Mend it, or leave it empty.", line)
            yield line, cells[0], cells[1], mark


def _read_key(path: StrPath) -> Lists:
    with open_text(path) as stream:
        try:
            key = json.load(stream)
        except json.JSONDecodeError:
            key = None
    if not isinstance(key, dict) or key.get("kind") != _KIND:
        raise InputError(path, "this is not a study's key. Name the .key.json file that was written with the sheet.")
    return dict(key["lists"])
