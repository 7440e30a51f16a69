"""Rebuild the thesaurus, and then the models for compounds, misspellings and everyday synonyms, each on the last."""

from functools import cached_property
from itertools import islice

from recipes import DATA, RUNS, corpora
from recipes.searches import thesaurus
from recipes.searches.training import read_labels, train
from synet.corpus import build_corpus, read_documents
from synet.pipeline.finding import Finder
from synet.pipeline.settings import Settings
from synet.pipeline.stages import Stages
from synet.search import QueryLog
from synet.search.trials import Searches
from synet.sources.choosing import Proposal
from synet.sources.compounds import propose_compounds
from synet.sources.everyday.features import add_usage, describe
from synet.sources.everyday.proposing import Ground
from synet.sources.misspellings import propose_for_phrases, propose_for_words
from synet.sources.protocol import Space
from synet.sources.table import SOURCES

CORPORA = {
    "homedepot": DATA / "search" / "homedepot" / "corpus.jsonl.xz",
    "bestbuy": DATA / "catalogues" / "bestbuy.jsonl.xz",
    "nfcorpus": DATA / "search" / "nfcorpus" / "corpus.jsonl.xz",
}
CUTS = {"homedepot-20th": 20, "homedepot-200th": 200}
FIT = ["met", "lift", "best_lift", "whole", "beside", "beside_count"]
BY_LOG = [*FIT, "gains", "queries", "own_fit"]
BY_VECTORS = ["ranked", "best_rank", "worst_rank", "shared_neighbours", "closeness"]


class Wikipedia(Finder):
    """On the vectors that the ranker's recipe has made."""

    @cached_property
    def space(self) -> Space:
        return Space(*corpora.vectors("wiki"), corpora.ranking("wiki"))


def material(name: str) -> Finder:
    stages = Stages(RUNS / "searches" / name)
    if name == "wikipedia":
        return Wikipedia(corpora.corpus("wiki"), stages, Settings(), [])
    path = CORPORA["homedepot" if name in CUTS else name]
    log, documents = path.with_name("queries.tsv"), islice(read_documents(path), 0, None, CUTS.get(name, 1))
    corpus = build_corpus(documents, stages.folder / "corpus", language="en")
    return Finder(corpus, stages, Settings(reproducible=True), [], log=QueryLog.read(log) if log.exists() else None)


def advance(finders: dict[str, Finder], source: str) -> None:
    for finder in finders.values():
        finder.run(next(one for one in SOURCES if one.name == source))


def build_compounds(finders: dict[str, Finder]) -> dict[str, float]:
    proposals = {name: propose_compounds(finder, finder.searches) for name, finder in finders.items()}
    rising = [*FIT, "cosine", "company", "bond", "parts_are_words"]
    return train(
        "compounds", proposals, rising=rising, falling=["function_words"], rule="cosine", optional=[["cosine"]]
    )


def misspelling_proposals(finder: Finder) -> list[Proposal]:
    return [one for find in (propose_for_words, propose_for_phrases) for one in find(finder.language, finder.searches)]


def build_misspellings(finders: dict[str, Finder]) -> dict[str, float]:
    """Small cuts of the shop teach it what a small shop's log is like: full of right words that it has no goods for."""
    proposals = {name: misspelling_proposals(finder) for name, finder in finders.items()}
    whole, known = finders["homedepot"].searches, read_labels("misspellings")
    rights = {pair for (_, pair), is_right in known.items() if is_right}
    fixes = {
        fix
        for one in proposals["homedepot"]
        if frozenset((one.left, one.right)) in rights
        for fix in changes(one, whole)
    }
    judged = {one.left for one in proposals["homedepot"] if ("homedepot", frozenset((one.left, one.right))) in known}
    inferred = {}
    for name in CUTS:
        cut = {name: material(name)}
        advance(cut, "measures")
        advance(cut, "compounds")
        proposals[name] = misspelling_proposals(cut[name])
        for one in proposals[name]:
            is_right = changes(one, whole) <= fixes
            is_wrong = one.left in judged or all(whole.stock.count(word) > 2 for word in one.left.split())
            if is_right or is_wrong:
                inferred[name, frozenset((one.left, one.right))] = is_right
    rising = [*FIT, "score", "margin", "meant_documents", "query_ratio", "same_start", "same_letters", "stranger"]
    falling = ["cost", "edits", "edit_share", "sound_edits", "typed_is_word", "typed_documents"]
    return train("misspellings", proposals, rising=rising, falling=falling, rule="score", inferred=inferred)


def changes(proposal: Proposal, searches: Searches) -> set[tuple[str, str]]:
    """The words that a correction replaces, each with the stem that takes its place."""
    typed, meant = proposal.left.split(), proposal.right.split()
    pairs = zip(typed, meant, strict=True) if len(typed) == len(meant) else [(proposal.left, proposal.right)]
    return {(word, searches.letters(other)) for word, other in pairs if word != other}


def everyday_proposals(name: str, finder: Finder) -> list[Proposal]:
    """The labelled pairs, whatever proposed them, that the corpus or its log has both terms of."""
    ground = Ground.of(finder)
    pairs = sorted(tuple(sorted(pair)) for corpus, pair in read_labels("everyday") if corpus == name)
    mentions = ground.mentions(term for pair in pairs for term in pair)
    used = [pair for pair in pairs if all(mentions[term] or ground.is_typed(term) for term in pair)]
    return add_usage(describe(dict.fromkeys(used, "candidates"), ground), ground)


def build_everyday(proposals: dict[str, list[Proposal]]) -> dict[str, float]:
    rising = [
        *FIT,
        "cosine",
        "own_cosine",
        "synonym",
        "own_synonym",
        "least_share",
        "most_share",
        "listed",
        "respelled",
    ]
    rising += ["company", "close_company", "ranked", "shared_neighbours", "closeness", "same_role", "shortens"]
    falling = ["antonym", "own_antonym", "sibling", "own_sibling", "other", "own_other", "best_rank", "worst_rank"]
    falling += ["swapped"]
    return train("everyday", proposals, rising=rising, falling=falling, rule="cosine", optional=[BY_LOG, BY_VECTORS])


def main() -> None:
    thesaurus.build()
    finders = {name: material(name) for name in CORPORA}
    advance(finders, "measures")
    print("compounds", build_compounds(finders))
    advance(finders, "compounds")
    print("misspellings", build_misspellings(finders))
    advance(finders, "misspellings")
    finders["wikipedia"] = material("wikipedia")
    print("everyday", build_everyday({name: everyday_proposals(name, finder) for name, finder in finders.items()}))


if __name__ == "__main__":
    main()
