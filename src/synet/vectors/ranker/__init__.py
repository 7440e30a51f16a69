"""The learned ranker: which of a term's candidates are its synonyms."""

from synet.vectors.ranker.head import RELATIONS
from synet.vectors.ranker.model import has_ranker, relation_head
from synet.vectors.ranker.ranking import Ranking, Suggestion, build_ranking

__all__ = ["RELATIONS", "Ranking", "Suggestion", "build_ranking", "has_ranker", "relation_head"]
