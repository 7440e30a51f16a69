"""How the shipped models are made: data preparation, labels and training. Run one from the project's root."""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("SYNET_DATA", ROOT.parent / "shared" / "data"))
RUNS = ROOT / "runs"
"""Where recipes and benchmarks keep what they build. Git ignores it."""
