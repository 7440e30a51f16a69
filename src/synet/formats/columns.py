"""Which columns of a table hold terms, from its header or, without one, from what the cells look like."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import Indel

from synet.core.errors import InputError
from synet.formats.entries import Reading
from synet.formats.sheets import Row

Role = Literal[
    "id", "term", "list", "preferred", "from", "to", "relation", "language", "role", "new", "guarded", "phase", "other"
]
TERM_ROLES = ("term", "list", "preferred", "from", "to")

_NAMES: dict[Role, str] = {
    "id": r"(.* )?(id|identifier|curie|uri|iri|cui|qid)|code|synset|group|set|cluster|编号|編號",
    "language": r"lang|language|locale|language (code|tag)",
    "relation": r"(.* )?(relation|relationship|predicate|scope|type)|rel|direction",
    "from": r"from|input|lhs",
    "to": r"to|output|rhs|replacement",
    "preferred": r"(pref|preferred|canonical|main|primary|standard)( (label|term|name|form|word))?|标准词|標準詞",
    "list": r"(.* )?(synonym|aliase|term|word|name|label|variant|nickname|abbreviation|keyword|alternative)s",
    "role": "role",
    "new": "new",
    "guarded": "guarded",
    "phase": "phase",
    "other": r"(.* )?(score|probability|confidence|similarity|weight|count|frequency|rank|comments?|notes?|date"
    r"|definition|description|provenance|contributor|author|status|category|domain|url|reason|origin|kind|by|at)"
    r"|remarks?|pos|part of speech|source|created|updated|freq|example|index|row|split|unnamed|备注|備註",
    "term": r"(.* )?(term|word|name|label|text|synonym|syn|alias|variant|nickname|abbreviation|acronym|expansion"
    r"|keyword|phrase|lemma|form|spelling)( [ab])?|left|right|first|second|headword|concept|entity|target|abbr|abbrev"
    r"|alternative|subject|object|query|original|w|词|詞|词语|詞語|名称|名稱|术语|術語|同义词|同義詞|别名|別名",
}
_SURE_NAME = re.compile(r"(.* )?(synonyms?|alias(es)?|id|curie|relationship|predicate)|同义词|同義詞|别名|別名")
_CONTRASTS = (
    ("british|uk|gb|bre", "american|us|usa|ame"),
    ("old|former|previous|legacy|deprecated|obsolete|before", "new|current|modern|after"),
    ("wrong|incorrect|misspelt|misspelled|misspelling|typo|error", "correct|corrected|correction|right|fix"),
    ("short|abbr|abbrev|abbreviation|abbreviated|acronym", "long|full|expanded|meaning"),
    ("lay|plain|common|informal|colloquial|slang", "technical|medical|scientific|latin|formal|official"),
    ("singular", "plural"),
    ("brand", "generic"),
    ("key", "value"),
    ("english|en", "german|de", "french|fr", "spanish|es", "italian", "dutch|nl", "chinese|zh", "japanese|ja"),
)
"""Words that are never synonyms of one another, and so name columns when they stand side by side."""
_OTHER_RELATION = re.compile(
    r"(antonym|opposite|(hyper|hypo)nym|broad(er)?|narrow(er)?|related|see also)s?( (term|word|synonym|concept)s?)?"
)
_NUMBERED = re.compile(r"(?i)(col|column|field)[ _]?\d+")
_ONE_WAY = re.compile(r"(?i)one.?way|uni.?directional|explicit")
_IDENTIFIER = re.compile(r"https?://\S+|[A-Za-z][\w.]*:[\w.\-]*\d[\w.\-]*|[A-Za-z]{0,8}[-_]?\d+(-[a-z])?")
_NUMBER = re.compile(r"-?\d*[.,]\d+(e-?\d+)?|-?\d+")
_SAME = re.compile(
    r"(.*[:#_ ]|has)?(exact.*|synonym(.?of)?|syn|same.?as|alias(.?of)?|nickname|alt.?label|equivalent.*)"
)
_NOT_SAME = re.compile(
    r"antonym|opposite|(broad|narrow)(er|.?match|.?synonym|$)|related|close.?match|(hyper|hypo|mero|holo)nym"
    r"|^is.?a$|part.?of|has.?part|subclass|different|see.?also|^not?[ _]|non.?synonym"
)
_REMEDY = "Name the columns of terms with --term-column, and that of ids, if any, with --id-column."


@dataclass(frozen=True, slots=True)
class Layout:
    """Each column's role, and the rows below the header."""

    roles: list[Role]
    rest: Role
    """The role of cells beyond the last column."""
    body: Sequence[Row]


