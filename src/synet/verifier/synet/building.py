"""From labelled triples to a stored SYNET model."""

import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

from synet.core.devices import pick_device
from synet.core.errors import SynetError
from synet.core.keys import digest
from synet.core.progress import note
from synet.core.threads import thread_count
from synet.records import Triple
from synet.vectors import TooLittleText, Vectors, embed
from synet.verifier.synet.bilstm import BiLstmEncoder
from synet.verifier.synet.epochs import best_epoch, fit
from synet.verifier.synet.examples import Examples
from synet.verifier.synet.model import Synet
from synet.verifier.synet.sentences import SentenceEncoder
from synet.verifier.synet.settings import BILSTM, CHECKPOINT, WORD_WIDTH, Schedule, Settings
from synet.verifier.synet.stored import NetworkVerifier
from synet.verifier.synet.transformer import TransformerEncoder


def train_network(
    train: Sequence[Triple],
    dev: Sequence[Triple],
    folder: Path,
    settings: Settings,
    schedule: Schedule,
    *,
    vectors: Vectors | None = None,
    device: str = "cpu",
) -> NetworkVerifier:
    """Train SYNET, or go on from the checkpoint in `folder`, and store the model of the best epoch there."""
    place = pick_device(device)
    if settings.encoder != BILSTM:
        if vectors is not None:
            raise SynetError("Word vectors are for the BiLSTM. Leave out --vectors, or use --encoder bilstm.")
        if Path(settings.encoder).is_dir():
            settings = replace(settings, encoder=str(Path(settings.encoder).resolve()))
    torch.set_num_threads(thread_count())
    torch.manual_seed(schedule.seed)
    model = Synet(settings, _sentence_encoder(settings, train, vectors, schedule.seed)).to(place)
    prepare, size = model.encoder.prepare, settings.bag_size
    epochs = fit(
        model,
        Examples.from_triples(train, prepare, bag_size=size, decoys=settings.auxiliary == "negatives"),
        Examples.from_triples(dev, prepare, bag_size=size),
        schedule,
        folder / CHECKPOINT,
        key=digest(list(train), list(dev), vectors and (vectors.terms, zlib.crc32(vectors.matrix.tobytes()))),
    )
    kept = best_epoch(epochs).number
    note(f"Keeping epoch {kept}.")
    verifier = NetworkVerifier(model, f"SYNET ({settings.encoder})")
    history = {"triples": len(train), "kept_epoch": kept, "epochs": [asdict(epoch) for epoch in epochs]}
    verifier.save(folder, {"schedule": asdict(schedule), "training": history})
    return verifier


def _sentence_encoder(
    settings: Settings, train: Sequence[Triple], vectors: Vectors | None, seed: int
) -> SentenceEncoder:
    if settings.encoder != BILSTM:
        return TransformerEncoder.load(settings)
    if vectors is not None:
        return BiLstmEncoder.from_vectors(settings, vectors)
    supports = list(dict.fromkeys(one for triple in train for one in triple.left_support + triple.right_support))
    note("Word vectors come from the support sentences. Those of the whole corpus, with --vectors, cover more words.")
    try:
        texts = list(dict.fromkeys(one.text for one in supports))
        return BiLstmEncoder.from_vectors(settings, embed(texts, dimensions=WORD_WIDTH, seed=seed, reproducible=True))
    except TooLittleText:
        return BiLstmEncoder.from_supports(settings, supports)
