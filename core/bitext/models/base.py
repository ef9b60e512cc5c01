"""What all retrieval models have in common: a score is a weighted sum of named signals."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ...progress import Progress
from ...scores import Accuracy
from ...storage.store import Artefact
from ..corpus.pairs import Corpus, Side
from ..fast.arrays import Floats, Scores
from ..spelling import Spelling
from ..tokens import Word, folded_words, plain_tokens
from ..training.monitor import TrainingMonitor
from .kinds import Capability

if TYPE_CHECKING:
    from ..aligner.model import Aligner
    from ..lexicon.source import LexiconSource

ShareRows = Callable[[slice], Floats]
"""Gives some rows of one pair's (target words, 1 + source words) matrix. Each row sums to 1.

A row says how much of that target word is owed to NULL, and to each source word. The whole matrix
of a very long pair would not fit in memory.
"""


@dataclass(frozen=True)
class Signal:
    """One kind of evidence that a candidate translates a query."""

    key: str  # stored in models and runs
    title: str
    meaning: str


class Familiarity(StrEnum):
    """How well a model knows a word."""

    SEEN = "seen"
    PIECES = "unseen, but most of its pieces are known"
    UNSEEN = "unseen"


class WeightFitting(Enum):
    """How a kind's signal weights are chosen. `training/weights.py` has the methods."""

    FIXED = auto()
    GRID_SEARCH = auto()
    SOFTMAX = auto()


@dataclass(frozen=True)
class PieceLink:
    """One pair of pieces inside a pair of words."""

    target: str
    source: str
    probability: float  # t(target | source)
    lift: float
    share: float  # of the link between the two words


class Scorer(ABC):
    """One kind of retrieval model. It measures the signals between queries and candidates.

    A subclass sets `signals` and `starting_weights`, and writes the four abstract methods. All the
    rest has a default.
    """

    signals: ClassVar[tuple[Signal, ...]]
    starting_weights: ClassVar[tuple[float, ...]]  # a corpus too small to fit any keeps these
    weight_fitting: ClassVar[WeightFitting] = WeightFitting.SOFTMAX
    capabilities: ClassVar[Collection[Capability]] = ()
    settings: ClassVar[Mapping[str, Any]] = {}  # recorded in each stored model's manifest
    base_model: ClassVar[str | None] = None  # the pretrained weights that it downloads, if any
    base_megabytes: ClassVar[float] = 0  # the memory that those take
    learns_from_pairs: ClassVar[bool] = True  # False if it stays as its authors trained it
    can_ship: ClassVar[bool] = True  # False if a model is too large to come with the project

    @classmethod
    @abstractmethod
    def train(cls, corpus: Corpus, monitor: TrainingMonitor) -> Self:
        """Learn from `corpus`, and report the progress to `monitor`."""

    @classmethod
    @abstractmethod
    def unpack(cls, artefact: Artefact, corpus: Corpus, progress: Progress) -> Self:
        """The reverse of `pack`, for a model that was trained on `corpus`.

        The files may be a stranger's, so check them, as with the functions in `packing.py`.
        """

    @abstractmethod
    def read(self, texts: Sequence[str], side: Side) -> Any:
        """The texts made ready for `compare`, which may then be called on them many times."""

    @abstractmethod
    def compare(self, queries: Any, candidates: Any) -> Floats:
        """(queries, candidates, signals), from what `read` returned for each side."""

    def pack(self) -> dict[str, bytes]:
        """What training learnt, as files by their names."""
        return {}

    @property
    def training_notes(self) -> list[str]:
        """Sentences that the person who trained it should read."""
        return []

    def download(self, progress: Progress) -> None:  # noqa: B027
        """Fetch the `base_model` ahead of its first use, so that a page can show the progress."""

    def words(self, text: str, side: Side) -> list[Word]:
        """The tokens of a text, as this model cuts it."""
        return folded_words(text, Spelling.PLAIN)

    def content_words(self, text: str, side: Side) -> list[Word]:
        """`words` without the punctuation."""
        return [word for word in self.words(text, side) if not word.is_punctuation]

    def familiarity(self, word: Word, side: Side) -> Familiarity:
        """Whether training saw the word. A model with no list of words has seen them all."""
        return Familiarity.SEEN

    def knows_any(self, words: Sequence[Word], side: Side) -> bool:
        """Whether any of these words is known, whole or by its pieces."""
        return any(self.familiarity(word, side) is not Familiarity.UNSEEN for word in words)

    def language_fit(self, text: str, side: Side, corpus: Corpus) -> float:
        """How much `text` looks like one language of the training `corpus`, for Search to choose.

        Loanwords stand on both sides of a corpus, so this asks how common the words are there.
        """
        counts = corpus.word_counts[side]
        total = counts.total()
        return sum(math.log((counts[word] + 0.1) / total) for word in plain_tokens(text))

    def by_word(self, query: str, candidate: str) -> dict[str, Floats]:
        """For each signal that is a sum over the query's words, the term of each word."""
        return {}

    # Each method below is called only if `capabilities` has its `Capability`.

    def shares(
        self, targets: Sequence[str], sources: Sequence[str], side: Side
    ) -> Iterator[ShareRows]:
        """For each pair of texts, how its target words are shared out. They are of `side`."""
        raise NotImplementedError

    def word_aligner(self) -> "Aligner":
        """The trained aligner, which aligns and scores pairs with their word order."""
        raise NotImplementedError

    lexicon_method: ClassVar[str] = ""  # a sentence that says how its lexicon treats word forms

    def lexicon(self, corpus: Corpus) -> "LexiconSource":
        """The translations of the words of `corpus`, which the model was trained on."""
        raise NotImplementedError

    def piece_links(self, target: Word, source: Word, side: Side) -> list[PieceLink]:
        """The pairs of pieces that make up one cell of an alignment, strongest first."""
        raise NotImplementedError

    def encoder_tokens(self, text: str) -> list[list[str]]:
        """Each word of `text`, as the tokens that a pretrained encoder reads in its place."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class RetrievalModel:
    """A trained scorer, with the weights that turn its signals into one score."""

    kind: str  # its name in `kinds.REGISTRY`
    scorer: Scorer
    weights: tuple[float, ...]  # one for each signal
    sharpness: float  # confidence is the softmax of the scores times this
    corpus: Corpus  # what it was trained on
    fingerprint: str = ""  # of its artefact, if it has one
    held_out: Accuracy | None = None  # 1 of 10, on the pairs that the weights were fitted on

    @property
    def signals(self) -> tuple[Signal, ...]:
        """Its signals, in the order of its weights."""
        return self.scorer.signals

    def can(self, capability: Capability) -> bool:
        """Whether the model has this capability."""
        return capability in self.scorer.capabilities

    def measure(self, queries: Sequence[str], candidates: Sequence[str]) -> Floats:
        """The signals of every query with every candidate, as (queries, candidates, signals)."""
        read = self.scorer.read
        return self.scorer.compare(read(queries, Side.QUERY), read(candidates, Side.CANDIDATE))

    def score(self, signals: Floats) -> Scores:
        """The weighted sum of signals, which lie along the last axis."""
        return np.asarray(signals @ np.array(self.weights))
