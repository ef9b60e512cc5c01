"""A grid from objects with named fields: the records of JSON, Parquet or XML."""

import json
import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ..files import MAX_CELLS, MAX_COLUMNS, MAX_NESTING, check_limit
from ..headers import canonical
from .grids import CellGrid, Record, StoredNumber

_MAWPS_NAMES = {
    "iIndex": "id",
    "sQuestion": "question",
    "lEquations": "equation",
    "lSolutions": "answer",
}
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class UnreadableItem:
    """Holds the place of an item that could not be parsed."""

    reason: str


def object_grid(name: str, items: dict[int, Any], unit: str) -> CellGrid:
    """Return a row for each of `items`, which are keyed by their line or record number.

    The keys of the objects become the header. If no item is an object, each is a list of cells.
    """
    keyed = any(isinstance(item, dict) for item in items.values())
    columns: dict[str, int] = {}  # the place of each canonical name
    places: dict[str, int] = {}  # the same, by each spelling of a key
    records = []
    for line, item in items.items():
        problem = _problem(item, keyed)
        if problem:
            records.append(Record(line, [], problem))
            continue
        if not keyed:
            values = item if isinstance(item, list) else [item]
            records.append(Record(line, [_text(value) for value in values]))
            continue
        fields = _fields(item)
        for key in fields:
            if key not in places:
                places[key] = columns.setdefault(canonical(key), len(columns))
                check_limit(name, len(columns), MAX_COLUMNS, "columns")
                check_limit(name, len(columns) * len(items), MAX_CELLS, "cells")
        cells = [""] * len(columns)
        for key, value in fields.items():
            cells[places[key]] = _text(value)
        if len({places[key] for key in fields}) < len(fields):
            problem = "two of its keys have one name"
        records.append(Record(line, cells, problem))
    if keyed:
        records.insert(0, Record(0, list(columns)))
    return CellGrid(records.__iter__, unit=unit, keyed=keyed, height=len(items))


def _problem(item: Any, keyed: bool) -> str:
    if isinstance(item, UnreadableItem):
        return item.reason
    if _is_deeper_than(item, MAX_NESTING):
        return f"it is nested more than {MAX_NESTING} levels deep"
    if keyed and not isinstance(item, dict):
        return "it is not a JSON object"
    return ""


def _is_deeper_than(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    if levels == 0:
        return True
    parts = value.values() if isinstance(value, dict) else value
    return any(_is_deeper_than(part, levels - 1) for part in parts if not isinstance(part, str))


def _fields(item: dict[str, Any]) -> dict[str, Any]:
    """The object's fields as columns, also in the layouts of some well-known sources."""
    if isinstance(item.get("translation"), dict):  # Hugging Face: {"translation": {"es": …}}
        others = {key: value for key, value in item.items() if key != "translation"}
        return {**others, **item["translation"]}
    if "sQuestion" in item:  # MAWPS: {"sQuestion": "…", "lSolutions": [29.0]}
        return {_MAWPS_NAMES.get(key, key): _only_item(value) for key, value in item.items()}
    if "answer_number" in item:  # MGSM on Hugging Face, whose "answer" is null or a solution
        others = {key: value for key, value in item.items() if key != "answer_number"}
        return {**others, "answer": item["answer_number"]}
    if "resps" in item:  # lm-evaluation-harness: {"doc_id": 0, "resps": [["…"]]}
        return {**item, "resps": _only_item(_only_item(item["resps"]))}
    return item


def _only_item(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _text(value: Any) -> str:
    """A field's value as the text of a cell."""
    match value:
        case str():
            return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
        case None:
            return ""
        case float():
            return "" if math.isnan(value) else StoredNumber(json.dumps(value))
        case Decimal():
            return StoredNumber(value)
        case bool() | list() | dict():
            return _text(json.dumps(value, ensure_ascii=False, default=str))
        case bytes():
            return value.decode(errors="replace")
    return str(value)
