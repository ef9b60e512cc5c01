"""Everything that a person has stored, of any subject: listing it, finding it and deleting it.

A run cannot be opened without its set, and says nothing about a newer model of the same name. So
a run is deleted with its set or its model.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from .. import subjects
from ..errors import InputError
from . import notes, store, workspace
from .names import model_of


class ArtefactKind(StrEnum):
    """The sorts of thing that a person can list and delete."""

    MODEL = "model"
    DATA_SET = "data set"
    RUN = "run"
    CHECKPOINT = "checkpoint"


@dataclass(frozen=True)
class OwnArtefact:
    """One thing in a person's workspace."""

    kind: ArtefactKind
    subject: str
    name: str  # of a run: "DATA SET/LABEL"
    path: str  # its full name in the store
    size: int  # in bytes

    @property
    def dataset(self) -> str:
        """The set that a run was made on."""
        return self.name.partition("/")[0]

    @property
    def label(self) -> str:
        """What a run is called among those on its set, such as `mine.held-out`."""
        return self.name.partition("/")[2]

    @property
    def model(self) -> str:
        """The model that made a run."""
        return model_of(self.label)


def listing(subject: str) -> list[OwnArtefact]:
    """The person's own models, sets, runs and checkpoints of one subject, in that order."""
    found = _in_folder(ArtefactKind.MODEL, subject, subject)
    found += _in_folder(ArtefactKind.DATA_SET, subject, f"datasets/{subject}")
    found += _runs(subject)
    found += _in_folder(ArtefactKind.CHECKPOINT, subject, f"checkpoints/{subject}")
    return found


def find(kind: ArtefactKind, subject: str | None, name: str) -> OwnArtefact:
    """The one artefact of this kind and name. Without a `subject`, all of them are searched."""
    own = [thing for each in subjects.REGISTRY for thing in listing(each) if thing.kind is kind]
    found = [thing for thing in own if thing.name == name and subject in (None, thing.subject)]
    if len(found) == 1:
        return found[0]
    problem = f"several {kind}s" if found else f"no {kind} of your own"
    message = f"You have {problem} called {name!r}."
    if own:
        choices = ", ".join(f"{thing.subject}/{thing.name}" for thing in found or own)
        message += f" Choose from {choices}."
    raise InputError(message)


def runs_on(subject: str, dataset: str) -> list[OwnArtefact]:
    """The person's runs on a set."""
    return [run for run in _runs(subject) if run.dataset == dataset]


def runs_by(subject: str, model: str) -> list[OwnArtefact]:
    """The person's runs that a model made. An imported run only happens to share its name."""
    named = [run for run in _runs(subject) if subjects.get(subject).is_made_with(run, model)]
    return [run for run in named if not _is_imported(run)]


def name_the_runs(runs: Sequence[OwnArtefact]) -> str:
    """A sentence that names the runs which replacing something would delete, or "" for none."""
    if not runs:
        return ""
    listed = ", ".join(f"{run.label} on {run.dataset}" for run in runs)
    return f"Replacing it deletes its runs: {listed}."


def runs_of(thing: OwnArtefact) -> list[OwnArtefact]:
    """The runs that would be deleted with a set or a model."""
    if thing.kind is ArtefactKind.DATA_SET:
        return runs_on(thing.subject, thing.name)
    if thing.kind is ArtefactKind.MODEL:
        return runs_by(thing.subject, thing.name)
    return []


def remove(thing: OwnArtefact) -> None:
    """Delete an artefact, with the runs that depend on it."""
    for run in runs_of(thing):
        store.remove(run.path)
    if thing.kind is ArtefactKind.DATA_SET:
        with notes.following_their_questions(thing.subject, thing.name):
            store.remove(thing.path)
    else:
        store.remove(thing.path)


def remove_runs_on(subject: str, dataset: str) -> None:
    """Delete the person's runs on a set."""
    for run in runs_on(subject, dataset):
        store.remove(run.path)


def remove_runs_by(subject: str, model: str) -> None:
    """Delete the person's runs that a model made."""
    for run in runs_by(subject, model):
        store.remove(run.path)


def watch(*paths: str) -> Callable[[], None]:
    """Return a check that raises `InputError` if one of these artefacts has changed since now.

    Long work calls the check before it stores a result that was made from them.
    """
    before = {path: store.identity(path) for path in paths}

    def check() -> None:
        for path, identity in before.items():
            if store.identity(path) != identity:
                raise InputError(
                    f"{path.rpartition('/')[2]} was replaced or deleted while this was running, "
                    "so the result was not kept."
                )

    return check


def _is_imported(run: OwnArtefact) -> bool:
    manifest = store.describe_if_readable(run.path)
    return manifest is not None and manifest.is_imported


def _runs(subject: str) -> list[OwnArtefact]:
    found = _in_folder(ArtefactKind.RUN, subject, f"runs/{subject}")
    for folder, ending in subjects.REGISTRY[subject].other_runs.items():
        found += _in_folder(ArtefactKind.RUN, subject, folder, ending)
    return found


def _in_folder(
    kind: ArtefactKind, subject: str, folder: str, ending: str = ""
) -> list[OwnArtefact]:
    root = workspace.current().folder / folder
    found = []
    for manifest in sorted(root.rglob(store.MANIFEST)):
        with suppress(OSError):  # a job may be replacing it
            name = manifest.parent.relative_to(root).as_posix()
            size = sum(path.stat().st_size for path in manifest.parent.iterdir())
            found.append(OwnArtefact(kind, subject, name + ending, f"{folder}/{name}", size))
    return found
