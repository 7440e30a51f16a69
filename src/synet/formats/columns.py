"""Which columns of a table hold terms, from its header or, without one, from what the cells look like."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from synet.core.errors import InputError
from synet.formats.entries import Reading
from synet.formats.fields import (
    IDENTIFIER,
    STATUS_ROLES,
    TERM_ROLES,
    Role,
    are_ticks,
    is_sure_name,
    is_sure_verdict,
    plain_name,
    relation_of,
    role_of,
    verdict_of,
)
from synet.formats.sheets import Row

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
_NUMBERED = re.compile(r"(?i)(col|column|field)[ _]?\d+")
_NUMBER = re.compile(r"-?\d*[.,]\d+(e-?\d+)?|-?\d+")
_WEIGHT = re.compile(r"[01]?[.,]\d+|\d\d?([.,]\d+)? ?%")
_REVIEW_SHEET = {"left", "right", "decision", "probability", "origin"}
_REMEDY = "Name the columns of terms with --term-column, and that of ids, if any, with --id-column."


@dataclass(frozen=True, slots=True)
class Layout:
    """Each column's role, and the rows below the header."""

    roles: list[Role]
    rest: Role
    """The role of cells beyond the last column."""
    body: Sequence[Row]
    head: int | None = None
    """The column whose term the others give synonyms for, if the header says so."""
    peers: bool = False
    """Whether the columns are of equal rank, as `en` and `de` are."""


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row can only be the names of columns."""
    roles = [role for cell in cells if (role := role_of(cell))]
    is_sure = any(map(is_sure_name, cells)) or "status" in roles
    return is_sure and any(role in TERM_ROLES for role in roles) and len(cells) > 1 and 2 * len(roles) > len(cells)


def find_layout(rows: Sequence[Row], reading: Reading) -> Layout:
    """Work out a table's layout, or say what is ambiguous about it."""
    if not (reading.columns or reading.id_column) and (margin := _margin(rows)):
        rows = [Row(row.line, row.cells[margin:]) for row in rows]
    place = _header_place(rows, reading)
    if place is None and reading.header is None and rows and all(map(_NUMBERED.fullmatch, rows[0].cells)):
        rows = rows[1:]
    names = rows[place].cells if place is not None else []
    # Lists that were joined end to end repeat their header.
    body = [row for row in rows[place + 1 :] if row.cells != names] if place is not None else rows
    width = max(len(names), *(len(row.cells) for row in body[:1000]), 0)
    cells = [[row.cells[n] for row in body[:1000] if n < len(row.cells) and row.cells[n]] for n in range(width)]
    if reading.columns or reading.id_column:
        return _chosen_layout(names, width, body, reading)
    if place is None:
        if reading.header is None and _stands_out(body[:1000]):
            problem = f"'{', '.join(body[0].cells)}' is unlike the rows below it, and may be a header"
            raise InputError(reading.source, f"{problem}. Say which with --header or --no-header.", body[0].line)
        return Layout(_roles_by_content(cells, body, reading), "term", body)
    if set(map(plain_name, names)) >= _REVIEW_SHEET:
        problem = (
            "this is a review sheet, not a list of synonyms. Take it in with: synet decide PROJECT read-sheet FILE"
        )
        raise InputError(reading.source, problem, rows[place].line)
    roles = _roles_by_name(names, cells, reading, rows[place].line)
    terms = [n for n, role in enumerate(roles[: len(names)]) if role in TERM_ROLES]
    heads = [n for n in terms if names[n] and roles[n] not in ("list", "to") and not is_sure_name(names[n])]
    head = heads[0] if len(heads) == 1 < len(terms) else None
    return Layout(roles, "term" if roles[-1] in ("term", "list") else "other", body, head, bool(_contrasted(names)))


def _margin(rows: Sequence[Row]) -> int:
    """How many empty columns stand to the left of the table."""
    return min((next(n for n, cell in enumerate(row.cells) if cell) for row in rows), default=0)


def _contrasted(names: Sequence[str]) -> list[int]:
    """The places of names such as `british` and `american`, or `old spelling` and `new spelling`."""
    words = [set(plain_name(name).split()) for name in names]
    for sides in _CONTRASTS:
        places = [[n for n, own in enumerate(words) if own & set(side.split("|"))] for side in sides]
        found = [some[0] for some in places if len(some) == 1]
        rests = {" ".join(sorted(words[n] - set("|".join(sides).split("|")))) for n in found}
        # `old age, new potato` is no header: all that may stand beside these words is a name for a term.
        if len(set(found)) > 1 and all(rest in ("", "en", "english") or role_of(rest) == "term" for rest in rests):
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


