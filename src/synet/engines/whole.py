"""The targets that hold whole sets, and so need no plan: SKOS, tables and JSON Lines."""

import io
from collections.abc import Iterator

from synet.engines.draft import Draft
from synet.engines.links import Link, is_from_file
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE
from synet.formats.sheets import delimited, write_workbook
from synet.formats.skos import with_hidden_labels, write_skos
from synet.formats.tables import HEADER
from synet.formats.writing import table_rows, write_json_lines


def _skos(draft: Draft, links: list[Link]) -> Iterator[str]:
    """A misspelling that leads to a term is a hidden label. The one-way rules of the user's files are no labels."""
    leading = []
    for rule in draft.thesaurus.rules:
        if is_from_file(rule) or rule.phase != "search":
            draft.lose("one-way-rule", rule.inputs, "Left out: SKOS has no one-way rules.", rule)
        else:
            leading.append(rule)
    return write_skos(with_hidden_labels(draft.thesaurus.sets, leading), draft.only_new)


def _workbook(draft: Draft, links: list[Link]) -> bytes:
    write_workbook(book := io.BytesIO(), table_rows(draft.thesaurus, draft.only_new))
    return book.getvalue()


SKOS = Target(render=_skos, ending=".ttl", mark=SIGNATURE, ambiguous=())
CSV = Target(
    render=lambda draft, links: [delimited(table_rows(draft.thesaurus, draft.only_new))],
    ending=".csv",
    mark=",".join(HEADER),
    ambiguous=(),
)
XLSX = Target(render=_workbook, ending=".xlsx", ambiguous=())
JSON_LINES = Target(
    render=lambda draft, links: write_json_lines(draft.thesaurus, draft.only_new),
    ending=".jsonl",
    ambiguous=(),
    weighs=lambda draft: True,
)
