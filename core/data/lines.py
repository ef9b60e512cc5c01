"""Plain text with one item a line."""

from dataclasses import dataclass

from .decoding import decode, tidy
from .files import MAX_ROWS, Report, Skipped, Source, check_limit, load, overlong


@dataclass(frozen=True)
class Lines:
    """The lines of a file. Line n is `texts[n - 1]`, and a skipped line keeps its place as ""."""

    texts: tuple[str, ...]
    report: Report


def read_lines(source: Source, *, encoding: str | None = None) -> Lines:
    """Return every line of `source`, trimmed, down to the last one with text."""
    file = load(source)
    decoded = decode(file, encoding)
    return split_lines(file.name, decoded.text, decoded.notes)


def split_lines(name: str, text: str, notes: tuple[str, ...]) -> Lines:
    """Return the lines of the file `name`, given its `text` and the `notes` on decoding it."""
    text = text.rstrip()
    check_limit(name, text.count("\n") + 1, MAX_ROWS, "lines")
    texts = [tidy(line) for line in text.split("\n")]
    skipped = []
    for index, line in enumerate(texts):
        reason = overlong(line) if line else "it is empty"
        if reason:
            texts[index] = ""
            skipped.append(Skipped(index + 1, reason))
    return Lines(tuple(texts), Report(name, tuple(skipped), notes))
