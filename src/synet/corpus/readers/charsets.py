"""The charsets that web pages and messages name."""

import re

from synet.core.errors import SynetError
from synet.core.files import check_encoding

_META = re.compile(rb"""<meta\s[^>]*charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_MEANT = {"ascii": None, "iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030"}
"""Writers put these labels on the larger encodings that grew out of them, and browsers read them so."""


def as_codec(charset: str | None) -> str | None:
    """The encoding that a label stands for. One such as `unknown-8bit` says nothing."""
    try:
        codec = check_encoding(charset or "ascii")
    except SynetError:
        return None
    return _MEANT.get(codec, codec)


def page_codec(opening: bytes) -> str | None:
    """The encoding that a page's `<meta>` names. A tag that can be read as ASCII is not in UTF-16."""
    found = _META.search(opening)
    return as_codec(re.sub(r"(?i)^utf-16.*", "utf-8", found[1].decode())) if found else None
