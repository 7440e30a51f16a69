"""The audit: every check, in one call."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from synet.auditing import bridges, loading, meaning, usage
from synet.auditing.findings import Finding, listed, worst_first
from synet.auditing.results import Audit
from synet.core.memory import collecting_seldom
from synet.core.progress import note
from synet.encoder import Encoder, default_encoder
from synet.engines import Analyzer
from synet.engines.senses import Senses
from synet.engines.table import format_name
from synet.formats.entries import Entry, Reading, entries_of, terms_of
from synet.formats.language import language_of
from synet.formats.reading import name_of, read_into
from synet.records import Thesaurus
from synet.search import QueryLog
from synet.shipping.impact import measure_impact
from synet.shipping.opening import as_project
from synet.text.languages import ENGLISH, Language, get_language

if TYPE_CHECKING:
    from synet.corpus import Corpus


@collecting_seldom()
def audit(
    source: Any,
    *,
    corpus: Any = None,
    queries: Any = None,
    target: str | None = None,
    analyzer: Analyzer | None = None,
    encoder: Any = None,
    corpus_columns: Sequence[str] = (),
    **options: Any,
) -> Audit:
    """Find what is wrong with a synonym file, or with anything else that `read_synonyms` reads, given its `options`.

    `corpus` adds the terms that never occur and the synonyms that are missing. `queries`, a log, puts the queried
    terms first and, with a corpus, adds the rules that flood. `target` and `analyzer` describe the engine.
    `encoder` is a folder that holds the default encoder, or `"none"` to skip the checks that need it.
    """
    target, analyzer = target and format_name(target), analyzer or Analyzer()
    encoding = options.get("encoding")
    log = None if queries is None else QueryLog.read(queries, encoding=encoding)
    reading = Reading(name_of(source), lenient=True, **options)
    project = as_project(source)
    thesaurus = read_into(reading, project.thesaurus() if project else source)
    entries = entries_of(thesaurus)
    senses = Senses(thesaurus.sets, {term: analyzer.key(term) or (term,) for e in entries for term in terms_of(e)})
    findings = [
        *loading.check_syntax(reading, thesaurus),
        *loading.check_target(thesaurus, target, analyzer),
        *loading.check_duplicates(thesaurus, senses, reading),
    ]
    if encoder not in (None, "none") and not isinstance(encoder, Encoder):
        encoder = Encoder.load(encoder)
    counts = None
    if corpus is not None:
        with _opened(corpus, corpus_columns, encoding) as opened:
            counts, found = _check_corpus(thesaurus, list(senses.keys), opened, analyzer, log, encoder)
        findings += found
    language = get_language(language_of(entries))
    findings += loading.check_dropped_inputs(thesaurus, analyzer, counts, language)
    reader, notice = None, _why_unjudged(entries, language)
    if notice:
        note(notice)
    elif entries and encoder != "none":
        reader = encoder or default_encoder(ENGLISH.code)
        judge = meaning.make_judge(entries, reader)
        findings += (antonyms := list(meaning.check_antonyms(thesaurus, judge)))
        opposed = {id(edit.entry) for finding in antonyms for edit in finding.edits}
        findings += meaning.check_mixed_senses([g for g in thesaurus.sets if id(g) not in opposed], judge, reader)
    findings += bridges.check_bridges(senses, reader, by_sense=reading.format == "mythes")
    if project:
        # The lines in a project are those of the files that it was given.
        findings = [replace(finding, lines=()) for finding in findings]
    if log:
        findings = [replace(finding, searches=log.searches(finding.terms)) for finding in findings]
    return Audit(sorted(findings, key=worst_first), thesaurus, notice, reading)


def _why_unjudged(entries: Sequence[Entry], language: Language) -> str | None:
    """The plain statement for a file whose meanings the model cannot judge."""
    if not entries or (language is ENGLISH and meaning.has_english_words(entries)):
        return None
    other = f"The terms are in the language '{language.code}'"
    cause = "Few of the terms are English words" if language is ENGLISH else other
    return (
        f"{cause}, and the audit knows the meanings of English only. It did not look for antonyms or mixed senses, "
        "and cannot tell whether a term that is in several sets has one sense in all of them."
    )


@contextmanager
def _opened(corpus: Any, columns: Sequence[str], encoding: str | None) -> Iterator["Corpus"]:
    from synet.corpus import Corpus, build_corpus

    with tempfile.TemporaryDirectory(prefix="synet-audit-", ignore_cleanup_errors=True) as folder:
        yield corpus if isinstance(corpus, Corpus) else build_corpus(corpus, folder, columns=columns, encoding=encoding)


def _check_corpus(
    thesaurus: Thesaurus, terms: list[str], corpus: "Corpus", analyzer: Analyzer, log: QueryLog | None, encoder: Any
) -> tuple[dict[str, int], list[Finding]]:
    from synet.sources.definitions import find_definitions

    # An engine that folds case finds `us` for `US`, and a term in capitals would count only those.
    counts = dict(zip(terms, corpus.count([term.lower() for term in terms]).tolist(), strict=True))
    findings = list(usage.check_occurrence(thesaurus, counts))
    if encoder != "none":
        reader = (encoder or default_encoder(ENGLISH.code)) if get_language(corpus.language) is ENGLISH else None
        findings += usage.check_missing(thesaurus, find_definitions(corpus, reader), analyzer)
    floods = measure_impact(thesaurus, corpus, log, analyzer=analyzer, as_written=True).floods if log else ()
    for flood in floods:
        message = (
            f"Through {listed([flood.added])}, a search for '{flood.query}' matches {flood.after:,} documents "
            f"instead of {flood.before:,}."
        )
        remedy = f"Remove '{flood.added}', or let it lead one-way to the others."
        lines = (flood.line,) if flood.line else ()
        findings.append(Finding("floods", "warning", (flood.term, flood.added), lines, message, remedy, flood.after))
    return counts, findings
