"""A trained model as one file, to keep or to pass on. Such a file is data, and nothing else."""

from .archive import SUFFIX, Bundle, read
from .exchange import export, install

__all__ = ["SUFFIX", "Bundle", "export", "install", "read"]
