"""`judge` beside SYNET in float32 PyTorch, on 3,000 triples: `python -m benchmarks.verifier.speed [--every N]`.

Both use MiniLM-L6. SYNET takes batches of 32 triples, whose sentences it sorts by length. Its time does not depend on
its weights, so it is untrained. With `--every N` it judges every Nth batch, and its time is scaled to all of them.
"""

import argparse
import subprocess
import sys
import time

import torch

from recipes.verifier import data
from synet.core.threads import thread_count
from synet.verifier import judge
from synet.verifier.synet import Settings
from synet.verifier.synet.model import Synet
from synet.verifier.synet.stored import NetworkVerifier
from synet.verifier.synet.transformer import TransformerEncoder
from synet.verifier.triples import write_triples

COUNT, BATCH = 3000, 32


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--every", type=int, default=1)
    every = parser.parse_args().every
    triples = data.triples_in("en", "test")[:COUNT]
    path = data.FOLDER / "speed.jsonl"
    write_triples(triples, path)

    judge(triples[:1])  # downloads and quantises the encoder, if that is still to do
    start = time.perf_counter()
    judge(triples)
    api = time.perf_counter() - start
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "synet", "judge", path], check=True, capture_output=True)
    command = time.perf_counter() - start

    torch.set_num_threads(thread_count())
    settings = Settings(encoder="sentence-transformers/all-MiniLM-L6-v2")
    peer = NetworkVerifier(Synet(settings, TransformerEncoder.load(settings)), "SYNET")
    peer.judge(triples[:2])
    batches = [triples[at : at + BATCH] for at in range(0, COUNT, BATCH)][::every]
    start = time.perf_counter()
    for batch in batches:
        peer.judge(batch)
    synet = (time.perf_counter() - start) * COUNT / sum(map(len, batches))

    print(f"SYNET, already loaded ({sum(map(len, batches)):,} triples timed): {synet:.1f} s")
    print(f"synet.judge, with loading its model: {api:.1f} s, {synet / api:.1f} times as fast")
    print(f"synet judge, the whole command: {command:.1f} s, {synet / command:.1f} times as fast")


if __name__ == "__main__":
    main()
