"""What the user gave or accepted works as written, whatever is mined beside it. `test_engines` asks real engines."""

import json
from dataclasses import replace
from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synet.engines import FORMATS, Analyzer, Previewer, prepare, summarise_losses
from synet.records import Rule, SynonymSet, Thesaurus

ENGINES = [name for name, target in FORMATS.items() if target.ambiguous]
WORDS = ["ant", "bee", "cat", "dog", "elk", "IT", "LA", "WHO", "C++", "red ant", "ant bee", "red ant bee", "dog elk"]
GROUPS = st.lists(st.sampled_from(WORDS), min_size=2, max_size=4, unique=True).map(tuple)
PAIRS = GROUPS.map(lambda terms: terms[:2])


@st.composite
def thesauri(draw):
    sets = [SynonymSet(terms, line=1) for terms in draw(st.lists(GROUPS, max_size=3))]
    for number, terms in enumerate(draw(st.lists(GROUPS, max_size=4))):
        own = draw(st.sampled_from([(), (terms[:2],), (terms[:2], terms[-2:])]))
        sets.append(SynonymSet(terms, str(number), given=own, guarded=("LA",)))
    rules = [Rule(pair[: draw(st.integers(1, 2))], pair, mined=True) for pair in draw(st.lists(PAIRS, max_size=3))]
    return Thesaurus(tuple(sets), tuple(rules))


def matches(thesaurus, format, queries=WORDS):
    """Each query with all that it is rewritten to."""
    previewer = Previewer(thesaurus, format)
    return {
        (query, previewer.analyzer.key(" ".join(terms)))
        for query in queries
        for terms in product(*(part.terms for part in previewer.parts(query)))
    }


def lines(*entries, **options):
    sets = tuple(entry for entry in entries if isinstance(entry, SynonymSet))
    thesaurus = Thesaurus(sets, tuple(entry for entry in entries if isinstance(entry, Rule)))
    return prepare(thesaurus, **options).content.decode().splitlines()[1:]


@pytest.mark.parametrize("format", ENGINES)
@settings(max_examples=30)
@given(thesauri())
def test_every_given_pair_works_both_ways_or_the_engine_cannot_spell_it(format, thesaurus):
    export, found = prepare(thesaurus, format), matches(thesaurus, format)
    unspelt = {term for loss in export.losses if not loss.mined and loss.kind != "joined" for term in loss.terms}
    assert format.startswith("postgres") or not unspelt
    for group in thesaurus.sets:
        for terms in [group.terms] if group.given is None else group.given:
            for left, right in permutations(set(terms) - unspelt, 2):
                assert (left, export.analyzer.key(right)) in found


@pytest.mark.parametrize("format", [name for name in ENGINES if name != "postgres-thesaurus"])
@settings(max_examples=30)
@given(thesauri())
def test_nothing_mined_hides_a_match_of_the_users(format, thesaurus):
    groups = [terms for group in thesaurus.sets for terms in ([group.terms] if group.given is None else group.given)]
    own = Thesaurus(tuple(SynonymSet(terms, line=1) for terms in groups))
    terms = {term for group in thesaurus.sets for term in group.terms}
    assert matches(own, format, terms) <= matches(thesaurus, format, terms)


@pytest.mark.parametrize("format", [name for name in ENGINES if name != "postgres-thesaurus"])
@settings(max_examples=30)
@given(thesauri(), PAIRS, st.booleans())
def test_accepting_a_pair_removes_no_match(format, thesaurus, pair, into_a_set):
    sets = [*thesaurus.sets, SynonymSet(pair, given=(pair,), made_from=())]
    if into_a_set and (home := next((group for group in thesaurus.sets if pair[0] in group.terms), None)):
        own = ((home.terms,) if home.given is None else home.given) + tuple((pair[1], term) for term in home.terms)
        sets[sets.index(home)] = SynonymSet((*home.terms, pair[1]), home.id, given=own, made_from=(home,))
    queries = {*pair, *(term for group in thesaurus.sets for term in group.terms)}
    # In a query that is no term, two phrases may overlap, and then Lucene takes the first.
    queries = {q for q in queries if q != "red ant bee" or q in pair}
    assert matches(thesaurus, format, queries) <= matches(replace(thesaurus, sets=tuple(sets)), format, queries)


def test_a_rejection_changes_no_other_match():
    whole = SynonymSet(("couch", "divan", "sofa"), given=())
    pieces = [SynonymSet((term, "sofa"), given=(), made_from=(whole,)) for term in ("couch", "divan")]
    assert lines(*pieces) == ["couch, sofa", "divan, sofa"]


