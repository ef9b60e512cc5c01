"""Reading the parts of a stored model. A file may be a stranger's, so each part is checked.

Whatever is malformed raises one of `MALFORMED`, which `catalogue` turns into the project's error.
"""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ...serving.limits import require_within
from ...storage import store, workspace
from ..corpus.pairs import Corpus, Pair
from ..fast.arrays import Arrays
from ..spelling import Spelling
from ..tokens import POSSIBLE_LETTERS

MALFORMED = (
    ArithmeticError, AttributeError, EOFError, LookupError, MemoryError, OSError, RuntimeError,
    TypeError, ValueError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip
DIRECTIONS = ("forward", "reverse")  # as files name the tables, by the side that each explains
LARGEST = 1e12
_LARGEST_TABLE_BYTES = 2_000_000_000  # more than any training here makes


def describe(corpus: Corpus) -> dict[str, Any]:
    """What a manifest says of a corpus."""
    said = {"languages": corpus.languages, "spelling": corpus.spelling, "credit": corpus.credit}
    return {**said, "signs": corpus.signs} if any(corpus.signs) else said


def pair_rows(corpus: Corpus) -> list[tuple[str, str, str, str, int]]:
    """The pairs of a corpus, as they are stored."""
    return [(p.query, p.translation, p.document, p.dialect, p.line) for p in corpus.pairs]


def corpus(rows: Sequence[Sequence[Any]], settings: Mapping[str, Any]) -> Corpus:
    """The reverse of `pair_rows` and `describe`."""
    shared = cache(text)  # a document or a dialect is named by many pairs
    pairs = tuple(
        Pair(text(query), text(translation), shared(document), shared(dialect), int(line))
        for query, translation, document, dialect, line in rows
    )
    first, second = map(text, settings.get("signs", ("", "")))
    require(set(first + second) <= set(POSSIBLE_LETTERS), "its signs cannot be letters")
    spelling, credit = Spelling(settings["spelling"]), text(settings["credit"])
    return Corpus(pairs, languages(settings), spelling, credit, (first, second))


def languages(settings: Mapping[str, Any]) -> tuple[str, str]:
    """The names of the two languages in a manifest's settings."""
    first, second = map(text, settings["languages"])
    require(bool(first and second) and first != second, "its languages need two names")
    return first, second


def text(value: object) -> str:
    """`value`, if it is text."""
    if not isinstance(value, str):
        raise TypeError("something else stands where text should")
    value.encode()  # half a surrogate pair could not be shown or written
    return value


def number(value: Any, least: float = 0.0) -> float:
    """`value`, if it is a number from `least` to `LARGEST`."""
    require(math.isfinite(value) and least <= value <= LARGEST, "a number is out of range")
    return float(value)


def require(condition: bool, problem: str) -> None:
    """Raise `ValueError` with `problem` unless the condition holds."""
    if not condition:
        raise ValueError(problem)


def counts(values: dict[str, int]) -> dict[str, int]:
    """`values`, if each of them is a count of at least 1."""
    for count in values.values():
        number(count, least=1)
    return values


def arrays(artefact: store.Artefact, file: str, *, signed: bool = False) -> Arrays:
    """The arrays in one file, if they are of a safe size and hold finite numbers.

    The numbers may be negative only if they are `signed`.
    """
    with zipfile.ZipFile(io.BytesIO(artefact.files[file])) as archive:
        size = sum(member.file_size for member in archive.infolist())
    require_within(size, workspace.current().limits.table_bytes, "bytes in a table")
    require(size <= _LARGEST_TABLE_BYTES, f"a table would unpack to {size:,} bytes")
    found = artefact.arrays(file)
    for name, array in found.items():
        require(array.dtype.kind in "iuf" and bool(np.isfinite(array).all()), f"{file} is invalid")
        if not signed and name != "likelihood":  # which is a logarithm
            require(bool((array >= 0).all()), f"{file} is invalid")
    return found
