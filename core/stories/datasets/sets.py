"""Sets of stories by name: the built-in ones, and those that a person brought."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...storage import store
from ...storage.set_store import MODEL_WRITTEN, BuiltInSet, SetStore
from ..algebra.parsing import parse
from ..filters import Filter
from . import public, written
from .batches import Question
from .gsm8k import gsm8k
from .practice import practice_stories
from .public import Problem

_SLICES = "slices.json"  # only in a set whose file has further columns
_SVAMP = {
    "svamp-validation": BuiltInSet("SVAMP, validation", "svamp"),
    "svamp-held-out": BuiltInSet("SVAMP, held out", "svamp"),
    "svamp-all": BuiltInSet("SVAMP, all", "svamp"),
}
SETS = {
    "examples": BuiltInSet("Model-written examples", credit=MODEL_WRITTEN),
    "yardstick": BuiltInSet("Model-written syllabus test", credit=MODEL_WRITTEN),
    "practice-contest": BuiltInSet("Practice contest", credit=MODEL_WRITTEN),
    **_SVAMP,
    "gsm8k-held-out": BuiltInSet("GSM8K, held out of its training set", "gsm8k"),
}
READERS: dict[str, Callable[[], Sequence[Problem]]] = {
    "examples": public.examples,
    "yardstick": written.yardstick,
    "practice-contest": lambda: practice_stories("test"),
    **{name: partial(public.svamp, name.removeprefix("svamp-")) for name in _SVAMP},
    "gsm8k-held-out": partial(gsm8k, "held-out"),
}


class StorySetStore(SetStore[Sequence[Question]]):
    """A person's own set is every row of their file, in order."""

    noun = "set of stories"
    reserved = ("model", "none")  # these mean other things in a run's manifest and in an address

    def describe(self, name: str, data: Sequence[Question], file: str) -> store.Manifest:
        settings = {"file": file, "rows": len(data), "answers": len(answered(data))}
        fingerprints = {
            "rows": store.fingerprint([self.pack(data)["stories.json"]])
        }  # slices aside
        command = f"evaluate stories --file {file} --set {name}"
        return store.Manifest(command, settings, data=fingerprints)

    def pack(self, data: Sequence[Question]) -> dict[str, bytes]:
        def text(value: object) -> str:
            return "" if value is None else str(value)

        rows = [
            (row.line, row.id, row.key, row.text, text(row.answer), text(row.equation))
            for row in data
        ]
        files = {"stories.json": store.pack_json(rows)}
        if any(row.slices for row in data):
            files[_SLICES] = store.pack_json([row.slices for row in data])
        return files

    def unpack(self, name: str, artefact: store.Artefact) -> Sequence[Question]:
        questions = []
        for line, id_, key, text, answer, equation in artefact.json("stories.json"):
            known = Fraction(answer) if answer else None, parse(equation) if equation else None
            questions.append(Question(line, id_, key, text, *known))
        if _SLICES in artefact.files:
            pairs = zip(questions, artefact.json(_SLICES), strict=True)
            questions = [replace(question, slices=slices) for question, slices in pairs]
        return tuple(questions)

    def megabytes(self, manifest: store.Manifest) -> float:
        return 0.1 + int(manifest.settings["rows"]) / 1000

    def rebuild_command(self, name: str) -> str:
        return f"evaluate stories --file FILE --set {name}"


STORE = StorySetStore("stories", SETS)


def usual_filter(name: str) -> Filter:
    """The filter that a set is scored with unless another is chosen."""
    return Filter.INTEGER if name in _SVAMP else Filter.AUTO


def problems(name: str) -> Sequence[Problem]:
    """The stories of a set that have answers, under the ids that runs know them by."""
    if name in READERS:
        return READERS[name]()
    return answered(STORE.load(name))


def slices(name: str) -> dict[str, dict[str, str]]:
    """For each further column of a person's set, the slice of every story by its id."""
    columns: dict[str, dict[str, str]] = {}
    for row in () if name in SETS else STORE.load(name):
        for column, value in row.slices.items():
            columns.setdefault(column, {})[row.key] = value
    return columns


def answered(rows: Sequence[Question]) -> list[Problem]:
    """The rows that have both a story and an answer."""
    return [
        Problem(row.key, row.text, row.answer, row.equation)
        for row in rows
        if row.answer is not None and row.text
    ]
