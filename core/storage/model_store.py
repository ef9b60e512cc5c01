"""A subject's models by name: listing, saving, replacing and caching, for every subject."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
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
        return f"train {name}"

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

    def check_free(self, name: str) -> None:
        """Refuse a name under which a model is stored. Commands call this before training."""
        self.check_writable(name)
        if self.exists(name):
            raise InputError(
                f"You have a model {name!r} already. Choose a --name, or add --replace."
            )

    def save(
        self, name: str, manifest: store.Manifest, files: Mapping[str, bytes], *, ship: bool = False
    ) -> Path:
        """Store a model, and return its folder.

        If the name held another model, that is replaced, and its runs are deleted.
        """
        earlier = store.identity(self.path(name))
        folder = store.save(self.path(name), manifest, files, ship=ship)
        if store.identity(self.path(name)) != earlier:
            artefacts.remove_runs_by(self.subject, name)
        return folder
