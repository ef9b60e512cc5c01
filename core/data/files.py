"""A file that someone brings: its bytes, the limits on it, and the report on reading it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..storage import workspace
from ..storage.store import fingerprint

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 300_000_000
MAX_ROWS = 1_048_576  # as many as a worksheet holds
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_CHARACTERS = 100_000  # in one cell or line
MAX_NESTING = 20
MAX_XML_ELEMENTS = 6_000_000
SHARED_LIMITS = {
    **dict.fromkeys(("lines", "rows", "records"), 50_000),
    **dict.fromkeys(("cells", "values"), 500_000),
    "objects and lists": 200_000,
    "XML elements": 300_000,
    "bytes when unpacked": 30_000_000,
}
"""By what is counted: the tighter limits of a host whose memory many visitors share."""


@dataclass(frozen=True)
class Upload:
    """A file held in memory. Its name is only shown and never opened."""

    name: str
    content: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        """The end of its name in lower case, such as ".csv". A last ".gz" does not count."""
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def megabytes_when_read(self) -> float:
        """About how much memory the file takes as a table. Compressed files grow the most."""
        is_compressed = self.content.startswith((b"PK\x03\x04", b"\x1f\x8b", b"PAR1"))
        growth = 40 if is_compressed else 8  # xlsx, gzip and Parquet; or plain text
        return growth * len(self.content) / 1e6

    @cached_property
    def digest(self) -> str:
        """A fingerprint of its name and content."""
        return fingerprint([self.name, self.content])


Source = Path | str | Upload | tuple[str, bytes]
"""A path, or a name with the content."""


@dataclass(frozen=True, order=True, slots=True)
class Skipped:
    """A line that was left out, and why."""

    line: int  # from 1
    reason: str


@dataclass(frozen=True)
class Report:
    """What was left out of a file, and what had to be assumed about it."""

    name: str
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    unit: str = "line"  # what `Skipped.line` counts: "row" in a workbook, "record" in JSON

    def messages(self, limit: int | None = 20) -> list[str]:
        """Return the report as sentences, with at most `limit` skipped lines spelled out."""
        shown = self.skipped[:limit]
        messages = [f"{self.name}: {note}" for note in self.notes]
        messages += [f"{self.name}, {self.unit} {s.line}: skipped, {s.reason}." for s in shown]
        more = len(self.skipped) - len(shown)
        if more:
            messages.append(f"{self.name}: {more:,} more skipped.")
        return messages

    def with_note(self, note: str) -> "Report":
        """Return this report with one more note."""
        return replace(self, notes=(*self.notes, note))


def first_of(lines: Sequence[int], unit: str = "line") -> str:
    """Return where a note applies, as in "first on line 2; 14 in all"."""
    return f"first on {unit} {lines[0]}; {len(lines):,} in all"


def load(source: Source, limit: int | None = None) -> Upload:
    """Return the bytes of `source`. One that is too large is refused before it is read."""
    limit = limit or MAX_BYTES
    if isinstance(source, tuple):
        source = Upload(*source)
    if not isinstance(source, Upload):
        path = Path(source)
        try:
            check_limit(path.name, path.stat().st_size, limit, "bytes")
            with path.open("rb") as file:
                source = Upload(path.name, file.read(limit + 1))  # a pipe tells no size
        except OSError as error:
            raise InputError(f"Could not read {path}: {error.strerror}.") from error
    check_limit(source.name, len(source.content), limit, "bytes")
    return source


def check_limit(name: str, count: int, limit: int, what: str) -> None:
    """Refuse the file `name` if its `count` of `what`, such as "rows", is over `limit`."""
    allowed = limit_in_force(limit, what)
    if count > allowed:
        whose = "the limit" if allowed == limit else "the limit on a shared app"
        raise InputError(f"{name} has more than {allowed:,} {what}, which is {whose}. Split it up.")


def limit_in_force(limit: int, what: str) -> int:
    """Return `limit`, or on a shared app the tighter limit on `what` if there is one."""
    if what in SHARED_LIMITS and workspace.current().is_shared:
        return min(limit, SHARED_LIMITS[what])
    return limit


def overlong(text: str) -> str:
    """Return why `text` is too long to use, or "" if it is not."""
    if len(text) <= MAX_CHARACTERS:
        return ""
    return f"a text of {len(text):,} characters is over the limit of {MAX_CHARACTERS:,}"
