"""The two ways to run a network: ONNX Runtime, and our own kernels."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from synet.core.errors import SynetError
from synet.encoder.bert import hidden_states
from synet.encoder.packing import load_packed

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_BATCH_TOKENS = {"cpu": 512, "cuda": 16_384}  # on a processor, a batch's activations stay in its cache


def check_device(device: str) -> None:
    if device not in PROVIDERS:
        raise SynetError(f"There is no device '{device}'. Choose cpu or cuda.")
    if device != "cpu":
        import onnxruntime

        if PROVIDERS[device] not in onnxruntime.get_available_providers():
            raise SynetError(
                "This ONNX Runtime has no CUDA. Install onnxruntime-gpu in its place, or use --device cpu."
            )


class OnnxNetwork:
    def __init__(self, path: Path, device: str) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # the user's program may have imported it first
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole jobs run side by side, which scales better
        options.log_severity_level = 3
        if device == "cuda":
            with redirect_stdout(sys.stderr):
                onnxruntime.preload_dlls()  # CUDA's libraries as pip installs them are on no search path
        self._session = onnxruntime.InferenceSession(path, options, providers=[PROVIDERS[device]])
        if PROVIDERS[device] not in self._session.get_providers():  # it has fallen back on the processor
            raise SynetError(
                "ONNX Runtime cannot start CUDA. Check the driver and run pip install 'onnxruntime-gpu[cuda,cudnn]', "
                "or use --device cpu."
            )
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._batch_tokens = _BATCH_TOKENS[device]
        self.width: int = self._run(np.zeros((1, 1), np.int64)).shape[-1]

    def states(self, ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """(tokens, width), for texts whose token `ids` begin at `starts`, which ends with the number of all."""
        states, lengths = np.empty((len(ids), self.width), np.float32), np.diff(starts)
        # Texts of one length go together, so that no padding is ever computed.
        for length in np.unique(lengths).tolist():
            places = starts[:-1][lengths == length, None] + np.arange(length)
            size = max(1, self._batch_tokens // length)
            for batch in (places[at : at + size] for at in range(0, len(places), size)):
                states[batch] = self._run(ids[batch])
        return states

    def _run(self, ids: np.ndarray) -> np.ndarray:
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: np.ndarray = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        return states


class PackedNetwork:
    def __init__(self, path: Path) -> None:
        self._bert = load_packed(path)
        self.width: int = self._bert.words.shape[1]

    def states(self, ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """As `OnnxNetwork.states`."""
        if ids.max() >= len(self._bert.words) or np.diff(starts).max() > len(self._bert.positions):
            raise SynetError("This encoder's tokenizer does not fit its network. Download the encoder again.")
        states: np.ndarray = hidden_states(self._bert, ids, starts)
        return states
