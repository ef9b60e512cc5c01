"""Sets of problems by name: MathQA's and AQuA's splits, the examples, and a person's own.

A problem's id is its set's name and its place there, from 0: `dev-17`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...data.files import Report, Upload, load
from ...errors import InputError
from ...serving import memory
from ...storage import store
from ...storage.artefacts import check_name, holds_set, save_set
from .files import Item, Sheet, open_table, problem_in
from .layouts import Layout
from .problems import Problem, Split

TYPED = "typed"  # the id of a problem that is in no set
RESERVED = (*Split, TYPED, "model")  # a run's manifest keeps that one for its model
GROUP = "datasets/programs"
_TITLES = {
    Split.EXAMPLES: "Examples",
    Split.TRAIN: "MathQA train",
    Split.DEV: "MathQA dev",
    Split.TEST: "MathQA test",
    Split.CHALLENGE: "MathQA challenge",
    Split.AQUA_DEV: "AQuA dev",
    Split.AQUA_TEST: "AQuA test",
}
_BETWEEN_RECORDS = re.compile(rb'(?<=\}),\s*(?=\{\s*"Problem")')
_PIECE = 500_000  # bytes


def problems(name: str) -> tuple[Problem, ...]:
    """A set's problems. Nothing is downloaded."""
    if name not in _TITLES:
        return tuple(sheet(name).problems)
    path = Split(name).path
    megabytes = 1.5 * path.stat().st_size / 1e6
    return memory.keep(("problems", identity(name)), lambda: _read(name, path), megabytes)


def title(name: str) -> str:
    return _TITLES[Split(name)] if name in _TITLES else name


def download(name: str) -> str | None:
    """The key in `DATA_SETS` of what must be downloaded first, if anything."""
    if name not in _TITLES or name == Split.EXAMPLES:
        return None
    return "aqua" if Split(name).is_aqua else "mathqa"


def identity(name: str) -> str:
    """A key for caches, which differs between owners and changes when the set does."""
    if name not in _TITLES:
        return store.identity(f"{GROUP}/{name}")
    path = Split(name).path
    return f"{path} {path.stat().st_mtime_ns}"


def name_of(id: str) -> str:
    """The set that the problem `id` is in."""
    return id.rpartition("-")[0]


def own() -> list[str]:
    return [name.removeprefix(f"{GROUP}/") for name in store.names(GROUP)]


def holds(name: str, read: Sheet) -> bool:
    """Whether the set `name` is stored already, with just these rows."""
    return holds_set("programs", name, read.fingerprint)


def save(name: str, read: Sheet) -> None:
    """Keep a file's problems as the set `name`. The runs on an earlier one go with it."""
    check_name(GROUP, name, RESERVED)
    settings = {"file": read.report.name, "rows": len(read.items)}
    manifest = store.Manifest(_command(name), settings, data={"rows": read.fingerprint})
    content = store.pack_json([_packed(item) for item in read.items])
    save_set("programs", name, manifest, {"problems.json": content})


def sheet(name: str) -> Sheet:
    """A person's set with every row of its file, those that cannot be solved too."""
    if not store.exists(f"{GROUP}/{name}"):
        known = ", ".join([*Split, *own()])
        raise InputError(f"There is no set of problems called {name!r}. There are: {known}.")

    def unpack() -> Sheet:
        artefact = store.load(f"{GROUP}/{name}", rebuild=_command(name))
        rows = enumerate(artefact.json("problems.json"))
        items = tuple(_unpacked(f"{name}-{k}", row) for k, row in rows)
        return Sheet(items, Report(artefact.manifest.settings["file"]))

    rows = store.describe(f"{GROUP}/{name}", rebuild=_command(name)).settings["rows"]
    return memory.keep(("problems", identity(name)), unpack, 0.1 + rows / 800)


def _read(name: str, path: Path) -> tuple[Problem, ...]:
    found: list[Problem] = []
    for table in map(open_table, _pieces(load(path))):
        layout = Layout.of(table)
        for row in table.rows:
            problem = problem_in(row, f"{name}-{len(found)}", layout)
            # The training set's rationales are long, and nothing shows them.
            found.append(replace(problem, rationale="") if name == Split.TRAIN else problem)
    return tuple(found)


def _pieces(file: Upload) -> Iterator[Upload]:
    """MathQA's list as shorter ones. Parsed whole, the training set takes 100 MB for a moment."""
    start, opening = 0, b""
    is_list = file.content[:100].lstrip().startswith(b"[")
    while is_list and (gap := _BETWEEN_RECORDS.search(file.content, start + _PIECE)):
        yield replace(file, content=opening + file.content[start : gap.start()] + b"]")
        start, opening = gap.end(), b"["
    yield replace(file, content=opening + file.content[start:])


def _command(name: str) -> str:
    return f"evaluate programs --file FILE --set {name}"


def _packed(item: Item) -> dict[str, object]:
    return {"label": item.label, "trouble": item.trouble, **item.problem.packed()}


def _unpacked(id: str, row: dict[str, Any]) -> Item:
    return Item(row["label"], Problem.unpack(id, row), row["trouble"])
