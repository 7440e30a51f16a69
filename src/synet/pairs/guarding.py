"""Terms that become common words in a search engine that folds case."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from synet.corpus import Corpus
from synet.neighbours.speech import UNKNOWN, parts_of_speech
from synet.records import SynonymSet


def guard_sets(sets: Sequence[SynonymSet], corpus: Corpus) -> list[SynonymSet]:
    """Mark each one-word term with capitals (SAT, Tube) whose other cases the corpus uses more, or that is a
    dictionary word and which the corpus is too small to speak for."""
    terms = list({term for one in sets for term in one.terms if " " not in term and term != term.lower()})
    spelled = corpus.words.group_by(spelling=corpus.spellings.str.strip_chars_start()).agg(pl.col("count").sum())
    as_spelled, in_lower_case = (
        forms.replace_strict(spelled["spelling"], spelled["count"], default=0)
        for forms in (pl.Series(terms, dtype=pl.String), pl.Series(terms, dtype=pl.String).str.to_lowercase())
    )
    capitalised = pl.Series([term.capitalize() if term.isupper() else "" for term in terms], dtype=pl.String)
    as_name = capitalised.replace_strict(spelled["spelling"], spelled["count"], default=0)
    guarded = {
        term
        for term, own, lower, name in zip(terms, as_spelled, in_lower_case, as_name, strict=True)
        if lower + name > own or (own < 20 and term.isupper() and _is_word(term.lower(), corpus.language))
    }
    return [replace(one, guarded=tuple(term for term in one.terms if term in guarded)) for one in sets]


def _is_word(word: str, language: str) -> bool:
    return language == "en" and parts_of_speech(word, "en") != UNKNOWN
