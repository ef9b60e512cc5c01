"""The addresses of the pages on parallel text. Choosing another corpus clears each of them."""

from dataclasses import dataclass
from enum import StrEnum

from ..address import View, belongs_to


@dataclass(frozen=True)
class CorpusView(View):
    """The choice of a model, and with it of the corpus that it learnt from."""

    model: str | None = None


class RetrievalTab(StrEnum):
    """The tabs of the Retrieval page."""

    RANKING = "Ranking"
    A_OR_B = "A or B?"
    WEIGHTS = "Weights and margins"
    EXPORT = "Export"


@dataclass(frozen=True)
class RetrievalView(CorpusView):
    """What the Retrieval page shows."""

    look: str | None = None  # the open tab
    weights: str | None = belongs_to("model")  # numbers, with commas between
    sentences: str | None = None  # "benchmark" or "own"
    # A benchmark's query
    benchmark: str | None = None
    leak_filter: bool = belongs_to("benchmark", default=False)
    words: str | None = None  # the lengths of the listed queries
    wrong: bool = False
    query: int | None = belongs_to("benchmark", "words", "wrong")
    # A typed query
    sentence: str | None = None
    candidates: str | None = None
    # The two candidates that are compared, and their heatmaps
    a: int | None = belongs_to("sentences", "query", "sentence", "candidates")
    b: int | None = belongs_to("sentences", "query", "sentence", "candidates")
    direction: str | None = None
    cell: str | None = belongs_to("model", "a", "b")  # as in `A_0_1`
    a_down: int | None = belongs_to("model", "a")  # the first word shown, of a long sentence
    a_across: int | None = belongs_to("a_down")
    b_down: int | None = belongs_to("model", "a", "b")
    b_across: int | None = belongs_to("b_down")

    def usual_tab(self) -> RetrievalTab:
        """The tab that shows what the address asks for, where it names no tab."""
        if self.a is not None or self.b is not None or (self.cell or "").startswith("B"):
            return RetrievalTab.A_OR_B
        if self.weights or self.benchmark == "leak":
            return RetrievalTab.WEIGHTS
        return RetrievalTab.RANKING


@dataclass(frozen=True)
class LexiconView(CorpusView):
    """What the Lexicon page shows."""

    look: str | None = None  # the open tab
    word: str | None = None
    language: str | None = None
    translation: int | None = belongs_to("model", "word", "language")  # its place, from 0
    dialect: str | None = None
    pairs: int | None = None
    rounds: int | None = belongs_to("model")


@dataclass(frozen=True)
class SearchView(CorpusView):
    """What the Search page shows."""

    text: str | None = None
    language: str | None = None
    dialect: str | None = None
    match: int | None = belongs_to("model", "text", "language", "dialect")  # from 1; 0 for none
    cell: str | None = belongs_to("match")  # as in `M_0_1`
    m_down: int | None = belongs_to("match")
    m_across: int | None = belongs_to("m_down")
