"""The public data sets of `sources.toml`: where each lies, and how it is fetched on request.

A file is looked for in `$SHOWWORK_DATA`, where it is taken as it is, then in the download cache.
"""

import hashlib
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import DataError
from ..progress import Progress, silent
from ..storage.workspace import writable_cache
from .downloads import explain_failure


@dataclass(frozen=True)
class DataFile:
    """One file of a public data set."""

    path: str  # relative, such as "stories/SVAMP.json"
    url: str
    checksum: str  # "sha256:…", or "git-blob:…" where only git's own hash is published

    def find(self) -> Path | None:
        """Return where the file lies on this machine, or None if it is not here."""
        given = os.environ.get("SHOWWORK_DATA")
        folders = [Path(given).expanduser(), _downloads()] if given else [_downloads()]
        for folder in folders:
            if (folder / self.path).is_file():
                return folder / self.path
        return None

    def matches(self, content: bytes) -> bool:
        """Return whether `content` has this file's checksum."""
        kind, _, expected = self.checksum.partition(":")
        if kind == "git-blob":
            return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest() == expected
        return hashlib.sha256(content).hexdigest() == expected


@dataclass(frozen=True)
class DataSet:
    """A public data set: its files, its licence, and who made it."""

    name: str
    title: str
    licence: str
    credit: str
    files: tuple[DataFile, ...]

    @property
    def available(self) -> bool:
        """Whether all its files are on this machine."""
        return all(file.find() for file in self.files)

    def fetch(self, progress: Progress = silent) -> None:
        """Download the files that are missing. One is kept only when its checksum is right."""
        missing = [file for file in self.files if not file.find()]
        for done, file in enumerate(missing):
            progress(f"Downloading {self.title}", done, len(missing))
            _download(file)
        total = max(len(missing), 1)
        progress(f"Downloading {self.title}", total, total)


def declared_in(sources: Mapping[str, Any]) -> dict[str, DataSet]:
    """Return the data sets that the tables of a file like `sources.toml` describe."""
    declared = {}
    for name, entry in sources.items():
        files = tuple(DataFile(**file) for file in entry["files"])
        declared[name] = DataSet(name, entry["title"], entry["licence"], entry["credit"], files)
    return declared


_SOURCES = Path(__file__).with_name("sources.toml")
DATA_SETS = declared_in(tomllib.loads(_SOURCES.read_text(encoding="utf-8")))


def locate(path: str) -> Path:
    """Return where the declared file `path` lies on this machine. Nothing is downloaded."""
    for data_set in DATA_SETS.values():
        for file in data_set.files:
            if file.path != path:
                continue
            found = file.find()
            if found:
                return found
            raise DataError(
                f"{data_set.title} is not downloaded. Get it with the command "
                f"`data fetch {data_set.name}`, or put {path} under $SHOWWORK_DATA."
            )
    raise KeyError(path)


def _downloads() -> Path:
    return writable_cache() / "data"


def _download(file: DataFile) -> None:
    import pooch

    def download(url: str, temporary: str, owner: object) -> None:
        pooch.HTTPDownloader(timeout=30)(url, temporary, owner)
        if not file.matches(Path(temporary).read_bytes()):
            raise DataError(f"The download of {file.path} has the wrong checksum; it was not kept.")

    target = _downloads() / file.path
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(file.url, None, fname=target.name, path=target.parent, downloader=download)
    except OSError as error:
        raise DataError(
            f"Could not download {file.url}. {explain_failure(error, target.parent)} "
            f"You can also put {file.path} under $SHOWWORK_DATA."
        ) from error
