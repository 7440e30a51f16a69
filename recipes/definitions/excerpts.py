"""Small corpora made of the labelled passages, so that the scorer also learns to judge where counts say little."""

import random
from collections.abc import Iterator

import numpy as np
import polars as pl

from synet.corpus import Corpus, Document

_DOCUMENTS = 100
_AFTER_HEADWORD = ("\n", "：", "，", " ", None)
_IN_PROSE = ("{0}，{1}{2}，是{3}", "{0}（{1}{2}）是{3}", "{0}{1}{2}，{3}", "{0}是{4}，{1}{2}。", "{0}，{1}“{2}”，{3}")
_CUES = ("又称", "又名", "也叫", "别名", "俗称", "亦称", "也稱為", "又稱")


def excerpts(corpus: Corpus, finds: pl.DataFrame) -> Iterator[list[Document]]:
    chance = random.Random(0)
    texts = [_passage(corpus, sentence, chance) for sentence in finds["sentence"].unique().sort()]
    headed = finds.filter(pl.col("label") == 1, pl.col("link") == "topic") if corpus.language == "zh" else finds[:0]
    for some in (texts, [_in_prose(corpus, find, chance) for find in headed.iter_rows(named=True)]):
        parts = -(-len(some) // _DOCUMENTS)
        yield from ([Document("", text) for text in some[part::parts]] for part in range(parts))


def _passage(corpus: Corpus, sentence: int, chance: random.Random) -> str:
    """A sentence with a few before it, under its title. A Chinese headword is set in several ways, or left out."""
    opening = int(np.searchsorted(corpus.sentence_documents, corpus.sentence_documents[sentence]))
    numbers = [opening, *range(max(opening + 1, sentence - 6), sentence + 1)]
    title, *rest = corpus.sentences(numbers)
    after_title = chance.choice(_AFTER_HEADWORD) if corpus.language == "zh" else "\n"
    if after_title is None:
        return (rest or [title])[-1]
    separators = ["\n" if corpus.opens_paragraph[n] and after_title == "\n" else " " for n in numbers[2:]]
    return title + "".join(part for pair in zip([after_title, *separators], rest, strict=False) for part in pair)


def _in_prose(corpus: Corpus, find: dict, chance: random.Random) -> str:
    """A dictionary entry as an encyclopedia would put it. Running Chinese prose with labels is what we lack."""
    meaning = corpus.sentence(min(find["sentence"] - find["depth"] + 1, find["sentence"]))
    cue = "简称" if find["family"] == "shortened" else chance.choice(_CUES)
    return chance.choice(_IN_PROSE).format(find["left"], cue, find["right"], meaning, meaning.rstrip("。"))
