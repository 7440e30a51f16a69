"""What holds for any sets and any decisions, judged by the matches in synonyms.txt."""

import shutil
import tempfile
from itertools import combinations, pairwise, permutations
from pathlib import Path
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from synet.engines import prepare
from synet.project import Project
from synet.records import Pair, SynonymSet
from synet.store.cliques import cover

TERMS = ["ash", "birch", "cedar", "elm", "fir", "hazel", "larch", "oak"]
TANGLED = {"fir": "Elm", "hazel": "red oak", "larch": "ash elm"}
"""Terms that an engine takes for others, or finds others in."""
terms = st.sampled_from(TERMS)
groups = st.lists(terms, min_size=2, max_size=4, unique=True)
files = st.lists(st.tuples(groups, st.booleans()), max_size=4, unique_by=lambda line: frozenset(line[0]))
actions = st.sampled_from(["accept", "accept", "reject", "one-way", "add", "remove", "merge", "split", "new-set"])
steps = st.tuples(actions | st.sampled_from(["undo", "threshold"]), groups, st.integers(0, 99), st.integers(0, 99))


def mine(run, folder, lines):
    """Each line is a set that the user gave, or one mined from a chain of pairs."""
    sets = [SynonymSet(tuple(group)) if is_known else run.mined(*group) for group, is_known in lines]
    pairs = [
        Pair(a, b, 1, "known", "accepted") if is_known else Pair(a, b, 0.81 + len(b) / 40, "pattern", "accepted")
        for group, is_known in lines
        for a, b in (combinations(group, 2) if is_known else pairwise(group))
    ]
    return run(folder, sets, pairs, [])


def gesture(project, action, group, first, second):
    """The sides of a decision as the page makes them, from the sets that it shows."""
    sets = [list(one.terms) for one in project.sets()]
    if action in ("accept", "reject", "one-way", "new-set") or not sets:
        return (action, group, ()) if action == "new-set" else (action if sets else "accept", *group[:2])
    one, other = sets[first % len(sets)], sets[second % len(sets)]
    cut = 1 + second % (len(one) - 1)
    sides = {
        "add": (group[0], one),
        "remove": (one[cut], one),
        "merge": (one, other),
        "split": (one[:cut], one[cut:] + one[: cut > 1 and first % 2]),
    }
    return action, *sides[action]


def take(project, step):
    """Take a step, and return the decision if it made one, with the effect that was announced."""
    action, _, first, _ = step
    live = [decision for decision in project.history() if not decision.undone]
    if action == "undo":
        if not live:
            return None, None
        effect = project.try_undo(key := live[first % len(live)].key)
        project.undo(key)
        return None, effect
    if action == "threshold":
        effect = project.try_threshold(0.8 + first / 500).effect
        project.set_threshold(0.8 + first / 500)
        return None, effect
    asked = gesture(project, *step)
    effect, outcome = project.try_decision(*asked), project.decide(*asked)
    return None if outcome.repeated else outcome.decision, effect


def lines_of(project):
    return set((project.folder / "synonyms.txt").read_text().splitlines())


@settings(max_examples=20)
@given(files, st.lists(steps, max_size=8))
def test_a_decision_changes_its_own_pairs_and_no_others(run, matches, lines, steps):
    with tempfile.TemporaryDirectory() as scratch:
        project = mine(run, Path(scratch), lines)
        assert matches(project) >= {pair for group, is_known in lines if is_known for pair in permutations(group, 2)}
        mined = project.thesaurus()
        for step in steps:
            before, was_together = matches(project), together(project)
            decision, effect = take(project, step)
            after = matches(project)
            assert not effect or (set(effect.gained), set(effect.lost)) == (after - before, before - after)
            named = {ends for pair in decision.pairs() for ends in permutations(pair)} if decision else set()
            if decision and decision.joins:
                assert (before | named, was_together | named) == (after, together(project))
            elif decision:
                assert after & named == ({decision.terms} if decision.action == "one-way" else set())
                assert was_together - named == together(project)
        while any(not decision.undone for decision in project.history()):
            project.undo()
        assert project.thesaurus() == mined


@settings(max_examples=20)
@given(files, st.lists(steps, max_size=8))
def test_what_is_worked_out_around_a_decision_equals_the_whole(run, lines, steps):
    def tangled(group):
        return [TANGLED.get(term, term) for term in group]

    with tempfile.TemporaryDirectory() as scratch, patch("synet.store.synonyms_file.PATCHED_FROM", 0):
        project = mine(run, Path(scratch, "a"), [(tangled(group), is_known) for group, is_known in lines])
        for action, group, *numbers in steps:
            written = lines_of(project)
            if effect := take(project, (action, tangled(group), *numbers))[1]:
                assert (written - set(effect.removed)) | set(effect.added) == lines_of(project)
            assert (project.folder / "synonyms.txt").read_bytes() == prepare(project.thesaurus()).content
        assert project.contradictions() == []
        assert len({one.id for one in project.sets()}) == len(project.sets()) == project.counts()["sets"]

        shutil.copytree(project.folder, Path(scratch, "b"), ignore=shutil.ignore_patterns("derived", "synonyms.txt"))
        clone = Project(Path(scratch, "b"))
        assert (clone.sets(), clone.pairs(), clone.counts()) == (project.sets(), project.pairs(), project.counts())
        assert (clone.folder / "synonyms.txt").read_bytes() == (project.folder / "synonyms.txt").read_bytes()


def together(project):
    return {pair for one in project.sets() for pair in permutations(one.terms, 2)}


@given(st.lists(groups), st.lists(st.tuples(terms, terms)))
def test_a_cover_holds_exactly_the_pairs_that_are_left(some, without):
    def pairs(groups):
        return {frozenset(pair) for group in groups for pair in combinations(group, 2)}

    assert pairs(cover(some, TERMS, without=without)) == pairs(some) - pairs(without)
