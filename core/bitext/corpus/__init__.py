"""Parallel text: sentence pairs, and the files that hold them."""
