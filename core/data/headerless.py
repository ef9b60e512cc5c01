"""A file that has no header: naming its columns by what they hold, and reading a numbered list."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .files import Report, Skipped, first_of
from .formats.grids import Record
from .headers import Header, WantedColumns, below_title, top_records
from .rows import TableRow

MARKS = r"[(\[]\d{1,2} ?(?:marks?|points?|pts?)[)\]]"  # a worksheet's, as in "[2 marks]"
NUMBERING = re.compile(
    r"(?:(?:question|problem|exercise|no\.|q|#) ?\d{1,3} ?[.):]|\(\d{1,3}\)|\d{1,3}[.)])"
    r"\s+(?=\S)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.?!](?!\d)")
_HOLDS = {
    "id": re.compile(r"[\w.-]{0,40}\d"),
    "question": re.compile(r"(?=.*[.?!])(?:\S+\s+){3}.+", re.DOTALL),  # a sentence of four words
    "answer": re.compile(r"[-−]?[$€£]?\d[\d.,/ ]*"),
}
_LAYOUTS = (("question", "answer"), ("id", "question"), ("id", "question", "answer"))


def made_up_header(guess: Header, wanted: WantedColumns, suffix: str) -> Header | None:
    """Return a header with the `wanted` columns, or None if the file's columns are not plain.

    `guess` is the first full row of the file, and `suffix` is the end of the file's name.
    """
    if guess.grid.keyed or wanted.headings or wanted.required == ("id",):
        return None
    for layout in _LAYOUTS:
        if set(wanted.required) <= set(layout) and _has_layout(guess, layout):
            above = [
                record for record in top_records(guess.grid) if record.line < guess.record.line
            ]
            is_title = not any(_fits(cell, "question") for each in above for cell in each.cells)
            line = above[-1].line if above and is_title else 0
            return Header(guess.grid, Record(line, list(layout)), is_made_up=True)
    if len(wanted.required) != 1:
        return None
    if _is_plain_list(guess, suffix) or _is_numbered_list(guess, suffix):
        return Header(guess.grid, Record(0, list(wanted.required)), is_made_up=True)
    below = below_title(guess)
    if below and _is_plain_list(below, suffix):
        line = below.record.line - 1
        return Header(guess.grid, Record(line, list(wanted.required)), is_made_up=True)
    return None


def numbered_questions(rows: Sequence[TableRow], report: Report) -> tuple[list[TableRow], Report]:
    """Return the questions of a worksheet that numbers them, given a row for each of its lines.

    A question may run over several lines. Titles, and gaps for a name or an answer, are skipped.
    A list without numbers is returned as it is.
    """
    if sum(map(_is_numbered, rows)) < 2:
        return list(rows), report
    blocks: list[list[TableRow]] = []  # each begins at a number, or after an empty line
    for row in rows:
        if blocks and row.line == blocks[-1][-1].line + 1 and not _is_numbered(row):
            blocks[-1].append(row)
        else:
            blocks.append([row])

    questions: list[TableRow] = []
    skipped, joined = list(report.skipped), []
    for block in blocks:
        length = _lines_of_question(block) if _is_numbered(block[0]) else 0
        if length:
            text = " ".join(row["question"] for row in block[:length])
            questions.append(replace(block[0], cells={"question": text}))
        if length > 1:
            joined.append(block[0].line)
        for row in block[length:]:
            text = row["question"]
            if row.problem or "?" in text or (questions and _SENTENCE_END.search(text)):
                questions.append(row)  # it may be a question without a number
            else:
                skipped.append(Skipped(row.line, "it is no part of a numbered question"))
    report = replace(report, skipped=tuple(sorted(skipped)))
    if joined:
        where = first_of(joined, report.unit)
        report = report.with_note(f"a question runs over several {report.unit}s ({where}).")
    return questions, report


def _is_numbered(row: TableRow) -> bool:
    return bool(NUMBERING.match(row["question"]))


def _lines_of_question(block: Sequence[TableRow]) -> int:
    """It ends at its question mark or, without one, at the last line that ends a sentence."""
    length = 1
    for count, row in enumerate(block, start=1):
        if "?" in row["question"]:
            return count
        if _SENTENCE_END.search(row["question"]):
            length = count
    return length


def _is_numbered_list(guess: Header, suffix: str) -> bool:
    """Whether numbered sentences stand below whatever the file begins with."""
    numbered = [
        Header(guess.grid, record)
        for record in top_records(guess.grid)
        if NUMBERING.match(" ".join(record.cells).strip())
    ]
    is_one_column = all(_is_plain_list(each, suffix) for each in numbered[:2])
    return len(numbered) >= 2 and is_one_column and suffix not in (".csv", ".tsv")


def _has_layout(guess: Header, layout: tuple[str, ...]) -> bool:
    """Whether the first full row, and most of the others, hold what `layout` names."""
    records = top_records(guess.grid)
    fitting = [record for record in records if _holds(record.cells, layout)]
    if guess.grid.separator == "," and len(fitting) < 2:  # "1,250 people live here. How many…"
        return False
    return guess.record in fitting and 2 * len(fitting) >= len(records)


def _holds(cells: list[str], layout: tuple[str, ...]) -> bool:
    """Whether a row has the cells of `layout`, and only empty ones after them."""
    if len(cells) < len(layout) or any(cell.strip() for cell in cells[len(layout) :]):
        return False
    return all(map(_fits, cells, layout))


def _fits(cell: str, column: str) -> bool:
    return bool(_HOLDS[column].fullmatch(cell.strip()))


def _is_plain_list(guess: Header, suffix: str) -> bool:
    """Whether the file is sentences, one a line, and not a table with other headings."""
    first, *rest = guess.record.cells
    line = " ".join(guess.record.cells).strip()
    if len(line.split(maxsplit=4)) < 4 or not re.search(r"\d|[.?!]$", line):
        return False
    if guess.grid.separator in (",", ";") and suffix not in (".csv", ".tsv"):
        return len(first.split(maxsplit=3)) >= 3 or all(cell.startswith(" ") for cell in rest)
    return not rest
