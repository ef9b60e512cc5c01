"""Finding a sentence's translation among candidates, and showing the words that decided it."""

from .alignment import Alignment, Links, align
from .corpus import Corpus, Pair, Side, axolotl
from .entries import Entry, Translation, UnknownWordError
from .files import lexicon_tsv, pharaoh_lines, read_corpus, read_queries
from .lexicon import Lexicon
from .model import Model
from .ranking import Outcome, Ranking, gap, rank
from .retrieval import retrieve, retrieve_from_pool
from .search import Index
from .spelling import Spelling
from .storage import MODELS, load, save
from .training import train

__all__ = [
    "MODELS",
    "Alignment",
    "Corpus",
    "Entry",
    "Index",
    "Lexicon",
    "Links",
    "Model",
    "Outcome",
    "Pair",
    "Ranking",
    "Side",
    "Spelling",
    "Translation",
    "UnknownWordError",
    "align",
    "axolotl",
    "gap",
    "lexicon_tsv",
    "load",
    "pharaoh_lines",
    "rank",
    "read_corpus",
    "read_queries",
    "retrieve",
    "retrieve_from_pool",
    "save",
    "train",
]
