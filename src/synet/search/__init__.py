"""What synonyms do to the searches that users really make."""

from synet.search.measuring import Flood, Impact, QueryImpact, measure_impact
from synet.search.queries import QueryLog, read_judgments

__all__ = ["Flood", "Impact", "QueryImpact", "QueryLog", "measure_impact", "read_judgments"]
