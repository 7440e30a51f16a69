"""Plain text, whose lines may be paragraphs, or prose that was wrapped to a width."""

import re
from collections.abc import Iterator

from synet.corpus.documents import Document
from synet.corpus.readers.glossaries import mark_aligned_rows
from synet.corpus.readers.hyphens import mend_words
from synet.corpus.readers.reading import Reading
from synet.text.words import HAN

_WRAP = re.compile(
    r"\n(?<![.!?:。！？：」]\n)(?<![\s.!?:。！？：」]\s\n)(?<!\w[-\u2010\u00ad]\n)(?<!\w-\s\n)(?<=.{40}\n)(?<!.{132}\n)"
    r"[ \t]*(?=[^\s*•-])(?![A-Z][\w&/-]{0,8}[A-Z](?::| [-–—=]) )"
)
"""The end of a line of 40 to 131 characters that stops in mid-sentence, and not before a glossary's next entry."""
_CHINESE_WRAP = re.compile(rf"\n(?<=[{HAN}，、]\n)(?<=.{{30}}\n)(?<!.{{80}}\n)[ \t]*(?=[{HAN}])")
_LINE_WITH_STOP = re.compile(r"\.(?<=[a-z)\"]\.)(?: [A-ZÀ-Þ].*| *)$", re.MULTILINE)


def read_plain(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    return (Document(name, from_plain(piece)) for piece in pieces if piece)


def from_plain(text: str) -> str:
    """Join the lines of hard-wrapped prose. A list of short records, which has few full stops, keeps its lines."""
    text = mark_aligned_rows(text)
    sample = text[:20_000]
    if sample.count("。") * 10 >= sample.count("\n"):
        text = _CHINESE_WRAP.sub("", text)
    if len(_LINE_WITH_STOP.findall(sample)) * 10 >= sample.count("\n"):
        text = _WRAP.sub(" ", text)
    return mend_words(text)
