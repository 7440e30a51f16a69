"""How many planted faults the audit finds: `python -m benchmarks.audit.planted [dev|test]`.

Each fault is one line of a Solr file, and counts as found if a finding of antonyms or mixed senses names that line.
"""

import random
import sys

from recipes import corpora
from recipes.audit.faults import antonyms, bridged, groups, merge, synsets, unrelated
from synet.auditing import audit

SAMPLE = 1000
KINDS = ("antonyms", "mixed-senses")


def planted(split):
    """The sets of each kind of fault, and clean ones."""
    chance, kinds = random.Random(0), {}
    for source in ("wordnet", "wikidata"):
        sets = list(groups(source, split).values())
        kinds[f"{source}: clean"] = sets
        kinds[f"{source}: clean, three terms or more"] = [terms for terms in sets if len(terms) > 2]
        kinds[f"{source}: two senses of a term merged"] = [merge(*pair) for pair in bridged(sets)]
        kinds[f"{source}: two unrelated sets merged"] = [merge(*pair) for pair in unrelated(sets, SAMPLE)]
    # Training saw the antonyms of verbs and adjectives, some of which are spelt as these nouns are.
    seen = {(a, b) for concept in synsets() if not concept.endswith("n") for a, b, _ in antonyms(concept)}
    added = [(terms, a, b) for concept, terms in groups("wordnet", split).items() for a, b, _ in antonyms(concept)[:1]]
    kinds["wordnet: an antonym added"] = [(*terms, b) for terms, _, b in added]
    kinds["wordnet: an antonym added, of an unseen pair"] = [(*terms, b) for terms, a, b in added if (a, b) not in seen]
    samples = {kind: chance.sample(sets, min(len(sets), SAMPLE)) for kind, sets in kinds.items()}
    return {kind: [chance.sample(terms, len(terms)) for terms in sets] for kind, sets in samples.items()}


def main(split="test"):
    encoder = corpora.encoder("en")
    print("| sets | number | flagged | above a note | as antonyms | as mixed senses |\n|---|---|---|---|---|---|")
    for kind, sets in planted(split).items():
        findings = audit(sets, encoder=encoder)
        opposed, mixed = ({n for f in findings if f.kind == own for n in f.lines} for own in KINDS)
        warned = {n for f in findings if f.kind in KINDS and f.severity != "note" for n in f.lines}
        shares = " | ".join(f"{len(lines) / len(sets):.1%}" for lines in (opposed | mixed, warned, opposed, mixed))
        print(f"| {kind} | {len(sets):,} | {shares} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
