"""One run, from the user's inputs to the saved project."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from synet.core.keys import digest
from synet.core.memory import collecting_seldom
from synet.corpus import Corpus, Source, build_corpus
from synet.pipeline.finding import Finder, with_support
from synet.pipeline.settings import Settings
from synet.pipeline.stages import Stages, code_key
from synet.project import Project
from synet.records import THRESHOLD, Pair, Thesaurus
from synet.search import QueryLog
from synet.sets import separate_senses
from synet.shipping.impact import measure_impact
from synet.sources.guarding import find_guarded
from synet.sources.known import adopt_spellings, known_pairs
from synet.store import last_summary, save_run, set_threshold
from synet.text.words import fold, has_han
from synet.verifier import load_verifier


@collecting_seldom()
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
    if sources is None or isinstance(sources, Corpus):
        corpus = sources
    else:
        with stages.timed("corpus", "Reading the corpus"):
            corpus = build_corpus(
                sources, stages.folder / "corpus", columns=settings.columns, language=settings.language
            )
    last = last_summary(folder)
    threshold = settings.threshold or (Project(folder).threshold if last else THRESHOLD)
    stamps = [settings.stamp(name) for name in ("vectors", "model", "encoder")]
    key = digest(code_key(), corpus and corpus.key, find, known, settings, stamps, sorted(blocked), queries)
    if last.get("key") == key and stages.are_whole(last["stages"]):
        set_threshold(folder, threshold)
        return

    terms = [term for one in known.sets for term in one.terms]
    language = corpus.language if corpus else settings.language or _language_of(terms)
    # Loaded first, so that a wrong model is reported before the long stages.
    verifier = load_verifier(
        settings.model,
        language=language,
        encoder=settings.encoder,
        device=settings.device,
        cache=stages.folder / "encoder",
    )
    given = known_pairs(known.sets)
    found: list[Pair] = []
    notes: list[str] = []
    if corpus is not None and find:
        finder = Finder(corpus, stages, settings)
        found = adopt_spellings(finder.find([(pair.left, pair.right) for pair in given]), terms)
        found = [pair for pair in found if fold(pair.left) not in blocked and fold(pair.right) not in blocked]
        notes += finder.notes

    guarded: set[str] = set()
    with stages.timed("sets", "Separating senses"):
        accepted = [pair for pair in found if pair.status == "accepted"]
        sets, transitive = separate_senses(known.sets, found=accepted, corpus=corpus, verifier=verifier)
        if corpus is not None:
            given = with_support(given, corpus)
            guarded = find_guarded([*terms, *(term for pair in found for term in (pair.left, pair.right))], corpus)
            sets = [
                replace(one, guarded=tuple(t for t in one.terms if t in guarded or t in one.guarded)) for one in sets
            ]
    pairs = [*given, *found, *transitive]
    notes += filter(None, [getattr(verifier, "notice", "")])
    if queries is not None and corpus is not None:
        with stages.timed("queries", "Trying the queries"):
            pairs = [replace(pair, searches=queries.searches((pair.left, pair.right))) for pair in pairs]
            notes += measure_impact(Thesaurus(tuple(sets), known.rules), corpus, queries).summary()

    summary = {"key": key, "stages": stages.keys, "language": language, "notes": notes, "seconds": stages.seconds}
    summary |= _sizes(corpus, pairs)
    with stages.timed("saving", "Saving the project"):
        save_run(folder, sets, pairs, rules=known.rules, guarded=guarded, threshold=threshold, summary=summary)


def _language_of(terms: Sequence[str]) -> str:
    return "zh" if 2 * sum(map(has_han, terms)) > len(terms) else "en"


def _sizes(corpus: Corpus | None, pairs: Sequence[Pair]) -> dict[str, Any]:
    accepted = {frozenset((p.left, p.right)): p for p in reversed(pairs) if p.status == "accepted"}.values()
    sizes: dict[str, Any] = {
        "origins": Counter(pair.origin for pair in accepted),
        "kinds": Counter(pair.kind for pair in accepted),
    }
    if corpus is not None:
        sizes |= {"documents": len(corpus.documents), "sentences": len(corpus), "tokens": len(corpus.tokens)}
    return sizes
