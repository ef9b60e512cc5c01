"""Finding a sentence's translation among candidates, and showing the words that decided it."""

from .alignment import align
from .corpus.files import read_corpus
from .corpus.pairs import Corpus, Pair, Side
from .lexicon.lookup import Lexicon
from .models.catalogue import load, save
from .ranking import gap, rank
from .retrieval import retrieve
from .spelling import Spelling
from .training.pipeline import train

__all__ = [
    "Corpus", "Lexicon", "Pair", "Side", "Spelling",
    "align", "gap", "load", "rank", "read_corpus", "retrieve", "save", "train",
]  # fmt: skip
