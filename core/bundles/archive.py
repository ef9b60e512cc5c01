"""The file format: a zip archive of `bundle.json` and an artefact's files.

No name in the archive is ever used as a path, and every size is checked before it is unpacked,
down to the arrays inside an npz file.
"""

import hashlib
import io
import json
import math
import re
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NoReturn

import numpy as np

from ..data.files import Source, load
from ..errors import InputError
from ..storage import store, workspace
from ..subjects import REGISTRY

FORMAT_VERSION = 1
SUFFIX = ".showwork"
INDEX = "bundle.json"
MAX_MEMBERS = 40
MAX_INDEX_BYTES = 100_000
_BYTES_PER_CONTAINER = 20  # counted for each JSON list and object, which are large in memory
_ZIP_ENTRY = b"PK\x01\x02"  # how each entry in the directory of a zip archive begins
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_FILE = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}\.(?:json|npz|safetensors)")
_FIELDS: dict[str, Any] = {
    "command": str,
    "settings": dict,
    "seed": int | None,
    "data": dict,
    "base_model": str | None,
    "scores": dict,
}


@dataclass(frozen=True)
class Bundle:
    """A model as a file holds it."""

    subject: str
    name: str  # the one it was saved under, which is only a suggestion
    manifest: store.Manifest
    files: Mapping[str, bytes] = field(repr=False)


def pack(bundle: Bundle) -> bytes:
    """The file of a model. The same model always gives the same bytes."""
    index = {
        "format_version": FORMAT_VERSION,
        "subject": bundle.subject,
        "name": bundle.name,
        "manifest": asdict(bundle.manifest),
        "files": {name: hashlib.sha256(part).hexdigest() for name, part in bundle.files.items()},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in {INDEX: store.pack_json(index), **bundle.files}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def read(source: Source, limit: int | None = None) -> Bundle:
    """Unpack a model file into at most `limit` bytes, or by default the workspace's limit."""
    limit = limit or workspace.current().limits.model_file_bytes
    file = load(source, limit)
    try:
        return _BundleReader(file.name, limit).bundle(file.content)
    except InputError:
        raise
    except Exception as error:  # zip, zlib, JSON and numpy each raise errors of their own
        raise InputError(
            f"{file.name} is not a model file of this app, or it is damaged or cut short. "
            f"A model file is made by the Download button or `model export`, and ends in {SUFFIX}."
        ) from error


@dataclass
class _BundleReader:
    name: str
    limit: int
    unpacked_bytes: int = 0

    def bundle(self, content: bytes) -> Bundle:
        archive = self.open_zip(content)
        index = self.read_index(archive)
        for name in archive.namelist():
            if not _FILE.fullmatch(name) or name not in (INDEX, *index["files"]):
                self.refuse(f"holds {name[:60]!r}, which is no part of a model")
        files = {}
        for name, checksum in index["files"].items():
            part = self.read_member(archive, name)
            if hashlib.sha256(part).hexdigest() != checksum:
                self.refuse(f"is damaged: the checksum of {name} is wrong")
            if name.endswith(".npz"):
                self.check_arrays(part)
            elif name.endswith(".json"):
                containers = part.count(b"[") + part.count(b"{")
                self.count_bytes(containers * _BYTES_PER_CONTAINER)
            files[name] = part
        return Bundle(index["subject"], index["name"], store.Manifest(**index["manifest"]), files)

    def read_index(self, archive: zipfile.ZipFile) -> Any:
        if archive.getinfo(INDEX).file_size > MAX_INDEX_BYTES:
            raise ValueError("the index is too long")
        index = json.loads(self.read_member(archive, INDEX))
        if index["format_version"] > FORMAT_VERSION:
            self.refuse("was made by a newer release. Update the app to open it")
        manifest = index["manifest"]
        has_types = all(isinstance(manifest[key], kind) for key, kind in _FIELDS.items())
        if not (has_types and index["subject"] in REGISTRY and isinstance(index["name"], str)):
            raise ValueError("the index has a value of the wrong kind")
        store.pack_json(index)  # it fails on text that cannot be stored, such as a lone surrogate
        return index

    def open_zip(self, content: bytes) -> zipfile.ZipFile:
        if content.count(_ZIP_ENTRY) > 10 * MAX_MEMBERS:  # before zipfile builds their list
            self.refuse("holds too many files to be a model")
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = archive.infolist()
        has_repeats = len(set(archive.namelist())) < len(members)
        is_plainly_packed = all(member.compress_type in _COMPRESSIONS for member in members)
        if len(members) > MAX_MEMBERS or has_repeats or not is_plainly_packed:
            raise ValueError("this is not how a model is packed")
        self.count_bytes(sum(member.file_size for member in members))
        return archive

    def read_member(self, archive: zipfile.ZipFile, name: str) -> bytes:
        with archive.open(name) as stream:  # `archive.read` would unpack past a false size
            return stream.read(archive.getinfo(name).file_size)

    def check_arrays(self, content: bytes) -> None:
        """Read only the header of each array in an npz file, and compare it with its size."""
        archive = self.open_zip(content)
        for member in archive.infolist():
            with archive.open(member) as stream:
                header = io.BytesIO(stream.read(4096))
            if np.lib.format.read_magic(header) == (1, 0):
                shape, _, dtype = np.lib.format.read_array_header_1_0(header)
            else:
                shape, _, dtype = np.lib.format.read_array_header_2_0(header)
            if dtype.kind not in "biuf":  # booleans, integers, unsigned integers and floats
                self.refuse("holds an array of something other than numbers")
            if header.tell() + math.prod(shape) * dtype.itemsize != member.file_size:
                raise ValueError("an array is not of the size that it declares")

    def count_bytes(self, size: int) -> None:
        self.unpacked_bytes += size
        if self.unpacked_bytes > self.limit:
            self.refuse(f"unpacks to more than {self.limit / 1e6:g} MB, which is the limit")

    def refuse(self, problem: str) -> NoReturn:
        raise InputError(f"{self.name} {problem}.")
