"""The benchmark of the corpus tools. Run it with `python -m benchmarks.corpus`."""
