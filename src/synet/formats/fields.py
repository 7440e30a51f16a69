"""What the columns of a table or the fields of a JSON record hold, told from their names, and what their values say."""

import html
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

Role = Literal[
    "term", "list", "preferred", "from", "to",
    "id", "language", "place", "role", "new", "guarded", "phase",
    "relation", "direction", "one-way", "two-way", "status", "approved", "refused", "other",
]  # fmt: skip
TERM_ROLES: tuple[Role, ...] = ("term", "list", "preferred", "from", "to")
STATUS_ROLES: tuple[Role, ...] = ("status", "approved", "refused")
"""A column of verdicts, a box that is ticked for the rows to use, and one that is ticked for the rows not to use."""
_DECIDING = frozenset(["from", "to", "relation", "direction", "one-way", "two-way", *STATUS_ROLES])

Relation = Literal["both", "forward", "backward", "replace", "other"]
Verdict = Literal["yes", "no", "waiting"]

_YES = "approved?|accept(ed)?|active|enabled?|valid(ated)?|verified|confirmed|keep|included?|live|published"
_NO = (
    "reject(ed)?|refused?|declined?|denied|inactive|disabled?|deleted?|removed?|deprecated|obsolete|retired|archived"
    "|ignored?|excluded?|block(ed)?|invalid|discard(ed)?|drop(ped)?|expired|withdrawn"
)
_WAITING = "pending( review| approval)?|suggested|proposed|draft|unreviewed|(in|under|needs|to|for) review|on hold"
_SYNONYM = "syn+[oó]n[yi]m[eo]?|sin[oóô]nim[oi]|synoniem|синоним"

_NAMES: dict[Role, str] = {
    "id": r"(?!(store|shop|site|website|user|category|index|collection) )"
    r"(.* )?(id|identifier|curie|uri|iri|cui|qid)|code|synset|group|set|cluster|编号|編號",
    "language": r"lang|language|locale|language (code|tag)",
    "direction": r"(.* )?direction|action|operation|mode",
    "relation": r"(.* )?(relation|relationship|predicate|scope|type)|rel",
    "one-way": r"(is )?(one ?way|uni ?directional|explicit)",
    "two-way": r"(is )?(two ?way|both ways|bi ?directional|symmetric(al)?|mutual)",
    "status": r"(.* )?(status|decision|verdict|approval)|statut|estado|状态|狀態",
    "approved": rf"(is )?({_YES}|use|in use|ok)|is (synonym|correct|same|match)",
    "refused": rf"(is )?({_NO})|do not use",
    "from": r"from|root|lhs|input( terms?)?",
    "to": r"to|output|rhs|replacement|replace with",
    "preferred": r"(pref|preferred|canonical|main|primary|standard)( (label|term|name|form|word))?|标准词|標準詞",
    "list": r"(.* )?(aliase|term|word|name|label|variant|nickname|abbreviation|keyword|alternative|correction"
    rf"|replacement|{_SYNONYM})s|synoniemen|синонимы|(synonym|alias|term|word) (list|group|set)",
    "place": r"(store|shop|site|website|collection|field)( (name|code|view|id))?|index (name|id)",
    "role": "role",
    "new": "new",
    "guarded": "guarded",
    "phase": "phase",
    "other": r"(.* )?(score|probability|confidence|similarity|weight|boost|priority|count|frequency|rank|comments?"
    r"|notes?|date|time|timestamp|definition|description|provenance|contributor|author|reviewer|owner|category|domain"
    r"|url|reason|origin|kind|by|at|modified|etag)"
    r"|(category|file|user|rule)( (name|code|id))?|index"
    r"|remarks?|pos|part of speech|source|created|updated|freq|example|row|split|unnamed|placeholder|tags|version"
    r"|symbols to index|备注|備註",
    "term": rf"(.* )?(term|word|name|label|text|{_SYNONYM}|syn|alias|variant|nickname|abbreviation|acronym|expansion"
    r"|keyword|phrase|lemma|form|spelling)( [ab])?|left|right|first|second|headword|concept|entity|target|abbr|abbrev"
    r"|alternative|subject|object|query|original|w|词|詞|词语|詞語|名称|名稱|术语|術語|同义词|同義詞|别名|別名",
}
_SURE_NAME = re.compile(
    rf"(.* )?(({_SYNONYM})(s|ы|en)?|alias(es)?|id|curie|relationship|predicate)|同义词|同義詞|别名|別名"
)
_OTHER_RELATION = re.compile(
    r"(antonym|opposite|(hyper|hypo)nym|broad(er)?|narrow(er)?|related|see also)s?( (term|word|synonym|concept)s?)?"
    rf"|({_NO}|not?|non|negative|bad|stop) (term|word|synonym|keyword)s?"
)
_RELATIONS: dict[Relation, str] = {
    "other": r".*(antonym|opposite|related|close.?match|(hyper|hypo|mero|holo)nym|part.?of|has.?part|subclass"
    r"|(broad|narrow)(er|.?match|.?synonym|$)|different|see.?also|non.?synonym).*|is.?a|not?[ _].*|placeholder",
    "forward": r"(one|1).?way.*|uni(.?direction.*)?|explicit.*|alt.?correction.?\d?|asymmetric.*|forward|→|[-=]*>",
    "backward": r"backwards?|reversed?|←|<[-=]*",
    "replace": r"replace(ment|d|s)?(.?(by|with))?|rewrite|substitute",
    "both": r"(two|2|multi).?way.*|both(.?ways)?|bi(.?direction.*)?|mutual|symmetric.*|merge|expand|↔|<[-=]*>|="
    r"|(.*[:#_ ]|has)?(exact.*|synonyms?(.?of)?|syn|same.?as|alias(.?of)?|nickname|alt.?label|equivalent.*)",
}
_VERDICTS: dict[Verdict, str] = {
    "yes": rf"{_YES}|yes|y|true|t|1|on|ok|good|correct|done|current|ja|oui|s[ií]|да|是|[✓✔✅☑]\ufe0f?",
    "no": rf"{_NO}|no|n|false|f|0|off|bad|wrong|incorrect|(not?|do not|don't) .*|nein|non|нет|否|[✗✘✕❌]",
    "waiting": rf"{_WAITING}|review|candidate|maybe|unsure|to ?do|tbd|skip(ped)?|\?+",
}
_SURE_VERDICT = re.compile(f"{_YES}|{_NO}|{_WAITING}")

