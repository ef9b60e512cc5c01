"""Pretrained checkpoints: fetched from the Hugging Face hub once, then kept."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..errors import ModelUnavailableError
from ..progress import Progress, silent

FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

loading = threading.Lock()
"""Held while a checkpoint is read: transformers cannot be imported by two threads at once."""


def local_folder(repository: str) -> Path | None:
    """Return the folder of a checkpoint that is on this machine. A folder stands for itself."""
    from huggingface_hub import try_to_load_from_cache

    if Path(repository).is_dir():
        return Path(repository)
    paths = [try_to_load_from_cache(repository, file) for file in FILES]
    return Path(str(paths[-1])).parent if all(isinstance(p, str) for p in paths) else None


def fetch(repository: str, progress: Progress = silent, *, instead: str = "") -> Path:
    """Return the folder of a checkpoint, downloaded if need be. `instead` names another model."""
    folder = local_folder(repository)
    if folder:
        return folder
    from huggingface_hub import hf_hub_download

    megabytes = [0.0, 1.0]  # done, in all

    class DownloadMeter(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(disable=True, total=total, initial=initial)
            megabytes[:] = initial / 1e6, (total or 0) / 1e6

        def update(self, n: float | None = 1) -> None:
            megabytes[0] += (n or 0) / 1e6

    def download() -> Path:
        paths = [hf_hub_download(repository, file, tqdm_class=DownloadMeter) for file in FILES]
        return Path(paths[-1]).parent

    # The hub reports from its own threads, but a page can be drawn from the caller's alone.
    pool = ThreadPoolExecutor(1)
    job = pool.submit(download)
    pool.shutdown(wait=False)
    while not wait([job], timeout=0.25).done:
        done, total = megabytes
        progress(f"Downloading {repository} (MB)", int(done), max(int(total), int(done), 1))
    try:
        return job.result()
    except Exception as error:  # the hub's errors share no base class
        raise ModelUnavailableError(
            f"{repository} is not on this machine and could not be downloaded from the Hugging "
            f"Face hub ({type(error).__name__})."
            + (f" The model {instead} needs no download." if instead else "")
        ) from error
