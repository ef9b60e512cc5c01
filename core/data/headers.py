"""Column names: their canonical form, and finding the row that holds them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median_high

from ..errors import InputError
from .formats.grids import CellGrid, Record

SEARCHED_RECORDS = 50
_LONGEST_HEADING = 200
_OTHER_NAMES = {
    "question": (
        *("questions", "problem", "problems", "story", "stories", "wordproblem"),
        *("ques", "originaltext"),  # in copies of SVAMP and MAWPS
    ),
    "problem": ("problems", "question", "questions"),
    "answer": ("answers", "ans", "finalanswer", "finalans", "solution"),
    "id": (
        *("qid", "questionid", "problemid", "queryid", "taskid", "exampleid", "docid", "uid"),
        *("idx", "index", "question", "problem"),  # a whole question names its item too
    ),
    "nahuatl": ("nah", "nci"),
    "spanish": ("espanol", "castellano", "es", "spa"),
}


class ColumnError(InputError):
    """A table that asking which column is which may fix."""


@dataclass(frozen=True)
class WantedColumns:
    """The columns that a caller asks for, by canonical name."""

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    headings: Mapping[str, str] | None = None  # the file's own heading, where a person chose it

    def places(self, cells: Sequence[str]) -> dict[str, list[int]]:
        """Return where each wanted column stands in `cells`, if they are a header."""
        keys = [loose(cell) if len(cell) <= _LONGEST_HEADING else "" for cell in cells]
        keys = [key or f"column{index + 1}" for index, key in enumerate(keys)]
        spelled = {
            name: loose((self.headings or {}).get(name, name))
            for name in (*self.required, *self.optional)
        }
        places = {}
        for name, own in spelled.items():
            others = _OTHER_NAMES.get(own, ()) if name in self.required else ()
            for key in (own, *(other for other in others if other not in spelled.values())):
                if key in keys:
                    places[name] = [index for index, each in enumerate(keys) if each == key]
                    break
        return places


@dataclass(frozen=True)
class Header:
    """The record that names the columns, and the reading of the file in which it was found."""

    grid: CellGrid
    record: Record
    is_made_up: bool = False  # the file has none; its rows start after `record.line`

    @cached_property
    def is_spaced(self) -> bool:
        """Whether this file puts a space after its separators, as in `question, answer`."""
        return any(cell.startswith(" ") for cell in self.record.cells)


def canonical(heading: str) -> str:
    """Return a heading as the name of a column: `" Spanish 0 "` is `spanish_0`."""
    folded = unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING]).lower()
    return "_".join(re.findall(r"[^\W_]+", folded))


def find_header(grids: Sequence[CellGrid], wanted: WantedColumns) -> Header | None:
    """Return the row near the top that names every required column, and the most others."""
    best, best_score = None, (0, 0)
    for grid in grids:
        candidates = islice(grid.records(), 1) if grid.keyed else top_records(grid)
        for record in candidates:
            places = wanted.places(record.cells)
            if not places or not all(name in places for name in wanted.required):
                continue
            width = len(record.cells) if grid.separator else _filled(record)
            score = (len(places), width)
            if score > best_score and (best is None or _outranks(grid, record, best)):
                best, best_score = Header(grid, record), score
    return best


def guess_header(grids: Sequence[CellGrid]) -> Header | None:
    """Return the first full row of the grid that is most like a table, whatever its names."""
    best, best_score = None, (-1.0, False)
    for grid in grids:
        head = top_records(grid)
        if not head:
            continue
        if grid.keyed:
            return Header(grid, head[0])
        widths = Counter(len(record.cells) for record in head)
        width = max(widths, key=lambda each: (widths[each], each))
        # A title has fewer cells than a usual row. A header may lack one, over an index column.
        usual = median_high(map(_filled, head))
        enough = usual if usual <= 2 else usual - 1
        first = next(record for record in head if _filled(record) >= enough)
        if not grid.separator:
            return Header(grid, first)
        in_prose = any(cell.startswith(" ") for cell in first.cells[1:])
        regularity = widths[width] / len(head) if width > 1 else 0.0
        score = (regularity, not in_prose)
        if score > best_score:
            best, best_score = Header(grid, first), score
    return best


def below_title(guess: Header) -> Header | None:
    """Return the second row with text, if an empty line sets the first apart from it as a title."""
    head = top_records(guess.grid)
    is_apart = len(head) > 1 and head[1].line > head[0].line + 1 and not guess.grid.keyed
    return Header(guess.grid, head[1]) if is_apart else None


def column_names(name: str, cells: Sequence[str], wanted: WantedColumns) -> tuple[str, ...]:
    """Return a distinct canonical name for each heading. An empty one is `column_N`, from 1."""
    chosen = {}
    for column, indices in wanted.places(cells).items():
        if len(indices) > 1:
            places = " and ".join(str(index + 1) for index in indices)
            raise ColumnError(f"{name}: columns {places} are each called {column!r}. Rename one.")
        if indices[0] in chosen:
            raise ColumnError(f"{name}: column {indices[0] + 1} is chosen for two purposes.")
        chosen[indices[0]] = column
    names, taken = [], set(chosen.values())
    for index, cell in enumerate(cells):
        column = canonical(cell) or f"column_{index + 1}"
        while column in taken:
            column += "_again"
        names.append(chosen.get(index, column))
        taken.add(names[-1])
    return tuple(names)


def _outranks(grid: CellGrid, record: Record, best: Header) -> bool:
    """A later row displaces a header only if that was a title: one word, with a table below."""
    if grid.sheet != best.grid.sheet:
        return _filled(best.record) == 1
    short = all(len(cell.split(maxsplit=4)) <= 4 for cell in record.cells)
    return record.line <= best.record.line or short


def top_records(grid: CellGrid) -> list[Record]:
    """Return the first records of `grid` that have text. A header is looked for among them."""
    top = islice(grid.records(), 20 * SEARCHED_RECORDS)
    return list(islice(filter(_filled, top), SEARCHED_RECORDS))


def _filled(record: Record) -> int:
    return sum(bool(cell.strip()) for cell in record.cells)


def loose(heading: str) -> str:
    """Return what is left of a heading without case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading).lower()))
