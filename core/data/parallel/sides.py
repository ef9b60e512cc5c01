"""Finding the two sides in a table whose columns have other names than those asked for, or none."""

import re
from dataclasses import replace

from ..formats.opening import OpenedFile
from ..headers import WantedColumns, guess_header
from ..tables import MissingColumnError, Table, table_in
from .languages import is_header, names_a_language

_COUNTER = re.compile(r"id|index|unnamed_\d+")
_REMARKS = re.compile(r"remarks?|notes?|comments?|notas|comentarios|attribution|licen[cs]e|tags")
_CREDIT = re.compile(r"CC[- ]?(?:BY|0)\b|Attribution:|https?://", re.IGNORECASE)
_ANKI_COLUMN = re.compile(r"^#(?:guid|notetype|deck|tags) column:(\d+)", re.MULTILINE)


def two_text_columns(
    file: OpenedFile, columns: tuple[str, str], header: bool | None
) -> tuple[Table, tuple[str, str]] | None:
    """Return the table and the names of its two sides, or None unless two columns hold sentences.

    `columns` are the sides that were asked for. `header` says whether the first row holds headings.
    """
    notes = []
    if header is None:
        guess = guess_header(file.grids)
        first = guess.record.cells if guess else []
        header = is_header(first)
        if not header and all(cell.strip().isalpha() for cell in first):
            notes.append(
                f"its first row ({', '.join(first)[:80]}) was read as a pair, not as headings."
            )
    table = table_in(file, WantedColumns(), header=header)

    sides = [column for column in table.columns if _holds_text(table, column)]
    if len(sides) > 2:
        aside = [side for side in sides if _is_about_the_pair(file, table, side)]
        if aside[:1] == [sides[2]] and not header:  # the pair has ended before these columns
            aside = sides[2:]
        sides = [side for side in sides if side not in aside]
        notes += [f"{side!r} was left aside, as it holds credits or remarks." for side in aside]
    if len(sides) > 2 and not header:
        aside = [side for side in sides if _holds_labels(table, side)]
        sides = [side for side in sides if side not in aside]
        notes += [f"{side!r} was left aside, as it holds labels." for side in aside]
    languages = [side for side in sides if names_a_language(side)]
    if len(sides) > 2 and len(languages) == 2:  # the others are such as `genre`
        sides = languages
    if len(sides) > 2 and not header and _begins_with_a_sentence(table, sides[0]):
        raise MissingColumnError(
            f"{file.name} has {len(sides)} columns of text and no header, so its two languages "
            "cannot be told. Keep only those two, or add a first row that names each column, "
            "such as: English, Spanish, notes."
        )
    if len(sides) != 2:
        return None

    places = WantedColumns(columns).places(sides)
    is_turned = places.get(columns[0]) == [1] or places.get(columns[1]) == [0]
    if is_turned or sides == ["target", "source"]:
        sides.reverse()
    note = f"read {sides[0]!r} as the {columns[0]} side and {sides[1]!r} as the {columns[1]} side."
    report = replace(table.report, notes=(*table.report.notes, note, *notes))
    return replace(table, report=report), (sides[0], sides[1])


def _holds_text(table: Table, column: str) -> bool:
    if _COUNTER.fullmatch(column):
        return False
    return any(character.isalpha() for row in table.rows for character in row[column])


def _begins_with_a_sentence(table: Table, column: str) -> bool:
    return len(table.rows[0][column].split()) > 2


def _holds_labels(table: Table, column: str) -> bool:
    """Whether a column repeats a few single words, such as the language codes `eng` and `spa`."""
    cells = [row[column] for row in table.rows if row[column]]
    labels = set(cells)
    return 2 * len(labels) <= len(cells) and not any(" " in label for label in labels)


def _is_about_the_pair(file: OpenedFile, table: Table, column: str) -> bool:
    """Whether a column holds remarks, Tatoeba's credits, or Anki's decks and tags."""
    anki_columns = [f"column_{number}" for number in _ANKI_COLUMN.findall(file.text[:1000])]
    if _REMARKS.fullmatch(column) or column in anki_columns:
        return True
    cells = [row[column] for row in table.rows[:50] if row[column]]
    return 2 * sum(1 for cell in cells if _CREDIT.match(cell)) > len(cells)
