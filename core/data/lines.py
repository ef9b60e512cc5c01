"""Plain text with one item a line."""

from dataclasses import dataclass

from .decoding import decode, tidy
from .files import MAX_ROWS, Report, Skipped, Source, check_limit, load, overlong


@dataclass(frozen=True)
class Lines:
    texts: tuple[str, ...]  # line n is `texts[n - 1]`; a skipped line keeps its place as ""
    report: Report


def read_lines(source: Source, *, encoding: str | None = None) -> Lines:
    """Every line, trimmed, down to the last one with text. No line ever changes its index."""
    file = load(source)
    decoded = decode(file, encoding)
    body = decoded.text.rstrip()
    check_limit(file.name, body.count("\n") + 1, MAX_ROWS, "lines")
    texts = [tidy(line) for line in body.split("\n")]
    skipped = []
    for index, text in enumerate(texts):
        if reason := overlong(text) if text else "it is empty":
            texts[index] = ""
            skipped.append(Skipped(index + 1, reason))
    return Lines(tuple(texts), Report(file.name, tuple(skipped), decoded.notes))
