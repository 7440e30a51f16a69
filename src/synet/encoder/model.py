"""The encoder itself: texts in, pooled vectors out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from synet.core.files import StrPath
from synet.core.progress import bar
from synet.core.workers import run_jobs
from synet.encoder.cache import Texts, VectorCache
from synet.encoder.runtime import Runtime
from synet.records import Span
from synet.text.languages import ENGLISH, LANGUAGES

DEFAULT_ENCODERS = {code: language.encoder for code, language in LANGUAGES.items() if language.encoder}
_WITHOUT_TORCH = {ENGLISH.encoder}
"""The default encoders that come as ONNX. The others are converted from PyTorch."""
_JOB_CHARACTERS = 16_000  # under half a second
_TEXT_COST = 8  # the two special tokens, in characters


class Encoder:
    """A text's vectors depend on that text alone, never on what it is encoded with. They are computed once."""

    def __init__(self, runtime: Runtime, cache: VectorCache) -> None:
        self.name, self.revision, self.width = runtime.name, runtime.revision, runtime.width
        self._runtime, self._cache = runtime, cache

    @classmethod
    def load(
        cls,
        name: StrPath,
        *,
        revision: str | None = None,
        device: str = "cpu",
        cache: StrPath | None = None,
        int8: bool = True,
    ) -> "Encoder":
        """Open a Hugging Face model by its hub name or folder. With `cache`, vectors outlive it in that folder.

        `revision` is a commit on the hub. The default encoders are pinned to theirs.
        """
        runtime = Runtime(str(name), revision, device, int8)
        path = None if cache is None else Path(cache) / f"{runtime.fingerprint}.vectors"
        return cls(runtime, VectorCache(path, runtime.width))

    @cached_property
    def probe(self) -> list[float]:
        """A few numbers of one vector, which tell this encoder from any other, whatever its folder is called."""
        return [round(value, 3) for value in self.embed(["synonym"])[0, :16].tolist()]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """(n, width): the mean of each text's token vectors, at unit length."""
        return self.embed_spans([(text, None) for text in texts])

    def embed_mentions(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> np.ndarray:
        """(n, 1 + k, width): each text's vector, then those of its k spans."""
        wanted = [(text, span) for text, own in zip(texts, spans, strict=True) for span in (None, *own)]
        return self.embed_spans(wanted).reshape(len(texts), 1 + len(spans[0]) if len(spans) else 1, self.width)

    def embed_spans(self, spans: Sequence[tuple[str, Span | None]]) -> np.ndarray:
        """(n, width): the vector of each span in its text, or of the whole text for `None`.

        Each distinct text is encoded once. A span past the first 256 tokens gets its text's vector.
        """
        texts: dict[str, dict[Span | None, int]] = defaultdict(dict)
        first = [texts[text].setdefault(span, row) for row, (text, span) in enumerate(spans)]
        vectors = np.zeros((len(spans), self.width), np.float16)
        missing = self._cache.fill(list(texts.items()), vectors)
        shares = list(_share_out(missing))
        jobs = [([text for text, _ in share], [list(rows) for _, rows in share]) for share in shares]
        with bar("Encoding", len(missing)) as advance:
            for share, pooled in zip(shares, run_jobs(Runtime.pool, [self._runtime], jobs), strict=True):
                vectors[[row for _, rows in share for row in rows.values()]] = pooled
                self._cache.keep(share, vectors)
                advance(len(share))
        return (vectors if len(texts) == len(spans) else vectors[first]).astype(np.float32)


def _share_out(texts: Texts) -> Iterator[Texts]:
    """Jobs of about equal cost, each with texts of like length."""
    share: Texts = []
    characters = 0
    for entry in sorted(texts, key=lambda entry: -len(entry[0])):
        share.append(entry)
        characters += len(entry[0]) + _TEXT_COST
        if characters >= _JOB_CHARACTERS:
            yield share
            share, characters = [], 0
    if share:
        yield share


def has_default_encoder(language: str) -> bool:
    """Whether the language has an encoder that this installation can open."""
    name = DEFAULT_ENCODERS.get(language)
    return name is not None and (name in _WITHOUT_TORCH or find_spec("torch") is not None)


def default_encoder(language: str, *, device: str = "cpu", cache: StrPath | None = None) -> Encoder | None:
    """The encoder that the shipped models use for a language."""
    if not has_default_encoder(language):
        return None
    return Encoder.load(DEFAULT_ENCODERS[language], device=device, cache=cache)
