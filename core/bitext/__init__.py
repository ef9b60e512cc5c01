"""Finding a sentence's translation among candidates, and showing the words that decided it."""

from .alignment import align
from .corpus import Corpus, Pair, Side
from .files import read_corpus
from .lexicon import Lexicon
from .ranking import gap, rank
from .retrieval import retrieve
from .spelling import Spelling
from .storage import load, save
from .training import train

__all__ = [
    "Corpus", "Lexicon", "Pair", "Side", "Spelling",
    "align", "gap", "load", "rank", "read_corpus", "retrieve", "save", "train",
]  # fmt: skip
