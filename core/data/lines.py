"""Plain text with one item a line."""

from dataclasses import dataclass

from .decoding import decode, tidy
from .files import MAX_ROWS, Report, Skipped, Source, check_limit, load, overlong
from .formats import unread
from .formats.compressed import unpacked
from .formats.xml_records import is_xml


@dataclass(frozen=True)
class Lines:
    """The lines of a file. Line n is `texts[n - 1]`, and a skipped line keeps its place as ""."""

    texts: tuple[str, ...]
    report: Report
    line_count: int  # with the empty lines at the end, which `texts` leaves out


def read_lines(source: Source, *, encoding: str | None = None) -> Lines:
    """Return every line of `source`, trimmed, down to the last one with text."""
    file = unpacked(load(source))
    decoded = decode(file, encoding)
    if is_xml(decoded.text):
        unread.refuse(file.name, "XML")
    return split_lines(file.name, decoded.text, decoded.notes)


def split_lines(name: str, text: str, notes: tuple[str, ...]) -> Lines:
    """Return the lines of the file `name`, given its `text` and the `notes` on decoding it."""
    line_count = text.count("\n")
    text = text.rstrip()
    check_limit(name, text.count("\n") + 1, MAX_ROWS, "lines")
    texts = [tidy(line) for line in text.split("\n")]
    skipped = []
    for index, line in enumerate(texts):
        reason = overlong(line) if line else "it is empty"
        if reason:
            texts[index] = ""
            skipped.append(Skipped(index + 1, reason))
    return Lines(tuple(texts), Report(name, tuple(skipped), notes), line_count)