def denies_synonymy(relation: str) -> bool:
    """Whether a relation column says that its row is something other than synonyms."""
    return _NOT_SAME.search(relation.lower()) is not None


def is_one_way(relation: str) -> bool:
    """Whether a relation column says that the row's first term finds the others, and they do not find it."""
    return _ONE_WAY.match(relation) is not None


def is_column_name(cell: str) -> bool:
    return _role_of(cell) is not None


def find_layout(rows: Sequence[Row], reading: Reading) -> Layout:
    """Work out a table's layout, or say what is ambiguous about it."""
    place = _header_place(rows, reading)
    if place is None and reading.header is None and rows and all(map(_NUMBERED.fullmatch, rows[0].cells)):
        rows = rows[1:]
    names = rows[place].cells if place is not None else []
    body = rows[place + 1 :] if place is not None else rows
    width = max(len(names), *(len(row.cells) for row in body[:1000]), 0)
    cells = [[row.cells[n] for row in body[:1000] if n < len(row.cells) and row.cells[n]] for n in range(width)]
    if reading.columns or reading.id_column:
        return _chosen_layout(names, width, body, reading)
    if place is None:
        if reading.header is None and _stands_out(body[:1000]):
            problem = f"'{', '.join(body[0].cells)}' is unlike the rows below it, and may be a header"
            raise InputError(reading.source, f"{problem}. Say which with --header or --no-header.", body[0].line)
        return Layout(_roles_by_content(cells, body, reading), "term", body)
    roles = _roles_by_name(names, cells, reading, rows[place].line)
    return Layout(roles, "term" if roles[-1] in ("term", "list") else "other", body)


