"""What an engine would refuse, ignore or misread, and rules that repeat others or drop their input."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from synet.auditing.findings import Edit, Finding, lines_of, listed
from synet.engines import Analyzer, Loss, prepare
from synet.engines.analysis import Key
from synet.engines.senses import Senses
from synet.formats.entries import Entry, Reading, entries_of, terms_of
from synet.records import Rule, Thesaurus
from synet.shipping.gates import Severity
from synet.text.languages import ENGLISH, Language

_LUCENE = ("solr", "elasticsearch", "opensearch", "wordnet")
_HABIT = 20
"""With this many rules that replace their input, a file does so on purpose."""
_REMEDIES = {
    "no-token": "Remove the term, or map it to a word with a character filter.",
    "stop-word": "Remove the term, or put the stop filter after the synonym filter.",
    "common-word": "Expand it only where case is kept, or write it one-way, if it does flood them.",
    "symbols-lost": "Use a tokenizer that keeps its symbols, or map them to words with a character filter.",
    "limit": "Shorten it, or choose a format without this limit.",
}


def check_syntax(reading: Reading, thesaurus: Thesaurus) -> Iterator[Finding]:
    """Slips that we read past, and Lucene does not."""
    for flaw in reading.flaws:
        problem, _, remedy = flaw.problem.rpartition(". ")
        terms, lines = (flaw.text.strip(),), tuple(filter(None, [flaw.line]))
        message, edits = f"{problem[0].upper()}{problem[1:]}.", (Edit("tidy", flaw.entry),) if flaw.entry else ()
        if flaw.kind == "repeated-term":
            yield Finding("duplicate", "note", terms, lines, f"The rule repeats '{flaw.text}'.", remedy, edits=edits)
        elif flaw.kind in ("inline-comment", "arrow"):
            yield Finding("ignored", "warning", terms, lines, message, remedy, edits=edits * (reading.format == "solr"))
        else:
            outcome = " Lucene refuses the whole file." if flaw.kind == "empty-term" else ""
            yield Finding("refused", "error", terms, lines, message + outcome, remedy, edits=edits)
    if reading.format != "solr":
        return
    faulted = {flaw.line for flaw in reading.flaws if flaw.kind == "arrow"}
    for entry in entries_of(thesaurus):
        lines = lines_of([entry])
        if joined := tuple(term for term in terms_of(entry) if re.search(r"\s=\s|[;，]\s?\w", term)):
            message = f"Only commas and => part the terms of a rule, so {listed(joined)} is read as one term."
            yield Finding("ignored", "warning", joined, lines, message, "Part its terms with commas.")
        elif len(terms_of(entry)) == 1 and entry.line not in faulted:
            message = f"{listed(terms_of(entry))} stands alone, so the line does nothing."
            yield Finding("ignored", "warning", terms_of(entry), lines, message, "Add commas, or delete it.")
    yield from _check_encoding(reading.text or "", reading.encoding or "utf-8")


def _check_encoding(text: str, encoding: str) -> Iterator[Finding]:
    if encoding == "utf-8-sig":
        message = "The file begins with a byte order mark, which Lucene takes as part of the first line."
        yield Finding("ignored", "warning", (), (1,), message, "Save it as UTF-8 without one.")
    elif encoding != "utf-8" and text.encode(encoding) != text.encode():
        line = next((number for number, line in enumerate(text.split("\n"), 1) if not line.isascii()), 1)
        yield Finding(
            "refused", "error", (), (line,), "The file is not UTF-8, which Lucene demands.", "Save it as UTF-8."
        )


def check_target(thesaurus: Thesaurus, target: str | None, analyzer: Analyzer) -> Iterator[Finding]:
    """What the target makes of the entries as they stand. Without a named one the analyzer is a guess, so we warn."""
    format = target or "solr"
    grouped: dict[tuple[str, str, tuple[str, ...]], list[Loss]] = defaultdict(list)
    for loss in prepare(thesaurus, format, analyzer=analyzer, as_written=True).losses:
        if loss.kind not in ("ambiguous-one-way", "ambiguous-found", "other-phase"):
            reason = loss.reason if loss.kind in _REMEDIES else ""
            grouped[loss.kind, reason, loss.terms if reason and loss.kind != "limit" else ()].append(loss)
    holders: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries_of(thesaurus) if grouped else ():
        for term in terms_of(entry):
            holders[term].append(entry)
    for (kind, _, _), losses in grouped.items():
        terms = tuple(dict.fromkeys(term for loss in losses for term in loss.terms))
        lines = tuple(sorted({loss.line for loss in losses if loss.line}))
        reason = re.sub(r"^Left out[^:]*: |^Written, but ", "", losses[0].reason)
        refused = format in _LUCENE and kind in ("no-token", "stop-word")
        outcome = " In strict mode Lucene then refuses the whole file." if refused else ""
        if kind == "stop-word" and not _leaves_hole(terms[0], analyzer):
            refused, outcome = False, " Lucene cuts it off, and the rule fires without it."
        certain = target is not None or kind == "stop-word"
        severity: Severity = "error" if certain and (refused or kind == "limit") else "warning"
        name = "refused" if refused else "floods" if kind in ("common-word", "symbols-lost") else "ignored"
        # Only a term that cannot work at all is taken out. One that may flood is for its owner to judge.
        edits = tuple(Edit("remove", entry, terms) for entry in holders[terms[0]]) if certain and refused else ()
        remedy = _REMEDIES.get(kind, f"Export with --format {format}, and read its report.")
        yield Finding(
            name, severity, terms, lines, f"{listed(terms)}: {reason}{outcome}", remedy, len(lines), edits=edits
        )


def _leaves_hole(term: str, analyzer: Analyzer) -> bool:
    kept = analyzer.key(term)
    return not kept or any(word in analyzer.stop_words for word in analyzer.words(term)[: len(kept)])


def check_duplicates(thesaurus: Thesaurus, senses: Senses, reading: Reading) -> Iterator[Finding]:
    """Entries that say again what another says. Sets with ids of their own are not duplicates, nor MyThes's senses."""
    if reading.format == "mythes":
        return
    # A table of pairs lists one in both orders to say that it goes both ways.
    is_directed = reading.format == "csv" and all(len(group.terms) <= 2 for group in thesaurus.sets)
    alike: dict[object, list[Entry]] = defaultdict(list)
    for group in thesaurus.sets:
        if len(group.terms) > 1:
            alike[group.terms if is_directed else frozenset(group.terms), group.concept].append(group)
    for rule in thesaurus.rules:
        alike[frozenset(rule.inputs), frozenset(rule.outputs), rule.phase].append(rule)
    for first, *repeats in alike.values():
        if repeats:
            message = f"{listed(terms_of(first))} are listed {len(repeats) + 1} times."
            edits = tuple(Edit("delete", e) for e in repeats if e.weights == first.weights and not reading.has_parts)
            yield Finding(
                "duplicate", "warning", terms_of(first), lines_of([first, *repeats]), message, "Keep one.", edits=edits
            )
    repeated = {id(entry) for _, *repeats in alike.values() for entry in repeats}
    for group in thesaurus.sets:
        places = [senses.shared.get(senses.keys[term], frozenset()) for term in group.terms]
        if len(places) < 2 or id(group) in repeated:
            continue
        fewest = min(places, key=len)
        others = (senses.sets[number] for number in sorted(fewest))
        whole = next((o for o in others if o.concept == group.concept and set(group.terms) < set(o.terms)), None)
        if whole:
            message = f"{listed(group.terms)} are all in a larger set" + (
                f", on line {whole.line}." if whole.line else "."
            )
            remedy = "Delete the smaller set or, if only it is right, split the larger."
            yield Finding("duplicate", "note", group.terms, lines_of([group, whole]), message, remedy)


