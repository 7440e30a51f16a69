"""One run, from the user's inputs to the saved project."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from synet.corpus import Corpus, Source, build_corpus
from synet.impact import QueryLog, measure_impact
from synet.keys import digest
from synet.pairs import adopt_spellings, guard_sets, known_pairs
from synet.pipeline.finding import Finder, with_support
from synet.pipeline.settings import Settings
from synet.pipeline.stages import Stages, code_key
from synet.records import Pair, Status, Thesaurus
from synet.sets import separate_senses
from synet.store import last_summary, save_run
from synet.verifier import load_verifier
from synet.words import fold, has_han


def run(
    folder: Path,
    sources: Source | Corpus | None,
    known: Thesaurus,
    settings: Settings,
    *,
    find: bool,
    blocked: Collection[str] = (),
    queries: QueryLog | None = None,
) -> None:
    """Run the stages that are out of date and save the results. With `find` off, only the known sets are expanded."""
    stages = Stages(folder / "derived")
    corpus = sources if isinstance(sources, Corpus) else None
    if sources is not None and corpus is None:
        with stages.timed("corpus", "Reading the corpus"):
            corpus = build_corpus(
                sources, stages.folder / "corpus", columns=settings.columns, language=settings.language
            )
    terms = [term for one in known.sets for term in one.terms]
    given = known_pairs(known.sets)
    found: list[Pair] = []
    notes: list[str] = []
    if corpus is not None and find:
        finder = Finder(corpus, stages, settings)
        found, notes = finder.find([(pair.left, pair.right) for pair in given]), finder.notes

    stamps = [settings.stamp(name) for name in ("model", "encoder")]
    key = digest(code_key(), corpus and corpus.key, stages.keys, known, settings, stamps, sorted(blocked), queries)
    if last_summary(folder).get("key") == key and not {"vectors", "pairs"} & set(stages.seconds):
        return

    language = corpus.language if corpus else settings.language or _language_of(terms)
    verifier = load_verifier(
        settings.model,
        language=language,
        encoder=settings.encoder,
        device=settings.device,
        cache=stages.folder / "encoder",
    )
    with stages.timed("sets", "Separating senses"):
        found = [
            replace(pair, status=_status(pair, settings.threshold))
            for pair in adopt_spellings(found, terms)
            if fold(pair.left) not in blocked and fold(pair.right) not in blocked
        ]
        accepted = [pair for pair in found if pair.status == "accepted"]
        senses = separate_senses(known.sets, found=accepted, corpus=corpus, verifier=verifier)
        sets = senses.sets
        if corpus is not None:
            given, sets = with_support(given, corpus), guard_sets(sets, corpus)
    pairs = [*given, *found, *senses.pairs]
    if queries is not None:
        pairs = [replace(pair, searches=queries.searches((pair.left, pair.right))) for pair in pairs]

    notes += filter(None, [_language_note(language) if find else "", getattr(verifier, "notice", "")])
    summary = {"key": key, "language": language, "notes": notes, "seconds": stages.seconds, **_sizes(corpus, pairs)}
    if queries is not None and corpus is not None:
        with stages.timed("queries", "Trying the queries"):
            notes += measure_impact(Thesaurus(tuple(sets), known.rules), corpus, queries).summary()
    with stages.timed("saving", "Saving the project"):
        save_run(folder, sets, pairs, rules=known.rules, threshold=settings.threshold, summary=summary)


def _status(pair: Pair, threshold: float) -> Status:
    """A variant is a stemmer's work, and a bare neighbour is for a curator to judge."""
    if pair.kind == "variant" or (pair.origin == "neighbour" and pair.status == "suggested"):
        return "suggested"
    return "accepted" if pair.probability >= threshold else "suggested"


def _language_of(terms: Sequence[str]) -> str:
    return "zh" if 2 * sum(map(has_han, terms)) > len(terms) else "en"


def _language_note(language: str) -> str:
    if language in ("en", "zh"):
        return ""
    return (
        f"synet has no patterns or ranker for the language '{language}'. It used your known synonyms, suggested the "
        "abbreviations that it found in brackets, and made vectors for 'synet similar'. If the corpus is English or "
        "Chinese, say so with --language."
    )


def _sizes(corpus: Corpus | None, pairs: Sequence[Pair]) -> dict[str, Any]:
    accepted = {frozenset((p.left, p.right)): p for p in reversed(pairs) if p.status == "accepted"}.values()
    sizes: dict[str, Any] = {
        "origins": Counter(pair.origin for pair in accepted),
        "kinds": Counter(pair.kind for pair in accepted),
    }
    if corpus is not None:
        sizes |= {"documents": len(corpus.documents), "sentences": len(corpus), "tokens": len(corpus.tokens)}
    return sizes
