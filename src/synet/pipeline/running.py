"""One run, from the user's inputs to the saved project."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations, product
from os import PathLike
from typing import Any
from uuid import uuid4

from synet.core.errors import InputError, SynetError
from synet.core.keys import digest, file_stamp
from synet.core.layout import DERIVED
from synet.core.memory import collecting_seldom
from synet.core.threads import one_blas_thread
from synet.corpus import Corpus, build_corpus
from synet.formats.terms import read_terms
from synet.pipeline.finding import Finder
from synet.pipeline.inputs import Input, corpus_source, read_thesauri
from synet.pipeline.memory import Memory
from synet.pipeline.settings import Settings
from synet.pipeline.stages import Stages, code_key
from synet.pipeline.verdicts import Remembering
from synet.project import Project
from synet.records import Pair, Thesaurus
from synet.search import LogReader, QueryLog
from synet.sets import separate_senses
from synet.sources import PairSource
from synet.sources.choosing import FLOOR
from synet.sources.guarding import find_guarded
from synet.sources.known import adopt_spellings, known_pairs
from synet.sources.supporting import with_support
from synet.sources.yielding import yield_to_known
from synet.store import last_summary, save_run, set_threshold
from synet.text.languages import language_by_script
from synet.text.private import private_part, private_shape, unbroken
from synet.text.words import fold
from synet.verifier import load_verifier

_PRIVATE = 0.6
_LARGEST_CANDIDATE_SET = 50


@collecting_seldom(20_000_000)
@one_blas_thread()
def run(memory: Memory, settings: Settings, *, sources: Sequence[PairSource] = (), built: Corpus | None = None) -> None:
    """Run the stages that are out of date and save the results. `expand` joins the known sets, and finds nothing."""
    folder, inputs, finds = memory.folder, memory.inputs, memory.job == "mine"
    known, candidates = read_thesauri(inputs["known"]), _pairs_in(read_thesauri(inputs["candidates"]))
    blocked = {fold(term) for one in inputs["blocklist"] for term in read_terms(one.path, encoding=one.encoding)}
    if not (finds or known.sets or known.rules):
        raise SynetError("There are no known synonyms to expand. Give a file with two or more terms on a line.")
    if finds and not inputs["corpus"]:
        raise InputError(memory.path, "this project has no documents to mine. Name some: synet mine DOCS -o PROJECT")
    log = _read_logs(inputs["queries"], inputs["clicks"]) if finds else None
    stages = Stages(folder / DERIVED)
    corpus = _read_corpus(inputs["corpus"], stages, settings) if built is None else built
    terms = [term for one in known.sets for term in one.terms]
    language = corpus.language if corpus else settings.language or language_by_script(terms).code

    last = last_summary(folder)
    stamps = [settings.stamp(name) for name in ("vectors", "model", "encoder")]
    stamps += [file_stamp(one.path) for one in inputs["queries"] + inputs["clicks"]]
    key = digest(code_key(), corpus and corpus.key, finds, known, candidates, settings, stamps, sorted(blocked))
    # What the user's own objects do is not ours to know.
    if sources or not isinstance(settings.model, str | PathLike | None):
        key = uuid4().hex
    if last.get("key") == key and stages.are_whole(last["stages"]):
        memory.save()
        set_threshold(folder, settings.threshold or Project(folder).threshold)
        return

    # Loaded first, so that a wrong model is reported before the long stages, and is not remembered.
    options: dict[str, Any] = {"encoder": settings.encoder, "device": settings.device}
    verifier = load_verifier(settings.model, language=language, cache=stages.folder / "encoder", **options)
    memory.save()
    if settings.model is None and corpus is not None:
        verifier = Remembering(verifier, stages.shelf, digest(language, options, settings.stamp("encoder")))
    given = known_pairs(known.sets, language)
    found: list[Pair] = []
    finder = Finder(corpus, stages, settings, given, candidates, log) if corpus is not None and finds else None
    if finder is not None:
        found = finder.find(sources, verifier if isinstance(verifier, Remembering) else None)
        found = _screened(adopt_spellings(found, terms), blocked, settings.leave_out)
    searches = finder.searches if log and finder else None
    if searches:
        found = yield_to_known(found, known, searches)

    guarded: set[str] = set()
    with stages.timed("sets", "Separating senses"):
        accepted = [pair for pair in found if pair.status == "accepted" and not pair.direction]
        sets, transitive = separate_senses(known.sets, found=accepted, corpus=corpus, verifier=verifier)
        if corpus is not None:
            given = with_support(given, corpus, 16)
            guarded = find_guarded([*terms, *(term for pair in found for term in (pair.left, pair.right))], corpus)
            sets = [
                replace(one, guarded=tuple(t for t in one.terms if t in guarded or t in one.guarded)) for one in sets
            ]
    pairs = [*given, *found, *transitive]
    notes = [*(finder.notes if finder else ()), *filter(None, [getattr(verifier, "notice", "")])]
    summary: dict[str, Any] = {"key": key, "stages": stages.keys, "language": language}
    if log and searches:
        with stages.timed("queries", "Trying the queries"):
            # An unlikely pair of common words would rescue many searches, and must not lead the queue for that.
            pairs = [pair if pair.direction or pair.probability < FLOOR else searches.weigh(pair) for pair in pairs]
        notes += [f"{log.personal:,} searches looked personal, and were left out."] * bool(log.personal)
        notes += filter(None, [searches.unknown_clicks()])

    summary |= {"notes": notes, "seconds": stages.seconds} | _sizes(corpus, pairs)
    if corpus is not None:
        corpus.release()
    with stages.timed("saving", "Saving the project"):
        save_run(folder, sets, pairs, rules=known.rules, guarded=guarded, threshold=settings.threshold, summary=summary)


def _read_corpus(inputs: Sequence[Input], stages: Stages, settings: Settings) -> Corpus | None:
    if not inputs:
        return None
    columns, encoding = settings.columns, inputs[0].encoding
    sources = [corpus_source(one, columns, encoding) for one in inputs]
    with stages.timed("corpus", "Reading the corpus"):
        return build_corpus(
            sources, stages.folder / "corpus", columns=columns, language=settings.language, encoding=encoding
        )


def _read_logs(queries: Sequence[Input], clicks: Sequence[Input]) -> QueryLog | None:
    reader = LogReader()
    for one in [*queries, *clicks]:
        reader.read(one.path, clicks=one in clicks and one not in queries, encoding=one.encoding)
    return reader.log() if queries or clicks else None


def _pairs_in(thesaurus: Thesaurus) -> list[tuple[str, str]]:
    pairs = [pair for one in thesaurus.sets for pair in combinations(one.terms[:_LARGEST_CANDIDATE_SET], 2)]
    pairs += [pair for rule in thesaurus.rules for pair in product(rule.inputs, rule.outputs)]
    return [(left, right) for left, right in dict.fromkeys(pairs) if left != right]


def _screened(found: Sequence[Pair], blocked: Collection[str], kinds: Collection[str]) -> list[Pair]:
    """The pairs that the user wants, each once. Those that look private wait for a person."""
    tried = {frozenset((fold(pair.left), fold(pair.right))) for pair in found if pair.direction}
    kept = []
    for pair in found:
        terms = frozenset((fold(pair.left), fold(pair.right)))
        is_repeat = pair.origin == "neighbour" and pair.status == "suggested" and terms in tried
        if is_repeat or pair.kind in kinds or any(term in blocked for term in terms):
            continue
        if what := private_part(pair.left, pair.right) or _private_in_text(pair):
            reason = f"private: one term looks like {what}"
            pair = replace(pair, status="suggested", probability=min(pair.probability, _PRIVATE), reason=reason)
        kept.append(pair)
    return kept


def _private_in_text(pair: Pair) -> str | None:
    """A term may be only a piece of what the text has there: the help of help@example.com."""
    spans = (
        (one.text, span) for one in pair.support[:1] if pair.origin == "pattern" for span in (one.first, one.second)
    )
    return next(filter(None, (private_shape(unbroken(text, *span)) for text, span in spans)), None)


def _sizes(corpus: Corpus | None, pairs: Sequence[Pair]) -> dict[str, Any]:
    accepted = {frozenset((p.left, p.right)): p for p in reversed(pairs) if p.status == "accepted"}.values()
    sizes: dict[str, Any] = {
        "origins": Counter(pair.origin for pair in accepted),
        "kinds": Counter(pair.kind for pair in accepted),
    }
    if corpus is not None:
        sizes |= {"documents": len(corpus.documents), "sentences": len(corpus), "tokens": len(corpus.tokens)}
    return sizes
