"""Finding a sentence's translation among candidates, and showing the words that decided it.

Start with `ibm1.py`, which learns word translations, and `ranking.py`, which picks a sentence.

Each name below is imported when it is first used, so that the command line can list the kinds of
model without waiting for SciPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Corpus", "Lexicon", "Pair", "Side", "Spelling",
    "align", "gap", "load", "rank", "read_corpus", "retrieve", "save", "train",
]  # fmt: skip

if TYPE_CHECKING:
    from .alignment import align
    from .corpus.files import read_corpus
    from .corpus.pairs import Corpus, Pair, Side
    from .lexicon.lookup import Lexicon
    from .models.catalogue import load, save
    from .ranking import gap, rank
    from .retrieval import retrieve
    from .spelling import Spelling
    from .training.pipeline import train
else:
    _NAMES_BY_MODULE = {
        ".alignment": ["align"],
        ".corpus.files": ["read_corpus"],
        ".corpus.pairs": ["Corpus", "Pair", "Side"],
        ".lexicon.lookup": ["Lexicon"],
        ".models.catalogue": ["load", "save"],
        ".ranking": ["gap", "rank"],
        ".retrieval": ["retrieve"],
        ".spelling": ["Spelling"],
        ".training.pipeline": ["train"],
    }

    def __getattr__(name):
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
