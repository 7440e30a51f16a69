"""Run every pattern over a corpus."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl

from synet.core.memory import collecting_seldom
from synet.core.progress import bar
from synet.core.shelf import Shelf
from synet.core.workers import run_jobs
from synet.corpus import Corpus
from synet.sources.definitions import abbreviations, asides, chinese
from synet.sources.definitions.cues import Possible, find_cues, possible_cues
from synet.sources.definitions.finds import MENTION, SCHEMA, Find, Passage, Stretch
from synet.sources.definitions.sentence import Sentence
from synet.text.languages import CHINESE, ENGLISH, LANGUAGES, get_language
from synet.text.words import HAN

_JOB, _PART = 25_000, 25_000
"""Sentences."""
_SHELVED = "finds"
_LOOK_BACK = 12
_TITLE = r"^([^!?(。]{0,79}[^.!?(。 ])(?: \([^()]*\))?$"
_CLIPPED_IN_A_DOCUMENT = 4
_HAS_WORD = rf"[{HAN}]|\p{{L}}.*[\p{{L}}\d+#]|\d.*\p{{L}}|^\p{{Lu}}$"
_DEBRIS = r"""["“”„«»;<>=|{}]|\[\[|^[*'‘,.-] |^['‘,-]|[,:-]$|^[^(\[]*[)\]]|[(\[][^)\]]*$"""
_GAP = " … "
_FINDERS = ("abbreviations", "cues", "asides", "titles", "chinese")


def find_patterns(corpus: Corpus, shelf: Shelf | None = None) -> pl.DataFrame:
    """Every reading of every cue, as a table with `finds.SCHEMA`. The documents on the `shelf` are not read again."""
    documents = pl.DataFrame({"document": corpus.fingerprints, "first": corpus.first_sentences[:-1]})
    # A document that has no finds has one row of nulls.
    kept = shelf.get(_SHELVED) if shelf else None
    blocks = [] if kept is None else [kept.join(documents, on="document", how="semi")]
    is_unread = documents["document"].is_first_distinct()
    is_unread &= ~documents["document"].is_in(blocks[0]["document"].implode()) if blocks else True
    unread = np.flatnonzero(is_unread.to_numpy()[corpus.sentence_documents])
    with bar("Finding patterns", len(unread)) as advance:
        jobs = [(numbers,) for numbers in _share_out(corpus, unread)]
        for (numbers,), block in zip(jobs, run_jobs(scan, (corpus,), jobs, holds_gil=True), strict=True):
            owners = corpus.fingerprints[corpus.sentence_documents[block["sentence"].to_numpy()]]
            blocks.append(block.with_columns(document=owners))
            advance(len(numbers))
    empty = pl.DataFrame(schema=SCHEMA)
    finds = pl.concat([empty, *blocks, documents.filter(is_unread).select("document")], how="diagonal")
    if shelf:
        shelf.put(_SHELVED, finds)
    return (
        finds.drop_nulls("head")
        .join(documents.unique("document", keep="first"), on="document", maintain_order="left")
        .with_columns(sentence=pl.col("first") + pl.col("depth"))
        .sort("sentence", maintain_order=True)
        .select(SCHEMA.names())
        .unique(["head", "alias", "text"], keep="first", maintain_order=True)
    )


def _share_out(corpus: Corpus, numbers: np.ndarray) -> list[np.ndarray]:
    """Jobs of whole documents, or of whole parts of long ones."""
    depths = numbers - corpus.first_sentences[corpus.sentence_documents[numbers]]
    cuts = np.flatnonzero(depths % _PART == 0)
    return np.split(numbers, cuts[1:][np.diff(cuts // _JOB) > 0]) if len(numbers) else []


def read_titles(corpus: Corpus, documents: np.ndarray) -> pl.Series:
    """Each document's first line, if that is a title, without a remark in brackets."""
    openings = corpus.first_sentences[documents]
    following = np.minimum(openings + 1, len(corpus) - 1)
    is_line = corpus.opens_paragraph[following] & (corpus.sentence_documents[following] == documents)
    return corpus.sentences(openings).str.extract(_TITLE).scatter(np.flatnonzero(~is_line), None)


@collecting_seldom()
def scan(corpus: Corpus, numbers: np.ndarray) -> pl.DataFrame:
    """The finds in one job's sentences. The readings of one cue are in order of length."""
    start = numbers[0]
    table = _sentences(corpus, np.r_[max(0, start - _LOOK_BACK) : start, numbers])
    texts, opens = table["text"].to_list(), table["opens_paragraph"].to_list()
    hits = _triggered(table).with_row_index().filter(pl.any_horizontal(_FINDERS), pl.col("number") >= start)
    rows: list[tuple[Any, ...]] = []
    read = hits.drop("text").iter_rows(named=True), corpus.token_lists(hits["number"]), _possible_cues(hits)
    for hit, tokens, cues in zip(*read, strict=True):
        i, depth, name = hit["index"], hit["depth"], hit["title"] or ""
        near = slice(i - min(depth, _LOOK_BACK), i + 1)
        title = Stretch(0, len(name), "title", depth) if name and depth else None
        passage = Passage(texts[near][::-1], opens[near][::-1], title)
        for find, code in _read(hit, tokens, cues, passage):
            source = name if find.head is title else passage.texts[find.head.sentences_back]
            rows.append((*_describe(find, source, texts[i]), hit["number"], depth, name if depth else "", code))
    terms = pl.col("head", "alias")
    finds = pl.DataFrame(rows, schema=SCHEMA, orient="row").filter(
        pl.col("head") != pl.col("alias"),
        pl.all_horizontal(terms.str.contains(_HAS_WORD) & ~terms.str.contains(_DEBRIS)),
    )
    order = *MENTION, pl.col("link") == "topic", pl.sum_horizontal(terms.str.len_chars())
    return finds.unique([*MENTION, "head", "alias"], keep="first", maintain_order=True).sort(order, maintain_order=True)


def _sentences(corpus: Corpus, numbers: np.ndarray) -> pl.DataFrame:
    documents, owners = np.unique(corpus.sentence_documents[numbers], return_inverse=True)
    return pl.DataFrame(
        {
            "number": numbers,
            "text": corpus.sentences(numbers),
            "opens_paragraph": corpus.opens_paragraph[numbers],
            "is_new": ~corpus.repeats[numbers],
            "document": owners,
            "depth": numbers - corpus.first_sentences[documents][owners],
            "title": read_titles(corpus, documents).gather(owners),
            "language": corpus.languages.gather(documents[owners]),
        }
    )


def _triggered(table: pl.DataFrame) -> pl.DataFrame:
    """The sentences, with the language that each is read in, and whether each of `_FINDERS` may find something."""
    text, title, language = pl.col("text"), pl.col("title"), pl.col("language")

    def matches(triggers: Iterable[str], within: pl.Expr = text) -> pl.Expr:
        return pl.any_horizontal(False, *map(within.str.contains, triggers))

    table = table.with_columns(
        known=language.is_in(list(LANGUAGES)),
        han=text.str.contains(f"[{HAN}]"),
        language=pl.when(_is_untranslated(table)).then(pl.lit(ENGLISH.code)).otherwise(language),
    )
    spaced = pl.col("known") & pl.col("is_new") & ~(pl.col("han") & text.str.contains(f"^[{HAN}]"))
    present = [get_language(code) for code in table["language"].unique()]
    cues = [(language == one.code) & matches(one.grammar.triggers) for one in present]
    listed = [(language == one.code) & asides.listed_subject(text, one) for one in present]
    opening = pl.when(title.str.contains(" ", literal=True)).then(text).str.extract(r"^(?:\w{2,3} )?(\p{Lu}\w{2,})")
    clips = (title.str.split(" ").list.contains(opening) & ~text.str.contains(title, literal=True)).fill_null(False)
    fuller = (pl.col("depth") == 1) & title.str.contains(" ").fill_null(False)
    is_early = clips.cum_sum().over("document", pl.col("depth") // _PART) <= _CLIPPED_IN_A_DOCUMENT
    # A repeat such as 也稱為「…」 says something new under each headword.
    han = pl.when("han").then(text).otherwise(pl.lit(""))
    in_chinese = matches(CHINESE.grammar.triggers, han) | (pl.col("is_new") & matches(chinese.TRIGGERS, han))
    return table.with_columns(
        abbreviations=pl.col("is_new") & matches(abbreviations.TRIGGERS),
        cues=spaced & pl.any_horizontal(cues),
        asides=spaced & pl.any_horizontal(matches(asides.TRIGGERS), *listed),
        titles=spaced & (fuller | (clips & is_early)),
        chinese=pl.col("known") & pl.col("han") & in_chinese,
    )


def _possible_cues(hits: pl.DataFrame) -> list[Possible | None]:
    found: dict[int, Possible] = {}
    for (code,), own in hits.with_row_index("row").filter("cues").group_by("language"):
        found |= zip(own["row"], possible_cues(own["text"], get_language(str(code)).grammar), strict=True)
    return list(map(found.get, range(len(hits))))


def _is_untranslated(table: pl.DataFrame) -> pl.Expr:
    """English sentences in a document of another language. In a Chinese one, all in Latin letters is taken for it."""

    def count(words: frozenset[str]) -> pl.Expr:
        return pl.col("text").str.count_matches(rf"\b(?:{'|'.join(sorted(words))})\b")

    english = ENGLISH.function_words
    others = [LANGUAGES[code] for code in table["language"].unique() if code in LANGUAGES and code != ENGLISH.code]
    outvoted = (
        (pl.col("language") == other.code)
        & (not other.spaced or count(english - other.function_words) > 1 + count(other.function_words - english))
        for other in others
    )
    return pl.any_horizontal(False, *outvoted)


def _read(
    hit: dict[str, Any], tokens: list[str], cues: Possible | None, passage: Passage
) -> Iterator[tuple[Find, str]]:
    """One sentence's finds, each with its language."""
    finds: list[Find] = []
    if hit["abbreviations"] or cues or hit["asides"] or hit["titles"]:
        sentence = Sentence(tokens, get_language(hit["language"]))
        if hit["abbreviations"]:
            finds += abbreviations.find_abbreviations(sentence)
        if cues:
            # Letters that fit show a term's boundary better than anything else does.
            settled = {find.alias.start for find in finds if find.fit >= abbreviations.LOOSE_FIT}
            finds += [find for find in find_cues(sentence, passage, cues) if find.alias.start not in settled]
        if hit["asides"]:
            # Brackets with a cue or an abbreviation are explained. But an English one fits other languages by chance.
            least = 0 if sentence.language is ENGLISH else abbreviations.LOOSE_FIT
            explained = [find.alias.start for find in finds if not find.fit < least]
            found = asides.find_asides(sentence)
            finds += [one for one in found if not any(one.alias.start <= at <= one.alias.end + 2 for at in explained)]
        if hit["titles"] and passage.title:
            finds += asides.find_beside_title(sentence, passage.title, hit["title"])
    yield from ((find, hit["language"]) for find in finds)
    if hit["chinese"]:
        yield from ((find, CHINESE.code) for find in chinese.find_chinese(passage))


def _describe(find: Find, source: str, text: str) -> tuple[Any, ...]:
    """A find's columns. A head from an earlier sentence is put in front of the text, so that the evidence has both."""
    head, alias = find.head, find.alias
    terms = source[head.start : head.end], text[alias.start : alias.end]
    shift = head.end + len(_GAP) if head.sentences_back else 0
    shown = source[: head.end] + _GAP + text if shift else text
    spans = head.start, head.end, alias.start + shift, alias.end + shift
    cue = find.cue, find.family, find.link, find.place, find.fit
    return *terms, *cue, head.edge, alias.edge, *spans, shown, alias.start
