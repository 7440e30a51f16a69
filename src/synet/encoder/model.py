"""The encoder itself: texts in, pooled vectors out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from synet.encoder.cache import VectorCache
from synet.encoder.weights import locate
from synet.errors import InputError, SynetError
from synet.files import StrPath
from synet.progress import bar
from synet.records import Span
from synet.threads import thread_count

DEFAULT_ENCODERS = {
    "en": "Xenova/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
MAX_TOKENS = 256
_BATCH_TOKENS = 512  # a batch's activations stay in the processor's cache
_GPU_BATCH_TOKENS = 16_384
_CHUNK_TEXTS = 8192

Rows = dict[Span | None, int]
"""For one text, the output row of each wanted span. `None` stands for the whole text."""


class Encoder:
    """A text's vectors depend on that text alone, never on what it is encoded with. They are computed once."""

    def __init__(self, name: str, tokenizer: Any, session: Any, cache: VectorCache) -> None:
        self.name = name
        self._tokenizer, self._session, self._cache = tokenizer, session, cache
        self._inputs = [node.name for node in session.get_inputs()]
        self._batch_tokens = _GPU_BATCH_TOKENS if "CUDAExecutionProvider" in session.get_providers() else _BATCH_TOKENS
        self.width: int = self._run([tokenizer.encode("a").ids]).shape[-1]

    @classmethod
    def load(cls, name: StrPath, *, device: str = "cpu", cache: StrPath | None = None, int8: bool = True) -> "Encoder":
        """Open a Hugging Face model by its hub name or folder. With `cache`, vectors outlive it in that folder."""
        import onnxruntime
        from tokenizers import Tokenizer

        providers = _providers(device, onnxruntime.get_available_providers())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole batches run side by side, which scales better
        options.log_severity_level = 3
        files = locate(str(name), int8=int8 and device == "cpu")
        try:
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            session = onnxruntime.InferenceSession(files.network, options, providers=providers)
        except Exception as error:  # neither library has an exception class of its own to catch
            raise InputError(name, f"this encoder cannot be read ({error}). Download it again.") from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        store = VectorCache(None if cache is None else Path(cache) / f"{files.fingerprint}.sqlite")
        return cls(str(name), tokenizer, session, store)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """(n, width): the mean of each text's token vectors, at unit length."""
        return self.embed_spans([(text, None) for text in texts])

    def embed_mentions(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> np.ndarray:
        """(n, 1 + k, width): each text's vector, then those of its k spans."""
        wanted = [(text, span) for text, own in zip(texts, spans, strict=True) for span in (None, *own)]
        return self.embed_spans(wanted).reshape(len(texts), 1 + len(spans[0]) if len(spans) else 1, self.width)

    def embed_spans(self, spans: Sequence[tuple[str, Span | None]]) -> np.ndarray:
        """(n, width): the vector of each span in its text, or of the whole text for `None`.

        Each distinct text is encoded once. A span past the first `MAX_TOKENS` tokens gets its text's vector.
        """
        texts: dict[str, Rows] = defaultdict(dict)
        first = [texts[text].setdefault(span, row) for row, (text, span) in enumerate(spans)]
        # Half precision is what the cache holds, so that a cached run gives the same result as a fresh one.
        vectors = np.empty((len(spans), self.width), np.float16)
        work = list(texts.items())
        with bar("Encoding", len(work)) as advance, ThreadPoolExecutor(thread_count()) as pool:
            for start in range(0, len(work), _CHUNK_TEXTS):
                chunk = work[start : start + _CHUNK_TEXTS]
                missing = self._cache.fill(chunk, vectors)
                advance(len(chunk) - len(missing))
                for done in pool.map(lambda batch: self._encode(batch, vectors), self._batches(missing)):
                    advance(done)
                self._cache.keep(missing, vectors)
        return vectors[first].astype(np.float32)

    def _batches(self, texts: list[tuple[str, Rows]]) -> Iterator[list[tuple[Any, Rows]]]:
        """Texts of one length go together, so that no padding is ever computed."""
        by_length = defaultdict(list)
        for tokens, (_, rows) in zip(self._tokenizer.encode_batch([text for text, _ in texts]), texts, strict=True):
            by_length[len(tokens)].append((tokens, rows))
        for length, alike in by_length.items():
            size = max(1, self._batch_tokens // length)
            for start in range(0, len(alike), size):
                yield alike[start : start + size]

    def _encode(self, batch: list[tuple[Any, Rows]], vectors: np.ndarray) -> int:
        states = self._run([tokens.ids for tokens, _ in batch])
        places, sums = [], []
        for (tokens, rows), own in zip(batch, states, strict=True):
            for span, row in rows.items():
                inside = [] if span is None else _tokens_within(tokens.offsets, span)
                places.append(row)
                sums.append((own[inside] if inside else own).sum(axis=0))
        pooled = np.array(sums)
        vectors[places] = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return len(batch)

    def _run(self, tokens: list[list[int]]) -> np.ndarray:
        """(texts, tokens) ids to (texts, tokens, width) hidden states."""
        ids = np.array(tokens, np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: np.ndarray = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states


def _tokens_within(offsets: list[Span], span: Span) -> list[int]:
    return [index for index, (start, end) in enumerate(offsets) if start < span[1] and end > span[0]]


def _providers(device: str, available: list[str]) -> list[str]:
    if device not in ("cpu", "cuda"):
        raise SynetError(f"There is no device '{device}'. Choose cpu or cuda.")
    if device == "cuda" and "CUDAExecutionProvider" not in available:
        raise SynetError("This ONNX Runtime has no CUDA. Install onnxruntime-gpu in its place, or use --device cpu.")
    return ["CUDAExecutionProvider" if device == "cuda" else "CPUExecutionProvider"]


def has_default_encoder(language: str) -> bool:
    """English always has one, and Chinese only with the extra `torch`."""
    return language == "en" or (language in DEFAULT_ENCODERS and find_spec("torch") is not None)


def default_encoder(language: str, *, device: str = "cpu", cache: StrPath | None = None) -> Encoder | None:
    """The encoder that the shipped models use for a language."""
    if not has_default_encoder(language):
        return None
    return Encoder.load(DEFAULT_ENCODERS[language], device=device, cache=cache)
