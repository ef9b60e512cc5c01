"""Keeping a command from writing over a file that it reads."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError


def protect(inputs: Sequence[Path | None], outputs: Sequence[Path | None]) -> None:
    """Raise `InputError` if one of the `outputs` is among the `inputs`. None stands for no file."""
    read = [path for path in inputs if path is not None]
    for path in outputs:
        if path is not None and path.is_file() and any(map(path.samefile, read)):
            raise InputError(f"{path} is an input, which is never changed. Name another file.")
