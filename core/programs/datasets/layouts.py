"""Which columns of a table hold a problem's options, answer and gold program."""

import re
from dataclasses import dataclass
from itertools import count, takewhile
from string import ascii_lowercase

from ...data.tables import Table

_OPTIONS = ("options", "choices")
_ANSWERS = ("correct", "correct_answer", "correct_option", "answer", "answer_key", "label")
_PROGRAMS = ("linear_formula", "program", "annotated_formula")
HEADINGS = (*_OPTIONS, *_ANSWERS, *_PROGRAMS)
_ONE_OPTION = re.compile(r"(?:(?:option|choice|answer)s?_?)?([a-z])|(?:option|choice)s?_?(\d\d?)")


@dataclass(frozen=True)
class Layout:
    """The names of the columns to read. The table need not have them all."""

    options: str = "options"
    answer: str = "answer"
    program: str = "program"
    nested: str = ""  # for rows that have no `program`
    spread: tuple[str, ...] = ()  # a column for each option

    @classmethod
    def of(cls, table: Table) -> "Layout":
        """The layout that a table's headings suggest."""

        def first(names: tuple[str, ...], otherwise: str) -> str:
            return next((name for name in names if name in table.columns), otherwise)

        options = first(_OPTIONS, cls.options)
        return cls(
            options,
            first(_ANSWERS, cls.answer),
            first(_PROGRAMS, cls.program),
            "annotated_formula",
            () if options in table.columns else option_columns(table),
        )


def option_columns(table: Table) -> tuple[str, ...]:
    """Columns called `A`, `B`, … or `Option 1`, `Option 2`, …, in that order."""
    by_place = {}
    for column in table.columns:
        match = _ONE_OPTION.fullmatch(column)
        if match:
            letter, number = match.groups()
            by_place[int(number) if number else ascii_lowercase.index(letter) + 1] = column
    places = takewhile(lambda place: place in by_place, count(0 if 0 in by_place else 1))
    columns = tuple(by_place[place] for place in places)
    return columns if len(columns) > 1 else ()
