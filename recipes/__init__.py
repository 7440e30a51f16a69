"""How the shipped models are made: data preparation, labels and training. `python -m recipes` rebuilds them all."""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("SYNET_DATA", ROOT.parent / "shared" / "data"))
WORDNET = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
RUNS = ROOT / "runs"
"""Where recipes and benchmarks keep what they build. Git ignores it."""
ENCODER_CACHE = RUNS / "encoder"
