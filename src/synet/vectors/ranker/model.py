"""The trained parts of a ranker: boosted trees and, where the encoder is the one it was trained on, a relation head."""

from collections.abc import Sequence

from synet.core.errors import SynetError
from synet.models import Model, is_shipped, shipped
from synet.vectors.ranker.head import RelationHead


def has_ranker(language: str) -> bool:
    """Whether a ranker for this language ships with synet."""
    return is_shipped(f"ranker-{language}")


def load_ranker(language: str) -> Model:
    """The shipped ranker for a language."""
    if not has_ranker(language):
        raise SynetError(
            f"The learned ranker knows English and Chinese, and these terms are in the language {language!r}. "
            "Use the method intimacy or cosine, or state the language."
        )
    return shipped(f"ranker-{language}")


def relation_head(language: str, probe: Sequence[float]) -> RelationHead | None:
    """The language's relation head, if it has one that reads the vectors of the encoder with this `probe`."""
    if not has_ranker(language):
        return None
    model = load_ranker(language)
    return RelationHead(model.weights) if model.weights and model.manifest.fits(probe) else None
