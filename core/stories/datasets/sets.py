"""Sets of stories by name: the built-in ones, and those that a person brought."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from ...errors import InputError
from ...serving import memory
from ...storage import store
from ...storage.artefacts import check_name, holds_set, save_set
from ..equations import parse
from ..filters import Filter
from . import public
from .batches import Question
from .public import Problem

GROUP = "datasets/stories"


@dataclass(frozen=True)
class StorySet:
    title: str
    problems: Callable[[], Sequence[Problem]]
    filter: Filter
    download: str | None = None


SETS = {"examples": StorySet("Model-written examples", public.examples, Filter.AUTO)} | {
    f"svamp-{split}": StorySet(label, partial(public.svamp, split), Filter.INTEGER, "svamp")
    for split, label in (
        ("validation", "SVAMP, validation"),
        ("held-out", "SVAMP, held out"),
        ("all", "SVAMP, all"),
    )
}
RESERVED = (*SETS, "model", "none")  # the last two mean other things in a manifest and an address


def own_names() -> list[str]:
    return [name.removeprefix(f"{GROUP}/") for name in store.names(GROUP)]


def title(name: str) -> str:
    return SETS[name].title if name in SETS else name


def download(name: str) -> str | None:
    """The key in `DATA_SETS` of the download that the set needs."""
    return SETS[name].download if name in SETS else None


def usual_filter(name: str) -> Filter:
    return SETS[name].filter if name in SETS else Filter.AUTO


def problems(name: str) -> Sequence[Problem]:
    """The stories that have answers, under the ids that runs know them by."""
    return SETS[name].problems() if name in SETS else answered(questions(name))


def answered(rows: Sequence[Question]) -> list[Problem]:
    return [
        Problem(row.key, row.text, row.answer, row.equation)
        for row in rows
        if row.answer is not None and row.text
    ]


def questions(name: str) -> Sequence[Question]:
    """Every row of a person's own set, in the order of their file."""
    stored = f"{GROUP}/{name}"
    if not store.exists(stored):
        if name in SETS:
            raise InputError(f"{name} is built in. This takes a set of your own, from a file.")
        known = ", ".join([*SETS, *own_names()])
        raise InputError(f"There is no set of stories {name!r}. Choose from {known}.")
    rebuild = f"evaluate stories --file FILE --set {name}"

    def load() -> tuple[Question, ...]:
        rows = store.load(stored, rebuild=rebuild).json("stories.json")
        return tuple(
            Question(
                line, id_, key, text, Fraction(value) if value else None, parse(e) if e else None
            )
            for line, id_, key, text, value, e in rows
        )

    megabytes = 0.1 + store.describe(stored, rebuild=rebuild).settings["rows"] / 1000
    return memory.keep(store.identity(stored), load, megabytes)


def holds(name: str, rows: Sequence[Question]) -> bool:
    """Whether the set `name` is stored already, with just these rows."""
    return holds_set("stories", name, store.fingerprint([_pack(rows)]))


def save(name: str, rows: Sequence[Question], file: str) -> None:
    """Keep the rows of `file` as a set. The runs on an earlier set of this name go with it."""
    check_name(GROUP, name, RESERVED)
    content = _pack(rows)
    settings = {"file": file, "rows": len(rows), "answers": len(answered(rows))}
    command = f"evaluate stories --file {file} --set {name}"
    manifest = store.Manifest(command, settings, data={"rows": store.fingerprint([content])})
    save_set("stories", name, manifest, {"stories.json": content})


def _pack(rows: Sequence[Question]) -> bytes:
    def text(value: object) -> str:
        return "" if value is None else str(value)

    return store.pack_json(
        [
            (row.line, row.id, row.key, row.text, text(row.answer), text(row.equation))
            for row in rows
        ]
    )
