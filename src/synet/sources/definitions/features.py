"""What the pair scorer knows of a find: its cue, its boundaries, its terms, and their life in the corpus."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from synet.core.shelf import Shelf, map_rows, map_table
from synet.corpus import Corpus
from synet.models.columns import prefixed, take
from synet.models.spelling import Spellings
from synet.sources.definitions.asides import BINOMIAL
from synet.sources.definitions.chinese import FOREIGN_SOUNDS
from synet.sources.definitions.finds import MENTION
from synet.sources.definitions.overlap import count_overlap
from synet.sources.definitions.scanning import read_titles
from synet.text.abbreviation import abbreviation_fit, looks_short
from synet.text.languages import CHINESE, ENGLISH, LANGUAGES, Language, get_language
from synet.text.speech import ADJECTIVE, GERUND, NOUN, PAST, PLURAL, THIRD_PERSON, UNKNOWN, VERB
from synet.text.words import HAN, fold, has_han

CATEGORIES = ("family", "link", "head_edge", "alias_edge")

_CUE_WORDS = {
    "cue_weak": r"^(?:known as|called|referred to as|termed|named|dubbed|or|also|auch|genannt|ou|o|appel\w+)$",
    "cue_known": "known|a.?k.?a|bekannt|connu|conoc",
    "cue_nickname": r"nick|affection|dubbed|绰|綽|號|号|Spitz|surnom|apod",
    "cue_time": r"now|modern|present|later|then|today|改|heute|später|\d{4}",
    "cue_person": "born|name$|professionally|本名|eigentlich|bürgerlich|geb",
    "cue_often": "often|sometimes|usually|generally|oft|souvent|menudo",
    "cue_closed": "…",
}
_OVERLAP = ("bigrams", "words", "within", "inside", "in_order", "prefix", "suffix", "first", "last", "edit_share")
_SURROUNDINGS_READ = ("text", "head", "title", "language", "depth", "^(head|alias)_(start|end)$")
_WORD_TRAITS = ("speech", "proper", "native", "english", "stand_in", "function")


def describe(finds: pl.DataFrame, corpus: Corpus, shelf: Shelf | None = None) -> pl.DataFrame:
    """One row of features for each named find."""
    terms, ends = _number_terms(finds, "language")
    # The counting is compiled, and goes on while Python does the rest.
    with ThreadPoolExecutor(1) as thread:
        counting = thread.submit(count_overlap, corpus, terms["term"].to_list(), ends)
        spelt = map_table(_spelling, finds.select("left", "right"), shelf, "spellings")
        shapes, initials = _shapes(terms, corpus, shelf), _initials(finds, shelf)
        around = map_table(_surroundings, finds.select(_SURROUNDINGS_READ), shelf, "surroundings")
        mentions, passages, shared = counting.result()
    shapes = shapes.with_columns(mentions=mentions, passages=passages).cast(pl.Float32)
    table = pl.concat(
        [
            finds,
            spelt,
            around.select(pl.all().name.prefix("around_")),
            shapes[ends[:, 0]].select(pl.all().name.prefix("left_")),
            shapes[ends[:, 1]].select(pl.all().name.prefix("right_")),
        ],
        how="horizontal",
    ).with_columns(shared=shared, both_initials=initials)
    return table.select(
        pl.col(CATEGORIES).to_physical(),
        "place",
        "fit",
        pl.col("^(left|right|both)_.*$"),
        *(pl.col("cue").str.contains(pattern).alias(name) for name, pattern in _CUE_WORDS.items()),
        extra_words=pl.col("left_words") - pl.col("right_words"),
        extra_tokens=pl.col("left_tokens") - pl.col("right_size"),
        length_ratio=pl.col("left_length") / pl.col("right_length"),
        corpus_size=pl.lit(np.log10(len(corpus.tokens)).round()),
        # By their traits, so that the model has something to go on in a language that it never met.
        spaced=_by_language(lambda language: language.spaced),
        capitalises_nouns=_by_language(lambda language: language.capitalises_nouns),
        in_english=pl.col("language") == ENGLISH.code,
        **{name: f"around_{name}" for name in around.columns},
        **_readings(),
        **_usage(),
    ).cast(pl.Float32)


def _number_terms(pairs: pl.DataFrame, *more: str) -> tuple[pl.DataFrame, np.ndarray]:
    """The terms that differ in themselves or in `more` columns, and for each pair the numbers of its two."""
    sides = pl.concat([pairs.select(*more, term=side) for side in ("left", "right")])
    terms = sides.unique(maintain_order=True).with_row_index()
    numbers = sides.join(terms, on=sides.columns, maintain_order="left")["index"].to_numpy()
    return terms, numbers.astype(np.int64).reshape(2, -1).T


def _spelling(pairs: pl.DataFrame) -> pl.DataFrame:
    terms, ends = _number_terms(pairs)
    spellings = Spellings(terms["term"])
    left, right = (take(spellings.shapes, rows) for rows in ends.T)
    overlap = spellings.overlap(*ends.T)
    both = {f"both_{name}": overlap[name] for name in _OVERLAP}
    return pl.DataFrame(prefixed("left_", left) | prefixed("right_", right) | both)


def _by_language(value: Callable[[Language], str | bool]) -> pl.Expr:
    values = {code: value(language) for code, language in LANGUAGES.items()}
    return pl.col("language").replace_strict(values, default=values[ENGLISH.code])


def _shapes(terms: pl.DataFrame, corpus: Corpus, shelf: Shelf | None) -> pl.DataFrame:
    term = pl.col("term")
    han = terms["term"].str.contains(f"[{HAN}]").arg_true()
    segmented = pl.Series(["\t".join(CHINESE.tokens(one)) for one in terms["term"].gather(han)], dtype=pl.String)
    tokens = terms["term"].str.replace_all(" ", "\t", literal=True).scatter(han, segmented).str.split("\t")
    words = terms.with_columns(word=tokens).explode("word")
    traits = map_rows(_traits, words.select("word", "language"), dict.fromkeys(_WORD_TRAITS, pl.Int32), shelf)
    first, last, content = pl.col("speech").first(), pl.col("speech").last(), pl.col("function") == 0
    by_word = (
        words.hstack(traits)
        .group_by("index", maintain_order=True)
        .agg(
            pl.col("proper", "native", "english").filter(content).mean(),
            tokens=pl.len(),
            function=pl.col("function").sum(),
            capitalised=pl.col("word").str.contains(r"^\p{Lu}").filter(content).mean(),
            first_proper=pl.col("proper").first(),
            last_proper=pl.col("proper").last(),
            stand_in=pl.col("stand_in").last(),
            first_known=first != UNKNOWN,
            first_noun=first & NOUN > 0,
            first_verb=first & (VERB | THIRD_PERSON | PAST | GERUND) > 0,
            first_adjective=first & ADJECTIVE > 0,
            last_known=last != UNKNOWN,
            last_noun=last & (NOUN | PLURAL) > 0,
            last_adjective=last & ADJECTIVE > 0,
        )
    )
    inside = corpus.words.filter(pl.col("word").str.contains(r"^ \p{Ll}"))
    titles = read_titles(corpus, np.unique(corpus.sentence_documents)).drop_nulls().str.to_lowercase()
    sounds = f"[{''.join(sorted(FOREIGN_SOUNDS))}·•・]"
    return terms.select(
        dated=term.str.contains("[年月日时時代朝]$|^(?:[在于於自因如即为為]|一种|一種)"),
        foreign=term.str.contains(rf"[\p{{L}}--\p{{Latin}}--{HAN}]"),
        accented=term.str.contains(r"[\p{Latin}--[A-Za-z]]"),
        transcribed=pl.lit(tokens.list.join("")).str.count_matches(sounds) / term.str.len_chars(),
        # Of a Chinese name and of one in Latin letters, how many parts it has.
        size=pl.when(term.str.contains(r"^[A-Z\d&]+$"))
        .then(term.str.len_chars())
        .otherwise(term.str.count_matches("[ ·•・]") + 1),
        listed=term.str.contains(" (?:and|or|und|oder|et|ou|y|o) |[,;:()]"),
        binomial=term.str.contains(BINOMIAL),
        is_title=term.str.to_lowercase().is_in(titles.implode()),
        in_lower_case=term.str.to_lowercase().replace_strict(inside["word"].str.slice(1), inside["count"], default=0),
    ).hstack(by_word.drop("index"))


def _traits(word: str, code: str) -> tuple[int, ...]:
    """The numbers of `_WORD_TRAITS`."""
    language = CHINESE if has_han(word) else ENGLISH if code == CHINESE.code else get_language(code)
    plain = word if language.capitalises_nouns else word.lower()
    native = language.is_word(plain)
    return (
        language.parts_of_speech(plain),
        language.is_proper(word),
        native,
        native if language is ENGLISH else word.isascii() and ENGLISH.is_word(word.lower()),
        fold(word) in language.grammar.stand_ins,
        word in language.function_words,
    )


def _initials(finds: pl.DataFrame, shelf: Shelf | None) -> pl.Series:
    unfitted = finds["fit"].is_nan().arg_true()
    fits = map_rows(_fit, finds.select("left", "right")[unfitted], {"fit": pl.Float32}, shelf)
    return finds["fit"].clone().scatter(unfitted, fits["fit"])


def _fit(left: str, right: str) -> tuple[float]:
    short, long = sorted((left, right), key=len)
    return (abbreviation_fit(short, long) if looks_short(short) else 0.0,)


def _surroundings(finds: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    before_head, after_alias = text.str.head(pl.col("head_start")), text.str.slice(pl.col("alias_end"))
    before_alias = text.str.head(pl.col("alias_start"))

    def has(part: pl.Expr, pattern: str) -> pl.Expr:
        """`pattern` names classes of the grammar's words in braces."""

        def fill(language: Language) -> str:
            return re.sub(r"\{([a-z]+)\}", lambda name: _any_of(getattr(language.grammar, name[1])), pattern)

        return part.str.contains(_by_language(fill))

    columns = {
        "depth": pl.col("depth").clip(0, 5),
        "head_offset": pl.col("head_start").clip(0, 60),
        "distance": pl.col("alias_start") - pl.col("head_end"),
        "head_is_title": pl.col("head").str.to_lowercase() == pl.col("title").str.to_lowercase(),
        "head_indefinite": has(before_head, r"(?i)\b{indefinite} \W?$"),
        "head_definite": has(before_head, r"(?i)\b{definite} ?\W?$"),
        "head_pointed_at": has(before_head, r"(?i)(?:\b{pointers}|'s) (?:\S+ )?$"),
        "head_after_copula": has(before_head, r"\b{copulas} {articles} [^,()]*$"),
        "alias_indefinite": has(before_alias, r"\b{indefinite} \W?$"),
        "alias_definite": has(before_alias, r"\b{definite} ?\W?$"),
        "alias_closes": after_alias.str.contains(r"^ ?\W?[)）\]}]"),
        "defines": has(after_alias, r"^(?:[^()]{0,80}\)|[^,()]{0,30}(?:\([^()]*\))?),? {copulas} {articles} "),
        "modifies": after_alias.str.contains(r"^\W?\) \p{Ll}{5}"),
        "brackets": text.str.count_matches("[(（]").clip(0, 6),
    }
    return finds.select(**columns)


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words)) or '$.'})"


