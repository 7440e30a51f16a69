"""The audit's two networks."""

import itertools
import random
import re
from collections import Counter

import numpy as np
import torch

from recipes import corpora
from recipes.audit.faults import antonyms, bridged, groups, merge, synsets, unrelated
from synet.auditing.model import (
    OPPOSITE,
    OTHER,
    SAME,
    SPELLING,
    Judge,
    TermVectors,
    affix_change,
    pair_features,
    spelling_features,
)
from synet.core.progress import note
from synet.models import SHIPPED, Manifest, Model

AXES, AXES_SCALE, TOPICS = 256, 20, 16
chance = random.Random(0)


def misspell(term):
    """The term as synonym files often list it again: cut short, without vowels, as initials, or mistyped."""
    at = chance.randrange(1, len(term) - 1)
    forms = [
        term[: chance.randint(2, 5)],
        term[0] + re.sub("[aeiou]", "", term[1:]),
        term[0] + "".join(c for c in re.sub("[aeiou ]", "", term[1:]) if chance.random() < 0.5),
        term[:at] + term[at + 1 :],
        term[:at] + term[at + 1] + term[at] + term[at + 2 :],
        term[:at] + chance.choice("aeiouslnr") + term[at + 1 :],
        term + "s",
    ]
    if " " in term:
        forms = ["".join(word[0] for word in term.split()), term.replace(" ", ""), *forms[3:]]
    return chance.choice(forms).strip()


def roughen(terms):
    if len(terms[0]) > 4 and chance.random() < 0.15:
        terms = tuple(terms[: chance.randint(1, len(terms))]) + tuple(
            misspell(terms[0]) for _ in range(chance.randint(1, 4))
        )
    return tuple(dict.fromkeys(terms))


def opposites(allowed):
    """WordNet's antonyms, and the other members of their synsets, with each pair's weight."""
    every, found = synsets(), {}
    for concept in sorted(allowed):
        for term, antonym, other in antonyms(concept):
            if other in allowed:
                satellites = [p.concept for p in every[concept].pointers if p.symbol == "&"]
                for member in [*every[concept].group.terms, *(every[s].group.terms[0] for s in satellites[:4])]:
                    found.setdefault(tuple(sorted((member, antonym))), 0.5)
                found[tuple(sorted((term, antonym)))] = 4.0
    return found


def pair_examples(sets, allowed):
    """(pair, class, weight). The others are the ends of bridges, siblings and strangers."""
    every, opposed = synsets(), opposites(allowed)
    members = (list(itertools.combinations(sorted(terms), 2)) for terms in sets)
    same = {pair for pairs in members for pair in chance.sample(pairs, min(len(pairs), 6))}
    families = {}
    for concept in sorted(allowed):
        for pointer in every[concept].pointers:
            if pointer.symbol == "@":
                families.setdefault(pointer.concept, []).append(every[concept].group.terms)
    siblings = [chance.sample(family, 2) for family in families.values() if len(family) > 1]
    sides = 2 * bridged(sets) + siblings + unrelated(sets, 30_000)
    ends = ([[term for term in a if term not in b], [term for term in b if term not in a]] for a, b in sides)
    others = {tuple(sorted(map(chance.choice, pair))) for pair in ends if all(pair)}
    return (
        [(pair, SAME, 1.0) for pair in sorted(same)]
        + [(pair, OPPOSITE, weight) for pair, weight in opposed.items() if pair not in same]
        + [(pair, OTHER, 1.0) for pair in sorted(others - same - opposed.keys())]
    )


def network(*widths):
    steps = []
    for inputs, outputs in itertools.pairwise(widths):
        steps += [torch.nn.ReLU()] * bool(steps) + [torch.nn.Linear(inputs, outputs)]
    return torch.nn.Sequential(*steps)


