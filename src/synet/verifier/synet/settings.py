"""SYNET's switches. The defaults are the paper's (section 4.2) wherever it gives one."""

from dataclasses import dataclass
from typing import Literal, get_args

from synet.core.errors import SynetError

Perspective = Literal["m2m", "b2b", "m2b"]
Join = Literal["product", "concatenation", "pairwise"]
Auxiliary = Literal["positives", "negatives", "none"]
Bags = Literal["bridge", "term"]

BILSTM = "bilstm"
CHECKPOINT = "checkpoint.safetensors"
WORD_WIDTH = 100
"""d_w, for word vectors that are not brought."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What a model is. These are stored with it."""

    encoder: str = BILSTM
    """`bilstm`, or the hub name or folder of a BERT-like encoder."""
    frozen: bool = False
    """Leave a BERT-like encoder as it is, and so encode each sentence only once."""
    width: int = 128
    """d_c: the size of sentence and mention vectors."""
    hidden_width: int = 768
    """d_h: the BiLSTM's two directions together."""
    position_width: int = 5
    """d_p: the size of each of the BiLSTM's two position embeddings."""
    dropout: float = 0.1
    bag_size: int = 16
    window: int = 64
    """Tokens that are read on each side of each mention."""
    auxiliary: Auxiliary = "positives"
    """The auxiliary task: as the paper has it, with bags of non-synonyms as well, or none and equal weights."""
    perspectives: tuple[Perspective, ...] = ("m2m", "b2b", "m2b")
    bags: Bags = "bridge"
    """Whose mentions B2B and M2B compare."""
    join: Join = "pairwise"
    """How the matching vectors come together."""
    bfloat16: bool = False
    """Run the sentence encoder in bfloat16, which is faster on processors that have it."""

    def __post_init__(self) -> None:
        _check_positive(self, "width", "hidden_width", "position_width", "bag_size", "window")
        choices = [(self.auxiliary, Auxiliary), (self.bags, Bags), (self.join, Join)]
        for value, kind in choices + [(one, Perspective) for one in self.perspectives or ("",)]:
            if value not in get_args(kind):
                raise SynetError(f"There is no setting '{value}'. Choose from: {', '.join(get_args(kind))}.")
        if self.hidden_width % 2 or not 0 <= self.dropout < 1:
            raise SynetError("The hidden width must be even, and the dropout at least 0 and below 1.")
        if self.frozen and self.encoder == BILSTM:
            raise SynetError("The BiLSTM starts untrained, so it cannot be frozen. Name a BERT-like --encoder.")


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How a model is trained. The paper says only that it uses Adam."""

    epochs: int = 20
    patience: int = 3
    """Training stops after this many epochs without a better AUC on dev."""
    batch_size: int = 32
    learning_rate: float = 1e-3
    encoder_learning_rate: float = 3e-5
    """For a pretrained encoder that is fine-tuned."""
    seed: int = 0

    def __post_init__(self) -> None:
        _check_positive(self, "epochs", "patience", "batch_size", "learning_rate", "encoder_learning_rate")


def _check_positive(settings: object, *names: str) -> None:
    for name in names:
        if not getattr(settings, name) > 0:
            raise SynetError(f"The {name.replace('_', ' ')} is {getattr(settings, name)}. It must be above 0.")
