"""A project's entries, explanations, decisions and changes, as lines for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from synet.records import Pair, Rule, Support, SynonymSet

if TYPE_CHECKING:
    from synet.shipping.changes import Change
    from synet.store.decisions import Contradiction, Decision
    from synet.store.effects import Effect
    from synet.store.explanation import Explanation
    from synet.store.lookup import Entry
    from synet.store.rows import Finding


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(" ".join(line.splitlines()))


def _listed(entry: "Entry", everything: bool) -> dict[str, Sequence["Finding"]]:
    if everything:
        return {"suggested": entry.suggested, "rejected": entry.rejected}
    return {} if entry.senses else {"suggested": entry.suggested}


def entry_row(entry: "Entry", everything: bool) -> dict[str, Any]:
    row = {
        "term": entry.spellings[0],
        "spellings": entry.spellings,
        "senses": [asdict(sense.set) | {"synonyms": sense.synonyms} for sense in entry.senses],
        "variants": entry.variants,
        "other_cases": entry.other_cases,
        "rules": [{"from": rule.inputs, "to": rule.outputs} for rule in entry.rules],
    }
    return row | {
        status: [{"term": entry.other(f), "probability": f.probability, "origin": f.origin} for f in findings]
        for status, findings in _listed(entry, everything).items()
    }


def entry_lines(entry: "Entry", everything: bool) -> Iterator[str]:
    yield " / ".join(entry.spellings)
    senses = [sense for sense in entry.senses if sense.synonyms]
    for number, sense in enumerate(senses, 1):
        names = ", ".join(filter(None, (sense.set.id, sense.set.concept)))
        owner = [term for term in entry.spellings if term in sense.set.terms and len(entry.spellings) > 1]
        yield f"  {number}. {''.join(f'{term}: ' for term in owner[:1])}{', '.join(sense.synonyms)}  [{names}]"
    if not senses and not entry.rules:
        yield "  no accepted synonyms"
    if entry.variants:
        yield f"  variants: {', '.join(entry.variants)}"
    if entry.other_cases:
        yield f"  see also: {', '.join(entry.other_cases)}"
    for rule in entry.rules:
        yield f"  {'both ways' if rule.inputs == rule.outputs else 'one-way'}: {_entry(rule)}"
    for status, findings in _listed(entry, everything).items():
        if findings:
            yield f"  {status}: " + ", ".join(f"{entry.other(f)} ({f.probability:.2f})" for f in findings)
    if entry.suggested and not _listed(entry, everything):
        yield "  (there are suggestions too: add --all)"


def explanation_lines(explanation: "Explanation", sentences: int) -> Iterator[str]:
    yield f"{explanation.left} ~ {explanation.right}"
    yield explanation.message
    for one in explanation.sets:
        yield f"Set: {_entry(one)}"
    for rule in explanation.rules:
        yield f"Rule: {_entry(rule)}"
    if len(explanation.path) > 2:
        yield f"Path: {' ~ '.join(explanation.path)}"
    for bridge in explanation.bridges:
        score = "not judged" if bridge.probability is None else f"probability {bridge.probability:.2f}"
        details = "; ".join(filter(None, (score, bridge.reason)))
        label = "Refused bridge" if bridge.refused else "Bridge"
        yield f"{label}: {bridge.left} ~ {bridge.term} ~ {bridge.right} ({details})"
    evidence = explanation.finding.evidence if explanation.finding else ()
    for pair in evidence:
        if pair.origin != "transitive" or pair.support:
            yield from _pair_lines(pair, sentences)
        for end, bag in ((pair.left, pair.left_support), (pair.right, pair.right_support)):
            if bag:
                yield from ("", f"{end} ~ {pair.bridge}: the sentences as the verifier weighed them")
                yield from _sentence_lines(sorted(bag, key=lambda s: -(s.weight or 0)), sentences)
    weighed = {frozenset((end, p.bridge)) for p in evidence if p.left_support for end in (p.left, p.right)}
    for step in explanation.steps:
        if step.decision:
            yield from ("", f"{step.left} ~ {step.right}: decision {step.decision.id}, {step.decision}")
        for pair in step.evidence[:1]:
            yield from _pair_lines(pair, 0 if frozenset((step.left, step.right)) in weighed else sentences)


def _pair_lines(pair: Pair, sentences: int) -> Iterator[str]:
    score = "" if pair.origin == "known" else f", probability {pair.probability:.2f}"
    reason = f" ({pair.reason})" if pair.reason else ""
    sign = "→" if pair.direction == "forward" else "~"
    yield from ("", f"{pair.left} {sign} {pair.right}: {pair.origin} {pair.kind}, {pair.status}{score}{reason}")
    if pair.searches or pair.rescued:
        yield f"  in {pair.searches:,} searches; {pair.rescued:,} find something only with it"
    for example in pair.examples[: 2 * sentences]:
        yield f"  {example.kind}: {example.text}" + (f"  (× {example.count:,})" if example.count > 1 else "")
    yield from _sentence_lines(pair.support, sentences)


def _sentence_lines(bag: Sequence[Support], limit: int) -> Iterator[str]:
    for support in bag[:limit]:
        spans = support.first, support.second
        text = support.text
        for place, opens in sorted(((at, at == span[0]) for span in spans for at in span), reverse=True):
            text = text[:place] + ("[" if opens else "]") + text[place:]
        weight = "" if support.weight is None else f"{support.weight:.2f}  "
        yield f"  {weight}{text}" + (f"  ({support.document})" if support.document else "")
    if 0 < limit < len(bag):
        yield f"  and {len(bag) - limit} more"


def decision_lines(decision: "Decision") -> Iterator[str]:
    undone = decision.undone and f"undone {decision.undone[:19]}" + f" by {decision.undone_by}" * bool(
        decision.undone_by
    )
    remarks = filter(None, (decision.by, decision.source, decision.note, undone))
    yield f"{decision.id}  {decision.time[:19]}  {decision}  ({'; '.join(remarks)})"


def effect_lines(effect: "Effect") -> Iterator[str]:
    yield from (f"- {line}" for line in effect.removed)
    yield from (f"+ {line}" for line in effect.added)


def contradiction_lines(contradiction: "Contradiction") -> Iterator[str]:
    yield contradiction.message
    for decision in (contradiction.holds, *contradiction.against):
        yield from (f"  {line}" for line in decision_lines(decision))


def change_lines(change: "Change") -> Iterator[str]:
    if change.kind in ("added", "removed"):
        yield from (f"{change.kind:10}{_entry(entry)}" for entry in change.old + change.new)
    elif change.kind == "changed":
        edits = [*(f"+{term}" for term in change.added), *(f"-{term}" for term in change.removed)]
        yield f"changed   {_entry(change.new[0])}  ({', '.join(edits) or 'was ' + _entry(change.old[0])})"
    else:
        labels = [change.kind, *[""] * (len(change.old) - 1), *["     into"] * len(change.new)]
        yield from (f"{label:10}{_entry(e)}" for label, e in zip(labels, change.old + change.new, strict=True))


def _entry(entry: SynonymSet | Rule) -> str:
    from synet.store.lookup import spell_entry

    return spell_entry(entry)
