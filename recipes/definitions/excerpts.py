"""Small corpora made of the labelled passages, so that the scorer also learns to judge where counts say little."""

import random
from collections.abc import Iterator

import numpy as np
import polars as pl

from synet.corpus import Corpus, Document
from synet.text.languages import get_language

_DOCUMENTS = 150
_AFTER_HEADWORD = ("\n", "：", "，", " ", None)


def excerpts(corpus: Corpus, finds: pl.DataFrame) -> Iterator[list[Document]]:
    chance = random.Random(0)
    texts = [_passage(corpus, sentence, chance) for sentence in finds["sentence"].unique().sort()]
    parts = -(-len(texts) // _DOCUMENTS)
    yield from ([Document("", text) for text in texts[part::parts]] for part in range(parts))


def _passage(corpus: Corpus, sentence: int, chance: random.Random) -> str:
    """A sentence with a few before it, under its title. A Chinese headword is set in several ways, or left out."""
    opening = int(np.searchsorted(corpus.sentence_documents, corpus.sentence_documents[sentence]))
    numbers = [opening, *range(max(opening + 1, sentence - 3), sentence + 1)]
    title, *rest = corpus.sentences(numbers)
    after_title = "\n" if get_language(corpus.language).spaced else chance.choice(_AFTER_HEADWORD)
    if after_title is None:
        return (rest or [title])[-1]
    separators = ["\n" if corpus.opens_paragraph[n] and after_title == "\n" else " " for n in numbers[2:]]
    return title + "".join(part for pair in zip([after_title, *separators], rest, strict=False) for part in pair)
