"""A subject's models by name: listing, saving, replacing and caching, for every subject."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from ..errors import InputError
from ..progress import Progress, silent
from ..serving import memory
from . import artefacts, store
from .names import ArtefactGroup

T = TypeVar("T")


class ModelStore(ArtefactGroup, ABC, Generic[T]):
    """The models of one subject. `T` is a model that is ready to use.

    A subject says how a stored model is built, and this class does the rest.
    """

    noun = "model"
    can_rename = True  # whether a model from a file may take another name here
    how_to_use = "It can now be chosen on its subject's pages."  # said of a model just imported

    def __init__(self, subject: str, shipped: Collection[str]) -> None:
        super().__init__(subject)
        self.subject = subject
        self.built_in = shipped

    @abstractmethod
    def build(self, name: str, progress: Progress = silent) -> T:
        """Read a stored model afresh, and make it ready to use."""

    def megabytes(self, name: str) -> float:
        """About how much memory the model takes once it is built."""
        return 1

    def check_allowed(self, name: str) -> None:
        """Raise `ModelUnavailableError` if the workspace's limits rule the model out."""

    def rebuild_command(self, name: str) -> str:
        return f"train {name}" if name in self.built_in else ""

    def load(self, name: str, progress: Progress = silent) -> T:
        """A model that is built once, however many ask for it, and then shared between them."""
        self.check_known(name)
        self.check_allowed(name)
        megabytes = self.megabytes(name)
        return memory.keep(self.identity(name), lambda: self.build(name, progress), megabytes)

    def is_loaded(self, name: str) -> bool:
        """Whether `load` would answer at once."""
        return memory.holds(self.identity(name))

    def check_writable(self, name: str, *, ship: bool = False) -> None:
        """Refuse now, before hours of training, a name that `save` would refuse after them."""
        store.check_writable(self.path(name), ship=ship)

    def check_free(self, name: str, command: str | None = None) -> None:
        """Refuse a name under which a model is stored. Commands call this before training.

        A `command` that always trains on the same data may replace the model that it made before.
        """
        self.check_writable(name)
        if self.exists(name) and not self._was_made_by(name, command):
            message = f"You have a model {name!r} already. Choose a --name, or add --replace."
            raise InputError(f"{message} {self.loss_on_replacing(name)}".strip())

    def loss_on_replacing(self, name: str) -> str:
        return artefacts.name_the_runs(artefacts.runs_by(self.subject, name))

    @contextmanager
    def claim(self, name: str, replaces: str | None = None) -> Iterator[None]:
        """Keep a name, and its checkpoints, for one training inside a `with` block.

        A job may start long after it was ordered. `replaces` is the name's `identity` at that
        time, and the job is refused if another model has been stored under the name since.
        """
        with store.claim(self.path(name)):
            if self.exists(name) and replaces not in (None, self.identity(name)):
                raise InputError(
                    f"Another model has since been saved as {name}. Train under a new name."
                )
            yield

    def save(
        self, name: str, manifest: store.Manifest, files: Mapping[str, bytes], *, ship: bool = False
    ) -> Path:
        """Store a model, and return its folder.

        If the name held another model, that is replaced, and its runs are deleted.
        """
        path = self.path(name)
        with self.claim(name):
            earlier = store.identity(path) if self.exists(name) else None
            folder = store.save(path, manifest, files, ship=ship)
            if earlier not in (None, store.identity(path)):
                artefacts.remove_runs_by(self.subject, name)
        return folder

    def _was_made_by(self, name: str, command: str | None) -> bool:
        stored = store.describe_if_readable(self.path(name))
        return stored is not None and stored.command == command
