"""The artefact store: trained weights and recorded runs, each a folder with a manifest.

Shipped artefacts lie in `cache/`; all that is made at run time lies in its owner's folder, and
never hides a shipped one. Each file carries its checksum in its name and the manifest is renamed
into place last, so a write that dies at any point leaves the earlier artefact whole.
"""

import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from ..errors import ArtefactError, InputError
from . import atomic, workspace
from .workspace import ROOT as ROOT
from .workspace import SHIPPED as SHIPPED
from .workspace import in_checkout, writable_cache

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_PART = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


@dataclass(frozen=True)
class Manifest:
    """What it takes to make an artefact again. Every value must be JSON or numpy."""

    command: str  # as typed after `showwork`, such as "train small --ship"
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    data: Mapping[str, str] = field(default_factory=dict)  # what it was made from: fingerprints
    base_model: str | None = None
    scores: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Artefact:
    """An artefact read whole, with every checksum verified."""

    name: str
    manifest: Manifest
    files: Mapping[str, bytes] = field(repr=False)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.files[file] for file in sorted(self.files))

    def json(self, file: str) -> Any:
        return json.loads(self.files[file])

    def arrays(self, file: str) -> dict[str, NDArray[Any]]:
        with np.load(io.BytesIO(self.files[file]), allow_pickle=False) as archive:
            return dict(archive)

    def table(self, file: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.read_parquet(io.BytesIO(self.files[file]))


def pack_json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def pack_table(table: "pd.DataFrame") -> bytes:
    return bytes(table.to_parquet(index=False, compression="zstd", compression_level=15))


def fingerprint(parts: Iterable[str | bytes]) -> str:
    """A short digest of a sequence, which changes with its order and its boundaries too."""
    digest = hashlib.sha256()
    for part in parts:
        raw = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(len(raw).to_bytes(8, "big"))
        digest.update(raw)
    return digest.hexdigest()[:16]


def exists(name: str) -> bool:
    return (_folder(name) / MANIFEST).is_file()


def identity(name: str) -> str:
    """A key for caches, which differs between owners and changes when the artefact does."""
    path = _folder(name) / MANIFEST
    try:
        return fingerprint([str(path), path.read_bytes()])
    except OSError:
        return fingerprint([str(path)])


def names(group: str) -> list[str]:
    """Every artefact below `group`, such as "runs/stories", shipped or local."""
    return sorted(
        {
            path.parent.relative_to(root).as_posix()
            for root in (SHIPPED, workspace.current().folder)
            for path in (root / _checked(group)).rglob(MANIFEST)
        }
    )


def check_writable(name: str, *, ship: bool = False) -> None:
    """Refuse now, before hours of training, a name that `save` would refuse after them."""
    shipped = _is_shipped(name)
    if ship and not in_checkout():
        raise InputError("--ship works in a checkout only; an installed copy is never changed.")
    if shipped and not ship:
        raise InputError(f"'{name}' is shipped with the project. Choose another name, or --ship.")


def save(name: str, manifest: Manifest, files: Mapping[str, bytes], *, ship: bool = False) -> Path:
    """Write an artefact to its owner's folder, or with `ship` to the repository's `cache/`."""
    check_writable(name, ship=ship)
    folder = (SHIPPED if ship else workspace.current().folder) / name
    digests = {file: hashlib.sha256(content).hexdigest() for file, content in files.items()}
    stored = {_stored_name(file, digests[file]): content for file, content in files.items()}
    record = {"format_version": FORMAT_VERSION, **asdict(manifest), "files": digests}
    text = json.dumps(record, ensure_ascii=False, indent=1, default=lambda value: value.tolist())
    stored[MANIFEST] = f"{text}\n".encode()
    workspace.current().check_room(sum(map(len, stored.values())), replacing=folder)
    try:
        with _lock(name):
            folder.mkdir(parents=True, exist_ok=True)
            for file, content in stored.items():
                atomic.write(folder / file, content)
            _clear(folder, keep=stored)
    except OSError as error:
        raise ArtefactError(f"Could not write {folder}: {error.strerror or error}.") from error
    return folder


@contextmanager
def claim(name: str) -> Iterator[None]:
    """Keep `name` for this thread inside a `with` block. Whoever else claims it is refused.

    The system lets go of the claim when its process dies.
    """
    with ExitStack() as held:
        try:
            held.enter_context(_lock(f"claim {name.lower()}").acquire(blocking=False))
        except Timeout as error:
            raise InputError(
                f"{name.rpartition('/')[2]} is being trained by another job or command. "
                "Wait for that to end, or choose another name."
            ) from error
        except OSError as error:
            raise ArtefactError(f"Could not write {name}: {error.strerror or error}.") from error
        yield


def remove(name: str) -> None:
    """Delete a local artefact, such as the checkpoint of a finished run."""
    folder = workspace.current().folder / _checked(name)
    if folder.is_dir():
        with _lock(name):
            (folder / MANIFEST).unlink(missing_ok=True)
            _clear(folder, keep=())


def load(name: str, *, rebuild: str, data: Mapping[str, str] | None = None) -> Artefact:
    """Read an artefact. `rebuild` is the command that errors advise; `data` guards staleness."""
    try:
        return _load(name, rebuild, data)
    except ArtefactError:
        if _is_shipped(name) or not exists(name):
            raise
    with _lock(name):  # a writer may have replaced it between the manifest and the files
        return _load(name, rebuild, data)


def _load(name: str, rebuild: str, data: Mapping[str, str] | None) -> Artefact:
    folder = _folder(name)
    manifest, digests = _read_manifest(name, rebuild)
    for source, expected in (data or {}).items():
        if manifest.data.get(source) != expected:
            raise _refusal(folder, f"is stale: {source} has changed since it was made", rebuild)
    files = {}
    for file, digest in digests.items():
        path = folder / _stored_name(file, digest)
        files[file] = content = _read(path, rebuild)
        if hashlib.sha256(content).hexdigest() != digest:
            raise _refusal(path, "is damaged or cut short (its checksum is wrong)", rebuild)
    return Artefact(name, manifest, files)


def describe(name: str, *, rebuild: str) -> Manifest:
    """An artefact's manifest, without reading its files."""
    return _read_manifest(name, rebuild)[0]


def _read_manifest(name: str, rebuild: str) -> tuple[Manifest, dict[str, str]]:
    path = _folder(name) / MANIFEST
    try:
        record = json.loads(_read(path, rebuild))
        if (version := record.pop("format_version")) > FORMAT_VERSION:
            problem = f"has format {version}, and this release reads up to {FORMAT_VERSION}"
            raise _refusal(path, f"{problem}; a newer release opens it", rebuild)
        digests = {str(file): str(digest) for file, digest in record.pop("files").items()}
        return Manifest(**record), digests
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _refusal(path, "is damaged (it is not a manifest)", rebuild) from error


def _read(path: Path, rebuild: str) -> bytes:
    try:
        content = path.read_bytes()
    except FileNotFoundError as error:
        raise _refusal(path, "is missing", rebuild) from error
    except OSError as error:
        raise _refusal(path, f"cannot be read ({error.strerror})", rebuild) from error
    if content.startswith(b"version https://git-lfs"):
        raise _refusal(path, "is a Git LFS pointer, not the file itself", rebuild)
    return content


def _refusal(path: Path, problem: str, rebuild: str) -> ArtefactError:
    program = "python -m core" if in_checkout() else "showwork"
    if not path.is_relative_to(SHIPPED) or path.is_relative_to(writable_cache()):
        advice = f"Build it with `{program} {rebuild}`"
    elif in_checkout():
        ship = rebuild if "--ship" in rebuild else f"{rebuild} --ship"
        advice = f"Restore it with `git restore cache`, or rebuild it with `{program} {ship}`"
    else:
        advice = "Install the package again to restore it"
    return ArtefactError(f"{path} {problem}. {advice}.")


def _checked(name: str) -> str:
    if not all(_PART.fullmatch(part) for part in name.split("/")):
        raise InputError(f"{name!r} cannot be a name: use letters, digits, '.', '_' and '-'.")
    return name


def _is_shipped(name: str) -> bool:
    folder = SHIPPED / _checked(name)
    return folder.is_dir() and any(path.is_file() for path in folder.iterdir())


def _folder(name: str) -> Path:
    return (SHIPPED if _is_shipped(name) else workspace.current().folder) / name


def _stored_name(file: str, digest: str) -> str:
    stem, _, suffix = file.rpartition(".")
    return _checked(f"{stem}.{digest[:8]}.{suffix}")


def _lock(name: str) -> FileLock:
    locks = workspace.current().folder / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    return FileLock(locks / f"{fingerprint([name])}.lock", is_singleton=True)  # so it can be nested


def _clear(folder: Path, keep: Iterable[str]) -> None:
    for path in set(folder.iterdir()) - {folder / file for file in keep}:
        if path.is_file():
            path.unlink()
