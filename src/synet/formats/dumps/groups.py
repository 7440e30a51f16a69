"""One way in to every source of alias groups."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from synet.core.errors import InputError
from synet.core.files import StrPath, open_text
from synet.formats.dumps.json_groups import read_baike, read_group_lines, read_wikidata
from synet.formats.dumps.mediawiki import read_mediawiki
from synet.formats.dumps.wordnet import is_wordnet, read_wordnet
from synet.records import SynonymSet

GroupFormat = Literal["mediawiki", "wikidata", "wordnet", "baike", "groups"]

_HEAD_CHARACTERS = 1 << 18
_SIGNS: dict[GroupFormat, re.Pattern[str]] = {
    "mediawiki": re.compile(r"\s*(<\?xml[^>]*>\s*)?<mediawiki\b"),
    "wikidata": re.compile(r'\s*(\[\s*)?\{.*?"labels"\s*:\s*\{\s*"[\w-]+"\s*:\s*\{', re.DOTALL),
    "baike": re.compile(r'\s*(\[\s*)?\{.*?"(infobox|basic_?info)"\s*:', re.DOTALL | re.IGNORECASE),
    "groups": re.compile(r'\s*(\[\s*)?(\{[^{}]*"terms"\s*:\s*\[|\[ *"[^\n]*\],? *$)', re.MULTILINE),
}


def group_format(path: StrPath, encoding: str | None = None) -> GroupFormat | None:
    """Which source of groups `path` holds, told from its content, or None if it holds something else."""
    if Path(path).is_dir():
        return "wordnet" if is_wordnet(path) else None
    if str(path) == "-":  # looking at standard input would use it up
        return None
    with open_text(path, encoding=encoding) as stream:
        head = stream.read(_HEAD_CHARACTERS)
    return next((name for name, sign in _SIGNS.items() if sign.match(head)), None)


def read_groups(
    path: StrPath, *, language: str | None = None, format: GroupFormat | None = None, encoding: str | None = None
) -> Iterator[SynonymSet]:
    """Stream the groups of two or more terms. `language` picks Wikidata's labels, and is English unless given."""
    match format or group_format(path, encoding):
        case "mediawiki":
            groups = read_mediawiki(path)
        case "wikidata":
            groups = read_wikidata(path, language or "en", encoding)
        case "wordnet":
            groups = read_wordnet(path)
        case "baike":
            groups = read_baike(path, encoding)
        case "groups":
            groups = read_group_lines(path, encoding)
        case _:
            raise InputError(
                path,
                "this holds no alias groups. Give a MediaWiki XML dump, a Wikidata JSON dump, a WordNet folder, "
                'or JSON Lines with "infobox" or "terms".',
            )
    return (group for group in groups if len(group.terms) > 1)
