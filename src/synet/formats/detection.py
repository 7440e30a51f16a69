"""Telling what kind of synonym file a text is."""

import re
from collections.abc import Callable, Sequence

from synet.core.errors import InputError
from synet.formats.columns import is_header
from synet.formats.entries import SIGNATURE, Reading
from synet.formats.lexicons import CILIN_ROW
from synet.formats.structured import REQUEST
from synet.formats.wordforms import WORD_FORM

ENDINGS = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".yml", ".yaml"], "yaml"),
    **dict.fromkeys([".ttl", ".nt", ".rdf", ".owl", ".skos", ".jsonld"], "skos"),
    ".obo": "obo",
    ".ths": "postgres-thesaurus",
}
_OPENINGS = {
    "skos": r"(?i:@?prefix\s+\S*:\s*<|@?base\s+<)|<\?xml|<[\w:]*RDF\b|<https?://\S+>\s+<"
    r'|[\[\s]*\{(?s:.*?)("@context"\s*:|/skos/core#)',
    "obo": r"format-version:|\[Term\]",
    "wordnet": r"(?:[%:].*\n\s*)*s\(\s*\d",
    "cilin": r"(?:[A-Z]\w{0,4} .*\n)*" + CILIN_ROW.pattern,
    "mythes": r"[\w\-]+\s*\n[^|\n]*\|\d+\s*\n.*\|",
    "querqy": r".*=>[ \t]*(#.*)?\n(?s:.*)(?im:^\s*SYNONYM\b)",
    "jsonl": r"(\{.*\}|\[.*\])[ \t]*\n\s*[{\[]",
    "json": r"\{\s*[\"}]|\[\s*[\"{\[\]]|" + REQUEST.pattern + r"\s*[{\[]",
    "yaml": r"(---\n)?(\w+:\n)*(- \S.*\n)*- \S.*$",
}
_SIGNED = ("skos", "querqy")
"""Those of the above in which we sign what we write."""


def detect_format(text: str, ending: str, reading: Reading) -> str:
    """The format, from a telling ending or else from how the text begins."""
    lines = [line for line in map(str.strip, text[:50_000].split("\n")) if line and line[0] != "#"]
    sample = "\n".join(lines)
    has_header = bool(lines) and is_header(re.split("[,;\t|]", lines[0].replace('"', "").strip("|")))
    if ENDINGS.get(ending) == "jsonl" and re.match(r"\[\s*[{\[]", sample):
        return "json"
    chosen = reading.columns or reading.id_column or reading.header is not None
    if ending in ENDINGS:
        # Solr rules are often saved as .csv.
        is_solr = ending == ".csv" and any(re.fullmatch(r'[^"=]+ => [^"]+', line) for line in lines)
        return "solr" if is_solr and not (has_header or chosen) else ENDINGS[ending]
    is_ours = SIGNATURE in text[:100]
    if found := next((name for name in (_SIGNED if is_ours else _OPENINGS) if re.match(_OPENINGS[name], sample)), None):
        return found
    if is_ours:
        return _line_format(lines, ending)
    if ending == ".json":
        return "json"
    # `alias, nickname` may well be a Solr file's first rule.
    if chosen or (has_header and ", " not in lines[0] and "=>" not in sample) or _is_table(lines):
        return "csv"
    if _most(lines, re.compile(r"[^,:=]*[^,:=\s](:| =) \S").match):
        problem = "its lines begin with a term and a colon or =. Write a, b for both directions, or a => a, b for one."
        raise InputError(reading.source, problem)
    forms = [line for line in lines if "," not in line.split(" #")[0] and WORD_FORM.fullmatch(line)]
    if 2 * len(forms) > len(lines) and 2 * sum("=>" in line for line in forms) <= len(forms):
        return "sphinx"
    return _line_format(lines, ending)


def _most(lines: Sequence[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(line)) for line in lines) > len(lines)


def _is_table(lines: Sequence[str]) -> bool:
    """Whether the lines have tabs, quoted cells, or a last column of scores or verdicts, as Solr rules do not."""
    return (
        _most(lines, lambda line: "\t" in line and not re.search(r",\s*\t|\t\s*,|=>", line))
        or _most(lines, re.compile(r'"[^"]+"\s*[,;]\s*"[^"]*"').match)
        or _most(lines, re.compile(r"(?i)[^=]+,[^=]+,\s*(0\.\d+|approved|accepted|rejected)$").match)
        or (len(lines) > 1 and all(re.fullmatch(r"[^,=]+[;|]\s*[^\W\d][^=]*", line) for line in lines))
        or (len(lines) > 1 and all(re.match(r"\w+\|[^|=]+\|\D", line) for line in lines))
    )


def _line_format(lines: Sequence[str], ending: str) -> str:
    sample, whole = "\n".join(lines), lines[:-1] or lines
    if not lines or "=>" in sample or sum("," in line for line in lines) >= len(lines) / 2:
        return "solr"
    if all(" : " in line for line in whole):
        return "postgres-thesaurus"
    if "," not in sample and re.search("[;|，]", sample):
        return "csv"
    words = [line.split() for line in whole]
    replacements = all(len(pair) == 2 for pair in words) and any(pair[0] == pair[1] for pair in words)
    return "postgres-synonym" if replacements or (ending == ".syn" and "," not in sample) else "solr"
