"""The names that a person gives to their sets, models and runs, and a group of named artefacts."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import count

from ..errors import InputError
from . import store

_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,58}[A-Za-z0-9])?")
_RUN_ENDING = re.compile(r"(?:\.(?:local|float32|held-out|out-of-fold|behaviour|filter-[a-z]+))+$")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")  # no folder on Windows


class ArtefactGroup:
    """The artefacts in one folder of the store, such as "datasets/stories", by their names."""

    noun = "artefact"  # what error messages call one of them
    built_in: Collection[str] = ()  # the names of those that come with the project
    reserved: Collection[str] = ()  # further names that a person cannot use
    fallback_name = "mine"  # suggested for a file whose name has no Latin letter or digit

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def path(self, name: str) -> str:
        """The artefact's full name in the store."""
        return f"{self.folder}/{name}"

    def exists(self, name: str) -> bool:
        """Whether something is stored under this name."""
        return store.exists(self.path(name))

    def own_names(self) -> list[str]:
        """The names of the person's own artefacts, in alphabetical order."""
        stored = (path.removeprefix(f"{self.folder}/") for path in store.names(self.folder))
        return [name for name in stored if name not in self.built_in]

    def names(self) -> list[str]:
        """The names to choose from: those built in, then the person's own."""
        return [*self.built_in, *self.own_names()]

    def identity(self, name: str) -> str:
        """A key for caches, which differs between owners and changes when the artefact does."""
        return store.identity(self.path(name))

    def manifest(self, name: str) -> store.Manifest:
        """The manifest of a stored artefact, without reading its files."""
        self.check_known(name)
        return store.describe(self.path(name), rebuild=self.rebuild_command(name))

    def artefact(self, name: str) -> store.Artefact:
        """A stored artefact, read whole."""
        self.check_known(name)
        return store.load(self.path(name), rebuild=self.rebuild_command(name))

    def rebuild_command(self, name: str) -> str:
        """The command to advise if even the artefact's manifest is damaged, or "" if unknown."""
        return ""

    def loss_on_replacing(self, name: str) -> str:
        """Sentences that name what would be lost with the artefact, or "" if nothing would."""
        return ""

    def suggest_name(self, label: str) -> str:
        """A usable name from any text: `Año 4 (final)` gives `ano-4-final`.

        If the name is reserved it gets a prefix, as in `my-test`.
        """
        plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
        words = re.findall("[a-z0-9]+", plain.lower())
        name = "-".join(words)[:30].strip("-") or self.fallback_name
        if name in self.built_in or name in self.reserved or _DEVICE.fullmatch(name):
            return f"my-{name}"
        return name

    def check_known(self, name: str) -> None:
        """Refuse a name that stands for nothing, and list those that do."""
        if name not in self.built_in and name not in self.own_names():
            known = ", ".join(self.names())
            raise InputError(f"There is no {self.noun} {name[:60]!r}. Choose from {known}.")

    def check_name(self, name: str) -> None:
        """Refuse a new name that is unsafe on some system, or that passes for a built-in one."""
        lower = name.lower()
        if not _NAME.fullmatch(name) or _DEVICE.fullmatch(lower):
            raise InputError(
                f"{name[:70]!r} cannot be a name. Use up to 60 letters (a to z) and digits, with "
                "'-', '_' or '.' between them."
            )
        if model_of(lower) != lower:
            raise InputError(
                f"{name!r} cannot be a name: its ending is kept for runs. Choose another."
            )
        shipped = [path.name for path in (store.SHIPPED / self.folder).glob("*")]
        if lower in (each.lower() for each in (*shipped, *self.built_in, *self.reserved)):
            raise InputError(f"{name!r} is the name of something built in. Choose another name.")


def model_of(label: str) -> str:
    """The model behind a run's label: `mine` for `mine.held-out`."""
    return _RUN_ENDING.sub("", label)


def numbered(name: str) -> Iterator[str]:
    """`name`, then `name-2`, `name-3` and so on without end."""
    yield name
    for number in count(2):
        yield f"{name}-{number}"
