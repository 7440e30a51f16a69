from synet.models.spelling import Spelling, abbreviates, jaccard, spell

__all__ = ["Spelling", "abbreviates", "jaccard", "spell"]
