"""What the pair scorer knows of a find: its cue, its boundaries, its terms, and their life in the corpus."""

import numpy as np
import polars as pl
import rjieba
from rapidfuzz import fuzz, process

from synet.corpus import Corpus
from synet.encoder import Encoder
from synet.sources.definitions.overlap import count_overlap
from synet.text.abbreviation import abbreviation_fit, looks_short
from synet.text.speech import ADJECTIVE, GERUND, NOUN, PAST, PLURAL, THIRD_PERSON, UNKNOWN, VERB, parts_of_speech
from synet.text.words import HAN, has_han, simplify
from synet.vectors.ranker.head import RELATIONS
from synet.vectors.ranker.model import load_model

CATEGORIES = ("family", "link", "head_edge", "alias_edge")
MENTION = ("sentence", "alias_offset")
"""The finds that share these columns are readings of one cue and alias."""

_CUE_WORDS = {
    "cue_weak": r"^(?:known as|called|referred to as|termed|named|dubbed|or|also)$",
    "cue_known": "known|a.?k.?a",
    "cue_nickname": r"nick|affection|dubbed|绰|綽|號|号",
    "cue_time": r"now|modern|present|later|then|today|改",
    "cue_person": "born|name$|professionally|本名",
    "cue_often": "often|sometimes|usually|generally",
}


def describe(finds: pl.DataFrame, corpus: Corpus, encoder: Encoder | None) -> pl.DataFrame:
    """One row of features for each named find."""
    terms = pl.concat([finds["left"], finds["right"]]).unique(maintain_order=True)
    numbers = pl.int_range(len(terms), eager=True)
    ends = finds.select(pl.col("left", "right").replace_strict(terms, numbers)).to_numpy()
    mentions, passages, shared = count_overlap(corpus, terms.to_list(), ends)
    shapes = _shapes(terms, corpus).with_columns(mentions=mentions, passages=passages)
    table = pl.concat(
        [
            finds,
            shapes[ends[:, 0]].select(pl.all().name.prefix("left_")),
            shapes[ends[:, 1]].select(pl.all().name.prefix("right_")),
            _likeness(finds),
        ],
        how="horizontal",
    ).with_columns(shared=shared, **_meanings(terms, ends, encoder))
    return table.select(
        pl.col(CATEGORIES).to_physical(),
        "place",
        "fit",
        "cosine",
        pl.col("^(left|right|both)_.*$").exclude("left_passages", "right_passages"),
        *(pl.col("cue").str.contains(pattern).alias(name) for name, pattern in _CUE_WORDS.items()),
        corpus_size=pl.lit(np.log10(len(corpus.tokens)).round()),
        **_surroundings(),
        **_readings(),
        **_usage(),
    )


def _shapes(terms: pl.Series, corpus: Corpus) -> pl.DataFrame:
    term = pl.col("term")
    words = pl.col("words")
    split = [rjieba.cut(simplify(one)) if has_han(one) else one.split(" ") for one in terms]
    frame = pl.DataFrame({"term": terms, "words": split})
    edges = frame.select(first=words.list.first(), last=words.list.last())
    first, last = (np.array([_classes(word) for word in side], np.int64) for side in edges)
    inside = corpus.words.filter(pl.col("word").str.contains(r"^ \p{Ll}"))
    lower = terms.str.to_lowercase().replace_strict(inside["word"].str.slice(1), inside["count"], default=0)
    return frame.select(
        words=words.list.len(),
        length=term.str.len_chars(),
        dated=term.str.contains("[年月日时時代朝]$|^(?:[在于於自因如即为為]|一种|一種)"),
        chinese=term.str.count_matches(f"[{HAN}]"),
        capitalised=term.str.count_matches(r"(?:^| )\p{Lu}") / words.list.len(),
        capitals=term.str.count_matches(r"\p{Lu}") / term.str.len_chars(),
        ends_in_name=words.list.last().str.contains(r"[\p{Lu}\d]"),
        digits=term.str.contains(r"\d"),
        foreign=term.str.contains(rf"[\p{{L}}--\p{{Latin}}--{HAN}]"),
        joined=term.str.contains(" (?:of|for|the|in|to|on) "),
        listed=term.str.contains(" (?:and|or) |[,;:()]"),
        first_known=pl.lit(first != UNKNOWN),
        first_noun=pl.lit(first & NOUN > 0),
        first_verb=pl.lit(first & (VERB | THIRD_PERSON | PAST | GERUND) > 0),
        last_known=pl.lit(last != UNKNOWN),
        last_noun=pl.lit(last & (NOUN | PLURAL) > 0),
        last_adjective=pl.lit(last & ADJECTIVE > 0),
        plural=pl.lit((last & PLURAL > 0) & (last != UNKNOWN)),
        in_lower_case=pl.lit(lower),
    )


def _classes(word: str) -> int:
    return parts_of_speech(word.lower(), "zh" if has_han(word) else "en")


