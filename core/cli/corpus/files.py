"""Reading the pairs that a corpus command is given."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..bitext_training import read_pairs
from ..shared import note_all

if TYPE_CHECKING:
    from ...bitext import Corpus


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
