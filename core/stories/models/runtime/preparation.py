"""Preparing a model for ONNX Runtime once, and keeping the result on disk for the next start."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from ....errors import ModelUnavailableError
from ....progress import Progress
from .weights import MergedWeights

GRAPH_VERSION = 1  # raise it when `graphs` changes, so that old preparations are not used
MAX_KEPT_BYTES = 1_200_000_000  # about five models; the ones used longest ago are removed
START_TOKEN = 0  # T5's decoder starts from the padding token
_POSITION_TABLE = "block.0.layer.0.SelfAttention.relative_attention_bias.weight"


def prepared_folder(
    pretrained: Path,
    trained: bytes,
    lora_scale: float,
    token_ids: Sequence[int],
    *,
    quantise: bool,
    progress: Progress,
) -> Path:
    """The folder with `encoder.onnx`, `decoder.onnx` and `tables.npz`, made if need be.

    `trained` is what fine-tuning stored, and `token_ids` the pretrained token of each symbol.
    """
    settings = (GRAPH_VERSION, str(pretrained), lora_scale, list(token_ids), quantise)
    root = preparations_folder()
    folder = root / hashlib.sha256(repr(settings).encode() + trained).hexdigest()[:16]
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "preparing.lock"):
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                _make_room(root)
                with tempfile.TemporaryDirectory(dir=root) as scratch:
                    weights = MergedWeights(pretrained, trained, lora_scale)
                    draft = Path(scratch, "model")
                    _write(draft, weights, list(token_ids), quantise, progress)
                    draft.rename(folder)
            folder.touch()
    except OSError as error:
        raise ModelUnavailableError(
            f"The model could not be prepared in {root}: {error.strerror}. It needs about 200 MB "
            "there. Set SHOWWORK_PREPARED to use another folder."
        ) from error
    return folder


def preparations_folder() -> Path:
    """`$SHOWWORK_PREPARED`, or else a folder in the user's cache. It can be deleted at any time."""
    chosen = os.environ.get("SHOWWORK_PREPARED")
    return Path(chosen).expanduser() if chosen else user_cache_path("showwork") / "prepared"


def _write(
    folder: Path, weights: MergedWeights, token_ids: list[int], quantise: bool, progress: Progress
) -> None:
    from .graphs import write_decoder, write_encoder  # onnx is slow to import, and needed once

    folder.mkdir()
    writers = {"encoder.onnx": write_encoder, "decoder.onnx": write_decoder}
    with ThreadPoolExecutor() as pool:  # the two halves share no tensor
        halves = [
            pool.submit(write, folder / name, weights, quantise=quantise)
            for name, write in writers.items()
        ]
        for done, half in enumerate(halves):
            progress("Preparing the model, for the first time only", done, len(halves))
            half.result()
    np.savez(
        folder / "tables.npz",
        head=weights.symbol_rows("head", "lm_head.weight", token_ids),
        embeddings=weights.symbol_rows("embeddings", "shared.weight", [*token_ids, START_TOKEN]),
        encoder_positions=weights.tensor(f"encoder.{_POSITION_TABLE}"),
        decoder_positions=weights.tensor(f"decoder.{_POSITION_TABLE}"),
    )
    weights.check_all_used()
    (folder / "sizes.txt").write_text(_sizes(folder), encoding="utf-8")


def _is_whole(folder: Path) -> bool:
    """A preparation that has lost a file, or a part of one, is simply made again."""
    record = folder / "sizes.txt"
    return record.exists() and record.read_text(encoding="utf-8") == _sizes(folder)


def _sizes(folder: Path) -> str:
    files = sorted(file for file in folder.iterdir() if file.name != "sizes.txt")
    return "".join(f"{file.name} {file.stat().st_size}\n" for file in files)


def _make_room(root: Path) -> None:
    folders = [entry for entry in root.iterdir() if entry.is_dir()]
    newest_first = sorted(folders, key=lambda folder: folder.stat().st_mtime, reverse=True)
    kept_bytes = 0
    for folder in newest_first:
        kept_bytes += sum(file.stat().st_size for file in folder.rglob("*"))
        if kept_bytes > MAX_KEPT_BYTES:
            shutil.rmtree(folder, ignore_errors=True)
