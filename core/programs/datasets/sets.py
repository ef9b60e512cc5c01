"""Sets of problems by name: MathQA's and AQuA's splits, the examples, and a person's own.

A problem's id is its set's name and its place there, from 0: `dev-17`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...data.files import Report, Upload, load
from ...serving import memory
from ...storage import store
from ...storage.set_store import MODEL_WRITTEN, BuiltInSet, SetStore
from .files import ProblemFile, ProblemRow, open_table, problem_in
from .layouts import Layout
from .problems import MathQAProblem, ProblemSplit

TYPED = "typed"  # the id of a problem that is in no set
_BUILT_IN = {
    ProblemSplit.EXAMPLES.value: BuiltInSet("Examples", credit=MODEL_WRITTEN),
    ProblemSplit.TRAIN.value: BuiltInSet("MathQA train", "mathqa"),
    ProblemSplit.DEV.value: BuiltInSet("MathQA dev", "mathqa"),
    ProblemSplit.TEST.value: BuiltInSet("MathQA test", "mathqa"),
    ProblemSplit.CHALLENGE.value: BuiltInSet("MathQA challenge", "mathqa"),
    ProblemSplit.AQUA_DEV.value: BuiltInSet("AQuA dev", "aqua"),
    ProblemSplit.AQUA_TEST.value: BuiltInSet("AQuA test", "aqua"),
}
_BETWEEN_RECORDS = re.compile(rb'(?<=\}),\s*(?=\{\s*"Problem")')
_PIECE = 500_000  # bytes
_SLICES = "slices.json"  # only in a set whose file has further columns


class ProblemSetStore(SetStore[ProblemFile]):
    """A person's own set is every row of their file, even those that cannot be solved."""

    noun = "set of problems called"
    reserved = (TYPED, "model")  # a run's manifest keeps "model" for its model's fingerprint

    def describe(self, name: str, data: ProblemFile, file: str) -> store.Manifest:
        settings = {"file": data.report.name, "rows": len(data.items)}
        return store.Manifest(self.rebuild_command(name), settings, data={"rows": data.fingerprint})

    def pack(self, data: ProblemFile) -> dict[str, bytes]:
        rows = [
            {"label": item.label, "trouble": item.trouble, **item.problem.packed()}
            for item in data.items
        ]
        files = {"problems.json": store.pack_json(rows)}
        if any(item.slices for item in data.items):
            files[_SLICES] = store.pack_json([item.slices for item in data.items])
        return files

    def unpack(self, name: str, artefact: store.Artefact) -> ProblemFile:
        items = tuple(
            ProblemRow(row["label"], MathQAProblem.unpack(f"{name}-{place}", row), row["trouble"])
            for place, row in enumerate(artefact.json("problems.json"))
        )
        if _SLICES in artefact.files:
            pairs = zip(items, artefact.json(_SLICES), strict=True)
            items = tuple(replace(item, slices=slices) for item, slices in pairs)
        return ProblemFile(items, Report(artefact.manifest.settings["file"]))

    def megabytes(self, manifest: store.Manifest) -> float:
        return 0.1 + int(manifest.settings["rows"]) / 800

    def rebuild_command(self, name: str) -> str:
        return f"evaluate programs --file FILE --set {name}"

    def identity(self, name: str) -> str:
        if name not in self.built_in:
            return super().identity(name)
        path = ProblemSplit(name).path
        return f"{path} {path.stat().st_mtime_ns}"


STORE = ProblemSetStore("programs", _BUILT_IN)


def problems(name: str) -> tuple[MathQAProblem, ...]:
    """A set's problems. Nothing is downloaded."""
    if name not in _BUILT_IN:
        return tuple(STORE.load(name).problems)
    path = ProblemSplit(name).path
    megabytes = 1.5 * path.stat().st_size / 1e6
    return memory.keep(STORE.identity(name), lambda: _read(name, path), megabytes)


def slices(name: str) -> dict[str, dict[str, str]]:
    """For each further column of a person's set, the slice of every problem, by its id."""
    items = () if name in _BUILT_IN else STORE.load(name).items
    columns = items[0].slices if items else ()
    return {column: {item.problem.id: item.slices[column] for item in items} for column in columns}


def name_of(id: str) -> str:
    """The set that the problem `id` is in."""
    return id.rpartition("-")[0]


def _read(name: str, path: Path) -> tuple[MathQAProblem, ...]:
    found: list[MathQAProblem] = []
    for table in map(open_table, _pieces(load(path))):
        layout = Layout.of(table)
        for row in table.rows:
            problem = problem_in(row, f"{name}-{len(found)}", layout)
            # The training set's rationales are long, and nothing shows them.
            found.append(replace(problem, rationale="") if name == ProblemSplit.TRAIN else problem)
    return tuple(found)


def _pieces(file: Upload) -> Iterator[Upload]:
    """MathQA's list as shorter ones. Parsed whole, the training set takes 100 MB for a moment."""
    start, opening = 0, b""
    if file.content[:100].lstrip().startswith(b"["):
        gap = _BETWEEN_RECORDS.search(file.content, _PIECE)
        while gap:
            yield replace(file, content=opening + file.content[start : gap.start()] + b"]")
            start, opening = gap.end(), b"["
            gap = _BETWEEN_RECORDS.search(file.content, start + _PIECE)
    yield replace(file, content=opening + file.content[start:])
