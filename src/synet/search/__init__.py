"""The searches that users really make, and what synonyms do to them."""

from synet.search.judgments import read_judgments
from synet.search.measuring import Flood, Harm, Impact, QueryImpact, compare_searches
from synet.search.queries import LogReader, QueryLog

__all__ = ["Flood", "Harm", "Impact", "LogReader", "QueryImpact", "QueryLog", "compare_searches", "read_judgments"]
