import numpy as np
import pytest

import synet
from synet.encoder import default_encoder

torch = pytest.importorskip("torch", reason="the GPU needs the extra 'torch'")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def test_the_encoder_agrees_with_the_processor():
    texts = ["car", "automobile", "The bank of the river was muddy."]
    on_gpu, on_cpu = (default_encoder("en", device=device).embed(texts) for device in ("cuda", "cpu"))
    assert np.vecdot(on_gpu, on_cpu).min() > 0.99


def test_mine_accepts_nearly_the_same_pairs(examples, tmp_path):
    def accepted(device):
        project = synet.mine(examples / "corpus", tmp_path / device, device=device, reproducible=True)
        return {frozenset((one.left, one.right)) for one in project.pairs() if one.status == "accepted"}

    on_gpu, on_cpu = accepted("cuda"), accepted("cpu")
    assert len(on_gpu & on_cpu) > 0.95 * len(on_gpu | on_cpu)


def test_a_gpu_that_cannot_be_reached_is_reported(cli, tmp_path):
    (triples := tmp_path / "triples.jsonl").write_text('{"left": "sofa", "bridge": "couch", "right": "settee"}\n')
    done = cli("judge", triples, "--device", "cuda", status=2, env={"CUDA_VISIBLE_DEVICES": ""})
    assert "--device cpu" in done.stderr
