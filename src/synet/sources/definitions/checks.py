"""Errors that are too rare among the labels for the scorer to learn, and too costly to let through.

Each check is an expression over a find's features and its `family`.
"""

import polars as pl

_OR = pl.col("family") == "or"


def is_no_pair() -> pl.Expr:
    """Finds that are dropped."""
    # "Or" sets a word's opposite beside it as readily as its other name.
    opposed = _OR & (pl.col("both_antonym").fill_nan(0) > 0.25)
    # "This process is also known as ..." names what the sentence before it described, and not every process.
    refers_back = pl.col("head_pointed_at") & (pl.col("left_words") == 1) & (pl.col("left_capitals") == 0)
    return opposed | refers_back


def doubt(language: str) -> pl.Expr:
    """Why a find is at best suggested, or null."""
    alternatives = _OR & ~pl.col("defines") & _is_everyday_word("left") & _is_everyday_word("right")
    return (
        pl.when(pl.lit(language not in ("en", "zh")))
        .then(pl.lit("the scorer does not know this language"))
        .when(_is_minor_sense("left", "head_cues") | _is_minor_sense("right", "alias_cues"))
        .then(pl.lit("the short form mostly means something else"))
        .when(alternatives)
        .then(pl.lit("the two words may be alternatives"))
    )


def _is_everyday_word(side: str) -> pl.Expr:
    return (pl.col(f"{side}_words") == 1) & pl.col(f"{side}_last_known") & (pl.col(f"{side}_capitals") == 0)


def _is_minor_sense(side: str, other_cues: str) -> pl.Expr:
    """One sentence may define MS as management science, while the corpus's many other MS mean something else. The
    pair is true, but a search for either term would gain little and be flooded."""
    length = pl.col(f"{side}_length")
    initials = (pl.col("both_initials") > 0) & length.is_between(2, 5) & (pl.col(f"{side}_words") == 1)
    one_character = (pl.col(f"{side}_chinese") == 1) & (length == 1)
    is_common = (pl.col(f"{side}_mentions") >= 15) & (pl.col(f"share_of_{side}") < 0.07)
    rarely_defined = (pl.col("sentences") < 3) | (pl.col("sentences") * 6 < pl.col(other_cues))
    return (initials | one_character) & is_common & rarely_defined