def test_a_set_in_which_all_find_all_is_one_rule():
    terms = ("couch", "settee", "sofa")
    assert lines(SynonymSet(terms, given=(("couch", "sofa"), ("settee", "sofa")))) == ["couch, settee, sofa"]
    sets = (
        SynonymSet(("ATM", "cashpoint", "cash machine", "teller"), given=(("cash machine", "cashpoint"),)),
        SynonymSet(("ATM", "air")),
    )
    assert [line for line in lines(*sets) if "=>" not in line] == ["air, ATM", "cash machine, cashpoint, teller"]


def test_a_mined_phrase_gives_back_the_users_matches_that_it_would_hide():
    own, phrase = SynonymSet(("vino", "wine"), line=1), SynonymSet(("claret", "red wine"), line=2)
    assert lines(own, phrase) == ["claret, red wine", "vino, wine"]
    assert lines(own, replace(phrase, given=())) == ["claret, red wine", "red wine => red wine, red vino", "vino, wine"]


def test_a_mined_rule_does_not_bring_back_a_term_that_the_user_replaces():
    mined = SynonymSet(("colour", "hue"), given=())
    assert lines(Rule(("colour",), ("color",)), mined) == ["colour => color", "hue => colour, hue"]


def test_mined_rules_make_no_term_ambiguous():
    rules = [Rule(("sofa", "sopha"), ("sofa", "sopha"), mined=True), Rule(("sfoa",), ("sfoa", "sofa"), mined=True)]
    assert lines(SynonymSet(("couch", "sofa"), given=()), *rules) == [
        "couch, sofa",
        "sfoa => sfoa, sofa",
        "sofa, sopha",
    ]


def test_only_mined_pairs_are_held_back_and_they_are_counted():
    sets = (
        SynonymSet(("crane", "derrick", "hoist"), given=(("crane", "hoist"),)),
        SynonymSet(("crane", "heron"), given=()),
        SynonymSet(("IT", "informatics", "information technology"), given=(("IT", "information technology"),)),
    )
    export = prepare(Thesaurus(sets))
    assert export.held_back() == (2, 1)
    assert summarise_losses(export.losses) == [
        "1 mined term written one-way, being in several sets: 'crane'",
        "1 mined term left out as common words, which would flood results: 'IT'",
    ]


@pytest.mark.parametrize(
    ("format", "room"),
    [("solr", "max_bytes"), ("meilisearch", "max_bytes"), ("elasticsearch", "max_rules"), ("algolia", "max_rules")],
)
def test_a_limit_cuts_the_least_useful_mined_rules_first(format, room):
    mined = [SynonymSet((f"a{number:02}", f"b{number:02}"), given=()) for number in range(60)]
    weights = {frozenset(group.terms): 0.9 for group in reversed(mined)}
    thesaurus = Thesaurus((*mined, SynonymSet(("zebra", "zorse"))))
    export = prepare(thesaurus, format, weights=weights, **{room: 300 if room == "max_bytes" else 20})
    kept = {term for link in export.links for term in link.inputs}
    assert {"zebra", "zorse", "a59", "b59"} <= kept
    assert "a00" not in kept
    assert len(export.content) <= 300 if room == "max_bytes" else len(export.links) == 20
    assert {(loss.kind, loss.mined) for loss in export.losses} == {("limit", True)}


def test_meilisearch_keeps_the_users_synonyms_among_the_fifty_of_a_term():
    group = SynonymSet(("head", "zebra", *(f"word{number}" for number in range(60))), given=(("head", "zebra"),))
    synonyms = json.loads(prepare(Thesaurus((group,)), "meilisearch").content)
    assert (len(synonyms["head"]), "zebra" in synonyms["head"]) == (50, True)


def test_a_term_with_too_many_synonyms_for_lucene_is_named_or_loses_its_mined_ones():
    many = tuple(f"word{number}" for number in range(1100))
    (loss,) = prepare(Thesaurus((SynonymSet(many),))).losses
    assert (loss.kind, len(loss.terms), loss.mined) == ("limit", 1100, False)
    assert lines(Rule(("word0",), many, mined=True), SynonymSet(("word0", "zebra"))) == ["word0, zebra"]


def test_accents_fold_as_in_lucene():
    sets = (SynonymSet(("straße", "gasse")), SynonymSet(("strasse", "weg")))
    previewer = Previewer(Thesaurus(sets), analyzer=Analyzer(fold_accents=True))
    assert previewer.preview("straße").finds == ("gasse", "weg")