def check_dropped_inputs(
    thesaurus: Thesaurus, analyzer: Analyzer, counts: dict[str, int] | None, language: Language
) -> Iterator[Finding]:
    """At search time `a => b` no longer finds the documents that say `a`. For a misspelling that is the purpose."""
    kept: set[Key] = {analyzer.key(term) for group in thesaurus.sets if len(group.terms) > 1 for term in group.terms}
    for rule in thesaurus.rules:
        kept.update(set(map(analyzer.key, rule.inputs)) & set(map(analyzer.key, rule.outputs)))
    dropping = []
    for rule in thesaurus.rules:
        outputs = [set(analyzer.key(output)) for output in rule.outputs]
        lost = [term for term in rule.inputs if rule.phase != "both" and analyzer.key(term) not in kept]
        # `flood areas => flood` still finds the documents that say "flood areas".
        if lost := [term for term in lost if not any(output <= set(analyzer.key(term)) for output in outputs)]:
            dropping.append((rule, lost))
    by_habit = len(dropping) >= _HABIT
    corrections: list[tuple[str, Rule]] = []
    losses = []
    for rule, lost in dropping:
        harmless = [t for t in lost if (not counts[t] if counts else _is_corrected(t, rule, by_habit, language))]
        corrections += [(term, rule) for term in harmless]
        if dropped := tuple(term for term in lost if term not in harmless):
            losses.append(Edit("keep", rule, dropped))
    # Only a corpus tells which of a file's many replacements do harm. Without one they make one finding.
    for edits in [losses] if losses and by_habit and not counts else [[loss] for loss in losses]:
        yield _dropped(edits, counts)
    if corrections:
        terms, rules = zip(*corrections, strict=True)
        why = "the corpus never uses them" if counts else "they look like misspellings or codes"
        message = f"Rules replace {listed(terms)} and do not keep them; {why}."
        yield Finding("drops-input", "note", terms, lines_of(rules), message, "If so, leave them as they are.")


def _dropped(edits: list[Edit], counts: dict[str, int] | None) -> Finding:
    terms = tuple(term for edit in edits for term in edit.terms)
    outputs = [term for term in terms_of(edits[0].entry) if term not in getattr(edits[0].entry, "inputs", ())]
    mentions = sum(counts[term] for term in terms) if counts else 0
    message = f"A search for {listed(terms)} is replaced by {'other terms' if edits[1:] else listed(outputs)}, and no "
    message += f"longer finds its own {mentions:,} mentions." if counts else "longer finds the documents that use it."
    remedy = f"To keep it, repeat it on the right: {terms[0]} => {', '.join([terms[0], *outputs[:1]])}"
    lines = lines_of(edit.entry for edit in edits)
    return Finding("drops-input", "warning", terms, lines, message, remedy, mentions, edits=tuple(edits))


def _is_corrected(term: str, rule: Rule, by_habit: bool, language: Language) -> bool:
    """Whether two of three signs hold: the file replaces by habit, the term is no word, it is close to an output."""
    letters = re.sub(r"\W", "", term.lower())
    for output in rule.outputs:
        distance = OSA.distance(letters, re.sub(r"\W", "", output.lower()))
        unshared = set(term.lower().split()) - set(output.lower().split())
        # A dictionary that lacks the output too says nothing by lacking the term, unless it is the English one.
        knows = language is ENGLISH or all(map(language.is_word, output.lower().split()))
        no_word = knows and not all(map(language.is_word, unshared))
        signs = by_habit, no_word, distance <= len(letters) // 4 + (len(letters) > 2)
        if not distance or sum(signs) > 1:
            return True
    return False
