"""The audit: every check, in one call."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from synet.auditing import bridges, loading, meaning, usage
from synet.auditing.findings import Finding, listed, worst_first
from synet.auditing.repair import repair_solr, repair_thesaurus
from synet.core.errors import SynetError
from synet.core.files import StrPath, check_output, suffix, write_atomically
from synet.core.memory import collecting_seldom
from synet.core.progress import note
from synet.encoder import Encoder, default_encoder
from synet.engines import FORMATS, Analyzer, Loss
from synet.engines.plan import Senses
from synet.engines.table import format_name
from synet.engines.writing import is_ours
from synet.formats.entries import Entry, Reading, entries_of, terms_of
from synet.formats.language import language_of
from synet.formats.reading import name_of, read_into
from synet.records import Thesaurus
from synet.search import QueryLog
from synet.shipping.exporting import write_synonyms
from synet.shipping.impact import measure_impact
from synet.shipping.opening import as_project


@dataclass(frozen=True)
class Audit:
    """An audit's findings, worst first."""

    findings: list[Finding]
    thesaurus: Thesaurus
    solr_text: str | None = None
    """The audited text, if it was a file of Solr rules."""
    notice: str | None = None
    """What was not looked for, if the terms are not English."""

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def repaired(self) -> Thesaurus:
        """The synonyms, with the findings mended that have one clear remedy."""
        return repair_thesaurus(self.thesaurus, self.findings)

    def write_repaired(self, path: StrPath, *, force: bool = False) -> list[Loss]:
        """Write the repaired synonyms in the format that the path's ending names, and return what it cannot hold."""
        formats = {target.ending: name for name, target in reversed(FORMATS.items()) if target.ending != ".json"}
        format = formats.get(suffix(path) or ".txt")
        if format is None:
            raise SynetError(
                f"A repaired copy cannot be written as {path}. End its name in {', '.join(sorted(formats))}."
            )
        if format != "solr" or self.solr_text is None:
            return write_synonyms(self.repaired(), format, path, force=force)
        check_output(path, lambda existing: is_ours(existing, format), force=force)
        with write_atomically(path) as stream:
            stream.write(repair_solr(self.solr_text, self.findings))
        return []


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
    log = None if queries is None else QueryLog.read(queries)
    reading = Reading(name_of(source), lenient=True, **options)
    project = as_project(source)
    thesaurus = read_into(reading, project.thesaurus() if project else source)
    entries = entries_of(thesaurus)
    senses = Senses(thesaurus.sets, {term: analyzer.key(term) or (term,) for e in entries for term in terms_of(e)})
    findings = [
        *loading.check_syntax(reading, thesaurus),
        *loading.check_target(thesaurus, target, analyzer),
        *loading.check_duplicates(thesaurus, senses, reading.format),
    ]
    if encoder not in (None, "none") and not isinstance(encoder, Encoder):
        encoder = Encoder.load(encoder)
    counts = None
    if corpus is not None:
        counts, found = _check_corpus(thesaurus, list(senses.keys), corpus, corpus_columns, analyzer, log, encoder)
        findings += found
    language = language_of(entries)
    findings += loading.check_dropped_inputs(thesaurus, analyzer, counts, language)
    reader, notice = None, _why_unjudged(entries, language)
    if notice:
        note(notice)
    elif entries and encoder != "none":
        reader = encoder or default_encoder("en")
        judge = meaning.make_judge(entries, reader)
        findings += (antonyms := list(meaning.check_antonyms(thesaurus, judge)))
        opposed = {id(edit.entry) for finding in antonyms for edit in finding.edits}
        findings += meaning.check_mixed_senses([g for g in thesaurus.sets if id(g) not in opposed], judge, reader)
    findings += bridges.check_bridges(senses, reader, by_sense=reading.format == "mythes", foreign=bool(notice))
    if project:
        # The lines in a project are those of the files that it was given.
        findings = [replace(finding, lines=()) for finding in findings]
    if log:
        findings = [replace(finding, searches=log.searches(finding.terms)) for finding in findings]
    solr_text = reading.text if reading.format == "solr" else None
    return Audit(sorted(findings, key=worst_first), thesaurus, solr_text, notice)


def _why_unjudged(entries: Sequence[Entry], language: str) -> str | None:
    """The plain statement for a file whose meanings the model cannot judge."""
    if not entries or (language == "en" and meaning.has_english_words(entries)):
        return None
    cause = "Few of the terms are English words" if language == "en" else f"The terms are in the language '{language}'"
    return (
        f"{cause}, and the audit knows the meanings of English only. It did not look for antonyms or mixed senses, "
        "and cannot tell whether a term that is in several sets has one sense in all of them."
    )


def _check_corpus(
    thesaurus: Thesaurus,
    terms: list[str],
    corpus: Any,
    columns: Sequence[str],
    analyzer: Analyzer,
    log: QueryLog | None,
    encoder: Any,
) -> tuple[dict[str, int], list[Finding]]:
    from synet.corpus import Corpus, build_corpus
    from synet.sources.definitions.scoring import find_pairs

    with tempfile.TemporaryDirectory(prefix="synet-audit-") as folder:
        corpus = corpus if isinstance(corpus, Corpus) else build_corpus(corpus, folder, columns=columns)
        # An engine that folds case finds `us` for `US`, and a term in capitals would count only those.
        counts = dict(zip(terms, corpus.count([term.lower() for term in terms]).tolist(), strict=True))
        findings = list(usage.check_occurrence(thesaurus, counts))
        if encoder != "none":
            findings += usage.check_missing(thesaurus, find_pairs(corpus, encoder=encoder), analyzer)
        if log:
            for flood in measure_impact(thesaurus, corpus, log, analyzer=analyzer, as_written=True).floods:
                message = (
                    f"Through {listed([flood.added])}, a search for '{flood.query}' matches {flood.after:,} documents "
                    f"instead of {flood.before:,}."
                )
                remedy = f"Remove '{flood.added}', or let it lead one-way to the others."
                lines = (flood.line,) if flood.line else ()
                findings.append(
                    Finding("floods", "warning", (flood.term, flood.added), lines, message, remedy, flood.after)
                )
    return counts, findings