def _plain(name: str) -> str:
    """`skos:prefLabel_2 (optional)` as `skos pref label`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*\)", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+", spaced.lower())).removeprefix("skos ")


def _role_of(name: str) -> Role | None:
    plain = _plain(name)
    if _OTHER_RELATION.fullmatch(plain):
        return "other"
    return next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, plain)), None)


def _contrasted(names: Sequence[str]) -> list[int]:
    """The places of names such as `british` and `american`, or `old spelling` and `new spelling`."""
    words = [set(_plain(name).split()) for name in names]
    for sides in _CONTRASTS:
        places = [[n for n, own in enumerate(words) if own & set(side.split("|"))] for side in sides]
        found = [some[0] for some in places if len(some) == 1]
        rests = {" ".join(sorted(words[n] - set("|".join(sides).split("|")))) for n in found}
        # `old age, new potato` is no header: all that may stand beside these words is a name for a term.
        if len(set(found)) > 1 and all(rest in ("", "en", "english") or _role_of(rest) == "term" for rest in rests):
            return found
    return []


def _stands_out(rows: Sequence[Row]) -> bool:
    """Whether the first of many rows of one width lacks a trait that nearly all the others have."""
    if len(rows) < 10 or len(rows[0].cells) < 2 or any(len(row.cells) != len(rows[0].cells) for row in rows):
        return False
    first, *others = (row.cells for row in rows)
    traits: tuple[Callable[[list[str]], bool], ...] = (
        lambda cells: not all(cell.istitle() for cell in cells),
        lambda cells: not all("_" in cell for cell in cells),
        lambda cells: Indel.normalized_similarity(cells[0].lower(), cells[1].lower()) > 0.5,
    )
    return any(not has(first) and sum(not has(cells) for cells in others) <= len(others) // 200 for has in traits)


def _header_place(rows: Sequence[Row], reading: Reading) -> int | None:
    """The header is the first row of column names, if only narrower rows (a title, a date) stand above it."""
    if reading.header is False:
        return None
    wanted = {name.lower() for name in (*reading.columns, reading.id_column) if name and not name.isdigit()}
    above = 0
    for place, row in enumerate(rows[:12]):
        names = [cell for cell in row.cells if cell]
        if wanted and wanted <= {name.lower() for name in names}:
            return place
        if len(names) > max(above, 1):
            roles = [role for name in names if (role := _role_of(name))]
            sure = any(_SURE_NAME.fullmatch(_plain(name)) for name in names)
            # `brand name,trade name` and `label,tag,name` may well be synonyms, so weak names must all be known.
            known = len(roles) == len(names) and any(role in TERM_ROLES for role in roles)
            if above < 2 and (contrasts := _contrasted(names)):
                known |= all(n in contrasts or _role_of(name) for n, name in enumerate(names))
            if known or (sure and (above < 2 or len(roles) > 1)) or reading.header:
                return place
        if not row.cells[0].startswith("#"):
            above = max(above, len(names))
    return None


def _roles_by_name(names: list[str], cells: list[list[str]], reading: Reading, line: int) -> list[Role]:
    plain = [_plain(name) for name in names]
    contrasts = _contrasted(names)
    roles = [_role_of(name) for name in names]
    roles = ["term" if n in contrasts and role in (None, "new") else role for n, role in enumerate(roles)]
    for n, name in enumerate(plain):
        numeric = all(map(_NUMBER.fullmatch, cells[n]))
        if name == "source" and "target" in plain:
            roles[n] = "term"
        elif name == "concept" and all(map(_IDENTIFIER.fullmatch, cells[n])):
            roles[n] = "id"
        elif name == "label" and cells[n] and set(map(str.lower, cells[n])) <= {"0", "1", "true", "false"}:
            raise InputError(reading.source, f"the column '{names[n]}' holds verdicts, not terms. {_REMEDY}", line)
        elif not name and n and not numeric:
            roles[n] = "term" if roles[n - 1] in ("term", "list") else "other"
        elif roles[n] is None and numeric:
            roles[n] = "other"
    unknown = [n for n, role in enumerate(roles) if role is None]
    term_columns = sum(role in TERM_ROLES for role in roles)
    if len(unknown) + term_columns <= (1 if "id" in roles else 2):
        roles = [role or "term" for role in roles]
    elif unknown:
        listed = ", ".join(repr(names[n]) for n in unknown)
        raise InputError(reading.source, f"it is not clear whether {listed} holds terms. {_REMEDY}", line)
    if roles.count("id") > 1:
        raise InputError(reading.source, f"several columns hold ids. {_REMEDY}", line)
    if not any(role in TERM_ROLES for role in roles):
        raise InputError(reading.source, f"no column seems to hold terms. {_REMEDY}", line)
    if "id" in roles and "preferred" not in roles and sum(role in TERM_ROLES for role in roles) > 1:
        roles = ["preferred" if name in ("name", "label") else role for name, role in zip(plain, roles, strict=True)]
    return [role or "other" for role in roles]


def _roles_by_content(cells: list[list[str]], body: Sequence[Row], reading: Reading) -> list[Role]:
    """Without a header, a column holds terms unless all its cells are ids, scores or names of relations."""
    roles: list[Role] = []
    rows = sum(sum(map(bool, row.cells)) > 1 for row in body[:1000])
    for n, column in enumerate(cells):
        column = column[-rows:]
        distinct, full = Counter(column), len(column) >= rows > 1
        ids = full and all(map(_IDENTIFIER.fullmatch, distinct))
        numbers = full and all(map(_NUMBER.fullmatch, distinct))
        relations = full and all(_SAME.fullmatch(cell.lower()) or denies_synonymy(cell) for cell in distinct)
        role: Role | None = "term"
        # Codes such as F1 and B12 are terms, and so are numbers, unless they repeat as ids do.
        repeated, long = len(distinct) < rows, min(map(len, distinct), default=0) > 4
        if ids and "id" not in roles and (repeated and n == 0 if numbers else repeated or long):
            role = "id"
        elif len(cells) > 2 and relations:
            role = "relation"
        elif len(cells) > 2 and numbers and not ids:
            role = "other"
        elif len(cells) > 2 and (ids or (n and full and len(distinct) <= min(5, rows / 5))):
            role = None
        if role is None:
            problem = f"it is not clear whether column {n + 1} ('{column[0]}', …) holds terms. {_REMEDY}"
            raise InputError(reading.source, problem, body[0].line)
        roles.append(role)
    return roles


def _chosen_layout(names: list[str], width: int, body: Sequence[Row], reading: Reading) -> Layout:
    def find(name: str) -> int:
        lower = [known.lower() for known in names]
        if name.lower() in lower:
            return lower.index(name.lower())
        if name.isdecimal() and 0 < int(name) <= width:
            return int(name) - 1
        choices = f"{', '.join(map(repr, names))}, or a number" if names else "a number"
        raise InputError(reading.source, f"there is no column '{name}'. Give {choices} from 1 to {width}.")

    named = [_role_of(name) for name in names] + [None] * (width - len(names))
    rest: Role = "other" if reading.columns else "term"
    ignored = (*TERM_ROLES, "id") if reading.columns else ("id",)
    roles: list[Role] = [rest if role is None else "other" if role in ignored else role for role in named]
    for n in map(find, reading.columns):
        role = named[n]
        roles[n] = role if role is not None and role in TERM_ROLES else "term"
    if reading.id_column:
        roles[find(reading.id_column)] = "id"
    return Layout(roles, rest, body)
