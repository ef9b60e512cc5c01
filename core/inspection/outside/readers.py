"""What a subject does for an outside model: read its candidates, work them out, and pick one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from ...data.decimals import Mark
from ...data.files import Report
from ...data.rows import TableRow
from ...data.tables import Table
from ...storage.runs import Run
from ..cases import Cases
from ..marking import AnswerKey, MarkedPrediction
from ..settings import ChoiceSetting, DecisionRule
from .prose import ProseAnswer, final_number

_PLACEHOLDER = re.compile(r"\b(?:n|num|number)_?(?=[0-9]+\b)", re.IGNORECASE)
_SPECIAL_TOKEN = re.compile(r"</?s>|<(?:pad|[bes]os)>|<\|\w{1,20}\|>|\bEO[FS]\b", re.IGNORECASE)
_LABEL = re.compile(r"\A(?:equation|expression|formula|program|answer) ?:\s*", re.IGNORECASE)


class WrittenCandidate(NamedTuple):
    """One candidate as the file has it."""

    text: str
    score: float  # NaN if the file gives none
    row: TableRow


@dataclass(frozen=True, slots=True)
class Submission:
    """What an outside model says on one item."""

    id: str
    candidates: Sequence[WrittenCandidate] = ()  # best first
    stated: MarkedPrediction | None = None  # its final answer, if it gives one apart from them
    cells: Mapping[str, str] = field(default_factory=dict)  # of the item's first row


@dataclass(slots=True)
class WorkedItem:
    """A submission's candidates, worked out. A candidate's rank is its place in the submission."""

    prediction: MarkedPrediction | None = None  # None if no candidate gives an answer
    rows: list[tuple[Any, ...]] = field(default_factory=list)
    """For each candidate that can be parsed: `CANDIDATE_COLUMNS`, then `candidate_columns`."""
    errors: dict[int, str] = field(default_factory=dict)  # why each other one cannot, by its rank
    columns: dict[str, Any] = field(default_factory=dict)  # the subject's own, in the run's items


class CandidateReader(ABC):
    """A subject's part in importing and exporting the candidates of runs on one set."""

    noun: str  # what a candidate is, such as "equation". It heads their column in an export
    forms: str  # how one may be written, for people
    candidate_columns: Sequence[str] = ()  # the subject's own, in the run's candidates
    settings: Sequence[ChoiceSetting] = ()  # how they are read, and the rule that picks among them

    @abstractmethod
    def work_out(self, submission: Submission, rule: DecisionRule) -> WorkedItem:
        """Parse and compute one item's candidates. `rule` has a value for each of `settings`."""

    @abstractmethod
    def examine(self, run: Run) -> Cases:
        """As `Subject.examine`, for a run made of worked items. Its settings include the rule."""

    @abstractmethod
    def export(self, run: Run) -> pd.DataFrame:
        """The candidates of one of our own runs, as an outside model would have to write them.

        It has a row for each of them, in order. Its columns are `noun`, `score`, and whatever else
        an import needs to find the same causes.
        """

    def reads_column(self, name: str) -> bool:
        """Whether a further column of the file means something to `work_out`, so is no slice."""
        return False

    def remarks(self) -> list[str]:
        """What a person should know of the items that have been worked out so far."""
        return []

    def answer_in(self, id: str, output: str) -> ProseAnswer:
        """The answer in a model's prose, written as the subject's `AnswerKey` marks it."""
        return final_number(output)

    def options(self, id: str) -> Sequence[str]:
        """What a model chooses among for an item, if anything."""
        return ()


def bare_candidate(text: str) -> str:
    """A candidate without what a decoder or a chatbot writes around it, such as `</s>`.

    `N_0`, `NUM_0` and `number0` all become `n0`.
    """
    text = _SPECIAL_TOKEN.sub(" ", text).strip().strip("`")
    text = _LABEL.sub("", text).removeprefix("<<").removesuffix(">>")  # as in GSM8K
    return _PLACEHOLDER.sub("n", text.strip("` \n").removesuffix("."))


def mark_texts(
    key: AnswerKey, ids: Sequence[str], texts: Sequence[str], mark: Mark = "."
) -> list[MarkedPrediction | None]:
    """Mark predictions that come from no table. `mark` is their decimal mark."""
    rows = tuple(TableRow(0, {"prediction": text}) for text in texts)
    return key.mark(Table(("prediction",), rows, Report(""), decimal_mark=mark), ids)
