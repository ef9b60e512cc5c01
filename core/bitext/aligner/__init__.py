"""The HMM aligner of `hmm.py`, tuned for speed. Begin with `model.Aligner`.

Only `forward_backward.py` and `lifts.py` are compiled, and numba is imported with them.
"""
