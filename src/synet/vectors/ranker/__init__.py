"""The learned ranker: which of a term's candidates are its synonyms."""

from synet.vectors.ranker.model import has_ranker
from synet.vectors.ranker.ranking import Ranking, Suggestion, build_ranking

__all__ = ["Ranking", "Suggestion", "build_ranking", "has_ranker"]
