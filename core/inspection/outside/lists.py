"""N-best lists that stand in one cell, as in `{"id": 7, "equations": […], "scores": […]}`."""

import json
import re
from dataclasses import replace
from typing import Any

from ...data.files import MAX_ROWS, check_limit
from ...data.headers import canonical
from ...data.rows import TableRow
from ...data.tables import Table

_NOUNS = ("equation", "program", "candidate")
LIST_HEADINGS = (*(f"{noun}s" for noun in _NOUNS), "beams", "nbest", "n_best", "ranking")
_CANDIDATE_KEYS = (*_NOUNS, "text", "prediction")
_ADDED = ("rank", "candidate", "score")
_NUMPY_LIST = re.compile(r"\[(?:\s*+-?\d[\d.]*+(?:e[-+]\d++)?+(?![^\s\]]))++\s*\]")  # has no commas


def one_row_each(table: Table) -> Table:
    """The table with a row for each candidate. A table that has no lists is returned as it is.

    The rows of one list all keep its line, so that the report names the right place.
    """
    scores = next((name for name in ("scores", "score") if name in table.columns), "")
    column = _column_of_lists(table, scores)
    if not column:
        return table
    kept = tuple(name for name in table.columns if name not in (column, scores, *_ADDED))
    rows = []
    for row in table.rows:
        shared = {name: row[name] for name in kept}
        candidates, values = _items(row[column]) or [""], _items(row.get(scores))
        for rank, candidate in enumerate(candidates):
            # Scores that cannot be paired with the candidates are reported as no numbers.
            score = values[rank] if len(values) == len(candidates) else row.get(scores)
            if isinstance(candidate, dict):
                fields = {canonical(key): value for key, value in candidate.items()}
                score = fields.get("score", score)
                candidate = next((fields[k] for k in _CANDIDATE_KEYS if k in fields), candidate)
            own = {"rank": str(rank), "candidate": _text(candidate), "score": _text(score)}
            rows.append(TableRow(row.line, shared | own, row.problem, row.lead))
        check_limit(table.report.name, len(rows), MAX_ROWS, "candidates")
    return replace(table, columns=(*kept, *_ADDED), rows=tuple(rows))


def _column_of_lists(table: Table, scores: str) -> str:
    """Under a singular heading, a list may be the tokens of one candidate. Its scores tell."""
    names = [*LIST_HEADINGS, "predictions"]
    if scores and _has_lists(table, scores):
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
    try:
        return list(json.loads(cell if '"' in cell else cell.replace("'", '"')))
    except (ValueError, RecursionError):
        return None


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()
