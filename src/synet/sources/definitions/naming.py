"""Give found terms the spelling that a user would write: no capital from a sentence's start, and no plural."""

import re

import polars as pl

from synet.corpus import Corpus
from synet.text.speech import UNKNOWN, parts_of_speech
from synet.text.words import lemma

_SHORT_PLURAL = re.compile(r"\w*[A-Z]\w*[A-Z\d]s")
_FIRST_WORD = re.compile(r"[^\W\d_]+")


def name_terms(finds: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """The finds with columns `left` and `right`: their head and alias as terms."""
    inside = corpus.words.filter(pl.col("word").str.contains(r"^ \p{L}"))
    seen = dict(zip(inside["word"].str.slice(1), inside["count"], strict=True))

    def lower_first(term: str) -> str:
        word = _FIRST_WORD.match(term)
        if not word or term[1:] != term[1:].lower():
            return term
        capital, small = seen.get(word[0], 0), seen.get(word[0].lower(), 0)
        is_common = small > capital if small + capital else parts_of_speech(word[0].lower(), "en") != UNKNOWN
        return term.lower() if is_common else term

    rows = []
    opens = (pl.col("head_start") == 0) | (pl.col("head_edge") == "title")
    # A head whose aliases are all names is a name too.
    is_name = pl.col("alias").str.contains(r"^\p{Lu}\p{Ll}{2}").all().over("sentence", "head")
    for head, alias, at_start in finds.select("head", "alias", opens & ~is_name).iter_rows():
        left = lower_first(head) if at_start else head
        singular = _singular(left), _singular(alias)
        # Two plurals in lower case are common nouns, and so is a name whose abbreviation has a plural.
        common = (left + alias).islower() or any(map(_SHORT_PLURAL.fullmatch, (left, alias)))
        rows.append(singular if common and all(singular) else (left, alias))
    named = finds.hstack(pl.DataFrame(rows, schema={"left": pl.String, "right": pl.String}, orient="row"))
    return _one_form_for_phrases(named).filter(pl.col("left") != pl.col("right"))


def _singular(term: str) -> str | None:
    """The singular of a regular English plural."""
    rest, _, last = term.rpartition(" ")
    if _SHORT_PLURAL.fullmatch(last):
        return term[:-1]
    base = lemma(last)
    if last.lower() not in (base + "s", base + "es", base[:-1] + "ies") or last.endswith("ics") or " of " in term:
        return None
    return f"{rest} {last[0]}{base[1:]}".lstrip() if rest or last.islower() else None


def _one_form_for_phrases(finds: pl.DataFrame) -> pl.DataFrame:
    """Case can tell two words apart (Turkey, turkey), but hardly two phrases. So phrases that differ only in case,
    hyphens or a plural all take their commonest form, or an abbreviation would seem to have a sense for each."""
    term = pl.col("term")
    key = (
        term.str.to_lowercase().str.replace_all("[-‐–]", " ").str.replace_all("’", "'").str.replace(r"(\w{3})s$", "$1")
    )
    usual = (
        pl.concat([finds["left"], finds["right"]])
        .rename("term")
        .to_frame()
        .filter(term.str.contains("[ -]"))
        .group_by("term")
        .len()
        .sort("len", term.str.len_chars(), "term", descending=[True, False, True])
        .with_columns(usual=term.first().over(key))
    )
    return finds.with_columns(pl.col("left", "right").replace(usual["term"], usual["usual"]))
