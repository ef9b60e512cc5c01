"""The artefact store: models, sets, runs and notes, each a folder with a manifest.

An artefact's name is its path in the store, such as "runs/stories/examples/base". Shipped artefacts
lie in `cache/`. All that is made at run time lies in its owner's workspace, and never hides a
shipped one. Each file carries its checksum in its name and the manifest is renamed into place last,
so a write that dies at any point leaves the earlier artefact whole.
"""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import ArtefactError, InputError
from . import atomic, repairs, workspace
from .contents import Artefact as Artefact
from .contents import Manifest as Manifest
from .contents import fingerprint as fingerprint
from .contents import pack_arrays as pack_arrays
from .contents import pack_json as pack_json
from .contents import pack_table as pack_table
from .workspace import ROOT as ROOT
from .workspace import SHIPPED as SHIPPED

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_NAME_PART = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


def exists(name: str) -> bool:
    """Whether an artefact is stored under `name`."""
    return (_folder(name) / MANIFEST).is_file()


def identity(name: str) -> str:
    """A key for caches, which differs between owners and changes when the artefact does."""
    path = _folder(name) / MANIFEST
    try:
        return fingerprint([str(path), path.read_bytes()])
    except OSError:
        return fingerprint([str(path)])


def names(group: str) -> list[str]:
    """Every artefact below `group`, such as "runs/stories", shipped or the person's own."""
    return sorted(
        {
            path.parent.relative_to(root).as_posix()
            for root in (SHIPPED, workspace.current().folder)
            for path in (root / _checked(group)).rglob(MANIFEST)
        }
    )


def check_writable(name: str, *, ship: bool = False) -> None:
    """Refuse now, before hours of training, a name that `save` would refuse after them."""
    is_shipped = _is_shipped(name)
    if ship and not workspace.in_checkout():
        raise InputError("--ship works in a checkout only; an installed copy is never changed.")
    if is_shipped and not ship:
        raise InputError(f"'{name}' is shipped with the project. Choose another name, or --ship.")


def save(name: str, manifest: Manifest, files: Mapping[str, bytes], *, ship: bool = False) -> Path:
    """Write an artefact to the workspace, or with `ship` to `cache/`, and return its folder."""
    check_writable(name, ship=ship)
    folder = (SHIPPED if ship else workspace.current().folder) / name
    checksums = {file: hashlib.sha256(content).hexdigest() for file, content in files.items()}
    stored = {_stored_name(file, checksums[file]): content for file, content in files.items()}
    record = {"format_version": FORMAT_VERSION, **asdict(manifest), "files": checksums}
    text = json.dumps(record, ensure_ascii=False, indent=1, default=lambda value: value.tolist())
    stored[MANIFEST] = f"{text}\n".encode()  # it is written last
    workspace.current().check_room(sum(map(len, stored.values())), replacing=folder)
    with workspace.writing(folder), _lock(name):
        folder.mkdir(parents=True, exist_ok=True)
        for file, content in stored.items():
            atomic.write(folder / file, content)
        _delete_files(folder, keep=stored)
    return folder


@contextmanager
def claim(name: str) -> Iterator[None]:
    """Keep `name` for this thread inside a `with` block. Whoever else claims it is refused.

    The system lets go of the claim when its process dies.
    """
    with ExitStack() as held:
        with workspace.writing(workspace.current().folder):
            try:
                held.enter_context(_lock(f"claim {name.lower()}").acquire(blocking=False))
            except Timeout as error:
                raise InputError(
                    f"{name.rpartition('/')[2]} is being trained by another job or command. "
                    "Wait for that to end, or choose another name."
                ) from error
        yield


def remove(name: str) -> None:
    """Delete one of the person's own artefacts, if it is there."""
    folder = workspace.current().folder / _checked(name)
    if folder.is_dir():
        with workspace.writing(folder), _lock(name):
            (folder / MANIFEST).unlink(missing_ok=True)
            _delete_files(folder, keep=())


def load(name: str, *, rebuild: str = "", data: Mapping[str, str] | None = None) -> Artefact:
    """Read an artefact whole, or raise an `ArtefactError` that says how to repair it.

    The error advises the command in the manifest, or `rebuild` where that cannot be read.
    The artefact is refused as stale unless its manifest has the fingerprints in `data`.
    """
    try:
        return _ArtefactReader(name, rebuild).artefact(data or {})
    except ArtefactError:
        if exists(name) and not _is_shipped(name):
            # A writer may have replaced it between the manifest and the files. Wait for that.
            with suppress(OSError), _lock(name):
                return _ArtefactReader(name, rebuild).artefact(data or {})
        raise


