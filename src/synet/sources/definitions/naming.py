"""Give found terms the form that a user would write: no capital from a sentence's start, and no inflection."""

import re

import polars as pl

from synet.core.shelf import Shelf, map_rows
from synet.corpus import Corpus
from synet.sources.definitions.finds import MENTION
from synet.text.languages import Language, get_language
from synet.text.speech import UNKNOWN

_SHORT_PLURAL = re.compile(r"\w*[A-Z]\w*[A-Z\d]s")
_FIRST_WORD = re.compile(r"[^\W\d_]+")


def name_terms(finds: pl.DataFrame, corpus: Corpus, shelf: Shelf | None = None) -> pl.DataFrame:
    """The finds with columns `left` and `right`: their head and alias as terms."""
    inside = corpus.words.filter(pl.col("word").str.contains(r"^ \p{L}"))
    seen = dict(zip(inside["word"].str.slice(1), inside["count"], strict=True))

    def lower_first(term: str, language: Language) -> str:
        word = _FIRST_WORD.match(term)
        if not word or term[1:] != term[1:].lower() or language.capitalises_nouns:
            return term
        capital, small = seen.get(word[0], 0), seen.get(word[0].lower(), 0)
        is_common = small > capital if small + capital else language.parts_of_speech(word[0].lower()) != UNKNOWN
        return term.lower() if is_common else term

    opens = (pl.col("head_start") == 0) | (pl.col("head_edge") == "title")
    # A head whose aliases are all names is a name too.
    is_name = pl.col("alias").str.contains(r"^\p{Lu}\p{Ll}{2}").all().over("sentence", "head")
    article = pl.col("text").str.head(pl.col("head_start")).str.extract(r"(\w+) \W?$").fill_null("")
    rows = finds.select("head", "alias", article, "title", "language")
    at_start = finds.select(opens & ~is_name).to_series().arg_true()
    lowered = [lower_first(head, get_language(code)) for head, code in rows[at_start, ["head", "language"]].iter_rows()]
    rows = rows.with_columns(finds["head"].clone().scatter(at_start, pl.Series(lowered, dtype=pl.String)))
    named = finds.hstack(map_rows(_cite, rows, {"left": pl.String, "right": pl.String}, shelf))
    named = _one_form_for_phrases(named).unique([*MENTION, "left", "right"], keep="first", maintain_order=True)
    return named.filter(pl.col("left") != pl.col("right"))


def _cite(head: str, alias: str, before: str, title: str, code: str) -> tuple[str | None, ...]:
    language = get_language(code)
    left = language.citation_form(head, before, title)
    # Two plurals in lower case are common nouns, and so is a name whose abbreviation has a plural.
    common = (left + alias).islower() or any(map(_SHORT_PLURAL.fullmatch, (left, alias)))
    singular = (language.singular(left), language.singular(alias)) if common else (None,)
    return singular if all(singular) else (left, alias)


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
