"""Benchmarks. Run one from the project's root, as in `python -m benchmarks.mine`."""
