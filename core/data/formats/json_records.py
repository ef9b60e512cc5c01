"""JSON and JSON Lines, in the shapes that data sets, pandas and web APIs give to a table."""

import json
import re
from collections.abc import Collection
from typing import Any

from ...errors import InputError
from ..files import MAX_CELLS, MAX_NESTING, MAX_ROWS, check_limit
from ..headers import canonical
from .grids import CellGrid
from .objects import UnreadableItem, object_grid

_START = re.compile(r'\s*(\{\s*"|\[\s*[{\["])')
_FIRST_OF_SEVERAL_LINES = re.compile(r"\s*+(.*+)\n\s*+\S")
_FIRST_RECORD = re.compile(r'\s*\[\s*(?:\[|(?P<key>\{\s*"[^"]{0,200}"\s*:))')
_NEXT_VALUE = re.compile(r"[^\s,]")
_DECODER = json.JSONDecoder(strict=False)  # which lets a string hold a raw tab


def is_json(text: str, suffix: str) -> bool:
    """Return whether `text`, from a file whose name ends in `suffix`, is JSON or JSON Lines."""
    if suffix in (".json", ".jsonl", ".ndjson"):
        return text.lstrip().startswith(("{", "["))
    return bool(_START.match(text))


def json_grid(name: str, text: str, wanted: Collection[str]) -> CellGrid:
    """Return the records in `text`. The column names in `wanted` say which way a table lies."""
    check_limit(name, text.count(","), MAX_CELLS, "values")
    check_limit(name, text.count("{") + text.count("["), 4 * MAX_ROWS, "objects and lists")
    first = _FIRST_OF_SEVERAL_LINES.match(text)
    if first and not isinstance(_parse_line(first[1]), UnreadableItem):  # JSON Lines
        check_limit(name, text.count("\n"), MAX_ROWS, "lines")
        lines = enumerate(text.split("\n"), start=1)
        parsed = {number: _parse_line(line) for number, line in lines if line.strip()}
        return object_grid(name, parsed, "line")
    check_limit(name, _estimate_records(text), MAX_ROWS, "records")
    values = _parse(name, text)
    items = _table_items(name, values[0], wanted) if len(values) == 1 else values
    check_limit(name, len(items), MAX_ROWS, "records")
    return object_grid(name, dict(enumerate(items, start=1)), "record")


def _estimate_records(text: str) -> int:
    """Count the items of a list before they take memory, by how the first one starts."""
    first = _FIRST_RECORD.match(text)
    if first:
        return text.count(first["key"] or "],")
    is_list_of_strings = "{" not in text and text.count("[") == 1
    return text.count('",') if is_list_of_strings else 0


def _parse_line(line: str) -> Any:
    try:
        return _DECODER.decode(line.rstrip().removesuffix(","))
    except json.JSONDecodeError as error:
        return UnreadableItem(f"it is not valid JSON at column {error.colno}")
    except (ValueError, RecursionError):
        return UnreadableItem("it is nested too deeply, or has a number too long")


def _parse(name: str, text: str) -> list[Any]:
    """Every value in `text`: one, or several that were printed one after another."""
    values = []
    start = _NEXT_VALUE.search(text)
    while start:
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            cause = error.msg
            if re.fullmatch(r",\s*[\]}]", text[text.rfind(",", 0, error.pos + 1) : error.pos + 1]):
                cause = "remove the comma before this closing bracket"
            raise InputError(f"{name} is not valid JSON at {place}: {cause}.") from error
        except RecursionError as error:
            raise InputError(f"{name} is nested more than {MAX_NESTING} levels deep.") from error
        except ValueError as error:
            raise InputError(f"{name} has a number too long to read.") from error
        values.append(value)
        start = _NEXT_VALUE.search(text, end)
    return values


def _is_keyed_by_id(value: dict[str, Any], wanted: Collection[str]) -> bool:
    """Whether no key names a column, and the values are all lists or all plain."""
    if len(value) < 2 or any(canonical(key) in wanted for key in value):
        return False
    kinds = {type(part) for part in value.values()}
    return kinds == {list} or not kinds & {list, dict}


def _table_items(name: str, value: Any, wanted: Collection[str]) -> list[Any]:
    """The rows of the table that one JSON value holds."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    lists = {key: part for key, part in value.items() if isinstance(part, list)}

    # {"columns": […], "data": [[…], …]}
    if "columns" in lists and "data" in lists:
        return [lists["columns"], *lists["data"]]

    # {"a1": 7, "a2": 12}, or with a list of candidates for each id
    if "predictions" in wanted and _is_keyed_by_id(value, wanted):
        return [{"id": key, "predictions": part} for key, part in value.items()]

    # {"version": 1, "data": [{…}, …]}
    tables = [key for key, part in lists.items() if part and isinstance(part[0], dict)]
    if len(tables) > 1:
        raise InputError(f"{name} holds several lists ({', '.join(tables)}). Keep one to a file.")
    if tables:
        return lists[tables[0]]

    # {"question": […], "answer": […]}
    if len(lists) == len(value):
        if len({len(part) for part in lists.values()}) > 1:
            sizes = ", ".join(f"{key}: {len(part)}" for key, part in lists.items())
            raise InputError(f"The columns of {name} differ in length ({sizes}).")
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]

    # {"question": "…", "answer": 7}
    if not all(isinstance(part, dict) for part in value.values()):
        return [value]

    # {"question": {"0": "…", …}, "answer": {"0": 7, …}}
    keys = list(dict.fromkeys(key for part in value.values() for key in part))
    if any(canonical(key) in wanted for key in value) or all(key.isdigit() for key in keys):
        check_limit(name, len(value) * len(keys), MAX_CELLS, "cells")
        return [{column: part.get(key) for column, part in value.items()} for key in keys]

    # {"a1": {"question": "…"}, "a2": {"question": "…"}}
    if "id" in map(canonical, keys):
        return list(value.values())
    return [{"id": key, **part} for key, part in value.items()]
