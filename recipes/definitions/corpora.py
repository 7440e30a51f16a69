"""The corpora that the pair scorer learns from and is measured on."""

import json
from collections.abc import Iterator
from pathlib import Path

from recipes import DATA, RUNS
from recipes.definitions.gold import abstracts
from synet.core.files import open_text
from synet.corpus import Corpus, build_corpus

HOME = RUNS / "pairs"
_SHARE = Path("/usr/share")
PACKAGES = (
    "python3.11-doc git-doc debian-handbook debian-reference-en debian-reference-zh-cn debian-reference-fr "
    "debian-reference-es gimp-help-fr gimp-help-es libreoffice-help-fr libreoffice-help-es"
)


def _records(path: Path) -> Iterator[dict]:
    with open_text(path) as lines:
        yield from map(json.loads, lines)


def dictionary() -> Iterator[dict]:
    """The Chinese dictionary's entries, without the lists of synonyms and antonyms that would give answers away."""
    for entry in _records(DATA / "chinese" / "moedict.jsonl.xz"):
        yield {key: value for key, value in entry.items() if key not in ("synonyms", "antonyms")}


def _pages(*patterns: str) -> list[Path]:
    found = [sorted(_SHARE.glob(pattern)) for pattern in patterns]
    if not all(found):
        raise SystemExit(f"Some manuals are missing. Install Debian's {PACKAGES}.")
    return [page for pages in found for page in pages]


def _debian(locale: str, suffix: str) -> tuple[str, str]:
    return f"doc/debian-handbook/html/{locale}/*.html", f"debian-reference/*.{suffix}.html"


def _translated_manuals(code: str) -> list[Path]:
    programs = f"gimp/2.0/help/{code}/*.html", f"libreoffice/help/{code}/text/**/*.html"
    return _pages(*_debian(f"{code}-{code.upper()}", code), *programs)


SOURCES = {
    "wikipedia": lambda: DATA / "wikipedia",
    "manuals": lambda: _pages("doc/python3.11/html/[a-z]*/*.html", "doc/git-doc/git*.html", *_debian("en-US", "en")),
    "abstracts": lambda: abstracts(held_out=False),
    "nutrition": lambda: DATA / "search" / "nfcorpus" / "corpus.jsonl.xz",
    "catalogue": lambda: DATA / "catalogues" / "bestbuy.jsonl.xz",
    "de-wikipedia": lambda: DATA / "prose" / "de-wikipedia.jsonl.xz",
    "fr-manuals": lambda: _translated_manuals("fr"),
    "es-manuals": lambda: _translated_manuals("es"),
    "zh-dictionary": dictionary,
    "zh-manuals": lambda: _pages(*_debian("zh-CN", "zh-cn")),
    "zh-news": lambda: DATA / "prose" / "zh-news.jsonl.xz",
    "zh-wikipedia": lambda: DATA / "prose" / "zh-wikipedia.jsonl.xz",
}


def corpus(name: str) -> Corpus:
    return build_corpus(SOURCES[name](), HOME / name)
