"""Training with Adam, early stopping on dev, and a checkpoint from which a run goes on as if never stopped."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from scipy.stats import mannwhitneyu
from torch import Tensor

from synet.core.errors import InputError, SynetError
from synet.core.files import write_atomically
from synet.core.keys import digest
from synet.core.progress import bar, note
from synet.verifier.synet.examples import Examples
from synet.verifier.synet.model import TripleModel
from synet.verifier.synet.settings import Schedule

_CHECKPOINT_SECONDS = 300
_JUDGING_BATCH = 128
_LARGEST_GRADIENT = 5.0


@dataclass(frozen=True)
class Epoch:
    """One pass over the training triples, and the scores on dev after it."""

    number: int
    loss: float
    dev_accuracy: float
    dev_auc: float
    seconds: float
    processor_seconds: float


@dataclass
class _Run:
    """How far training has come. The last four fields are for the epoch in hand."""

    key: str
    epochs: list[Epoch] = field(default_factory=list)
    batches: int = 0
    loss: float = 0.0
    seconds: float = 0.0
    processor_seconds: float = 0.0

    def is_over(self, schedule: Schedule) -> bool:
        done = len(self.epochs)
        return done >= schedule.epochs or (done > 0 and done - best_epoch(self.epochs).number >= schedule.patience)


def best_epoch(epochs: list[Epoch]) -> Epoch:
    """The epoch whose weights are kept."""
    return max(epochs, key=lambda epoch: epoch.dev_auc)


def trained_weights(model: TripleModel) -> dict[str, Tensor]:
    """A copy of the weights that training changes."""
    return {name: w.detach().cpu().clone() for name, w in model.named_parameters() if w.requires_grad}


def batches(model: TripleModel, examples: Examples) -> Iterator[Examples]:
    """The examples in their order, on the model's device, for judging."""
    model.eval()
    for rows in torch.arange(len(examples)).split(_JUDGING_BATCH):
        yield examples.batch(rows, model.mention.weight.device)


@torch.no_grad()
def predict(model: TripleModel, examples: Examples) -> np.ndarray:
    """(n,): the probability that left and right are synonyms."""
    return torch.cat([model(batch).softmax(-1)[:, 1] for batch in batches(model, examples)]).cpu().double().numpy()


def fit(
    model: TripleModel, train: Examples, dev: Examples, schedule: Schedule, checkpoint: Path, *, key: str = ""
) -> list[Epoch]:
    """Train `model`, and leave it with the weights of its best epoch.

    A checkpoint is taken up if the settings, the schedule (apart from when to stop) and `key`, which stands for the
    data, are those that it was written with.
    """
    optimiser = _optimiser(model, schedule)
    run = _Run(digest(key, asdict(model.settings), asdict(replace(schedule, epochs=1, patience=1))))
    run, best = _resume(checkpoint, run, model, optimiser)
    while not run.is_over(schedule):
        for _ in _train_epoch(model, optimiser, train, schedule, run):
            _write_checkpoint(checkpoint, run, model, optimiser, best)
        epoch = Epoch(
            len(run.epochs) + 1, run.loss / len(train), *_score(model, dev), run.seconds, run.processor_seconds
        )
        run = _Run(run.key, [*run.epochs, epoch])
        if best_epoch(run.epochs) is epoch:
            best = trained_weights(model)
        _write_checkpoint(checkpoint, run, model, optimiser, best)
        note(
            f"Epoch {epoch.number}: loss {epoch.loss:.3f}, dev accuracy {epoch.dev_accuracy:.3f}, "
            f"dev AUC {epoch.dev_auc:.3f}, {epoch.seconds:.0f} s"
        )
    model.load_state_dict(best, strict=False)
    return run.epochs


def _optimiser(model: TripleModel, schedule: Schedule) -> torch.optim.Adam:
    groups = []
    for rate, pretrained in ((schedule.learning_rate, False), (schedule.encoder_learning_rate, True)):
        named = model.named_parameters()
        weights = [w for name, w in named if w.requires_grad and name.startswith("encoder.network.") == pretrained]
        groups.append({"params": weights, "lr": rate})
    return torch.optim.Adam(groups, fused=True)


