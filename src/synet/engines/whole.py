"""The targets that hold whole sets, and so need no plan: SKOS, tables and JSON Lines."""

from collections.abc import Iterator

from synet.engines.plan import Export
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE
from synet.formats.sheets import delimited
from synet.formats.skos import write_skos
from synet.formats.tables import HEADER
from synet.formats.writing import table_rows, write_json_lines


def _skos(export: Export) -> Iterator[str]:
    for rule in export.thesaurus.rules:
        export.lose("one-way-rule", rule.inputs, "Left out: SKOS has no one-way rules.", rule)
    return write_skos(export.thesaurus, export.only_new)


def _csv(export: Export) -> Iterator[str]:
    yield delimited(table_rows(export.thesaurus, export.only_new))


SKOS = Target(_skos, ".ttl", SIGNATURE, ())
CSV = Target(_csv, ".csv", ",".join(HEADER), ())
XLSX = Target(_csv, ".xlsx", None, ())
JSON_LINES = Target(lambda export: write_json_lines(export.thesaurus), ".jsonl", None, ())
