"""The tokenizer and the network, which turn a few texts into pooled vectors."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from synet.core import simd
from synet.core.errors import InputError, SynetError
from synet.encoder.hub import turn_off_telemetry
from synet.encoder.networks import OnnxNetwork, PackedNetwork, check_device
from synet.encoder.weights import PACKED, EncoderFiles, locate
from synet.records import Span

MAX_TOKENS = 256


class Runtime:
    """It travels to another process as its name, and is opened there once."""

    def __init__(self, name: str, revision: str | None, device: str, int8: bool, packed: bool | None = None) -> None:
        """Our own kernels run a BERT if it is `packed`, which by default it is wherever they can."""
        turn_off_telemetry()
        check_device(device)
        self.name, self.device, self.int8 = name, device, int8 and device == "cpu"
        packed = simd.HAS_AVX2 if packed is None else packed
        files = locate(name, revision, int8=self.int8, packed=packed)
        try:
            self._open(files)
        except InputError:  # the damage may be in our own conversion
            self._open(locate(name, revision, int8=self.int8, packed=packed, anew=True))
        self.revision, self.fingerprint, self.width = files.revision, files.fingerprint, self._network.width
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.name, self.revision, self.device, self.int8)

    def _open(self, files: EncoderFiles) -> None:
        from tokenizers import Tokenizer

        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
            is_packed = files.network.name == PACKED
            self._network = PackedNetwork(files.network) if is_packed else OnnxNetwork(files.network, self.device)
        except SynetError:
            raise
        except Exception as error:  # neither library has an exception class of its own to catch
            raise InputError(self.name, f"this encoder cannot be read ({error}). Download it again.") from error

    def pool(self, texts: Sequence[str], spans: Sequence[Sequence[Span | None]]) -> np.ndarray:
        """(all spans, width): each span's mean token vector at unit length, text after text."""
        encoded = self._tokenizer.encode_batch(texts)
        starts = np.cumsum([0, *map(len, encoded)])
        states = self._network.states(np.fromiter(chain.from_iterable(one.ids for one in encoded), np.int64), starts)
        places = [
            (span and _tokens_within(one.offsets, span, start)) or range(start, start + len(one))
            for one, own, start in zip(encoded, spans, starts.tolist(), strict=False)
            for span in own
        ]
        tokens, ends = np.fromiter(chain.from_iterable(places), np.int64), np.cumsum([0, *map(len, places)])
        sums = csr_array((np.ones(len(tokens), np.float32), tokens, ends), (len(places), len(states))) @ states
        # Half precision is what the cache holds, so that a cached run gives the same result as a fresh one.
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float16)


@lru_cache(maxsize=2)
def _reopen(name: str, revision: str | None, device: str, int8: bool) -> Runtime:
    return Runtime(name, revision, device, int8)


def _tokens_within(offsets: list[Span], span: Span, first: int) -> list[int]:
    return [index for index, (start, end) in enumerate(offsets, first) if start < span[1] and end > span[0]]