def _readings() -> dict[str, pl.Expr]:
    """A reading beside the others of its cue, which are in order of length."""
    mentions = pl.col("left_mentions") + 0.5
    return {
        "shorter_readings": pl.int_range(pl.len()).over(MENTION),
        "longer_readings": pl.int_range(pl.len()).reverse().over(MENTION),
        "a_reading_is_title": pl.col("left_is_title").any().over(MENTION),
        "a_reading_opens": (pl.col("head_edge") == "start").any().over(MENTION),
        "longer_is_name": pl.col("left_capitalised").shift(-1).over(MENTION),
        "longer_opens_with_name": pl.col("left_first_proper").shift(-1).over(MENTION),
        "longer_opens_with_noun": pl.col("left_first_noun").shift(-1).over(MENTION),
        "longer_by": (pl.col("left_length").shift(-1) - pl.col("left_length")).over(MENTION),
        "share_of_shorter": mentions / mentions.shift(1).over(MENTION),
        "share_of_longer": mentions.shift(-1).over(MENTION) / mentions,
        **{
            f"{name}_behind_best": pl.col(f"both_{name}").max().over(MENTION) - pl.col(f"both_{name}")
            for name in ("initials", "prefix", "within")
        },
    }


def _usage() -> dict[str, pl.Expr]:
    pair = pl.min_horizontal("left", "right"), pl.max_horizontal("left", "right")
    sentences = pl.col("sentence").n_unique()
    left, right = pl.col("left_passages").clip(1), pl.col("right_passages").clip(1)
    return {
        "sentences": sentences.over(*pair),
        "either_order": pl.col("left").n_unique().over(*pair),
        "head_cues": sentences.over("left") - sentences.over("left", "right"),
        "alias_cues": sentences.over("right") - sentences.over("left", "right"),
        "shared_passages": pl.col("shared"),
        "share_of_left": pl.col("shared") / left,
        "share_of_right": pl.col("shared") / right,
        "share_of_either": pl.col("shared") / pl.max_horizontal(left, right),
        "frequency_ratio": (pl.col("left_mentions") + 1) / (pl.col("right_mentions") + 1),
    }
