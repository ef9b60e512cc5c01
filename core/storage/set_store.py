"""A subject's data sets by name: listing, saving, replacing and caching, for every subject."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from ..errors import InputError
from ..serving import memory
from . import artefacts, notes, store
from .names import ArtefactGroup

T = TypeVar("T")

MODEL_WRITTEN = "Model-written examples, with model-written answers."


@dataclass(frozen=True)
class BuiltInSet:
    """A set that the project knows by name. It is not in the store: its subject reads it."""

    title: str
    download: str | None = None  # the key in `DATA_SETS` of what must be downloaded first
    credit: str = ""  # whose text it is. A download brings its own credit


class SetStore(ArtefactGroup, ABC, Generic[T]):
    """The sets of one subject. `T` is one of a person's own sets, as the subject works with it.

    A subject says how such a set becomes files and back, and this class does the rest.
    """

    noun = "set"

    def __init__(self, subject: str, built_in: Mapping[str, BuiltInSet]) -> None:
        super().__init__(f"datasets/{subject}")
        self.subject = subject
        self.built_in: Mapping[str, BuiltInSet] = built_in

    @abstractmethod
    def describe(self, name: str, data: T, file: str) -> store.Manifest:
        """The manifest of a set that was read from `file`.

        Its `data` holds fingerprints, which must be equal exactly when two sets are.
        """

    @abstractmethod
    def pack(self, data: T) -> Mapping[str, bytes]:
        """The set as files, by their names."""

    @abstractmethod
    def unpack(self, name: str, artefact: store.Artefact) -> T:
        """The reverse of `pack`."""

    def megabytes(self, manifest: store.Manifest) -> float:
        """About how much memory the set takes once it is loaded."""
        return 1

    def title(self, name: str) -> str:
        """What a person sees the set called."""
        return self.built_in[name].title if name in self.built_in else name

    def download(self, name: str) -> str | None:
        """The key in `DATA_SETS` of what must be downloaded before the set can be read, if any."""
        return self.built_in[name].download if name in self.built_in else None

    def credit(self, name: str) -> str:
        """Whose text the set holds. It is empty for a download, which brings its own credit."""
        return self.built_in[name].credit if name in self.built_in else ""

    def identity(self, name: str) -> str:
        if name in self.built_in:  # it is the same for everybody
            return self.path(name)
        return super().identity(name)

    def load(self, name: str) -> T:
        """One of the person's own sets. It is read once and then shared, so never change it."""
        if name in self.built_in:
            raise InputError(f"{name} is built in. This takes a set of your own, from a file.")
        return memory.keep(
            self.identity(name),
            lambda: self.unpack(name, self.artefact(name)),
            self.megabytes(self.manifest(name)),
        )

    def holds(self, name: str, data: T) -> bool:
        """Whether the set `name` is stored already, with exactly this data."""
        return self._has_fingerprints(name, self.describe(name, data, file=""))

    def check_free(self, name: str, data: T) -> None:
        """Refuse a name under which other data is stored. Commands call this before `save`."""
        if self.exists(name) and not self.holds(name, data):
            message = (
                f"You have another set called {name!r}. Name this one with --set, or add --replace."
            )
            raise InputError(f"{message} {self.loss_on_replacing(name)}".strip())

    def loss_on_replacing(self, name: str) -> str:
        loss = artefacts.name_the_runs(artefacts.runs_on(self.subject, name))
        noted = notes.count_on_set(self.subject, name)
        if noted:
            loss += (
                f" Its notes ({noted}) stay with their questions. A note whose question is gone "
                "is kept in the export of your notes."
            )
        return loss.strip()

    def save(self, name: str, data: T, file: str = "") -> None:
        """Store a set that was read from `file`.

        If the name held other data, that is replaced, and the runs on it are deleted.
        """
        self.check_name(name)
        path, manifest = self.path(name), self.describe(name, data, file)
        if self._has_fingerprints(name, manifest):
            # The set keeps its manifest, and so its identity. A damaged file is written again.
            store.save(path, store.describe(path), self.pack(data))
            return
        with notes.following_their_questions(self.subject, name):
            store.save(path, manifest, self.pack(data))
            artefacts.remove_runs_on(self.subject, name)

    def _has_fingerprints(self, name: str, manifest: store.Manifest) -> bool:
        stored = store.describe_if_readable(self.path(name))
        return stored is not None and stored.data == manifest.data
