"""From a thesaurus to the bytes of an export."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from synet.core.errors import SynetError
from synet.core.files import StrPath, check_output, write_atomically
from synet.core.memory import collecting_seldom
from synet.core.progress import note
from synet.engines.analysis import Analyzer
from synet.engines.plan import Ambiguous, Export, Weights
from synet.engines.table import FORMATS, format_name
from synet.formats.entries import Loss, in_order, tidy
from synet.formats.reading import read_synonyms
from synet.formats.sheets import read_workbook, write_workbook
from synet.formats.tables import HEADER
from synet.formats.writing import table_rows
from synet.records import Rule, SynonymSet, Thesaurus


def prepare(
    thesaurus: Thesaurus,
    format: str,
    *,
    analyzer: Analyzer | None = None,
    ambiguous: Ambiguous | None = None,
    phase: Literal["search", "index"] = "search",
    only_new: bool = False,
    weights: Weights | Callable[[], Weights] = dict,
    limits: bool = True,
) -> Export:
    """Check the options against the format, and put the entries in their stable order."""
    format = format_name(format)
    target, analyzer = FORMATS[format], FORMATS[format].analyzer(analyzer or Analyzer())
    if ambiguous and ambiguous not in target.ambiguous:
        remedy = f"Choose {' or '.join(target.ambiguous)}" if target.ambiguous else "It holds whole sets: leave it out"
        raise SynetError(f"The format {format} cannot take --ambiguous {ambiguous}. {remedy}.")
    sets = {_ordered_set(group): None for group in thesaurus.sets if len(group.terms) > 1 or group.concept}
    # An engine's links depend on the sets that are not written, too, so those stay until the links are made.
    kept = [group for group in sets if group.terms and (group.new or target.ambiguous or not only_new)]
    rules = {} if only_new else {_ordered_rule(rule): None for rule in thesaurus.rules}
    ordered = Thesaurus(
        tuple(sorted(kept, key=lambda group: (_sort_key(group.terms), group.concept or "", group.id))),
        tuple(sorted(rules, key=lambda rule: (_sort_key(rule.inputs), _sort_key(rule.outputs), rule.phase))),
    )
    ambiguous = ambiguous or next(iter(target.ambiguous), "two-way")
    return Export(ordered, analyzer, ambiguous, phase, only_new, weights, limits, target.check)


def _sort_key(terms: tuple[str, ...]) -> str:
    text = "\x01".join(terms)
    return f"{text.lower()}\x00{text}"


def _ordered_set(group: SynonymSet) -> SynonymSet:
    terms = in_order(tidy(group.terms), group.preferred)
    marks = (tuple(term for term in terms if term in some) if some else () for some in (group.preferred, group.new))
    preferred, new = marks
    languages, guarded = tuple(sorted(group.languages)), tuple(sorted(group.guarded))
    return SynonymSet(terms, group.id, group.concept, preferred, languages, new, guarded, group.source, group.line)


def _ordered_rule(rule: Rule) -> Rule:
    inputs = in_order(tidy(rule.inputs))
    return Rule(inputs, in_order(tidy(rule.outputs), inputs), rule.phase, rule.source, rule.line)


def write_thesaurus(
    thesaurus: Thesaurus, format: str, path: StrPath | None = None, *, force: bool = False, **options: Any
) -> list[Loss]:
    """Write to `path` or to standard output, and return what the format cannot hold. The options are `prepare`'s."""
    format = format_name(format)
    if path is not None:
        check_output(path, lambda existing: is_ours(existing, format), force=force)
    elif format == "xlsx":
        raise SynetError("A workbook cannot go to standard output. Name a file with -o.")
    content, losses = render_thesaurus(thesaurus, format, **options)
    if path is None:
        sys.stdout.flush()
        # Engines read UTF-8 whatever the terminal's encoding. A notebook's output takes only text.
        sys.stdout.buffer.write(content) if hasattr(sys.stdout, "buffer") else print(content.decode(), end="")
    else:
        with write_atomically(path, binary=True) as stream:
            stream.write(content)
    return losses


@collecting_seldom()
def render_thesaurus(thesaurus: Thesaurus, format: str, **options: Any) -> tuple[bytes, list[Loss]]:
    """What `write_thesaurus` would write, and what it would return."""
    format = format_name(format)
    export = prepare(thesaurus, format, **options)
    if export.only_new and not any(group.new for group in export.thesaurus.sets):
        note("No set has new terms. Only a project tells the new ones from your own: see synet mine --known.")
    if format == "xlsx":
        write_workbook(book := io.BytesIO(), table_rows(export.thesaurus, export.only_new))
        return book.getvalue(), export.losses
    return "".join(FORMATS[format].write(export)).encode(errors="replace"), export.losses


def is_ours(path: Path, format: str) -> bool:
    """Whether a file bears one of our marks or, in a format without room for one, is just what we would write."""
    if not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace", newline="") as stream:
        opening = stream.read(1000)
        if any(target.mark and target.mark in opening for target in FORMATS.values()):
            return True
        try:
            if format == "xlsx":
                return [tuple(rows[0].cells) for rows in read_workbook(path).values()] == [HEADER]
            if FORMATS[format].mark:
                return False
            as_read: Any = "two-way" if format == "meilisearch" else None
            again = FORMATS[format].write(
                prepare(read_synonyms(path, format=format), format, ambiguous=as_read, limits=False)
            )
        except SynetError:
            return False
        return "".join(again) == opening + stream.read()
