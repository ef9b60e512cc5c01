"""The files that the corpus commands read and write."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..bitext_training import read_pairs
from ..shared import emit, note_all, write_file

if TYPE_CHECKING:
    from ...bitext import Corpus
    from ...bitext.building.exports import HeadedRows


def read_corpus(
    file: Path,
    second: Path | None,
    header: bool | None,
    languages: tuple[str, str] | None,
    spelling: str,
) -> "Corpus":
    """Read a corpus with the file's first side first, and tell what was skipped or assumed."""
    from ...bitext import Spelling

    pairs, report = read_pairs(file, second, header, languages)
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
