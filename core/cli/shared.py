"""What all commands share: their common options, progress bars and output."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from ..errors import InputError
from ..progress import Progress
from ..storage import atomic
from ..text_tables import aligned

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
out_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the result to this file, not to standard output.",
)
ship_option = click.option(
    "--ship", is_flag=True, help="Replace what the repository ships in cache/ (in a checkout)."
)


def emit(text: str, out: Path | None = None) -> None:
    """Write a result, ended by a line break, to the file `out` or else to standard output."""
    if text and not text.endswith("\n"):
        text += "\n"
    if out is None:
        click.echo(text, nl=False)
    else:
        write_file(out, text.encode())


def protect(inputs: Sequence[Path | None], outputs: Sequence[Path | None]) -> None:
    """Raise `InputError` if one of the `outputs` is among the `inputs`. None stands for no file."""
    read = [path for path in inputs if path is not None]
    for path in outputs:
        if path is not None and path.is_file() and any(map(path.samefile, read)):
            raise InputError(f"{path} is an input, which is never changed. Name another file.")


def write_file(path: Path, content: bytes) -> None:
    """Write a file that the person named. If that is interrupted, the earlier file is kept."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(content)
        elif path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"Could not write {path}: it is read-only.")
        else:
            atomic.write(path.resolve(), content)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror}.") from error


def emit_json(value: Any, out: Path | None = None) -> None:
    """Write a result as JSON, to the file `out` or else to standard output."""
    emit(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False), out)


def emit_table(rows: Sequence[Sequence[str]]) -> None:
    """Write rows of cells to standard output, with their columns lined up."""
    emit(aligned(rows))


def write_tables(
    sheets: Mapping[str, tuple[Sequence[str], Iterable[Sequence[object]]]],
    out: Path | None,
    usual: str = ".csv",
) -> None:
    """Write tables, each a header and rows, in the format that the name of `out` asks for.

    A workbook gets them all, and a text file gets the first. `usual` is the format for standard
    output and for any other name.
    """
    from ..data.exports import to_csv, to_tsv, to_xlsx

    suffix = out.suffix.lower() if out else usual
    if out and suffix == ".xlsx":
        write_file(out, to_xlsx(sheets))
        return
    writers = {".csv": to_csv, ".tsv": to_tsv}
    header, rows = next(iter(sheets.values()))
    emit(writers.get(suffix, writers[usual])(header, rows), out)


def note(text: str) -> None:
    """Tell the person something that is not part of the result."""
    click.echo(text, err=True)


def note_all(messages: Iterable[str]) -> None:
    """`note` each of the messages."""
    for message in messages:
        note(message)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar a task on standard error. Off a terminal, only long tasks report, twice a minute."""
    pause = 0.2 if sys.stderr.isatty() else 30
    bars: dict[str, tqdm[Any]] = {}

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    def report(task: str, done: int, total: int) -> None:
        if task not in bars:
            close()
            bars[task] = tqdm(
                desc=task, total=total, initial=done, delay=pause, mininterval=pause, leave=False
            )
        bars[task].total = total
        bars[task].update(done - bars[task].n)

    try:
        yield report
    finally:
        close()
