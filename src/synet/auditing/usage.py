"""What a corpus shows: terms that it never uses, and synonyms that it defines and the file lacks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from synet.auditing.findings import Finding, lines_of, listed
from synet.engines import Analyzer
from synet.engines.analysis import COMMON_WORDS, Key
from synet.formats.entries import Entry, entries_of, terms_of
from synet.records import Pair, Rule, Thesaurus
from synet.shipping.gates import Severity


def check_occurrence(thesaurus: Thesaurus, counts: dict[str, int]) -> Iterator[Finding]:
    """A term that no document uses still helps those who search for it. An entry that finds nothing helps nobody."""
    for entry in entries_of(thesaurus):
        sought = entry.outputs if isinstance(entry, Rule) else entry.terms
        unused = tuple(term for term in sought if not counts[term])
        if len(terms_of(entry)) < 2 or not unused:
            continue
        if len(unused) == len(sought):
            message = f"The corpus never uses {listed(unused)}, so this entry finds nothing."
            yield Finding(
                "never-occurs", "warning", unused, lines_of([entry]), message, "Check its spelling, or delete it."
            )
        else:
            message = f"The corpus never uses {listed(unused)}."
            remedy = "Keep it if people search for it. Otherwise check its spelling."
            yield Finding("never-occurs", "note", unused, lines_of([entry]), message, remedy)


def check_missing(thesaurus: Thesaurus, pairs: Iterable[Pair], analyzer: Analyzer) -> Iterator[Finding]:
    """Pairs that the corpus itself defines. Those that extend one of the file's entries matter most."""
    holders: dict[Key, list[Entry]] = defaultdict(list)
    for entry in entries_of(thesaurus):
        for term in terms_of(entry):
            holders[analyzer.key(term)].append(entry)
    for pair in pairs:
        terms = (pair.left, pair.right)
        left, right = (holders.get(analyzer.key(term), []) for term in terms)
        if pair.status != "accepted" or pair.kind == "variant" or set(map(id, left)) & set(map(id, right)):
            continue
        if analyzer.key(pair.left) == analyzer.key(pair.right) or COMMON_WORDS & {term.lower() for term in terms}:
            continue
        message = f"The corpus gives '{pair.left}' and '{pair.right}' as synonyms"
        message += f": “{_excerpt(pair.support[0].text, pair.support[0].first[0])}”" if pair.support else "."
        remedy = "Add the pair, if it is right. synet mine finds more, and keeps the senses apart."
        weight = pair.probability * pair.frequency
        severity: Severity = "warning" if left or right else "note"
        yield Finding("missing-synonym", severity, terms, lines_of(left + right), message, remedy, weight)


def _excerpt(sentence: str, at: int) -> str:
    start, end = max(0, at - 70), at + 110
    return "…" * (start > 0) + sentence[start:end] + "…" * (end < len(sentence))
