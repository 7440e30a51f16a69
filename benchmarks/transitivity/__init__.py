"""SYNET's tables 2, 3 and 4, with its baselines. Run `python -m benchmarks.transitivity --help`."""
