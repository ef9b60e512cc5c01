"""What an artefact holds: a manifest, and files of JSON, arrays or tables. Nothing is pickled."""

import hashlib
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Manifest:
    """What it takes to make an artefact again. Every value must be JSON or numpy."""

    command: str  # as typed after `showwork`, such as "train small --ship"
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    data: Mapping[str, str] = field(default_factory=dict)  # what it was made from: fingerprints
    base_model: str | None = None
    scores: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_imported(self) -> bool:
        """Whether it describes the results of an outside model, which no command can make again."""
        return "imported" in self.settings


@dataclass(frozen=True)
class Artefact:
    """An artefact read whole, with every checksum verified."""

    name: str
    manifest: Manifest
    files: Mapping[str, bytes] = field(repr=False)

    @property
    def fingerprint(self) -> str:
        """A digest of all its files."""
        return fingerprint(self.files[file] for file in sorted(self.files))

    def json(self, file: str) -> Any:
        """The value in one of its files that `pack_json` made."""
        return json.loads(self.files[file])

    def arrays(self, file: str) -> dict[str, NDArray[Any]]:
        """The arrays in one of its files that `pack_arrays` made."""
        with np.load(io.BytesIO(self.files[file]), allow_pickle=False) as archive:
            return dict(archive)

    def table(self, file: str) -> "pd.DataFrame":
        """The table in one of its files that `pack_table` made."""
        import pandas as pd

        return pd.read_parquet(io.BytesIO(self.files[file]))


def pack_json(value: Any) -> bytes:
    """A value as a JSON file."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Named arrays as an npz file."""
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def pack_table(table: "pd.DataFrame") -> bytes:
    """A table as a Parquet file, without its index."""
    return bytes(table.to_parquet(index=False, compression="zstd", compression_level=15))


def fingerprint(parts: Iterable[str | bytes]) -> str:
    """A short digest of a sequence, which changes with its order and its boundaries too."""
    digest = hashlib.sha256()
    for part in parts:
        raw = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(len(raw).to_bytes(8, "big"))
        digest.update(raw)
    return digest.hexdigest()[:16]
