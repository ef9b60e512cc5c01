"""Noticing a file of predictions that was made for another set.

The ids cannot show this, because many sets simply count their cases from 0.
"""

import re

from ...data.headers import canonical
from ...data.tables import Table
from .. import catalogue
from ..marking import AnswerKey
from .layout import item_ids

_ADVICE = "Check that you chose the right set."


def warnings(table: Table, subject: str, dataset: str, key: AnswerKey) -> list[str]:
    """A sentence for each sign that the table holds no answers to the set `dataset`."""
    title = catalogue.set_title(subject, dataset)
    found = []
    named = _set_in_name(table.report.name, subject)
    if named and named != dataset:
        found.append(
            f"The file is named after the set “{catalogue.set_title(subject, named)}”, but it is "
            f"marked against “{title}”. {_ADVICE}"
        )
    if _has_other_questions(table, key):
        found.append(f"Most questions in the file are not those of “{title}”. {_ADVICE}")
    return found


def _set_in_name(file_name: str, subject: str) -> str | None:
    """The set in the name of a template or an example that was downloaded from the app."""
    fitting = [
        name
        for name in catalogue.sets(subject)
        if re.match(rf"{re.escape(name)}-(predictions|.+-beams)\b", file_name)
    ]
    return max(fitting, key=len, default=None)  # `test-pool` goes before `test`


def _has_other_questions(table: Table, key: AnswerKey) -> bool:
    """Whether the table has the template's column of questions, and most of them differ."""
    column = canonical(key.header[0])
    if column not in table.columns:
        return False
    are_alike = [
        _are_alike(written, key.questions[id][0])
        for id, written in zip(item_ids(table, key), table.column(column), strict=True)
        if written and id in key.questions
    ]
    return sum(are_alike) < len(are_alike) / 2


def _are_alike(written: str, question: str) -> bool:
    """Whether `written` has half of the question's words. It may be masked, or part of a prompt."""
    words = set(re.findall(r"\w+", question.casefold()))
    shared = words.intersection(re.findall(r"\w+", written.casefold()))
    return len(shared) >= len(words) / 2
