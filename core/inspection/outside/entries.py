"""From the rows of a file of predictions to what it says on each item, with a report by line."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from math import isnan, nan

from ...data.rows import TableRow
from ...data.tables import Table
from ..marking import AnswerKey, MarkedPrediction
from ..settings import DecisionRule
from .layout import floats_in, item_ids, score_column
from .prose import named_number
from .readers import CandidateReader, Submission, WrittenCandidate, mark_texts
from .roles import ColumnRoles, mark_prose

MAX_CANDIDATES = 100  # for one item
_LISTED = 8  # ids of one trouble, and lines of one id


class Trouble(StrEnum):
    """What can be wrong in a file, in the order of the report."""

    MISSING = "Missing ids, counted as wrong"
    LEFT_OUT = "Missing ids, left out"
    UNKNOWN = "Ids that the set lacks, not counted"
    REPEATED = "Ids repeated with the same prediction, counted once"
    AT_ODDS = "Ids repeated with different predictions, counted as wrong"
    UNORDERED = (
        "Ids whose candidates have no order, counted as wrong. Give each a 'rank' or a 'score'"
    )
    UNREAD = "Predictions that are blank or not {expected}, counted as wrong"
    UNMARKED = (
        "Outputs with the right number after the word “answer”, counted as wrong, since the rule "
        "takes another. Ask the model to end with #### and its answer"
    )
    UNPARSED = "Candidates that cannot be parsed, kept as they are written"
    UNRANKED = "Ranks that are not numbers, put last"
    UNSCORED = "Scores that are not numbers, left empty"
    TOO_MANY = f"Ids with over {MAX_CANDIDATES} candidates, of which the later ones are left out"
    UNSURE = "Confidences that are not from 0 to 1, left out of calibration"


class TroubleReport:
    """The troubles of one file, each with its ids and their lines."""

    def __init__(self, unit: str, expected: str) -> None:
        self._unit, self._expected = unit, expected
        self._lines: dict[Trouble, dict[str, list[int]]] = defaultdict(dict)

    def add(self, trouble: Trouble, id: str, rows: Iterable[TableRow] = ()) -> None:
        """Note a trouble with an id, in these rows of the file."""
        self._lines[trouble].setdefault(id, []).extend(row.line for row in rows)

    def messages(self) -> list[str]:
        """A sentence for each trouble, with its count and its first few ids."""
        messages = []
        for trouble in Trouble:
            lines = self._lines[trouble]
            listed = [self._place(id, lines[id]) for id in list(lines)[:_LISTED]]
            if len(lines) > _LISTED:
                listed.append("…")
            if listed:
                what = trouble.format(expected=self._expected)
                messages.append(f"{what} ({len(lines):,}): {', '.join(listed)}")
        return messages

    def _place(self, id: str, lines: list[int]) -> str:
        if not lines:
            return id
        numbers = ", ".join(map(str, sorted(set(lines))[:_LISTED]))
        return f"{id[:40] or 'a blank id'} ({self._unit} {numbers})"


@dataclass(frozen=True, slots=True)
class FileEntry:
    """All that a file says on one item."""

    submission: Submission
    rows: Sequence[TableRow] = ()  # best first. There are none for a missing id
    confidence: float = nan
    is_at_odds: bool = False  # its rows contradict each other, so none of them counts

    def cell(self, column: str) -> str:
        """The first text that its rows have in a column."""
        return next((row[column] for row in self.rows if row.get(column)), "")


class FileEntries:
    """The rows of a file, by the id of their item."""

    def __init__(
        self,
        table: Table,
        key: AnswerKey,
        reader: CandidateReader | None,
        rule: DecisionRule,
        report: TroubleReport,
    ) -> None:
        self._table, self._key, self._report = table, key, report
        ids = item_ids(table, key)
        self.places: dict[str, list[int]] = {}
        for place, id in enumerate(ids):
            self.places.setdefault(id, []).append(place)
        for id, places in self.places.items():
            if id not in key.questions:
                report.add(Trouble.UNKNOWN, id, self._rows(places))

        roles = ColumnRoles(table, ids, key, reader, rule)
        self.columns, self.remarks = roles.columns, roles.remarks
        self._marks = self._marked_predictions(ids)
        if self.columns.output and not self.columns.candidate:
            self._mark_outputs(ids, reader)
        self._confidences = floats_in(table, "confidence")
        if self.columns.candidate:
            self._score_column = score_column(table)
            self._ranks = floats_in(table, "rank")
            self._scores = floats_in(table, self._score_column)

    def entry(self, id: str) -> FileEntry:
        """What the file says on one item. Its troubles go into the report."""
        places = self.places.get(id)
        if places is None:
            return FileEntry(Submission(id))
        kept = self._in_order(id, places) if self.columns.candidate else self._once(id, places)
        if kept is None:
            trouble = Trouble.UNORDERED if self._lacks_order() else Trouble.AT_ODDS
            self._report.add(trouble, id, self._rows(places))
            return FileEntry(Submission(id), self._rows(places), is_at_odds=True)
        rows, column = self._rows(kept), self.columns.candidate
        candidates = []
        if any(row.get(column) for row in rows):  # a blank among them still keeps its rank
            pairs = zip(kept, rows, strict=True)
            candidates = [WrittenCandidate(row[column], self._scores[at], row) for at, row in pairs]
        submission = Submission(id, candidates, self._marks[kept[0]], rows[0].cells)
        return FileEntry(submission, rows, self._confidences[kept[0]])

    def _lacks_order(self) -> bool:
        """Whether the file has candidates, and no column that says which of them is best."""
        if not self.columns.candidate:
            return False
        return "rank" not in self._table.columns and not self._score_column

    def _rows(self, places: Iterable[int]) -> list[TableRow]:
        return [self._table.rows[place] for place in places]

    def _marked_predictions(self, ids: Sequence[str]) -> list[MarkedPrediction | None]:
        column = self.columns.prediction
        if not column:
            return [None] * len(ids)
        rows = tuple(TableRow(row.line, {"prediction": row[column]}) for row in self._table.rows)
        return self._key.mark(replace(self._table, columns=("prediction",), rows=rows), ids)

    def _mark_outputs(self, ids: Sequence[str], reader: CandidateReader | None) -> None:
        """Where a row states no prediction, take it from the prose."""
        outputs = self._table.column(self.columns.output)
        by_rule = mark_prose(self._key, reader, ids, outputs)
        named = mark_texts(self._key, ids, list(map(named_number, outputs)))
        for place, (mark, other) in enumerate(zip(by_rule, named, strict=True)):
            if self._marks[place] is None:
                self._marks[place] = mark
                if mark and other and other.correct and not mark.correct:
                    self._report.add(Trouble.UNMARKED, ids[place], self._rows([place]))

    def _once(self, id: str, places: list[int]) -> list[int] | None:
        """The place of an item's only prediction, or None if it has several that differ."""
        if len({self._marks[place] for place in places}) > 1:
            return None
        if len(places) > 1:
            self._report.add(Trouble.REPEATED, id, self._rows(places))
        return places[:1]

    def _in_order(self, id: str, places: list[int]) -> list[int] | None:
        """The places of an item's candidates, best first; or None if two claim the same rank."""
        rows, column = self._table.rows, self.columns.candidate
        # The table's own report has the rows that could not be read.
        places = [place for place in places if not rows[place].problem] or places[:1]
        for place in places:
            if isnan(self._ranks[place]) and rows[place].get("rank"):
                self._report.add(Trouble.UNRANKED, id, [rows[place]])
            if isnan(self._scores[place]) and rows[place].get(self._score_column):
                self._report.add(Trouble.UNSCORED, id, [rows[place]])

        kept: list[int] = []
        seen: dict[tuple[float, str], int] = {}
        for place in sorted(places, key=self._standing):
            same = seen.setdefault((self._standing(place), rows[place][column]), place)
            if same != place:
                self._report.add(Trouble.REPEATED, id, [rows[same], rows[place]])
            elif kept and self._is_undecided(kept[-1], place):
                return None
            else:
                kept.append(place)
        if len(kept) > MAX_CANDIDATES:
            self._report.add(Trouble.TOO_MANY, id, self._rows(kept[MAX_CANDIDATES:]))
        return kept[:MAX_CANDIDATES]

    def _standing(self, place: int) -> float:
        """Lower is better: the rank or, in a file without ranks, the score turned negative."""
        value = self._ranks[place] if "rank" in self._table.columns else -self._scores[place]
        return float("inf") if isnan(value) else value

    def _is_undecided(self, earlier: int, later: int) -> bool:
        """Whether two candidates claim one place. Equal scores are a tie, and no fault."""
        if self._standing(earlier) != self._standing(later):
            return False
        is_put_last = isnan(self._ranks[later]) and self._table.rows[later].get("rank")
        return not is_put_last and self._scores[earlier] != self._scores[later]