def _heads_numbers(rows: Sequence[Row]) -> bool:
    """Whether the first row has a word above a column of numbers, beside two others."""
    columns = list(zip(*(row.cells for row in rows), strict=False))[2:] if len(rows) > 2 else []
    return any(first[:1].isalpha() and all(map(_NUMBER.fullmatch, rest)) for first, *rest in columns)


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
            roles = [role for name in names if (role := role_of(name))]
            sure = any(is_sure_name(name) for name in names)
            # `brand name,trade name` and `label,tag,name` may well be synonyms, so weak names must all be known.
            known = len(roles) == len(names) and any(role in TERM_ROLES for role in roles)
            known |= is_header(names) or len(roles) > max(4, len(names) / 2)
            known |= bool(roles) and _heads_numbers(rows[place : place + 12])
            if above < 2 and (contrasts := _contrasted(names)):
                known |= all(n in contrasts or role_of(name) for n, name in enumerate(names))
            if known or (sure and (above < 2 or len(roles) > 1)) or reading.header:
                return place
        if not row.cells[0].startswith("#"):
            above = max(above, len(names))
    return None


def _roles_by_name(names: list[str], cells: list[list[str]], reading: Reading, line: int) -> list[Role]:
    plain = [plain_name(name) for name in names]
    contrasts = _contrasted(names)
    roles = [role_of(name) for name in names]
    unsure = (None, "new", "approved", "refused")
    roles = ["term" if n in contrasts and role in unsure else role for n, role in enumerate(roles)]
    for n, name in enumerate(plain):
        numeric, is_box = all(map(_NUMBER.fullmatch, cells[n])), bool(cells[n]) and are_ticks(cells[n])
        if len(names) > 2 and roles[n] not in STATUS_ROLES and _are_verdicts(cells[n]):
            roles[n] = "status"
        elif len(names) > 2 and name in ("correct", "right", "match", "same") and is_box:
            roles[n] = "approved"
        elif name == "source" and "target" in plain:
            roles[n] = "term"
        elif name == "concept" and all(map(IDENTIFIER.fullmatch, cells[n])):
            roles[n] = "id"
        elif is_box and (name == "label" or (len(names) > 2 and roles[n] in (None, "term") and cells[n][1:])):
            problem = (
                f"column {n + 1}, '{names[n]}', holds verdicts, not terms. To have them obeyed, name it 'approved'."
            )
            raise InputError(reading.source, f"{problem} Otherwise, name the terms' columns with --term-column.", line)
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


def _are_verdicts(column: Sequence[str]) -> bool:
    return any(map(is_sure_verdict, column)) and all(map(verdict_of, column))


def _roles_by_content(cells: list[list[str]], body: Sequence[Row], reading: Reading) -> list[Role]:
    """Without a header, a column holds terms unless all its cells are ids, scores, verdicts or names of relations."""
    roles: list[Role] = []
    rows = sum(sum(map(bool, row.cells)) > 1 for row in body[:1000])
    for n, column in enumerate(cells):
        column = column[-rows:]
        distinct, full = Counter(column), len(column) >= rows > 1
        ids = full and all(map(IDENTIFIER.fullmatch, distinct))
        numbers = full and all(map(_NUMBER.fullmatch, distinct))
        relations = full and all(map(relation_of, distinct))
        role: Role | None = "term"
        # Codes such as F1 and B12 are terms, and so are numbers, unless they repeat as ids do.
        repeated, long = len(distinct) < rows, min(map(len, distinct), default=0) > 4
        if ids and "id" not in roles and (repeated and n == 0 if numbers else repeated or long):
            role = "id"
        elif len(cells) > 2 and relations:
            role = "relation"
        elif len(cells) > 2 and n > 1 and rows > 1 and _are_verdicts(column):
            role = "status"
        elif len(cells) > 2 and ((numbers and not ids) or (n > 1 and column and all(map(_WEIGHT.fullmatch, column)))):
            role = "other"
        elif len(cells) > 2 and (ids or (n and full and (are_ticks(distinct) or len(distinct) <= min(5, rows / 5)))):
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

    named = [role_of(name) for name in names] + [None] * (width - len(names))
    rest: Role = "other" if reading.columns else "term"
    ignored = (*TERM_ROLES, "id") if reading.columns else ("id",)
    roles: list[Role] = [rest if role is None else "other" if role in ignored else role for role in named]
    for n in map(find, reading.columns):
        role = named[n]
        roles[n] = role if role is not None and role in TERM_ROLES else "term"
    if reading.id_column:
        roles[find(reading.id_column)] = "id"
    return Layout(roles, rest, body)