def describe(name: str, *, rebuild: str = "") -> Manifest:
    """An artefact's manifest, without reading its files. Errors are as for `load`."""
    manifest, _ = _ArtefactReader(name, rebuild).manifest_and_checksums()
    return manifest


def describe_if_readable(name: str) -> Manifest | None:
    """An artefact's manifest, or None if there is no such artefact or its manifest is damaged."""
    try:
        return describe(name)
    except ArtefactError:
        return None


class _ArtefactReader:
    def __init__(self, name: str, rebuild: str) -> None:
        self.name, self.folder = name, _folder(name)
        self.command = rebuild
        self.has_manifest = False

    def artefact(self, data: Mapping[str, str]) -> Artefact:
        manifest, checksums = self.manifest_and_checksums()
        self.has_manifest = True
        if repairs.is_remaking(manifest.command):
            self.command = manifest.command
        for source, expected in data.items():
            if manifest.data.get(source) != expected:
                raise self.refusal(self.folder, f"is stale: {source} has changed since it was made")
        files = {}
        for file, checksum in checksums.items():
            path = self.folder / _stored_name(file, checksum)
            files[file] = self.read(path)
            if hashlib.sha256(files[file]).hexdigest() != checksum:
                raise self.refusal(path, "is damaged or cut short (its checksum is wrong)")
        return Artefact(self.name, manifest, files)

    def manifest_and_checksums(self) -> tuple[Manifest, dict[str, str]]:
        path = self.folder / MANIFEST
        try:
            record = json.loads(self.read(path))
            version = record.pop("format_version")
            if version > FORMAT_VERSION:
                raise ArtefactError(
                    f"{path} has format {version}, and this release reads up to {FORMAT_VERSION}. "
                    "A newer release opens it."
                )
            checksums = {str(file): str(checksum) for file, checksum in record.pop("files").items()}
            return Manifest(**record), checksums
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise self.refusal(path, "is damaged (it is not a manifest)") from error

    def read(self, path: Path) -> bytes:
        try:
            content = path.read_bytes()
        except FileNotFoundError as error:
            raise self.refusal(path, "is missing") from error
        except OSError as error:  # the file may be whole, so no repair is advised
            raise ArtefactError(f"{path} cannot be read: {error.strerror}.") from error
        if content.startswith(repairs.LFS_POINTER):
            problem = "is a Git LFS pointer, not the file itself (`git lfs pull` may fetch that)"
            raise self.refusal(path, problem)
        return content

    def refusal(self, path: Path, problem: str) -> ArtefactError:
        if _is_shipped(self.name):
            advice = repairs.for_shipped(self.command)
        elif exists(self.name):
            advice = repairs.for_own(self.name, self.command, has_manifest=self.has_manifest)
        else:
            advice = repairs.for_missing(self.command)
        return ArtefactError(f"{path} {problem}. {advice}")


def _checked(name: str) -> str:
    if not all(_NAME_PART.fullmatch(part) for part in name.split("/")):
        raise InputError(f"{name!r} cannot be a name: use letters, digits, '.', '_' and '-'.")
    return name


def _is_shipped(name: str) -> bool:
    folder = SHIPPED / _checked(name)
    return folder.is_dir() and any(path.is_file() for path in folder.iterdir())


def _folder(name: str) -> Path:
    return (SHIPPED if _is_shipped(name) else workspace.current().folder) / name


def _stored_name(file: str, checksum: str) -> str:
    stem, _, suffix = file.rpartition(".")
    return _checked(f"{stem}.{checksum[:8]}.{suffix}")


def _lock(name: str) -> FileLock:
    """A lock that other threads and processes wait for, and that its holder can take again."""
    locks = workspace.current().folder / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    return FileLock(locks / f"{fingerprint([name])}.lock", is_singleton=True)


def _delete_files(folder: Path, keep: Collection[str]) -> None:
    for path in list(folder.iterdir()):
        if path.is_file() and path.name not in keep:
            path.unlink()
