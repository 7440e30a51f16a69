"""The tokenizer and the ONNX session, which turn a few texts into pooled vectors."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from synet.core.errors import InputError, SynetError
from synet.encoder.hub import turn_off_telemetry
from synet.encoder.weights import EncoderFiles, locate
from synet.records import Span

MAX_TOKENS = 256
_BATCH_TOKENS = {"cpu": 512, "cuda": 16_384}  # on a processor, a batch's activations stay in its cache
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class Runtime:
    """It travels to another process as its name, and is opened there once."""

    def __init__(self, name: str, revision: str | None, device: str, int8: bool) -> None:
        turn_off_telemetry()
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # the user's program may have imported it first
        if device not in _PROVIDERS:
            raise SynetError(f"There is no device '{device}'. Choose cpu or cuda.")
        if _PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise SynetError(
                "This ONNX Runtime has no CUDA. Install onnxruntime-gpu in its place, or use --device cpu."
            )
        self.name, self.device, self.int8 = name, device, int8 and device == "cpu"
        files = locate(name, revision, int8=self.int8)
        try:
            self._open(files)
        except InputError:  # the damage may be in our own conversion
            self._open(locate(name, revision, int8=self.int8, anew=True))
        self.revision, self.fingerprint = files.revision, files.fingerprint
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.width: int = self._run([self._tokenizer.encode("a").ids]).shape[-1]

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.name, self.revision, self.device, self.int8)

    def _open(self, files: EncoderFiles) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole jobs run side by side, which scales better
        options.log_severity_level = 3
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
            self._session = onnxruntime.InferenceSession(files.network, options, providers=[_PROVIDERS[self.device]])
        except Exception as error:  # neither library has an exception class of its own to catch
            raise InputError(self.name, f"this encoder cannot be read ({error}). Download it again.") from error

    def pool(self, texts: Sequence[str], spans: Sequence[Sequence[Span | None]]) -> np.ndarray:
        """(all spans, width): each span's mean token vector at unit length, text after text."""
        encoded = self._tokenizer.encode_batch(texts)
        starts = np.cumsum([0, *map(len, spans)]).tolist()
        sums = np.empty((starts[-1], self.width), np.float32)
        by_length = defaultdict(list)  # texts of one length go together, so that no padding is ever computed
        for index, tokens in enumerate(encoded):
            by_length[len(tokens)].append(index)
        for length, alike in by_length.items():
            size = max(1, _BATCH_TOKENS[self.device] // length)
            for batch in (alike[at : at + size] for at in range(0, len(alike), size)):
                for index, states in zip(batch, self._run([encoded[index].ids for index in batch]), strict=True):
                    for row, span in enumerate(spans[index], starts[index]):
                        inside = [] if span is None else _tokens_within(encoded[index].offsets, span)
                        sums[row] = (states[inside] if inside else states).sum(axis=0)
        # Half precision is what the cache holds, so that a cached run gives the same result as a fresh one.
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float16)

    def _run(self, tokens: list[list[int]]) -> np.ndarray:
        """(texts, tokens) ids to (texts, tokens, width) hidden states."""
        ids = np.array(tokens, np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: np.ndarray = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states


@lru_cache(maxsize=2)
def _reopen(name: str, revision: str | None, device: str, int8: bool) -> Runtime:
    return Runtime(name, revision, device, int8)


def _tokens_within(offsets: list[Span], span: Span) -> list[int]:
    return [index for index, (start, end) in enumerate(offsets) if start < span[1] and end > span[0]]
