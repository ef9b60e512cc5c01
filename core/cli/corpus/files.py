"""The files that the corpus commands read and write."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError
from ..shared import emit, note_all, write_file

if TYPE_CHECKING:
    from ...bitext import Corpus
    from ...bitext.building.exports import HeadedRows


def read_pairs(file: Path, second: Path | None, header: bool | None, spelling: str) -> "Corpus":
    """Read a corpus with the file's first side first, and tell what was skipped or assumed."""
    from ...bitext import Spelling
    from ...bitext.aligner.rows import read_in_order

    pairs, report = read_in_order(file, second, header=header)
    note_all(report.messages())
    return replace(pairs, spelling=Spelling(spelling))


def write_tables(sheets: "Mapping[str, HeadedRows]", out: Path | None) -> None:
    """Write the first table as CSV, or as TSV if `out` is named so. A workbook gets them all."""
    from ...data.exports import to_csv, to_tsv, to_xlsx

    first, *_ = sheets.values()
    if out is not None and out.suffix.lower() == ".xlsx":
        write_file(out, to_xlsx(sheets))
    elif out is not None and out.suffix.lower() == ".tsv":
        emit(to_tsv(*first), out)
    else:
        emit(to_csv(*first), out)


def protect(inputs: list[Path | None], outputs: list[Path | None]) -> None:
    """Refuse to write over a file that is read, or to write one file twice."""
    read = [path for path in inputs if path is not None]
    written = [path for path in outputs if path is not None]
    for path in written:
        if path.is_file() and any(path.samefile(original) for original in read):
            raise InputError(f"{path} is an input, which is never changed. Name another file.")
    if len({path.resolve() for path in written}) < len(written):
        raise InputError("--out and --clean name the same file. Give each its own.")
