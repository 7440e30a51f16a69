"""Lucene's synonym filter, which Solr, Elasticsearch and OpenSearch share."""

from collections.abc import Iterator, Mapping
from itertools import islice

from synet.engines.analysis import Analyzer, Key
from synet.engines.draft import Draft
from synet.engines.links import Inputs, Link, coalesce, is_from_file
from synet.engines.plan import Refusal
from synet.formats.solr import spell_terms
from synet.records import Rule

CLAUSES = 1024
"""A query fails if it has more."""
REWORDINGS = 200
"""The most that are written for one phrase."""


def check_term(term: str, analyzer: Analyzer, strict: bool) -> Refusal | None:
    """A stop filter before the synonyms leaves a hole in a phrase, which Lucene refuses. One at its edge can be cut."""
    words = analyzer.words(term) if analyzer.stop_words else []
    if not (stops := [word for word in words if word in analyzer.stop_words]):
        return None
    core = _core(words, analyzer)
    if not analyzer.stops_last and (inner := [word for word in core if word in analyzer.stop_words]):
        remedy = "put the stop filter after the synonym filter, and say so with --stop-after-synonyms"
        return "stop-word", f"it holds the stop word '{inner[0]}'; {remedy}"
    if strict and core != words:
        return "stop-word", f"it begins or ends with a stop word, such as '{stops[0]}', which the index does not hold"
    return None


def _core(words: list[str], analyzer: Analyzer) -> list[str]:
    """The words without the stop words at their start and end."""
    kept = [place for place, word in enumerate(words) if word not in analyzer.stop_words]
    return words[kept[0] : kept[-1] + 1] if kept else []


def fit_links(draft: Draft, links: list[Link]) -> list[Link]:
    """Links that Lucene loads and that work side by side, each as one rule."""
    inputs = Inputs([*draft.beside, *links], draft.key)
    overruled, restoring = {}, []
    for key, own in inputs.links.items():
        if sum(len(link.outputs) for link in own) > CLAUSES and _clauses(draft, own) > CLAUSES:
            overruled[key] = f"a search for it would pass Lucene's limit of {CLAUSES:,} clauses"
        elif _is_replaced(draft, key, own):
            overruled[key] = "a rule of yours replaces it"
        elif key[1:] and not draft.as_written and (link := _restoring_link(draft, inputs, key)):
            if len(link.outputs) > REWORDINGS + 1 and all(link.mined for link in own):
                overruled[key] = "it would hide your rules for the words in it"
            else:
                restoring.append(_cut_rewordings(draft, link))
    if overruled:
        links = [kept for link in links for kept in _without_inputs(draft, link, overruled)]
        _report_clauses(draft, {key: [link for link in inputs.links[key] if not link.mined] for key in overruled})
    links = [*coalesce(links), *restoring]
    if draft.analyzer.stop_words and not draft.as_written:
        return [kept for link in links for kept in _without_edge_stops(draft, link)]
    return links


def _clauses(draft: Draft, links: list[Link]) -> int:
    # A large set is counted for each of its terms, so its first terms must do where they pass the limit.
    return len({draft.key(term) for link in links for term in link.outputs[: 2 * CLAUSES]})


def _report_clauses(draft: Draft, inputs: Mapping[Key, list[Link]]) -> None:
    crowded = {key: own[0] for key, own in inputs.items() if _clauses(draft, own) > CLAUSES}
    reason = f"Written, but a search for it fails: it has more synonyms than Lucene's limit of {CLAUSES:,} clauses."
    for link in {id(link): link for link in crowded.values()}.values():
        draft.lose("limit", [term for term in link.inputs if draft.key(term) in crowded], reason, link.entry)


def _is_replaced(draft: Draft, key: Key, links: list[Link]) -> bool:
    """Whether the user's rules for an input all leave it out of the query."""
    given = [link for link in links if not link.mined]
    return bool(given) and not any(link.mutual or key in map(draft.key, link.outputs) for link in given)


def _restoring_link(draft: Draft, inputs: Inputs, phrase: Key) -> Link | None:
    """Lucene takes the longest input, so a phrase hides the rules of its words. This link gives their matches back.

    A phrase that was accepted hides nothing. One that was mined hides only mined rules. The entries of the user's
    files hide one another as they do there.
    """
    if not (inside := inputs.inside(phrase)):
        return None
    own = inputs.links[phrase]
    if all(link.mined or is_from_file(link.entry) for link in own):
        is_mined = any(link.mined for link in own)
        inside = [part for part in inside if not part.link.mined and (is_mined or not is_from_file(part.link.entry))]
    if not inside:
        return None
    term = next(term for term in own[0].inputs if draft.key(term) == phrase)
    if all(link.mined for link in own):
        inside = [part for part in inside if _means(draft, term, phrase[part.start : part.end], part.link)]
    found = {draft.key(output) for link in own for output in link.outputs}
    rewordings = inputs.rewordings(draft.analyzer.rule_words(term), inside)
    new = {draft.key(text): text for text in islice(rewordings, 2 * REWORDINGS) if draft.key(text) not in found}
    outputs = (term, *new.values())
    return Link((term,), outputs, Rule((term,), outputs), "restoring") if new else None


def _means(draft: Draft, name: str, key: Key, link: Link) -> bool:
    """Whether a name's word is the link's input. The La of La Pedrera is not the user's LA."""
    spellings = [term for term in link.inputs if draft.key(term) == key]
    return name.islower() or any(not term.isupper() or term in name for term in spellings)


def _cut_rewordings(draft: Draft, link: Link) -> Link:
    if len(link.outputs) > REWORDINGS + 1:
        reason = f"It hides the rules of the words in it, and only {REWORDINGS} of their combinations are written."
        draft.lose("limit", link.inputs, reason, link.entry)
    return link._replace(outputs=link.outputs[: REWORDINGS + 1])


def _without_inputs(draft: Draft, link: Link, overruled: Mapping[Key, str]) -> Iterator[Link]:
    inputs = []
    for term in link.inputs:
        if link.mined and (why := overruled.get(draft.key(term))):
            draft.lose("overruled", [term], f"It does not find its mined synonyms: {why}.", link.entry, mined=True)
        else:
            inputs.append(term)
    if inputs:
        yield link._replace(inputs=tuple(inputs))


def _without_edge_stops(draft: Draft, link: Link) -> Iterator[Link]:
    """An output that begins or ends with a stop word breaks the query, and loses even its own documents."""
    analyzer, cores = draft.analyzer, {}
    for term in dict.fromkeys(link.inputs + link.outputs):
        words = analyzer.words(term)
        core = _core(words, analyzer)
        cores[term] = term if core == words else " ".join(core)
        if link.standing == "given" and core != words and (term in link.outputs or not analyzer.stops_last):
            if core:
                reason = f"It is searched for as '{cores[term]}', since the index holds no stop words."
                draft.lose("stop-word-cut", [term], reason, link.entry)
            else:
                reason = "It finds its synonyms, but they do not find it: the index holds no stop words."
                draft.lose("stop-word", [term], reason, link.entry)
    inputs = link.inputs if analyzer.stops_last else tuple(dict.fromkeys(cores[term] for term in link.inputs))
    if outputs := tuple(dict.fromkeys(filter(None, (cores[term] for term in link.outputs)))):
        yield link._replace(inputs=inputs, outputs=outputs)


def spell_rule(link: Link) -> str:
    """A link as one Solr rule."""
    return spell_terms(link.inputs) if link.mutual else f"{spell_terms(link.inputs)} => {spell_terms(link.outputs)}"
