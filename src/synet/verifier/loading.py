"""Choosing and opening a verifier: the shipped one for a language, or a folder that `synet train` wrote."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.core.progress import note
from synet.encoder import Encoder
from synet.models import Manifest, Model, is_shipped, shipped
from synet.records import Triple
from synet.text.languages import language_by_script
from synet.verifier.boosted.judging import SUPPORT_LEVELS, BoostedVerifier
from synet.verifier.protocol import Verifier, probabilities
from synet.verifier.scripts import ScriptVerifier
from synet.verifier.triples import TripleSource, read_triples

NO_ENCODER = "none"
_ANY_LANGUAGE = "verifier-en-plain"
"""It reads only spelling and shared words, so it also serves languages that have no verifier."""


def judge(
    triples: TripleSource,
    model: StrPath | Verifier | None = None,
    *,
    corpus: Any = None,
    prior: float = 0.5,
    language: str | None = None,
    encoder: StrPath | None = None,
    device: str = "cpu",
    encoding: str | None = None,
) -> np.ndarray:
    """The probability that each triple's left and right are synonyms, in the order given.

    `corpus`, a `Corpus` or a list of documents' files, supplies the support that a side lacks. `prior` is the share of
    such candidates that you expect to be right. Unless it is given, the language is the corpus's, or else English or
    Chinese by the script.
    """
    if not 0 < prior < 1:
        raise SynetError(f"The prior is {prior}. Give the share of right triples, above 0 and below 1.")
    candidates = read_triples(triples, encoding=encoding)
    if corpus is not None:
        candidates, spoken = _with_support(candidates, corpus, language, encoding)
        language = language or spoken
    verifier = load_verifier(model, language=language or language_of(candidates), encoder=encoder, device=device)
    chances = probabilities(verifier, candidates)
    return chances * prior / (chances * prior + (1 - chances) * (1 - prior))


def _with_support(
    triples: list[Triple], sources: Any, language: str | None, encoding: str | None
) -> tuple[list[Triple], str]:
    from synet.corpus import Corpus, build_corpus
    from synet.verifier.triples.supporting import add_support

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        is_built = isinstance(sources, Corpus)
        corpus = sources if is_built else build_corpus(sources, Path(folder), language=language, encoding=encoding)
        return add_support(triples, corpus), corpus.language


def language_of(triples: Sequence[Triple]) -> str:
    """Chinese if most bridges are in Chinese characters, and otherwise English."""
    return language_by_script([triple.bridge for triple in triples]).code


def load_verifier(
    model: StrPath | Verifier | None = None,
    *,
    language: str = "en",
    encoder: Encoder | StrPath | None = None,
    device: str = "cpu",
    cache: StrPath | None = None,
) -> Verifier:
    """Open a model's folder or, with none, the shipped verifier for `language`. A verifier object is returned as it is.

    `encoder` is a copy of the encoder that the model was trained with, or "none" for the shipped model that needs no
    encoder. `cache` is a folder that keeps the encoder's vectors between runs.
    """
    if isinstance(model, str | PathLike):
        if Manifest.read(Path(model)).architecture == "synet":
            from synet.verifier.synet import load_network

            return load_network(model, device=device)
        return _with_encoder(str(model), Model.load(model), encoder, device, cache)
    if model is not None:
        if not callable(getattr(model, "judge", None)):
            raise SynetError(
                f"A {type(model).__name__} is no verifier. Give a folder that 'synet train' wrote, or an object "
                "whose judge(triples, corpus) returns a probability for each triple."
            )
        return model

    def open_shipped(language: str, encoder: Encoder | StrPath | None) -> BoostedVerifier:
        names = [f"verifier-{language}"] * (encoder != NO_ENCODER) + [f"verifier-{language}-plain", _ANY_LANGUAGE]
        name = next(filter(is_shipped, names))
        return _with_encoder(name.removeprefix("verifier-"), shipped(name), encoder, device, cache)

    main = open_shipped(language, encoder)
    if main.model.manifest.language == language:
        return ScriptVerifier(main, language, lambda script: open_shipped(script, NO_ENCODER))
    main.knows_language = False
    main.notice = (
        f"synet has no verifier for the language '{language}'. Triples are judged by spelling and by the words "
        "that their sentences share, with a model that learned from English and is unmeasured here. "
        "'synet dataset' and 'synet train' make one for your language."
    )
    note(main.notice)
    return main


def _with_encoder(
    name: str, model: Model, encoder: Encoder | StrPath | None, device: str, cache: StrPath | None
) -> BoostedVerifier:
    manifest = model.manifest
    if [len(line) for line in manifest.calibration if isinstance(line, list)] != [2] * SUPPORT_LEVELS:
        raise InputError(name, "this model is no verifier, or it is damaged. Copy or train it again.")
    if manifest.encoder is None:
        return BoostedVerifier(name, model, None)
    if encoder == NO_ENCODER:
        raise InputError(name, f"this model needs its encoder, {manifest.encoder}. Leave --encoder out.")
    if not isinstance(encoder, Encoder):
        source, revision = (encoder, None) if encoder else (manifest.encoder, manifest.revision)
        encoder = Encoder.load(source, revision=revision, device=device, cache=cache)
    if not manifest.fits(encoder.probe):
        raise SynetError(
            f"The verifier '{name}' was trained with {manifest.encoder}, and {encoder.name} is another encoder. "
            f"Name a copy of that one, or make a verifier for this one with 'synet train --encoder {encoder.name}'."
        )
    return BoostedVerifier(name, model, encoder)