IDENTIFIER = re.compile(r"https?://\S+|[A-Za-z][\w.]*:[\w.\-]*\d[\w.\-]*|[A-Za-z]{0,8}[-_]?\d+(-[a-z])?")
_EMPTY = re.compile(r"#?[Nn]/[Aa]|[-\u2013\u2014]+|〃|NULL|NaN|\\N|#(NAME\?|REF!|VALUE!|DIV/0!)")
_MEANS_EMPTY = re.compile(r"(?i)not a|n\.?a\.?$|dash|hyphen|minus|nil|no(ne|thing)|null|void|zero|empty|ditto")
_PRINTED_LIST = re.compile(r"""\[\s*(?:(?:'[^']*'|"(?:[^"\\]|\\.)*")\s*,?\s*)*\]""")
_COMMA = re.compile(r"(?<!\d),|,(?!\d)|，")
LIST_MARKS = ("|", ";", "；", "、", " / ")
"""What parts the terms in a cell more surely than a comma does."""


def plain_name(name: str) -> str:
    """`skos:prefLabel_2 (optional)` as `skos pref label`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w)\((?=s\))|\(.*\)", lambda found: " " * (found[0] != "("), name)
    return " ".join(re.findall(r"[^\W\d_]+", spaced.lower())).removeprefix("skos ")


@lru_cache(maxsize=1 << 10)
def role_of(name: str) -> Role | None:
    """What a column or field of this name holds, if the name is a known one."""
    plain = plain_name(name)
    if _OTHER_RELATION.fullmatch(plain):
        return "other"
    return next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, plain)), None)


def is_sure_name(name: str) -> bool:
    """Whether this names a column, and can hardly be a term."""
    return _SURE_NAME.fullmatch(plain_name(name)) is not None


def is_other_relation(name: str) -> bool:
    """Whether a column or sheet of this name lists something other than synonyms."""
    return _OTHER_RELATION.fullmatch(plain_name(name)) is not None


@lru_cache(maxsize=1 << 10)
def relation_of(value: str) -> Relation | None:
    """What a value such as `antonym`, `one-way` or `merge` says of its row."""
    return next((name for name, pattern in _RELATIONS.items() if re.fullmatch(pattern, value.lower())), None)


@lru_cache(maxsize=1 << 10)
def verdict_of(value: str) -> Verdict | None:
    """What a value such as `approved`, `no` or `draft` says of its row."""
    words = " ".join(re.sub(r"[_\-.!]", " ", normalize("NFKC", value).lower()).split())
    return next((name for name, pattern in _VERDICTS.items() if re.fullmatch(pattern, words)), None)


def is_sure_verdict(value: str) -> bool:
    """Whether this is a word such as `rejected`, which says what it means under any heading, as `yes` does not."""
    return _SURE_VERDICT.fullmatch(value.lower()) is not None


def without_fillers(cells: list[str]) -> list[str]:
    """A row without the `N/A`, `NULL` and dashes that stand for empty cells. Beside `not applicable` it is a term."""
    if not any(map(_EMPTY.fullmatch, cells)) or any(_MEANS_EMPTY.search(c) for c in cells if not _EMPTY.fullmatch(c)):
        return cells
    return ["" if _EMPTY.fullmatch(cell) else cell for cell in cells]


def split_list(cell: str, mark: str | None = None) -> list[str]:
    """The terms in a cell. `mark` parts the other cells of its column, where a comma may then be part of a term."""
    if cell[:1] == "[" and _PRINTED_LIST.fullmatch(cell):
        return [
            single or double.replace('\\"', '"')
            for single, double in re.findall(r"""'([^']*)'|"(.*?)(?<!\\)\"""", cell)
        ]
    if cell[:1] == "{" and cell[-1] == "}":  # an array of PostgreSQL's
        return [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|([^,"]+)', cell[1:-1])]
    cell = _unescaped(cell)
    if "\n" in cell:
        return [term for line in cell.split("\n") for term in split_list(line, mark)]
    unweighted = re.sub(r"\|[\d.]+(?=\s*(,|$))", "", cell) if "," in cell else cell
    if own := next((own for own in (mark, *LIST_MARKS) if own and own in unweighted), None):
        return re.split(r"\|(?![01]?\.\d+\s*(?:\||$))" if own == "|" else re.escape(own), cell)
    return _COMMA.split(cell) if mark is None or seems_list(cell, "") else [cell]


def _unescaped(cell: str) -> str:
    """The semicolon of `&amp;` parts nothing."""
    return re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), cell) if "&" in cell else cell


def seems_list(cell: str, head: str) -> bool:
    """Whether a cell holds several terms, as `couch, settee` does, and `Paris, France` or `cancer, lung` does not."""
    if _PRINTED_LIST.fullmatch(cell) or "|" in cell or ";" in _unescaped(cell):
        return True
    parts = [part.strip() for part in _COMMA.split(cell)]
    inverted = bool(head) and set(re.findall(r"\w+", head.lower())) <= set(re.findall(r"\w+", cell.lower()))
    is_name = len(parts) == 2 and parts[0][:1].isupper() and not parts[1][:1].islower()
    return len(parts) > 1 and all(map(len, parts)) and ((head in parts and not is_name) or not (inverted or is_name))


class Record:
    """A row or a JSON object: the values of each field that has any, in order, under its role."""

    __slots__ = ("fields", "roles")

    def __init__(self, fields: list[tuple[Role, list[str]]]) -> None:
        self.fields, self.roles = fields, {role for role, _ in fields}

    def of(self, *roles: Role) -> list[str]:
        if self.roles.isdisjoint(roles):
            return []
        return [value for role, values in self.fields if role in roles for value in values]

    @property
    def is_plain(self) -> bool:
        """Whether it has no field that could make it anything but a set to use."""
        return self.roles.isdisjoint(_DECIDING)

    def relation(self) -> Relation | None:
        said = {relation_of(value) for value in self.of("relation", "direction")}
        for role, ticked, clear in (("one-way", "forward", "both"), ("two-way", "both", "forward")):
            said.update(ticked if is_ticked(value) else clear for value in self.of(role))  # type: ignore
        return next((relation for relation in _RELATIONS if relation in said), None)

    def why_unused(self) -> str | None:
        """Why the record gives no synonyms, if it says so."""
        verdicts = {verdict_of(value) for value in self.of("status")}
        verdicts.update("yes" if is_ticked(value) else verdict_of(value) for value in self.of("approved"))
        verdicts.update(verdict_of(value) for value in self.of("relation") if is_sure_verdict(value))
        if "no" in verdicts or any(map(is_ticked, self.of("refused"))):
            return "marked as refused"
        if "waiting" in verdicts and "yes" not in verdicts:
            return "not yet approved"
        return "of another relation than synonymy" if self.relation() == "other" else None

    def unclear(self) -> str | None:
        """A status or direction that we cannot obey, since we do not know what it means."""
        verdicts = [value for value in self.of("status") if not verdict_of(value)]
        ticks = [v for v in self.of("approved", "refused", "one-way", "two-way") if not (is_ticked(v) or verdict_of(v))]
        return next(iter(verdicts + ticks + [value for value in self.of("direction") if not relation_of(value)]), None)

    def sides(self) -> list[tuple[list[str], list[str]]]:
        """The inputs and outputs of the record's one-way rules. A set has none."""
        if self.is_plain:
            return []
        relation, inputs, outputs = self.relation(), self.of("from"), self.of("to")
        if relation == "both" or not (inputs or outputs or relation):
            return []
        replaces = relation == "replace" or (relation is None and bool(outputs))
        columns = sorted(
            (f for f in self.fields if f[0] in ("term", "list", "preferred")), key=lambda f: f[0] == "list"
        )
        rest = [values for _, values in columns]
        inputs = inputs or (rest.pop(0) if rest else [])
        outputs += [term for values in rest for term in values]
        # A list alone starts with its input, but not in Algolia's `oneWaySynonym`, which has a field for that.
        if relation and not outputs and not "".join(self.of("relation")).lower().endswith("synonym"):
            inputs, outputs = inputs[:1], inputs[1:]
        if relation == "backward":
            inputs, outputs = outputs, inputs
        return [(inputs, outputs)] if replaces or not (inputs and outputs) else [([t], [t, *outputs]) for t in inputs]


def is_ticked(value: str) -> bool:
    return value.lower() == "x" or verdict_of(value) == "yes"


def are_ticks(values: Iterable[str]) -> bool:
    """Whether a column's values are those of a box that is ticked or not."""
    return all(is_ticked(value) or verdict_of(value) for value in values)