def _likeness(finds: pl.DataFrame) -> pl.DataFrame:
    left, right = (finds[side].str.to_lowercase().to_list() for side in ("left", "right"))
    parts = finds.select(pl.col("left", "right").str.to_lowercase().str.extract_all(rf"[{HAN}]|[\w--{HAN}]+"))
    first, second = pl.col("left").list, pl.col("right").list
    common = first.set_intersection("right").list.len()
    initials = [
        max(abbreviation_fit(a, b) if looks_short(a) else 0.0, abbreviation_fit(b, a) if looks_short(b) else 0.0)
        for a, b in finds.select("left", "right").iter_rows()
    ]
    return parts.select(
        both_left_share=common / first.len(),
        both_right_share=common / second.len(),
        both_same_first=first.first() == second.first(),
        both_same_last=first.last() == second.last(),
        both_extra_words=first.len().cast(pl.Int32) - second.len().cast(pl.Int32),
        both_spelling=pl.lit(process.cpdist(left, right, scorer=fuzz.ratio)),
        both_initials=pl.lit(pl.Series(initials, dtype=pl.Float32)),
    )


def _meanings(terms: pl.Series, ends: np.ndarray, encoder: Encoder | None) -> dict[str, np.ndarray]:
    """For pairs without Chinese: the English encoder's cosine, and the ranker's probability of each relation."""
    columns = np.full((1 + len(RELATIONS), len(ends)), np.nan, np.float32)
    rows = np.flatnonzero(~terms.str.contains(f"[{HAN}]").to_numpy()[ends].any(axis=1))
    if encoder is not None and len(rows):
        needed, places = np.unique(ends[rows], return_inverse=True)
        vectors = encoder.embed(terms.gather(needed).to_list())
        for block in np.array_split(np.arange(len(rows)), len(rows) // 20_000 + 1):
            columns[0, rows[block]] = np.einsum("nd,nd->n", vectors[places[block, 0]], vectors[places[block, 1]])
        if head := load_model("en").head_for(encoder.name):
            columns[1:, rows] = np.exp(head.relations(head.senses(vectors), *places.T)).T
    return dict(zip(["cosine", *(f"both_{name}" for name in RELATIONS)], columns, strict=True))


def _surroundings() -> dict[str, pl.Expr]:
    text = pl.col("text")
    before_head, after_alias = text.str.head(pl.col("head_start")), text.str.slice(pl.col("alias_end"))
    before_alias = text.str.head(pl.col("alias_start"))
    return {
        "depth": pl.col("depth").clip(0, 5),
        "head_offset": pl.col("head_start").clip(0, 60),
        "distance": pl.col("alias_start") - pl.col("head_end"),
        "head_is_title": pl.col("head").str.to_lowercase() == pl.col("title").str.to_lowercase(),
        "head_indefinite": before_head.str.contains(r"(?i)\b(?:an?|any|some|one) \W?$"),
        "head_definite": before_head.str.contains(r"(?i)\bthe \W?$"),
        "head_pointed_at": before_head.str.contains(r"(?i)\b(?:this|these|such|its|their|his|her|'s) (?:\S+ )?$"),
        "head_after_copula": before_head.str.contains(r"\b(?:is|was|are|were) (?:an?|the) [^,()]*$"),
        "alias_indefinite": before_alias.str.contains(r"\ban? \W?$"),
        "alias_definite": before_alias.str.contains(r"\bthe \W?$"),
        "alias_closes": after_alias.str.contains(r"^\W?[)）]"),
        "defines": after_alias.str.contains(
            r"^(?:[^()]{0,80}\)|\W{0,3}(?:\([^()]*\))?),? (?:is|are|was|were) (?:an?|the|one) "
        ),
        "modifies": after_alias.str.contains(r"^\W?\) \p{Ll}{5}"),
    }


def _readings() -> dict[str, pl.Expr]:
    """A reading beside the others of its cue, which are in order of length."""
    mentions = pl.col("left_mentions") + 0.5
    return {
        "shorter_readings": pl.int_range(pl.len()).over(MENTION),
        "longer_readings": pl.int_range(pl.len()).reverse().over(MENTION),
        "a_reading_is_title": (pl.col("head_edge") == "title").any().over(MENTION),
        "a_reading_opens": (pl.col("head_edge") == "start").any().over(MENTION),
        "longer_is_name": pl.col("left_capitalised").shift(-1).over(MENTION),
        "share_of_shorter": mentions / mentions.shift(1).over(MENTION),
        "share_of_longer": mentions.shift(-1).over(MENTION) / mentions,
        "cosine_behind_best": pl.col("cosine").max().over(MENTION) - pl.col("cosine"),
    }


def _usage() -> dict[str, pl.Expr]:
    pair = pl.min_horizontal("left", "right"), pl.max_horizontal("left", "right")
    left, right = pl.col("left_passages").clip(1), pl.col("right_passages").clip(1)
    return {
        "sentences": pl.col("sentence").n_unique().over(*pair),
        "head_cues": pl.col("sentence").n_unique().over("left") - pl.col("sentence").n_unique().over(*pair),
        "alias_cues": pl.col("sentence").n_unique().over("right") - pl.col("sentence").n_unique().over(*pair),
        "shared_passages": pl.col("shared"),
        "share_of_left": pl.col("shared") / left,
        "share_of_right": pl.col("shared") / right,
        "share_of_either": pl.col("shared") / pl.max_horizontal(left, right),
        "frequency_ratio": (pl.col("left_mentions") + 1) / (pl.col("right_mentions") + 1),
    }
