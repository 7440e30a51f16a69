"""Benchmarks. Run one from the project's root, as in `python -m benchmarks.mine`."""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("SYNET_DATA", ROOT.parent / "shared" / "data"))
RUNS = ROOT / "runs"
"""Where benchmarks keep what they build. Git ignores it."""
