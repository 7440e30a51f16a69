"""Errors that are too rare among the labels for the scorer to learn, and too costly to let through.

Each check is an expression over a find's features and its columns in `FIND_COLUMNS`.
"""

import polars as pl

from synet.text.languages import LANGUAGES

FIND_COLUMNS = ("family", "link", "alias_edge", "language", "alias", "alias_end", "text")

_FAMILY = pl.col("family")
_OR = _FAMILY == "or"
_MAY_OPPOSE = _FAMILY.is_in(["or", "beside", "aside"])


def needs_meanings() -> pl.Expr:
    """Finds that the checks cannot do without the encoder for."""
    return _MAY_OPPOSE | ((pl.col("head_pointed_at") == 1) & pl.col("fit").is_nan())


def is_no_pair() -> pl.Expr:
    """Finds that are dropped."""
    # "Or" sets a word's opposite beside it as readily as its other name.
    opposed = _MAY_OPPOSE & (pl.col("antonym").fill_nan(0) > 0.25)
    return opposed | _refers_back() | is_ruled_out()


def is_ruled_out() -> pl.Expr:
    """Finds that are dropped whatever the encoder says."""
    # A part of a title stands for it only if other documents use it so too.
    unproven = (_FAMILY == "clipped") & (pl.col("shared_passages") < 4)
    # Japanese and Tibetan part the syllables of one name by marks, at which the tokeniser stops.
    is_cut = pl.col("text").str.slice(pl.col("alias_end"), 1).str.contains("[・་]")
    return unproven | is_cut | _is_local_label()


def doubt() -> pl.Expr:
    """Why a find is at best suggested, or null."""
    undefined = pl.col("defines") == 0
    alternatives = _OR & undefined & _is_everyday_word("left") & _is_everyday_word("right")
    # "A Cmd instance or subclass instance", where the alias also follows other heads.
    kinds = _OR & (pl.col("both_last") == 1) & (pl.col("both_within") < 1) & (pl.col("alias_cues") > 0)
    return (
        pl.when(~pl.col("language").is_in(list(LANGUAGES)))
        .then(pl.lit("the scorer does not know this language"))
        .when(_is_minor_sense("left", "head_cues") | _is_minor_sense("right", "alias_cues"))
        .then(pl.lit("the short form mostly means something else"))
        .when((pl.col("right_length") == 1) & (pl.col("right_han") == 0))
        .then(pl.lit("one letter can stand for many things"))
        .when(pl.col("alias").str.contains(r"^\p{Ll}{5,}/\p{Ll}{5,}$") & pl.col("fit").is_nan())
        .then(pl.lit("the slash may join two names"))
        .when(alternatives | kinds | (_FAMILY == "beside"))
        .then(pl.lit("the two may be alternatives"))
    )


def _refers_back() -> pl.Expr:
    """In "This process is also known as annealing" the head stands for what the sentence before it described. In
    "This sofa, also known as a couch" it means what it says."""
    pointed_at = (pl.col("head_pointed_at") == 1) & (pl.col("left_words") == 1) & (pl.col("left_capitals") == 0)
    is_general = (pl.col("left_stand_in") == 1) | (pl.col("frequency_ratio") > 20) | (pl.col("right_capital") == 1)
    unlike = (pl.col("link") != "comma") | (pl.col("broader").fill_nan(0) > pl.col("synonym").fill_nan(0) + 0.3)
    return pointed_at & (is_general | (unlike & (pl.col("cosine").fill_nan(0) < 0.6))) & (pl.col("both_initials") < 0.5)


def _is_local_label() -> pl.Expr:
    """A label that holds within one document: (the "Company"), 以下简称“公司”."""
    plain_words = (pl.col("right_proper") == 0) & (pl.col("right_native") == 1) & (pl.col("both_initials") < 0.5)
    quoted_title = (pl.col("alias_edge") == "quoted") & (pl.col("right_capitalised") == 1) & (pl.col("right_words") < 3)
    announced = (_FAMILY == "hereinafter") | (
        _FAMILY.is_in(["aside", "bracketed"]) & quoted_title & pl.col("in_english").eq(1)
    )
    in_letters = announced & plain_words & (pl.col("right_han") == 0) & (pl.col("both_prefix") < 1)
    one_word = (pl.col("right_tokens") == 1) & (
        (pl.col("right_stand_in") == 1) | (plain_words & pl.col("both_suffix").eq(1))
    )
    return in_letters | (_FAMILY.is_in(["hereinafter", "shortened"]) & one_word)


def _is_everyday_word(side: str) -> pl.Expr:
    return (pl.col(f"{side}_words") == 1) & (pl.col(f"{side}_last_known") == 1) & (pl.col(f"{side}_capitals") == 0)


def _is_minor_sense(side: str, other_cues: str) -> pl.Expr:
    """One sentence may define MS as management science, while the corpus's many other MS mean something else. The
    pair is true, but a search for either term would gain little and be flooded."""
    length = pl.col(f"{side}_length")
    initials = (pl.col("both_initials") > 0) & length.is_between(2, 5) & (pl.col(f"{side}_words") == 1)
    one_character = (pl.col(f"{side}_han") == 1) & (length == 1)
    is_common = (pl.col(f"{side}_mentions") >= 15) & (pl.col(f"share_of_{side}") < 0.07)
    rarely_defined = (pl.col("sentences") < 3) | (pl.col("sentences") * 6 < pl.col(other_cues))
    return (initials | one_character) & is_common & rarely_defined
