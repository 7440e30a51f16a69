"""Choosing and opening a verifier: the shipped one for a language, or a folder that `synet train` wrote."""

import json
from collections.abc import Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.core.progress import note
from synet.encoder import DEFAULT_ENCODERS, Encoder, has_default_encoder
from synet.models.trees import Trees
from synet.records import Triple
from synet.text.words import has_han
from synet.verifier.protocol import Verifier
from synet.verifier.scripts import ScriptVerifier
from synet.verifier.trees import FORMAT, MANIFEST, TREES, Manifest, TreeVerifier, probe
from synet.verifier.triples import TripleSource, read_triples

SHIPPED = Path(__file__).parent / "models"
NO_ENCODER = "none"


def judge(
    triples: TripleSource,
    model: StrPath | Verifier | None = None,
    *,
    corpus: Any = None,
    prior: float = 0.5,
    language: str | None = None,
    encoder: StrPath | None = None,
    device: str = "cpu",
) -> np.ndarray:
    """The probability that each triple's left and right are synonyms, in the order given.

    `corpus`, a `Corpus` or a list of documents' files, supplies the support that a side lacks. `prior` is the share of
    such candidates that you expect to be right. Unless it is given, the language is the corpus's, or else English or
    Chinese by the script.
    """
    if not 0 < prior < 1:
        raise SynetError(f"The prior is {prior}. Give the share of right triples, above 0 and below 1.")
    candidates = read_triples(triples)
    if corpus is not None:
        candidates, spoken = _with_support(candidates, corpus, language)
        language = language or spoken
    if model is None or isinstance(model, str | PathLike):
        model = load_verifier(model, language=language or language_of(candidates), encoder=encoder, device=device)
    chances = np.asarray(model.judge(candidates), float)
    return chances * prior / (chances * prior + (1 - chances) * (1 - prior))


def _with_support(triples: list[Triple], sources: Any, language: str | None) -> tuple[list[Triple], str]:
    from synet.corpus import Corpus, build_corpus
    from synet.verifier.triples.supporting import add_support

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        corpus = sources if isinstance(sources, Corpus) else build_corpus(sources, Path(folder), language=language)
        return add_support(triples, corpus), corpus.language


def language_of(triples: Sequence[Triple]) -> str:
    """Chinese if most bridges are in Chinese characters, and otherwise English."""
    return "zh" if 2 * sum(has_han(triple.bridge) for triple in triples) > len(triples) else "en"


def load_verifier(
    model: StrPath | None = None,
    *,
    language: str = "en",
    encoder: Encoder | StrPath | None = None,
    device: str = "cpu",
    cache: StrPath | None = None,
) -> Verifier:
    """Open a model's folder or, with none, the shipped verifier for `language`.

    `encoder` is a copy of the encoder that the model was trained with, or "none" for the shipped model that needs no
    encoder. `cache` is a folder that keeps the encoder's vectors between runs.
    """
    if model is not None:
        settings = _read_manifest(Path(model))
        if settings["architecture"] != "trees":
            from synet.verifier.synet import load_network

            return load_network(model, device=device)
        return _load_trees(Path(model), str(model), encoder, device, cache)

    def shipped(language: str, encoder: Encoder | StrPath | None) -> TreeVerifier:
        name = "zh" if language == "zh" else "en"
        if encoder == NO_ENCODER or language != name or (encoder is None and not has_default_encoder(language)):
            name += "-plain"
        return _load_trees(SHIPPED / name, name, encoder, device, cache)

    main = shipped(language, encoder)
    if language not in DEFAULT_ENCODERS:
        main.knows_language = False
        main.notice = (
            f"synet has no verifier for the language '{language}'. Triples are judged by spelling and by the words "
            "that their sentences share, with a model that learned from English and is unmeasured here. "
            "'synet dataset' and 'synet train' make one for your language."
        )
    elif main.encoder is None and encoder is None:
        main.notice = "Chinese is judged without an encoder. The extra 'torch' adds one, which helps a little."
    if main.notice:
        note(main.notice)
    if language not in DEFAULT_ENCODERS:
        return main
    # A few Chinese names in an English corpus are no reason to fetch the multilingual encoder, which is 470 MB.
    other = None if language == "zh" and encoder is None else NO_ENCODER
    return ScriptVerifier(main, language, lambda script: shipped(script, other))


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        settings = dict(json.loads((folder / MANIFEST).read_bytes()))
        settings["architecture"], version = str(settings["architecture"]), int(settings["format"])
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise InputError(folder, "this is not a model. Name a folder that 'synet train' wrote.") from error
    if version > FORMAT:
        raise InputError(folder, f"this model has format {version}, from a later synet. Upgrade synet.")
    return settings


def _load_trees(
    folder: Path, name: str, encoder: Encoder | StrPath | None, device: str, cache: StrPath | None
) -> TreeVerifier:
    settings = _read_manifest(folder)
    if missing := [field.name for field in fields(Manifest) if field.name not in settings]:
        raise InputError(folder / MANIFEST, f"'{missing[0]}' is missing. Copy or train the model again.")
    manifest = Manifest(**{field.name: settings[field.name] for field in fields(Manifest)})
    trees = Trees.load(folder / TREES)
    if manifest.encoder is None:
        return TreeVerifier(name, trees, manifest, None)
    if encoder == NO_ENCODER:
        raise InputError(folder, f"this model needs its encoder, {manifest.encoder}. Leave --encoder out.")
    if not isinstance(encoder, Encoder):
        encoder = Encoder.load(encoder or manifest.encoder, device=device, cache=cache)
    if not np.allclose(probe(encoder), manifest.probe, atol=0.03):
        raise SynetError(
            f"The verifier '{name}' was trained with {manifest.encoder}, and {encoder.name} is another encoder. "
            f"Name a copy of that one, or make a verifier for this one with 'synet train --encoder {encoder.name}'."
        )
    return TreeVerifier(name, trees, manifest, encoder)
