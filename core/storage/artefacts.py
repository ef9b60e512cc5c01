"""A person's own models, data sets and runs: naming, listing, replacing and deleting them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePath

from ..errors import ArtefactError, InputError
from . import store, workspace

SUBJECTS = ("stories", "bitext", "programs")
_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,58}[A-Za-z0-9])?")
BEHAVIOUR = ".behaviour"  # ends the name of a recorded behaviour test, which is listed as a run
_RUN_LABEL = re.compile(r"(?:\.(?:local|float32|held-out|out-of-fold|behaviour))+$")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")  # no folder on Windows


class Kind(StrEnum):
    MODEL = "model"
    DATA_SET = "data set"
    RUN = "run"
    CHECKPOINT = "checkpoint"


@dataclass(frozen=True)
class Belonging:
    kind: Kind
    subject: str
    name: str  # of a run: "DATA SET/MODEL"
    artefact: str
    size: int  # in bytes


def check_name(group: str, name: str, reserved: Collection[str] = ()) -> None:
    """Refuse a name that is unsafe on some system, or passes for a shipped one in any case."""
    if not _NAME.fullmatch(name) or _DEVICE.fullmatch(name.lower()):
        raise InputError(
            f"{name[:70]!r} cannot be a name. Use up to 60 letters (a to z) and digits, with "
            "'-', '_' or '.' between them."
        )
    shipped = [path.name for path in (store.SHIPPED / group).glob("*")]
    stem = model_of(name.lower())
    if stem != name.lower():
        raise InputError(f"{name!r} cannot be a name: its ending is kept for runs. Choose another.")
    if stem in (each.lower() for each in (*shipped, *reserved)):
        raise InputError(f"{name!r} is the name of something built in. Choose another name.")


def check_model_is_free(subject: str, name: str) -> None:
    store.check_writable(f"{subject}/{name}")
    if store.exists(f"{subject}/{name}"):
        raise InputError(f"You have a model {name!r} already. Choose a --name, or add --replace.")


def name_after(file: str, reserved: Collection[str] = ()) -> str:
    """`Año 4 (final).csv` is `ano-4-final`, and `test.json` is `my-test` if `test` is reserved."""
    plain = unicodedata.normalize("NFKD", PurePath(file).stem).encode("ascii", "ignore").decode()
    name = "-".join(re.findall("[a-z0-9]+", plain.lower()))[:30].strip("-") or "mine"
    return f"my-{name}" if name in reserved or _DEVICE.fullmatch(name) else name


def listing(subject: str) -> list[Belonging]:
    groups = [
        (Kind.MODEL, subject, ""),
        (Kind.DATA_SET, f"datasets/{subject}", ""),
        (Kind.RUN, f"runs/{subject}", ""),
        *[(Kind.RUN, "behaviour", BEHAVIOUR)] * (subject == "stories"),
        (Kind.CHECKPOINT, f"checkpoints/{subject}", ""),
    ]
    root, found = workspace.current().folder, []
    for kind, group, ending in groups:
        for manifest in sorted((root / group).rglob(store.MANIFEST)):
            with suppress(OSError):  # a job may be replacing it
                name = manifest.parent.relative_to(root / group).as_posix()
                size = sum(path.stat().st_size for path in manifest.parent.iterdir())
                found.append(Belonging(kind, subject, name + ending, f"{group}/{name}", size))
    return found


def find(kind: Kind, subject: str | None, name: str) -> Belonging:
    own = [thing for each in SUBJECTS for thing in listing(each) if thing.kind is kind]
    found = [thing for thing in own if thing.name == name and subject in (None, thing.subject)]
    if len(found) == 1:
        return found[0]
    choices = ", ".join(f"{thing.subject}/{thing.name}" for thing in found or own)
    problem = f"several {kind}s" if found else f"no {kind} of your own"
    raise InputError(
        f"You have {problem} called {name!r}." + f" Choose from {choices}." * bool(own)
    )


def model_of(label: str) -> str:
    """The model behind a run: `mine` for `mine.held-out`."""
    return _RUN_LABEL.sub("", label)


def runs_of(thing: Belonging) -> list[Belonging]:
    """The runs on a data set or by a model, which cannot be opened without it."""

    def depends(run: Belonging) -> bool:
        dataset, _, model = run.name.partition("/")
        if thing.kind is Kind.DATA_SET:
            return dataset == thing.name
        if thing.kind is Kind.MODEL and thing.subject == "programs":  # a part of every model
            return _command(run).endswith(" --local")
        return thing.kind is Kind.MODEL and thing.name in (model, model_of(model))

    return [run for run in listing(thing.subject) if run.kind is Kind.RUN and depends(run)]


def _command(run: Belonging) -> str:
    try:
        return store.describe(run.artefact, rebuild="").command
    except ArtefactError:
        return ""


def forget_runs(subject: str, model: str) -> None:
    """Remove the runs of a model that has just been replaced: they are no longer its own."""
    _forget_runs(Belonging(Kind.MODEL, subject, model, f"{subject}/{model}", 0))


def _forget_runs(thing: Belonging) -> None:
    for run in runs_of(thing):
        store.remove(run.artefact)


def holds_set(subject: str, name: str, rows: str) -> bool:
    """Whether the set `name` is stored already, with the rows that have this fingerprint."""
    try:
        return store.describe(f"datasets/{subject}/{name}", rebuild="").data.get("rows") == rows
    except ArtefactError:
        return False


def save_set(subject: str, name: str, manifest: store.Manifest, files: Mapping[str, bytes]) -> None:
    """Store a set. The runs on an earlier one of this name go with it, if its rows differ."""
    artefact = f"datasets/{subject}/{name}"
    if is_same := holds_set(subject, name, manifest.data["rows"]):
        manifest = store.describe(artefact, rebuild="")  # it keeps its identity, and is mended
    store.save(artefact, manifest, files)
    if not is_same:
        _forget_runs(Belonging(Kind.DATA_SET, subject, name, artefact, 0))


def save_model(
    subject: str,
    name: str,
    manifest: store.Manifest,
    files: Mapping[str, bytes],
    ship: bool = False,
) -> Path:
    """Store a model. The runs of an earlier one of this name go with it, if it differs."""
    earlier = store.identity(artefact := f"{subject}/{name}")
    folder = store.save(artefact, manifest, files, ship=ship)
    if store.identity(artefact) != earlier:
        forget_runs(subject, name)
    return folder


def watch(*artefacts: str) -> Callable[[], None]:
    """A check for long work to call before it stores a result: its inputs must be as they were."""
    before = {name: store.identity(name) for name in artefacts}

    def check() -> None:
        for name, identity in before.items():
            if store.identity(name) != identity:
                raise InputError(
                    f"{name.rpartition('/')[2]} was replaced or deleted while this was running, "
                    "so the result was not kept."
                )

    return check


def remove(thing: Belonging) -> None:
    _forget_runs(thing)
    store.remove(thing.artefact)
