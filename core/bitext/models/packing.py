"""The parts of a model as files, and back. A file may be a stranger's, so each part is checked.

Whatever is malformed raises one of `MALFORMED`, which `catalogue` turns into the project's error.
"""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from ...serving.limits import require_within
from ...storage import store, workspace
from ..corpus.pairs import Corpus, Pair, Side
from ..spelling import Spelling
from ..training.monitor import Arrays
from . import classic
from .classic import Classic
from .pieces import PieceTable, PieceVocabulary
from .subword import Segmentation, Subword
from .surface import Lengths, Letters, Shapes

MALFORMED = (
    ArithmeticError, AttributeError, EOFError, LookupError, MemoryError, OSError, RuntimeError,
    TypeError, ValueError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip
_VIEWS = ("pieces", "words")
_LARGEST = 1e12
_LARGEST_TABLE_BYTES = 2_000_000_000  # more than any training here makes


def describe(corpus: Corpus) -> dict[str, Any]:
    """What a manifest says of a corpus."""
    return {"languages": corpus.languages, "spelling": corpus.spelling, "credit": corpus.credit}


def pair_rows(corpus: Corpus) -> list[tuple[str, str, str, str, int]]:
    return [(p.query, p.translation, p.document, p.dialect, p.line) for p in corpus.pairs]


def corpus(rows: Sequence[Sequence[Any]], settings: Mapping[str, Any]) -> Corpus:
    """The reverse of `pair_rows` and `describe`."""
    shared = cache(text)  # a document or a dialect is named by many pairs
    pairs = tuple(Pair(text(q), text(t), shared(d), shared(v), int(n)) for q, t, d, v, n in rows)
    return Corpus(
        pairs, languages(settings), Spelling(settings["spelling"]), text(settings["credit"])
    )


def languages(settings: Mapping[str, Any]) -> tuple[str, str]:
    first, second = map(text, settings["languages"])
    require(bool(first and second) and first != second, "its languages need two names")
    return first, second


def pack(scorer: Classic | Subword) -> dict[str, bytes]:
    if isinstance(scorer, Classic):
        scales = {_direction(side): scorer.directions[side].replay.scales for side in Side}
        return {"scales.npz": store.pack_arrays(scales)}
    surface = {
        "letters": [scorer.letters.sentences, scorer.letters.frequencies],
        "lengths": asdict(scorer.lengths),
        "shapes": scorer.shapes.counts,
    }
    files = {"surface.json": store.pack_json(surface)}
    for label, view in zip(_VIEWS, scorer.views, strict=True):
        files[f"{label}.json"] = store.pack_json([[v.pieces, v.size] for v in view.vocabularies])
        for side, direction in zip(Side, view.directions, strict=True):
            files[f"{label}-{_direction(side)}.npz"] = store.pack_arrays(direction.arrays())
    return files


def unpack_classic(artefact: store.Artefact, pairs: Corpus) -> Classic:
    arrays = _arrays(artefact, "scales.npz")
    scales = [arrays[_direction(side)].astype(np.float32) for side in Side]
    require(all(each.ndim == 2 and len(each) == classic.ROUNDS for each in scales), "wrong rounds")
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        scorer = Classic(pairs, scales)
    likely = all((each.replay.likelihood <= 1e-3).all() for each in scorer.directions)
    require(likely, "its scales are not those of its pairs")
    return scorer


def unpack_subword(artefact: store.Artefact, spelling: Spelling) -> Subword:
    views = []
    for label in _VIEWS:
        query, candidate = (_vocabulary(*each) for each in artefact.json(f"{label}.json"))
        vocabularies, directions = (query, candidate), []
        for side in Side:
            shape = len(vocabularies[side.other]), len(vocabularies[side])
            arrays = _arrays(artefact, f"{label}-{_direction(side)}.npz")
            directions.append(PieceTable.of(arrays, shape))
        views.append(Segmentation(vocabularies, tuple(directions)))
    surface = artefact.json("surface.json")
    sentences, frequencies = surface["letters"]
    letters = Letters(spelling, int(number(sentences, least=1)), _counts(frequencies))
    mean, deviation = surface["lengths"]["mean"], surface["lengths"]["deviation"]
    lengths = Lengths(number(mean, least=-_LARGEST), number(deviation, least=0.1))
    shapes = {trait: _counts(row) for trait, row in surface["shapes"].items()}
    require(any(shapes.values()), "it has no counts of shapes")
    return Subword(views[0], views[1], letters, lengths, Shapes(shapes))


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("something else stands where text should")
    value.encode()  # half a surrogate pair could not be shown or written
    return value


def number(value: Any, least: float = 0.0) -> float:
    require(math.isfinite(value) and least <= value <= _LARGEST, "a number is out of range")
    return float(value)


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _direction(side: Side) -> str:
    return "reverse" if side else "forward"


def _vocabulary(pieces: Sequence[str], size: int) -> PieceVocabulary:
    require(isinstance(size, int) and 0 <= size <= 20, "its pieces have an impossible size")
    return PieceVocabulary([text(piece) for piece in pieces], size)


def _counts(counts: dict[str, int]) -> dict[str, int]:
    for count in counts.values():
        number(count, least=1)
    return counts


def _arrays(artefact: store.Artefact, file: str) -> Arrays:
    with zipfile.ZipFile(io.BytesIO(artefact.files[file])) as archive:
        size = sum(member.file_size for member in archive.infolist())
    require_within(size, workspace.current().limits.table_bytes, "bytes in a table")
    require(size <= _LARGEST_TABLE_BYTES, f"a table would unpack to {size:,} bytes")
    arrays = artefact.arrays(file)
    for name, each in arrays.items():
        usable = each.dtype.kind in "iuf" and np.isfinite(each).all()
        require(bool(usable and (name == "likelihood" or (each >= 0).all())), f"{file} is invalid")
    return arrays
