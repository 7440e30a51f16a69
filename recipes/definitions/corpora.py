"""The corpora that the pair scorer learns from, and those that `mine` is measured on."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path

from recipes import DATA

DOCS = Path("/usr/share/doc")
_REFERENCE = Path("/usr/share/debian-reference")
PACKAGES = "python3.11-doc git-doc debian-handbook debian-reference-en debian-reference-zh-cn"


def dictionary() -> Iterator[dict]:
    """The Chinese dictionary's entries, without the lists of synonyms and antonyms that would give answers away."""
    with lzma.open(DATA / "chinese" / "moedict.jsonl.xz", "rt", encoding="utf-8") as lines:
        for line in lines:
            yield {key: value for key, value in json.loads(line).items() if key not in ("synonyms", "antonyms")}


def _pages(*places: tuple[Path, str]) -> list[Path]:
    found = [sorted(folder.glob(pattern)) for folder, pattern in places]
    if not all(found):
        raise SystemExit(f"Some manuals are missing. Install Debian's {PACKAGES}.")
    return [page for pages in found for page in pages]


def manuals() -> list[Path]:
    return _pages(
        (DOCS / "python3.11" / "html", "[a-z]*/*.html"),
        (DOCS / "git-doc", "git*.html"),
        (DOCS / "debian-handbook" / "html" / "en-US", "*.html"),
        (_REFERENCE, "*.en.html"),
    )


def chinese_manuals() -> list[Path]:
    return _pages((DOCS / "debian-handbook" / "html" / "zh-CN", "*.html"), (_REFERENCE, "*.zh-cn.html"))


TRAINING = {
    "wikipedia": lambda: DATA / "wikipedia",
    "manuals": manuals,
    "dictionary": dictionary,
    "chinese-manuals": chinese_manuals,
}
