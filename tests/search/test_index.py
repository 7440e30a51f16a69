from hypothesis import given
from hypothesis import strategies as st

from synet import Analyzer
from synet.engines import Previewer
from synet.records import Pair, Rule, Thesaurus
from synet.search import QueryLog
from synet.search.index import SearchIndex, numbers_in
from synet.search.trials import Searches

WORDS = st.sampled_from(["Oak", "oaks", "node.js", "3.5", "wi-fi", "fi", "the", "门", "café"])
PHRASES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
TEXTS = st.lists(st.lists(PHRASES, min_size=1, max_size=3).map("\n".join), min_size=1, max_size=12)
ANALYZERS = st.sampled_from(
    [Analyzer(), Analyzer("english", frozenset(["the"]), fold_accents=True), Analyzer(tokenizer="whitespace")]
)


@given(TEXTS, PHRASES, ANALYZERS)
def test_the_index_finds_what_reading_every_line_finds(texts, phrase, analyzer):
    key = analyzer.key(phrase)

    def holds(line):
        own = analyzer.key(line)
        return any(own[at : at + len(key)] == key for at in range(len(own)))

    index = SearchIndex.of(((str(n), text) for n, text in enumerate(texts)), analyzer)
    expected = [n for n, text in enumerate(texts) if key and any(map(holds, text.split("\n")))]
    assert list(numbers_in(index.holding(key))) == expected


PLAIN = st.lists(st.sampled_from(["oak", "elm", "ash", "fir"]), min_size=1, max_size=2).map(" ".join)


@given(st.lists(PLAIN, min_size=1, max_size=8), st.lists(st.tuples(PLAIN, PLAIN), max_size=4), PLAIN, PLAIN)
def test_a_trial_cuts_queries_as_the_preview_does(texts, pairs, start, end):
    index, query = SearchIndex.of(((text, text) for text in texts), Analyzer()), f"{start} {end}"
    searches = Searches(index, QueryLog({query: 1}))
    searches.under(Pair(a, b, 1, "queries", "accepted", direction="forward") for a, b in pairs)
    previewer = Previewer(Thesaurus(rules=tuple(Rule((a,), (a, b)) for a, b in pairs if a != b)))
    parts = [list(map(index.analyzer.key, part.terms)) for part in previewer.parts(query)]
    assert searches.matches(searches.query_key(0)) == index.matching(parts)