def fit(model, batches, loss, epochs, rate, decay):
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=epochs * len(batches))
    for _ in range(epochs):
        for batch in chance.sample(batches, len(batches)):
            optimiser.zero_grad()
            loss(*batch).backward()
            optimiser.step()
            schedule.step()


def layers(name, model):
    linear = [layer for layer in model if isinstance(layer, torch.nn.Linear)]
    return {
        f"{name}.{part}{number}": getattr(layer, part).detach().numpy().T.astype(np.float16)
        for number, layer in enumerate(linear)
        for part in ("weight", "bias")
    }


def train_pairs(examples, vectors):
    changes = Counter(affix_change(a, b) for (a, b), kind, weight in examples if kind == OPPOSITE and weight > 1)
    affixes = [change for change, count in changes.most_common() if change and count >= 3]
    # WordNet's own antonyms are few, and each affix has fewer still: they come twice in an epoch.
    examples = examples + [example for example in examples if example[2] > 1]
    chance.shuffle(examples)
    matrix, batches = torch.from_numpy(vectors.matrix), []
    for start in range(0, len(examples), 512):
        pairs, kinds, weights = zip(*examples[start : start + 512], strict=True)
        rows = torch.tensor([[vectors.rows[term.lower()] for term in pair] for pair in pairs])
        batches.append(
            (rows, torch.from_numpy(spelling_features(pairs, affixes)), *map(torch.tensor, (kinds, weights)))
        )
    model = network(2 * AXES + 1 + batches[0][1].shape[1], 96, 3)
    model.axes = torch.nn.Parameter(torch.randn(matrix.shape[1], AXES) / AXES_SCALE / 2)

    def loss(rows, spelling, kinds, weights):
        # Some coordinates and axes are left out at each step, or the network would learn its terms by heart.
        axes = AXES_SCALE * model.axes * (torch.rand(AXES) > 0.15)
        kept = (torch.rand(matrix.shape[1]) > 0.1) / 0.9**0.5
        features = pair_features(matrix[rows[:, 0]] * kept, matrix[rows[:, 1]] * kept, spelling, axes, torch)
        features[:, : 2 * AXES] /= 0.85
        return (torch.nn.functional.cross_entropy(model(features), kinds, reduction="none") * weights).mean()

    fit(model, batches, loss, epochs=8, rate=5e-3, decay=0.05)
    return layers("pair", model) | {
        "topics": np.linalg.eigh(np.cov(vectors.matrix[::3].T))[1][:, -TOPICS:].astype(np.float16),
        "affixes": np.array(affixes),
        "axes": (AXES_SCALE * model.axes).detach().numpy().astype(np.float16),
    }


def train_splits(clean, merged, judge):
    """A set is as mixed as its likeliest split, so the sets' labels alone train the choice of a split."""
    examples = [(terms, 0.0) for terms in clean] + [(merge(*pair), 1.0) for pair in merged]
    examples = [(tuple(dict.fromkeys(map(str.lower, t))) if chance.random() < 0.2 else t, y) for t, y in examples]
    batches = []
    for places, features, _, _ in judge.candidates([terms for terms, _ in examples]):
        labels = torch.tensor([examples[place][1] for place in places])
        batches += [(torch.from_numpy(features)[part], labels[part]) for part in torch.randperm(len(places)).split(64)]
    spread, centre = torch.std_mean(torch.cat([features.flatten(0, 1)[::7] for features, _ in batches]), 0)
    spread += 0.05
    model = network(len(centre), 64, 32, 1)

    def loss(features, labels):
        kept = (torch.rand(len(labels), 1, len(centre)) > 0.1) / 0.9
        odds = model((features - centre) / spread * kept)[..., 0].max(1).values
        return torch.nn.functional.binary_cross_entropy_with_logits(odds, labels, reduction="sum") / 64

    fit(model, batches, loss, epochs=16, rate=4e-3, decay=0.3)
    # The first layer takes over the scaling of the features.
    model[0].weight.data /= spread
    model[0].bias.data -= model[0].weight.data @ centre
    return layers("split", model)


