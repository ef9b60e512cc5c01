"""Which columns of a table hold a problem's options, answer and gold program."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from ...data.tables import Table

_OPTIONS = ("options", "choices")
_ANSWERS = ("correct", "correct_answer", "correct_option", "answer", "answer_key", "label")
_PROGRAMS = ("linear_formula", "program", "annotated_formula")
HEADINGS = (*_OPTIONS, *_ANSWERS, *_PROGRAMS)
_ONE_OPTION = re.compile(r"(?:(?:option|choice|answer)s?_?)?([a-z])|(?:option|choice)s?_?(\d\d?)")


@dataclass(frozen=True)
class Layout:
    """The table need not have the columns named."""

    options: str = "options"
    answer: str = "answer"
    program: str = "program"
    nested: str = ""  # for rows that have no `program`
    spread: tuple[str, ...] = ()  # a column for each option

    @classmethod
    def of(cls, table: Table) -> "Layout":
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
    found = filter(None, map(_ONE_OPTION.fullmatch, table.columns))
    places = {int(m[2]) if m[2] else ascii_lowercase.index(m[1]) + 1: m[0] for m in found}
    start, columns = 0 if 0 in places else 1, list[str]()
    while start + len(columns) in places:
        columns.append(places[start + len(columns)])
    return tuple(columns) if len(columns) > 1 else ()
