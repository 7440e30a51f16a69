"""PostgreSQL's synonym and thesaurus dictionaries. Both replace a sense's terms by one, in documents and queries."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace

from synet.engines.analysis import LUCENE_STOP_WORDS, POSTGRES_STOP_WORDS, Analyzer, Key
from synet.engines.draft import Draft
from synet.engines.fitting import two_way_only
from synet.engines.links import Inputs, Link, coalesce
from synet.engines.plan import Refusal
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE
from synet.formats.postgres import PARSER_WORD, parser_tokens
from synet.records import Rule

REPLACEMENT_WORDS = 100
_ODD_TOKEN = re.compile(r"\w[./@]\w|-\d|[<>\\]|[^\x00-\u024f\u2000-\u206f\w]")
_STOP_REMEDY = "a subdictionary without stop words can hold it: see --stop-after-synonyms"


def _with_snowball(given: Analyzer) -> Analyzer:
    """`english_stem` is Porter's second stemmer."""
    return replace(given, stemmer="porter2") if given.stemmer == "english" else given


def _subdictionary(given: Analyzer) -> Analyzer:
    """`english_stem` with its own stop words, unless the user describes another."""
    own = _with_snowball(given)
    if own.stemmer in (None, "porter2") and own.stop_words in (frozenset(), LUCENE_STOP_WORDS):
        own = replace(own, stemmer="porter2", stop_words=POSTGRES_STOP_WORDS)
    return replace(own, stop_words=frozenset(), stops_last=False) if own.stops_last else own


def _check_phrase(term: str, analyzer: Analyzer, strict: bool) -> Refusal | None:
    """A dictionary sees only the words that PostgreSQL's parser hands to it."""
    words = PARSER_WORD.findall(term.lower())
    if _ODD_TOKEN.search(term) or not words:
        return "syntax", "PostgreSQL's parser does not read it as plain words"
    if edge := next((word for word in (words[0], words[-1]) if word in analyzer.stop_words), None):
        return "stop-word", f"the stop word '{edge}' at its edge would match any stop word; {_STOP_REMEDY}"
    return None


def _check_word(term: str, analyzer: Analyzer, strict: bool) -> Refusal | None:
    if not term.isalnum():
        return "phrase", "a synonym dictionary holds single words; --format postgres-thesaurus holds phrases"
    return _check_phrase(term, analyzer, strict)


def _fit(draft: Draft, links: list[Link]) -> list[Link]:
    """A term has one replacement. So it stays in one mined set, and the user's sets that share it become one."""
    taken: set[Key] = set()
    kept = []
    for link in two_way_only(draft, links, "a dictionary"):
        if link.mined and not isinstance(link.entry, Rule):
            if lost := [term for term in link.inputs if draft.key(term) in taken]:
                reason = "Left out of this set: a term has one replacement."
                draft.lose("ambiguous-dropped", lost, reason, link.entry, mined=True)
                terms = tuple(term for term in link.inputs if term not in lost)
                link = link._replace(inputs=terms, outputs=terms)
            taken.update(map(draft.key, link.inputs) if link.inputs[1:] else ())
        if len({term.lower() for term in link.inputs}) > 1:
            kept.append(link)
    return [_join(draft, family) for family in _families(draft, coalesce(kept))]


def _families(draft: Draft, links: list[Link]) -> Iterator[list[Link]]:
    """The links that shared terms tie together."""
    unseen, seen = Inputs(links, draft.key).links, set()
    for first in links:
        family, waiting = [], [first]
        while waiting:
            if id(link := waiting.pop()) not in seen:
                seen.add(id(link))
                family.append(link)
                waiting += [other for term in link.inputs for other in unseen.pop(draft.key(term), ())]
        if family:
            yield family


def _join(draft: Draft, family: list[Link]) -> Link:
    counts = Counter(term for link in family for term in link.inputs)
    terms, given = tuple(counts), [link for link in family if not link.mined]
    if given[1:] and len(terms) > max(len(link.inputs) for link in family):
        reason = (
            f"A term has one replacement, so its sets became one of {len(terms):,} terms, which all find each other."
        )
        shared = [term for term in terms if counts[term] > 1] or terms
        draft.lose("joined", shared, f"{reason} To leave it out instead, use --ambiguous drop.", given[0].entry)
    return (given or family)[0]._replace(inputs=terms, outputs=terms)


def _write_synonyms(draft: Draft, links: list[Link]) -> Iterator[str]:
    """`NAME.syn`. Its output is not stemmed, so under a stemmer each word's regular inflections are listed too."""
    lines: set[tuple[str, str]] = set()
    for link in links:
        words = dict.fromkeys(term.lower() for term in link.inputs)
        for word in list(words) if draft.analyzer.stemmer else ():
            forms = [word + ending for ending in ("s", "es", "ed", "ing", "d")] + [word[:-1] + "ies", word[:-1] + "ing"]
            words |= {form: None for form in forms if draft.key(form) == draft.key(word)}
        lines.update((link.inputs[0].lower(), word) for word in words)
    return (f"{word} {replacement}\n" for replacement, word in sorted(lines))


def _write_thesaurus(draft: Draft, links: list[Link]) -> Iterator[str]:
    """`NAME.ths`."""
    yield SIGNATURE + "\n"
    for link, indexed in zip(links, _replacements(draft, links), strict=True):
        for term in link.inputs:
            sample = " ".join("?" if word in draft.analyzer.stop_words else word for word in parser_tokens(term))
            yield f"# term: {term}\n" * (sample != term.lower()) + f"{sample} : {' '.join(indexed)}\n"


def _replacements(draft: Draft, links: list[Link]) -> Iterator[list[str]]:
    """What stands for each link's terms: all the words of its phrases, so that each can still be searched for.

    A word or phrase in them may have a replacement of its own. Where one side is the user's, that is taken instead.
    """
    stops, inputs = draft.analyzer.stop_words, Inputs(links, draft.key)
    own, inner = {}, {}
    for link in links:
        parts = (part for term in link.inputs for part in inputs.inside(draft.key(term)))
        inner[id(link)] = [one for *_, one in parts if one is not link and not (one.mined and link.mined)]
        terms = [[word for word in parser_tokens(term) if word not in stops] for term in link.inputs]
        words = list(dict.fromkeys(word for term in terms if term[1:] for word in term)) or terms[0]
        replaced = {draft.key(term) for one in inner[id(link)] for term in one.inputs}
        own[id(link)] = [word for word in words if draft.key(word) not in replaced] or words
    for link in links:
        words, reached, waiting = list(own[id(link)]), {id(link)}, deque(inner[id(link)])
        while waiting and len(words) < REPLACEMENT_WORDS:
            if id(other := waiting.popleft()) not in reached:
                reached.add(id(other))
                words += [word for word in own[id(other)] if word not in words]
                waiting += inner[id(other)]
        if words[REPLACEMENT_WORDS:] or any(id(other) not in reached for other in waiting):
            reason = f"Some words in it may not find it: it is replaced by {REPLACEMENT_WORDS} words at most."
            draft.lose("limit", link.inputs, reason, link.entry, link.mined)
        yield words[:REPLACEMENT_WORDS]


SYNONYM_DICTIONARY = Target(
    render=_write_synonyms, ending=".syn", ambiguous=("drop",), analyzer=_with_snowball, check=_check_word, fit=_fit
)
THESAURUS = Target(
    render=_write_thesaurus,
    ending=".ths",
    mark=SIGNATURE,
    ambiguous=("drop",),
    analyzer=_subdictionary,
    check=_check_phrase,
    fit=_fit,
)
