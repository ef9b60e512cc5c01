"""The benchmarks for retrieval: built in, and a person's own."""
