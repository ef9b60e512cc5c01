"""N-best lists that stand in one cell, as in `{"id": 7, "equations": […], "scores": […]}`."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...data.files import MAX_ROWS, check_limit
from ...data.headers import loose
from ...data.rows import TableRow
from ...data.tables import Table

_NOUNS = ("equation", "program", "candidate")
LIST_HEADINGS = (*(f"{noun}s" for noun in _NOUNS), "beams", "nbest", "ranking")
SCORE_HEADINGS = ("score", "scores", "logprob", "log_probability", "probability")
_SCORE_LIST_HEADINGS = ("scores", *SCORE_HEADINGS, "logprobs", "log_probs", "probabilities")
_CANDIDATE_KEYS = (
    *_NOUNS,
    *("text", "prediction", "expression", "formula", "generated_text", "output", "sequence"),
)
_ADDED = ("rank", "candidate", "score")
_NUMPY_LIST = re.compile(r"\[(?:\s*+-?\d[\d.]*+(?:e[-+]\d++)?+(?![^\s\]]))++\s*\]")  # has no commas
_PRINTED_PAIR = re.compile(r"\(('[^']*+'|\d++), (-?\d[\d.e+-]*+)\)")  # ('n0 - n1', -0.3)


def one_row_each(table: Table) -> Table:
    """The table with a row for each candidate. A table that has no lists is returned as it is.

    The rows of one list all keep its line, so that the report names the right place.
    """
    scores = next((name for name in _SCORE_LIST_HEADINGS if name in table.columns), "")
    column = _column_of_lists(table, scores)
    if not column:
        return table
    kept = tuple(name for name in table.columns if name not in (column, scores, *_ADDED))
    rows = []
    for row in table.rows:
        shared = {name: row[name] for name in kept}
        candidates, values = _items(row[column]) or [""], _items(row.get(scores))
        for rank, item in enumerate(candidates):
            # Scores that cannot be paired with the candidates are reported as no numbers.
            score = values[rank] if len(values) == len(candidates) else row.get(scores)
            candidate, score = _with_score(item, score)
            own = {"rank": str(rank), "candidate": _text(candidate), "score": _text(score)}
            rows.append(TableRow(row.line, shared | own, row.problem, row.lead))
        check_limit(table.report.name, len(rows), MAX_ROWS, "candidates")
    return replace(table, columns=(*kept, *_ADDED), rows=tuple(rows))


def _with_score(item: object, score: object) -> tuple[object, object]:
    """The candidate that an item of a list holds, and the item's own score, or else `score`."""
    match item:
        case dict():
            fields = {loose(key): value for key, value in item.items()}
            candidate = _first_of(fields, _CANDIDATE_KEYS, item)
            return candidate, _first_of(fields, SCORE_HEADINGS, score)
        case [str() | int() | list() as candidate, int() | float() as own_score]:
            return candidate, own_score
        case [float() as own_score, str() | list() as candidate]:
            return candidate, own_score
    return item, score


def _first_of(fields: Mapping[str, object], names: Sequence[str], default: object) -> object:
    """The value under the first of `names` that `fields` has. Its keys are `loose` headings."""
    return next((fields[key] for key in map(loose, names) if key in fields), default)


def _column_of_lists(table: Table, scores: str) -> str:
    """Under a singular heading, a list may be the tokens of one candidate. Its scores tell.

    Probabilities do not tell, since a decoder gives one for each token too.
    """
    names = [*LIST_HEADINGS, "predictions"]
    if scores in ("score", "scores") and _has_lists(table, scores):
        names += _NOUNS
    return next((name for name in names if name in table.columns and _has_lists(table, name)), "")


def _has_lists(table: Table, column: str) -> bool:
    first = next((row[column] for row in table.rows if row[column]), "")
    return _list_in(first) is not None


def _items(cell: str) -> list[Any]:
    """The items of a list. Any other text is one item."""
    items = _list_in(cell)
    if items is None:
        return [cell] if cell else []
    return items


def _list_in(cell: str) -> list[Any] | None:
    """A list as JSON writes it, or as Python or NumPy prints it."""
    if not cell.startswith("["):
        return None
    if _NUMPY_LIST.fullmatch(cell):
        return cell.strip("[]").split()
    if '"' not in cell:
        cell = _PRINTED_PAIR.sub(r"[\1, \2]", cell).replace("'", '"')
    try:
        return list(json.loads(cell))
    except (ValueError, RecursionError):
        return None


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()
