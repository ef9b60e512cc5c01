"""Where a person's annotation work is kept between visits: in the store, as their own.

Every change is made to the stored work, so that two tabs never undo each other.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ...serving import memory
from ...storage import store
from ..datasets.problems import MathQAProblem
from ..language import parse
from .annotations import Annotation, UnsolvableReason
from .work import AnnotationWork

ARTEFACT, _FILE = "annotations/programs", "work.json"
_writing = threading.Lock()


def load() -> AnnotationWork:
    """The work so far. To change it, use `changing`."""
    if not store.exists(ARTEFACT):
        return AnnotationWork()
    return _cached(_read, store.describe(ARTEFACT).settings["annotations"])


@contextmanager
def changing() -> Iterator[AnnotationWork]:
    """A copy of the work, which is stored if the block ends without an error."""
    with _writing:
        stored = load()
        work = AnnotationWork(stored.annotations, stored.marks)
        yield work
        annotations = [_packed(annotation) for annotation in work.annotations]
        content = store.pack_json({"annotations": annotations, "marks": work.marks})
        manifest = store.Manifest("app", {"annotations": len(annotations)})
        store.save(ARTEFACT, manifest, {_FILE: content})
        _cached(lambda: work, len(annotations))


def discard() -> None:
    """Delete it all, even if it cannot be read."""
    with _writing:
        store.remove(ARTEFACT)


def _cached(read: Callable[[], AnnotationWork], annotations: int) -> AnnotationWork:
    return memory.keep(store.identity(ARTEFACT), read, 0.1 + annotations / 400)


def _read() -> AnnotationWork:
    record = store.load(ARTEFACT).json(_FILE)
    return AnnotationWork(map(_unpacked, record["annotations"]), record["marks"])


def _packed(annotation: Annotation) -> dict[str, object]:
    return {
        "id": annotation.problem.id,
        "problem": annotation.problem.packed(),
        "program": annotation.program and str(annotation.program),
        "unsolvable": annotation.reason,
        "annotator": annotation.annotator,
        "score": annotation.score,
        "votes": annotation.votes,
    }


def _unpacked(row: dict[str, Any]) -> Annotation:
    return Annotation(
        MathQAProblem.unpack(row["id"], row["problem"]),
        parse(row["program"]) if row["program"] else None,
        UnsolvableReason(row["unsolvable"]) if row["unsolvable"] else None,
        row["annotator"],
        row["score"],
        row["votes"],
    )