def _train_epoch(
    model: TripleModel, optimiser: torch.optim.Adam, train: Examples, schedule: Schedule, run: _Run
) -> Iterator[None]:
    """Train on the rest of the epoch, and pause whenever a checkpoint is due.

    The order and the dropout depend only on the seed and the step, so no generator's state has to be kept.
    """
    generator = np.random.default_rng([schedule.seed % 2**32, len(run.epochs)])
    order = torch.from_numpy(generator.permutation(len(train))).split(schedule.batch_size)
    seeds = generator.integers(2**32, size=len(order))
    device = model.mention.weight.device
    dropout = torch.default_generator if device.type == "cpu" else torch.cuda.default_generators[device.index]
    model.train()
    saved = time.monotonic()
    with bar(f"Epoch {len(run.epochs) + 1}", len(order) - run.batches) as advance:
        for rows, seed in list(zip(order, seeds, strict=True))[run.batches :]:
            start, used = time.monotonic(), time.process_time()
            dropout.manual_seed(int(seed))
            optimiser.zero_grad()
            loss = model.loss(train.batch(rows, device))
            if not loss.isfinite():
                raise SynetError("Training has diverged. Lower the learning rate.")
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), _LARGEST_GRADIENT)
            optimiser.step()
            run.batches += 1
            run.loss += loss.item() * len(rows)
            run.seconds += time.monotonic() - start
            run.processor_seconds += time.process_time() - used
            advance(1)
            if time.monotonic() - saved >= _CHECKPOINT_SECONDS:
                yield
                saved = time.monotonic()


def _score(model: TripleModel, dev: Examples) -> tuple[float, float]:
    """Accuracy and AUC."""
    probabilities, labels = predict(model, dev), dev.labels.numpy()
    positive, negative = probabilities[labels == 1], probabilities[labels == 0]
    auc = mannwhitneyu(positive, negative, method="asymptotic").statistic / (len(positive) * len(negative))
    return float(np.mean((probabilities >= 0.5) == labels)), float(auc)


def _write_checkpoint(
    path: Path, run: _Run, model: TripleModel, optimiser: torch.optim.Adam, best: dict[str, Tensor]
) -> None:
    moments = optimiser.state_dict()["state"]
    tensors = {f"adam/{index}/{name}": value.cpu() for index, own in moments.items() for name, value in own.items()}
    tensors |= {f"now/{name}": weight for name, weight in trained_weights(model).items()}
    tensors |= {f"best/{name}": weight for name, weight in best.items()}
    with write_atomically(path, binary=True) as stream:
        stream.write(save(tensors, {"run": json.dumps(asdict(run))}))


def _resume(path: Path, fresh: _Run, model: TripleModel, optimiser: torch.optim.Adam) -> tuple[_Run, dict[str, Tensor]]:
    """Restore the model and the optimiser. Returns the run so far, and its best weights."""
    if not path.exists():
        return fresh, {}
    parts: dict[str, dict[str, Tensor]] = {"adam": {}, "now": {}, "best": {}}
    try:
        with safe_open(path, "pt") as stored:
            saved = json.loads(stored.metadata()["run"])
            if saved["key"] != fresh.key:
                note("The checkpoint is for other triples or settings, so training starts afresh.")
                return fresh, {}
            for name in stored.keys():  # noqa: SIM118 (not a dict)
                part, _, rest = name.partition("/")
                parts[part][rest] = stored.get_tensor(name).clone()
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(path, "this checkpoint is damaged. Delete it to train from the start.") from error
    moments: dict[int, dict[str, Tensor]] = {}
    for name, value in parts["adam"].items():
        index, _, moment = name.partition("/")
        moments.setdefault(int(index), {})[moment] = value
    model.load_state_dict(parts["now"], strict=False)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    note(f"Resuming after epoch {len(saved['epochs'])}.")
    return _Run(**saved | {"epochs": [Epoch(**epoch) for epoch in saved["epochs"]]}), parts["best"]
