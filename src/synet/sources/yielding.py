"""Mined phrases give way to the user's own, where a logged search has both."""

from collections.abc import Iterator, Sequence

from synet.engines.analysis import Key
from synet.records import Pair, Thesaurus
from synet.search.trials import Searches
from synet.sources.choosing import doubted

_MOST_USES, _LONGEST_INPUT = 1000, 9


def yield_to_known(found: Sequence[Pair], known: Thesaurus, searches: Searches) -> list[Pair]:
    """An engine applies one rule to each word, from the left. So in `flood light bulb` a mined `flood light` would take
    the place of the user's `light bulb`, and no further rule gives all its matches back. Such a pair waits for review.
    """
    terms = [*(term for one in known.sets for term in one.terms), *(t for rule in known.rules for t in rule.inputs)]
    own = {searches.key(term): term for term in terms}
    hiding = {
        key: f"it would hide your rule for '{term}' in the search '{query}'"
        for phrase, term in own.items()
        for key, query in _running_into(phrase, searches)
        if key not in own
    }

    def checked(pair: Pair) -> Pair:
        inputs = (pair.left,) if pair.direction == "forward" else (pair.left, pair.right)
        doubts = (hiding[key] for key in map(searches.key, inputs) if key in hiding)
        return doubted(pair, doubt) if (doubt := next(doubts, None)) else pair

    return list(map(checked, found) if hiding else found)


def _running_into(phrase: Key, searches: Searches) -> Iterator[tuple[Key, str]]:
    """The stretches of queries that start before a phrase and end inside it, the most searched queries last."""
    for use in reversed(searches.uses(phrase, _MOST_USES) if len(phrase) > 1 else ()):
        key, query = searches.query_key(use.query), searches.queries[use.query]
        starts = range(max(0, use.start - _LONGEST_INPUT), use.start)
        yield from ((key[start:end], query) for start in starts for end in range(use.start + 1, use.end))
