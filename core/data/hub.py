"""Pretrained checkpoints: fetched from the Hugging Face hub once, then kept in its cache."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from tqdm import tqdm

from ..errors import ArtefactError, ModelUnavailableError, ShowWorkError
from ..progress import Progress, silent
from ..storage.repairs import LFS_POINTER
from .downloads import explain_failure

WEIGHTS = "model.safetensors"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS)
REVISIONS = {
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
"""The commit of each repository that the shipped models were trained and measured with."""

loading = threading.Lock()
"""Held while a checkpoint is read: transformers cannot be imported by two threads at once."""

_downloading = threading.Lock()


def local_folder(repository: str) -> Path | None:
    """Return the folder of a checkpoint that is on this machine. A folder stands for itself."""
    from huggingface_hub import try_to_load_from_cache

    if Path(repository).is_dir():
        return Path(repository)
    revision = REVISIONS.get(repository)
    paths = [try_to_load_from_cache(repository, file, revision=revision) for file in FILES]
    if all(isinstance(path, str) for path in paths):
        return Path(str(paths[0])).parent
    return None


def fetch(repository: str, progress: Progress = silent, *, instead: str = "") -> Path:
    """Return the folder of a checkpoint, which is downloaded if need be.

    If that fails, the error offers the model `instead`, which needs no download.
    """
    folder = local_folder(repository)
    if folder is None:
        try:
            folder = _download(repository, progress)
        except ShowWorkError:  # from `progress`, as when a job has run out of time
            raise
        except Exception as error:  # the hub's errors share no base class
            message = (
                f"{repository} is not on this machine and could not be downloaded from the Hugging "
                f"Face hub. {explain_failure(error, _cache_folder(repository))}"
            )
            if instead:
                message += f" The model {instead} needs no download."
            raise ModelUnavailableError(message) from error
    _check_weights(repository, folder / WEIGHTS)
    return folder


def _download(repository: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download

    class DownloadMeter(tqdm):  # type: ignore[misc]
        """Takes the place of the hub's progress bar for one file."""

        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(disable=True, total=total, initial=initial)
            self.update(0)

        def update(self, n: int = 1) -> None:
            self.n += n
            total = max(self.total or 0, self.n, 1_000_000)
            progress(f"Downloading {repository} (MB)", self.n // 1_000_000, total // 1_000_000)

    revision = REVISIONS.get(repository)
    with _downloading, _plain_http():
        _delete_abandoned_parts(repository)
        for file in FILES:
            path = hf_hub_download(repository, file, revision=revision, tqdm_class=DownloadMeter)
    return Path(path).parent


@contextmanager
def _plain_http() -> Iterator[None]:
    """Switch the hub's Xet client off. It reports from threads of its own, and each byte twice.

    A plain download runs on the caller's thread, so Ctrl-C or a cancelled job stops it at once.
    """
    from huggingface_hub import constants

    before = constants.HF_HUB_DISABLE_XET
    constants.HF_HUB_DISABLE_XET = True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before


def _delete_abandoned_parts(repository: str) -> None:
    """Delete what killed downloads left. A download that is still going holds its file's lock."""
    folder = _cache_folder(repository)
    for part in folder.glob("blobs/*.incomplete"):
        checksum = part.name.partition(".")[0]
        lock = FileLock(folder.parent / ".locks" / folder.name / f"{checksum}.lock")
        with suppress(OSError), lock.acquire(blocking=False):  # its `Timeout` is an `OSError`
            part.unlink()


def _check_weights(repository: str, path: Path) -> None:
    """Refuse weights whose length is not what their header says. Only the header is read."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, framework="numpy"):
            return
    except FileNotFoundError:
        problem = "is missing"
    except SafetensorError:
        with path.open("rb") as file:
            is_pointer = file.read(len(LFS_POINTER)) == LFS_POINTER
        problem = "is a Git LFS pointer, not the file" if is_pointer else "is damaged or cut short"
    if Path(repository).is_dir():
        raise ArtefactError(f"{path} {problem}. Copy it again, or run `git lfs pull` there.")
    raise ArtefactError(f"{path} {problem}. Delete {path.resolve()} to have it downloaded again.")


def _cache_folder(repository: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")
