"""Training one row of a table, at a size that two cores can bear. Every step is kept, so a run can be stopped."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np
import torch
from safetensors.torch import load_file, save

from benchmarks.transitivity.baselines import Concatenation, SynonymNet, SynSetMine, WordVectors
from recipes import DATA, RUNS, corpora
from recipes.verifier.data import chinese_dataset
from synet.core.files import write_atomically
from synet.core.keys import digest
from synet.core.progress import note
from synet.records import Triple
from synet.vectors import Vectors
from synet.verifier.synet.bilstm import BiLstmEncoder
from synet.verifier.synet.epochs import best_epoch, fit, predict
from synet.verifier.synet.examples import Examples
from synet.verifier.synet.model import Synet, TripleModel
from synet.verifier.synet.sentences import SentenceEncoder
from synet.verifier.synet.settings import BILSTM, Schedule, Settings
from synet.verifier.synet.transformer import TransformerEncoder
from synet.verifier.triples import read_triples

FOLDER = RUNS / "network"
SETTINGS = Settings(bag_size=4, window=6, hidden_width=128)
SCHEDULE = Schedule(epochs=6, patience=2, batch_size=64, learning_rate=3e-3)

ARCHITECTURES: dict[str, Callable[[Settings, SentenceEncoder], TripleModel]] = {
    "synet": Synet,
    "concatenation": Concatenation,
    "siamese": partial(SynonymNet, triplet=False),
    "triplet": partial(SynonymNet, triplet=True),
    "sum": partial(SynSetMine, mean=False),
    "mean": partial(SynSetMine, mean=True),
}


@dataclass(frozen=True)
class Row:
    """A model: its architecture, its input (word2vec, bilstm, frozen or fine-tuned), and SYNET's switches."""

    name: str
    architecture: str
    input: str
    switches: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """One trained model's probabilities for dev and for each test source, and the mean processor time of an epoch."""

    dev: np.ndarray
    tests: dict[str, np.ndarray]
    epoch_seconds: float


class Task:
    """The triples of one language, with its word vectors and its BERT-like encoder."""

    def __init__(self, name: str, device: str = "cpu") -> None:
        self.name, self.device, self.chinese = name, device, name != "english"
        if self.chinese:
            variant = name.removeprefix("chinese-")
            self.files = {variant: str(chinese_dataset(variant) / "{}.jsonl")}
        else:
            self.files = {
                source: str(DATA / "triples" / f"{source}-{{}}.jsonl.xz") for source in ("wikidata", "wordnet")
            }
        self.bert = "sentence-transformers/" + (
            "paraphrase-multilingual-MiniLM-L12-v2" if self.chinese else "all-MiniLM-L6-v2"
        )
        self.triples = cache(self._triples)
        self._examples = cache(self._read_examples)
        self._frozen = cache(TransformerEncoder.load)

    def _triples(self, split: str, source: str | None = None) -> list[Triple]:
        if source is None:
            return [triple for each in self.files for triple in self.triples(split, each)]
        return read_triples(self.files[source].format(split), labelled=True)

    @cached_property
    def vectors(self) -> Vectors:
        return corpora.vectors("moedict" if self.chinese else "wiki")[0]

    def result(self, row: Row, seed: int, schedule: Schedule = SCHEDULE) -> Result:
        """Train a row, unless that has been done."""
        settings, schedule = replace(self._settings(row.input), **row.switches), replace(schedule, seed=seed)
        key = digest(row.architecture, row.input, asdict(settings), asdict(schedule))
        path = FOLDER / "results" / self.name / f"{key}.json"
        if not path.exists():
            note(f"{self.name}: {row.name}, seed {seed}")
            torch.manual_seed(seed)
            model = ARCHITECTURES[row.architecture](settings, self._encoder(row.input)).to(self.device)
            train = self._examples(row.input, "train", None, settings.auxiliary == "negatives")
            dev = self._examples(row.input, "dev", None, False)
            epochs = fit(model, train, dev, schedule, path.with_suffix(".checkpoint"))
            tests = {s: predict(model, self._examples(row.input, "test", s, False)).tolist() for s in self.files}
            found = {"dev": predict(model, dev).tolist(), "tests": tests, "kept": best_epoch(epochs).number}
            with write_atomically(path) as stream:
                json.dump(found | {"row": asdict(row), "epochs": [asdict(epoch) for epoch in epochs]}, stream)
            path.with_suffix(".checkpoint").unlink()
        found = json.loads(path.read_bytes())
        tests = {source: np.array(probabilities) for source, probabilities in found["tests"].items()}
        return Result(
            np.array(found["dev"]),
            tests,
            float(
                np.mean(
                    [epoch["seconds" if self.device == "cuda" else "processor_seconds"] for epoch in found["epochs"]]
                )
            ),
        )

    def _settings(self, input: str) -> Settings:
        return replace(
            SETTINGS, encoder=BILSTM if input in (BILSTM, "word2vec") else self.bert, frozen=input == "frozen"
        )

    def _encoder(self, input: str) -> SentenceEncoder:
        settings = self._settings(input)
        if input == "word2vec":
            return WordVectors(settings, self.vectors)
        if input == BILSTM:
            return BiLstmEncoder.from_vectors(settings, self.vectors)
        return (self._frozen(settings) if settings.frozen else TransformerEncoder.load(settings)).to(self.device)

    def _read_examples(self, input: str, split: str, source: str | None, decoys: bool) -> Examples:
        settings = self._settings(input)
        key = digest(input, split, source, decoys, settings.encoder, settings.bag_size, settings.window)
        path = FOLDER / "examples" / self.name / f"{key}.safetensors"
        if not path.exists():
            with torch.random.fork_rng():  # whether this file was there must not change the model
                prepare = self._encoder(input).prepare
            made = Examples.from_triples(
                self.triples(split, source), prepare, bag_size=settings.bag_size, decoys=decoys
            )
            with write_atomically(path, binary=True) as stream:
                stream.write(save(made.sentences | {"bags": made.bags, "labels": made.labels}))
        tensors = load_file(path)
        bags, labels = tensors.pop("bags"), tensors.pop("labels")
        return Examples(tensors, bags, labels)
