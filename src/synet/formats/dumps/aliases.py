"""Which infobox fields hold other names for their subject, and how editors list the names in them."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from synet.text.words import HAN, has_han, simplify

_ENGLISH_FIELD = re.compile(
    r"(alias(es)?|aka|alsoknownas|synonyms?|(trad)?abbr(eviation)?s?|acronym"
    r"|(other|alt|alternate|alternative|nick|birth|full|common|official|short|former|conventionallong)names?)\d*"
)
_CHINESE_FIELD = re.compile(
    "(中文|其他|其它)?(别名|别称|又名|又称|俗名|俗称|简称|全称|全名|昵称|绰号|本名|原名|旧称|古称|曾用名|艺名|笔名|缩写)"
    "|其[他它]名[称字]|中文名称?"
)
_REMARK = re.compile(r"\s+\([^()]*\)|\([^()]*\)(?!\S)|（[^（）]*）|\[[\d\s,-]*\]|\s\[\w+\]")
_SEPARATOR = re.compile(rf"[\n;；、，•]|\s[/·]\s|(?<=[{HAN}])[\s/,]+(?=[{HAN}])")
_COMMA = re.compile(r",\s+(?!(?:Jr|Sr|Inc|Ltd|LLC|I+)\b)(?:and |or )?")
_NO_NAME = re.compile(r"(none|n/a|unknown|yes|no|无|暂无|不详|(see|list|many|numerous)\b.*)", re.IGNORECASE)
_LONGEST_NAME = 80


def aliases_in(field: str, value: str) -> list[str]:
    """The names that an infobox field gives its subject: none, unless it is a field for other names."""
    key = re.sub(r"[\s_\-:：.]", "", field).lower()
    if not (_CHINESE_FIELD.fullmatch(simplify(key)) if has_han(key) else _ENGLISH_FIELD.fullmatch(key)):
        return []
    names = _SEPARATOR.split(_REMARK.sub("", value).strip())
    # Commas separate names only where nothing else does, and only in fields that hold several.
    if len(names) == 1 and not re.search("(birth|full|official|long)name", key):
        names = _COMMA.split(names[0])
    if len(names) > 1:
        names[-1] = names[-1].rstrip("。").removesuffix("等")
    return [name for name in tidy_names(names) if not _NO_NAME.fullmatch(name)]


def tidy_names(names: Iterable[str]) -> list[str]:
    """The distinct names, without the quotes and bullets around them, and without what is too long to be a name."""
    bare = (" ".join(normalize("NFC", name).split()).strip(" ,*。") for name in names)
    unquoted = (re.sub(r'^["“「『《]([^"“”「」『』《》]*)["”」』》]$', r"\1", name) for name in bare)
    return [
        name
        for name in dict.fromkeys(unquoted)
        if len(name) <= _LONGEST_NAME and any(map(str.isalnum, name)) and not name.endswith((":", "："))
    ]


def bare_title(title: str) -> str:
    """A page's title without its qualifier: `Mercury` for `Mercury (planet)`."""
    return re.sub(rf"(\s+|(?<=[{HAN}]))\([^()]*\)$|\s*（[^（）]*）$", "", title)
