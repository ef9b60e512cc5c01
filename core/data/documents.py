"""JSON and JSON Lines as a table, in the shapes that data sets, pandas and web APIs give them."""

import json
import math
import re
from typing import Any

from ..errors import InputError
from .files import MAX_CELLS, MAX_COLUMNS, MAX_NESTING, MAX_ROWS, Upload, check_limit
from .grids import Grid, Record, StoredNumber
from .headers import canonical

_START = re.compile(r'\s*(\{\s*"|\[\s*[{\["])')
_OPENING = re.compile(r"(?:\s*+(?:```\w*|//.*)\n)++")
_STRING_OR_SPARE_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])')
_FIRST_RECORD = re.compile(r'\s*\[\s*(?:\[|(?P<key>\{\s*"[^"]{0,200}"\s*:))')
_GAP = re.compile(r"[\s,]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)  # which lets a string hold a raw tab


class _Unreadable(str):
    """Stands in for a line that is not JSON, and says why."""


def unwrap(text: str) -> str:
    """Blank the code fence or `//` comment around a copied table. Lines keep their numbers."""
    if opening := _OPENING.match(text):
        return (
            "\n" * opening[0].count("\n")
            + text[opening.end() :].rstrip().removesuffix("```")
            + "\n"
        )
    return text


def is_json(file: Upload, text: str) -> bool:
    named = file.suffix in (".json", ".jsonl", ".ndjson") and text.lstrip().startswith(("{", "["))
    return named or bool(_START.match(text))


def json_grid(name: str, text: str, wanted: frozenset[str]) -> Grid:
    """The records in `text`. The column names in `wanted` settle which way a table is turned."""
    check_limit(name, text.count(","), MAX_CELLS, "values")
    check_limit(name, text.count("{") + text.count("["), 4 * MAX_ROWS, "objects and lists")
    if _is_json_lines(text):
        check_limit(name, text.count("\n"), MAX_ROWS, "lines")
        lines = enumerate(text.split("\n"), start=1)
        return _grid(name, {n: _parse_line(line) for n, line in lines if line.strip()}, "line")
    check_limit(name, _records_in(text), MAX_ROWS, "records")
    values = _parse(name, text)
    items = _items(name, values[0], wanted) if len(values) == 1 else values
    check_limit(name, len(items), MAX_ROWS, "records")
    return _grid(name, dict(enumerate(items, start=1)), "record")


def _records_in(text: str) -> int:
    """How many items a list has, counted before they take memory, by how the first one starts."""
    if first := _FIRST_RECORD.match(text):
        return text.count(first["key"]) if first["key"] else text.count("],")
    return 0 if "{" in text or text.count("[") > 1 else text.count('",')


def _is_json_lines(text: str) -> bool:
    """Whether the first lines are mostly whole values, and not the inside of one large value."""
    head = [line.strip(" \t,") for line in text.lstrip().split("\n", 20)[:20] if line.strip()]
    whole = [line[:1] + line[-1:] in ("{}", "[]") for line in head]
    opens_more = head[0] == "{" or head[0].count("[") > head[0].count("]")
    if head[0].startswith("[{") or (opens_more and not whole[0]):
        return False
    return len(head) > 1 and 2 * sum(whole) >= len(head)


def _parse_line(line: str) -> Any:
    try:
        return _DECODER.decode(line.rstrip().removesuffix(","))
    except json.JSONDecodeError as error:
        if (mended := _without_spare_commas(line)) != line:
            return _parse_line(mended)
        return _Unreadable(f"it is not valid JSON at column {error.colno}")
    except (ValueError, RecursionError):
        return _Unreadable("it is nested too deeply, or has a number too long")


def _parse(name: str, text: str) -> list[Any]:
    """Every value in `text`: one, or several that were printed one after another."""
    values, position = [], len(text) - len(text.lstrip())
    while position < len(text):
        try:
            value, end = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            if (mended := _without_spare_commas(text)) != text:
                return _parse(name, mended)
            place = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"{name} is not valid JSON at {place}: {error.msg}.") from error
        except RecursionError as error:
            raise InputError(f"{name} is nested more than {MAX_NESTING} levels deep.") from error
        except ValueError as error:
            raise InputError(f"{name} has a number too long to read.") from error
        values.append(value)
        position = gap.end() if (gap := _GAP.match(text, end)) else end
    return values


