"""Files of ranked candidates that have no header: TREC runs and Moses n-best lists."""

import re
from collections.abc import Iterator
from functools import partial

from ..files import MAX_ROWS, check_limit
from .grids import CellGrid, Record

_FORMATS = {
    # 12 Q0 7 1 0.93 my-model
    "a TREC run": re.compile(
        r"(?P<id>\S+)\s+Q0\s+(?P<candidate>\S+)\s+(?P<rank>\d+)\s+(?P<score>\S+)(?:\s+\S+)?"
    ),
    # 12 ||| n0 - n1 ||| lm= -1.2 tm= -3.4 ||| -0.7, which may lack the features in the middle
    "a Moses n-best list": re.compile(
        r"(?P<id>[^\s|]++) \|\|\| (?P<candidate>(?:(?! \|\|\|).)*+) \|\|\|"
        r"(?:[^|]*+\|\|\|)? *+(?P<score>[-+]?\d[^\s|]*+)(?: \|\|\|.*)?"
    ),
}


def ranked_grid(name: str, text: str) -> CellGrid | None:
    """Return the candidates in `text` under a header, or None if it is in neither format."""
    first_line = text.lstrip().partition("\n")[0].strip()
    for format_name, pattern in _FORMATS.items():
        if pattern.fullmatch(first_line):
            height = text.count("\n")
            check_limit(name, height, MAX_ROWS, "lines")
            records = partial(_records, text, format_name)
            return CellGrid(records, keyed=True, height=height)
    return None


def _records(text: str, format_name: str) -> Iterator[Record]:
    pattern = _FORMATS[format_name]
    yield Record(0, list(pattern.groupindex))
    for number, line in enumerate(text.split("\n"), start=1):
        found = pattern.fullmatch(line.strip())
        if found:
            yield Record(number, list(found.groups()))
        elif line.strip():
            yield Record(number, [], f"it is not a line of {format_name}")
