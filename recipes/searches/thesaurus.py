"""The shipped thesaurus: Open English WordNet's groups and VarCon's spellings, with how usual each sense is."""

import lzma
from collections import defaultdict
from pathlib import Path

from recipes import DATA, WORDNET
from synet.formats.dumps import read_synsets
from synet.sources.everyday.thesaurus import table_path

_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_OFFENSIVE = {"obscenity", "ethnic slur", "disparagement"}
"""The labels of usage whose senses are left out."""
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


def sense_weights(folder: Path) -> dict[str, dict[str, float]]:
    """For each term, how often Princeton's tagged texts use each of its synsets, smoothed towards the first ones."""
    tagged = {}
    for line in (folder / "cntlist.rev").read_text().splitlines():
        key, number, count = line.split()
        lemma, _, rest = key.partition("%")
        tagged[lemma, _PARTS[rest[0]], int(number)] = int(count)
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for part, name in _FILES.items():
        for line in (folder / f"index.{name}").read_text().splitlines():
            if not line.startswith(" "):
                lemma, _, senses, *fields = line.split()
                for number, offset in enumerate(fields[-int(senses) :], 1):
                    weight = tagged.get((lemma, part, number), 0) + (1.0 if part == "n" else 0.5) / number
                    weights[lemma.replace("_", " ")][f"{offset}-{part}"] = weight
    return weights


def is_everyday(term: str) -> bool:
    """Names are the definitions' business, and nobody types a long phrase."""
    return (term.islower() or (term.isupper() and len(term) < 5)) and len(term) > 1 and term.count(" ") < 3


def groups(name: str, without: set[str]) -> list[list[str]]:
    with lzma.open(DATA / "thesauri" / name, "rt", encoding="utf-8") as lines:
        kept = (
            [term for term in line.rstrip("\n").split("\t") if is_everyday(term) and term not in without]
            for line in lines
        )
        return [group for group in kept if len(group) > 1]


def build() -> None:
    weights = sense_weights(WORDNET)
    synsets = list(read_synsets(WORDNET))
    members = {one.group.concept: {term.lower() for term in one.group.terms} for one in synsets}
    offensive = {
        one.group.concept
        for one in synsets
        if any(symbol == ";u" and members[concept] & _OFFENSIVE for symbol, concept, _ in one.pointers)
    }
    rude = {t for t, own in weights.items() if 4 * sum(own[c] for c in offensive & own.keys()) > sum(own.values())}
    rows = set()
    for group in groups("english-wordnet.tsv.xz", rude):
        terms = {term.lower() for term in group}
        concepts = sorted({concept for term in terms for concept in weights.get(term, ())})
        alike = sorted(concepts, key=lambda concept: -len(members[concept] & terms) / len(members[concept] | terms))
        # Several synsets may have the same terms, and the group then stands for them all.
        same = [one for one in alike if members[one] == members[alike[0]] and len(members[one] & terms) > 1]
        if offensive.intersection(same):
            continue
        cells = []
        for term in group:
            own = weights.get(term.lower(), {})
            here = sum(own.get(concept, 0) for concept in same)
            share = here / sum(own.values()) if here else 0.5 / (0.5 + sum(own.values()))
            cells.append(f"{term}|{share:.2f}|{round(sum(own.values()))}")
        rows.add((same[0][-1] if same else "n", *cells))
    rows |= {("s", *(f"{term}|1|0" for term in group)) for group in groups("varcon.tsv.xz", rude)}
    table_path("en").write_bytes(lzma.compress("".join("\t".join(row) + "\n" for row in sorted(rows)).encode()))


if __name__ == "__main__":
    build()