def main():
    torch.manual_seed(0)
    every, nouns = synsets(), groups("wordnet", "train")
    # Of the nouns, only training groups and synsets of one term: the rest may be in a test split.
    allowed = {c for c, synset in every.items() if c in nouns or not c.endswith("n") or len(synset.group.terms) == 1}
    other_words = [
        every[c].group.terms for c in sorted(allowed) if not c.endswith("n") and len(every[c].group.terms) > 1
    ]
    entities = list(groups("wikidata", "train").values())
    sets = [roughen(terms) for terms in [*nouns.values(), *entities[::2], *other_words]]
    sets = [terms for terms in sets if len(terms) > 1]
    # The second network must see the first as it judges sets that it has not met. Bridged sets stay together.
    held = {terms for pair in bridged(sets) if is_held_out(pair) for terms in pair} | set(sets[::7])
    held -= set(other_words[1::3]) | set(other_words[2::3])
    examples = pair_examples([terms for terms in sets if terms not in held], allowed)
    terms = [term for pair, _, _ in examples for term in pair] + [term for some in sets + entities for term in some]
    vectors = TermVectors.encode(terms, corpora.encoder("en"))
    weights = train_pairs(examples, vectors)
    clean = sorted(held) + entities[1::2]
    # Entities that share a name are few, so all of them serve, each with several partners.
    draws = (pair for seed in range(3) for some in (sorted(held), entities) for pair in bridged(some, seed))
    merged = [*dict.fromkeys(tuple(sorted(pair)) for pair in draws), *unrelated(clean, 2000)]
    weights |= train_splits(clean, merged, Judge(vectors, weights))
    note(f"{len(examples):,} pairs, {len(clean):,} clean sets and {len(merged):,} merged ones")
    data = ["WordNet 3.0's synsets and antonyms (of the nouns, train)", "Wikidata's aliases (train)"]
    manifest = Manifest(
        architecture="networks", language="en", features=list(SPELLING), data=data, figures=score(weights)
    )
    Model(manifest.with_encoder(corpora.encoder("en")), weights=weights).save(SHIPPED / "audit")


def planted(split):
    """For each network, WordNet's faulty cases and its clean ones: pairs of terms, and sets."""
    named = groups("wordnet", split)
    sets = list(named.values())
    # Training saw the antonyms of verbs and adjectives, some of which are spelt as these nouns are.
    seen = {(a, b) for concept in synsets() if not concept.endswith("n") for a, b, _ in antonyms(concept)}
    opposed = sorted({(a, b) for concept in named for a, b, _ in antonyms(concept)} - seen)
    return {
        "antonyms": (opposed, [terms[:2] for terms in sets]),
        "mixed senses": ([merge(*pair) for pair in bridged(sets)], [terms for terms in sets if len(terms) > 2]),
    }


def suspicions(cases, weights):
    """What the networks make of `planted`: the higher, the likelier a fault."""
    terms = [term for sides in cases.values() for side in sides for case in side for term in case]
    judge = Judge(TermVectors.encode(terms, corpora.encoder("en")), weights)
    return {
        "antonyms": [judge.relations(pairs)[:, OPPOSITE] for pairs in cases["antonyms"]],
        "mixed senses": [[split.probability for split in judge.splits(sets)] for sets in cases["mixed senses"]],
    }


def found_share(faulty, clean):
    """The share of the faulty cases that are flagged when one clean case in twenty is."""
    return round(float(np.mean(np.asarray(faulty) > np.quantile(clean, 0.95))), 3)


def score(weights):
    found = suspicions(planted("dev"), weights)
    return {f"wordnet, dev: {kind} found at 5% false alarms": found_share(*sides) for kind, sides in found.items()}


def is_held_out(pair):
    """Whether the pair's bridge is among the fifth of all terms that are held out."""
    return sum(min(set(pair[0]) & set(pair[1])).encode()) % 5 == 0