def _without_spare_commas(text: str) -> str:
    """Blank each comma that directly precedes a closing bracket, but for runs of them."""
    if re.search(r",\s*+,\s*+[\]}]", text) or not re.search(r",\s*+[\]}]", text):
        return text
    return _STRING_OR_SPARE_COMMA.sub(lambda match: match[1] or " ", text)


def _items(name: str, value: Any, wanted: frozenset[str]) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    lists = {key: part for key, part in value.items() if isinstance(part, list)}
    tables = [key for key, part in lists.items() if part and isinstance(part[0], dict)]
    if len(tables) > 1:
        raise InputError(f"{name} holds several lists ({', '.join(tables)}). Keep one to a file.")
    if tables:
        return lists[tables[0]]
    if len(lists) == len(value):  # a list a column
        if len({len(part) for part in lists.values()}) > 1:
            sizes = ", ".join(f"{key}: {len(part)}" for key, part in lists.items())
            raise InputError(f"The columns of {name} differ in length ({sizes}).")
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if not all(isinstance(part, dict) for part in value.values()):
        return [value]
    keys = list(dict.fromkeys(key for part in value.values() for key in part))
    if wanted & set(map(canonical, value)) or all(key.isdigit() for key in keys):
        check_limit(name, len(value) * len(keys), MAX_CELLS, "cells")  # an object a column
        return [{column: part.get(key) for column, part in value.items()} for key in keys]
    if "id" in map(canonical, keys):  # an object a row
        return list(value.values())
    return [{"id": key, **part} for key, part in value.items()]


def _grid(name: str, items: dict[int, Any], unit: str) -> Grid:
    keyed = any(isinstance(item, dict) for item in items.values())
    columns: dict[str, int] = {}
    places: dict[str, int] = {}  # the same, by each spelling of a key
    records = []
    for line, item in items.items():
        if isinstance(item, _Unreadable):
            records.append(Record(line, [], str(item)))
        elif _too_deep(item, MAX_NESTING):
            records.append(Record(line, [], f"it is nested more than {MAX_NESTING} levels deep"))
        elif not keyed:
            records.append(Record(line, [*map(_text, item if isinstance(item, list) else [item])]))
        elif not isinstance(item, dict):
            records.append(Record(line, [], "it is not a JSON object"))
        else:
            fields = _flattened(item)
            for key in fields:
                if key not in places:
                    places[key] = columns.setdefault(canonical(key), len(columns))
                    check_limit(name, len(columns), MAX_COLUMNS, "columns")
                    check_limit(name, len(columns) * len(items), MAX_CELLS, "cells")
            cells = [""] * len(columns)
            for key, value in fields.items():
                cells[places[key]] = _text(value)
            clash = len({places[key] for key in fields}) < len(fields)
            records.append(Record(line, cells, "two of its keys have one name" if clash else ""))
    if keyed:
        records.insert(0, Record(0, list(columns)))
    return Grid(records.__iter__, unit=unit, keyed=keyed, height=len(items))


def _flattened(item: dict[str, Any]) -> dict[str, Any]:
    """Lift the fields of Hugging Face's `{"translation": {"es": …, "nah": …}}` into columns."""
    if not isinstance(inner := item.get("translation"), dict):
        return item
    return {key: value for key, value in item.items() if key != "translation"} | inner


def _too_deep(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_too_deep(p, levels - 1) for p in parts if not isinstance(p, str))


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else StoredNumber(json.dumps(value))
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
