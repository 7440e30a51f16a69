"""Run every pattern over a corpus."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from synet.core.progress import bar
from synet.core.workers import run_jobs
from synet.corpus import Corpus
from synet.sources.definitions import abbreviations, chinese, english
from synet.sources.definitions.boundaries import Sentence
from synet.sources.definitions.finds import SCHEMA, Find, Stretch
from synet.text.words import HAN, has_han

_BLOCK = 50_000
_LOOK_BACK = 12
_TITLE = re.compile(r"[^.!?(。]{1,80}?(?= \(|$)")
_HAS_WORD = rf"[{HAN}]|\p{{L}}.*[\p{{L}}\d+#]|\d.*\p{{L}}"
_DEBRIS = r"""["“”;\[\]]|^[*'‘-]|[,:]$"""
_GAP = " … "


def find_patterns(corpus: Corpus) -> pl.DataFrame:
    """Every reading of every cue, as a table with `finds.SCHEMA`. Words that a language lacks are not looked for."""
    blocks = []
    ranges = [(start, min(start + _BLOCK, len(corpus))) for start in range(0, len(corpus), _BLOCK)]
    with bar("Finding patterns", len(corpus)) as advance:
        for block in run_jobs(scan, (corpus,), ranges, holds_gil=True):
            blocks.append(block)
            advance(_BLOCK)
    return pl.concat(blocks).unique(["head", "alias", "text"], keep="first", maintain_order=True)


def scan(corpus: Corpus, start: int, stop: int) -> pl.DataFrame:
    """The finds in one range of sentences."""
    first = max(0, start - _LOOK_BACK)
    series = corpus.sentences(np.arange(first, stop))
    texts = series.to_list()
    worded = corpus.language in ("en", "zh")
    in_english = np.any([series.str.contains(trigger).to_numpy() for trigger in english.TRIGGERS], axis=0) & worded
    in_chinese = series.str.contains(chinese.TRIGGER).to_numpy() & worded
    bracketed = series.str.contains(abbreviations.TRIGGER).to_numpy()
    # A repeat such as 也稱為「…」 says something new under each headword.
    hits = np.flatnonzero((in_english | bracketed) & ~corpus.repeats[first:stop] | in_chinese) + first
    hits = hits[hits >= start]
    documents = corpus.sentence_documents
    openings = np.searchsorted(documents, documents[hits])
    rows: list[tuple[Any, ...]] = []
    for number, opening, title, tokens in zip(
        hits.tolist(), openings.tolist(), corpus.sentences(openings), corpus.token_lists(hits), strict=True
    ):
        i, depth = number - first, number - opening
        heading = _TITLE.match(title) if depth and corpus.opens_paragraph[opening + 1] else None
        sentence = Sentence(tokens)
        finds: list[Iterator[Find]] = []
        if bracketed[i]:
            finds.append(abbreviations.find_abbreviations(sentence))
        if in_english[i] and not has_han(texts[i][:1]):
            topic = Stretch(*heading.span(), "title", depth) if heading and depth <= 4 else None
            finds.append(english.find_english(sentence, topic))
        if in_chinese[i]:
            back = range(1, min(depth, _LOOK_BACK) + 1)
            earlier = [(texts[i - n], bool(corpus.opens_paragraph[number - n])) for n in back]
            finds.append(chinese.find_chinese(texts[i], earlier, bool(corpus.opens_paragraph[number])))
        for find in chain(*finds):
            source = texts[i - find.head.sentences_back]
            rows.append((*_describe(find, source, texts[i]), number, depth, heading[0] if heading else ""))
    terms = pl.col("head", "alias")
    return pl.DataFrame(rows, schema=SCHEMA, orient="row").filter(
        pl.col("head") != pl.col("alias"),
        pl.all_horizontal(terms.str.contains(_HAS_WORD) & ~terms.str.contains(_DEBRIS)),
    )


def _describe(find: Find, source: str, text: str) -> tuple[Any, ...]:
    """A find's columns. A head from an earlier sentence is put in front of the text, so that the evidence has both."""
    head, alias = find.head, find.alias
    terms = source[head.start : head.end], text[alias.start : alias.end]
    shift = head.end + len(_GAP) if head.sentences_back else 0
    shown = source[: head.end] + _GAP + text if shift else text
    spans = head.start, head.end, alias.start + shift, alias.end + shift
    return (
        *terms,
        find.cue,
        find.family,
        find.link,
        find.place,
        find.fit,
        head.edge,
        alias.edge,
        *spans,
        shown,
        alias.start,
    )
