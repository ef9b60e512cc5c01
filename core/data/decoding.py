"""From a file's bytes to its text, whatever encoding and line ends it was saved with.

chardet names the encoding. It costs about 35 MB once it is used, and unlike charset-normalizer it
tells the Windows, Mac and DOS code pages apart in a few lines of Spanish.
"""

import re
import unicodedata
from dataclasses import dataclass

from ..errors import InputError
from .files import Upload
from .formats import unread

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = (
    *("cp1252", "mac_roman", "cp850", "cp1250", "cp1254", "cp1257"),  # Latin alphabets
    *("cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256"),  # other alphabets
    *("cp932", "cp949", "gb18030", "big5"),  # Japanese, Korean and Chinese
)
# Most files that are not Unicode come from Western Windows, so that code page wins a near tie.
_PRIOR: dict[str | None, float] = {"cp1252": 1.1}
_ACCENTED_WORD = re.compile(r"[A-Za-z]{0,15}[^\x00-\x7f]\w{0,15}")
_GARBLED = re.compile("Ã[\x80-\xbf‘“š]|Â[\xa0-\xbf]|Ä\x81|â€")  # UTF-8 read as Windows-1252
_NO_BREAK_SPACE = re.compile(r"(?<![0-9])\xa0|\xa0(?![0-9])")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|\0")  # a terminal's colours would be read as numbers


@dataclass(frozen=True)
class DecodedText:
    """A file's text, and what had to be assumed to read it."""

    text: str  # every line ends in "\n"; any other break lies inside a line
    notes: tuple[str, ...]


def decode(file: Upload, encoding: str | None = None) -> DecodedText:
    """Return the text of `file`, read in `encoding` if that is given. Refuse a file with none."""
    detected = _detected_encoding(file)
    used = encoding or detected
    try:
        text = file.content.decode(used)
    except LookupError as error:
        raise InputError(f"There is no text encoding called {used!r}.") from error
    except UnicodeError as error:
        raise InputError(
            f"{file.name} is not a text file, or is not valid {used}. Save it as UTF-8 text."
        ) from error
    text = text.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a")
    if not text or text.isspace():
        raise InputError(f"{file.name} is empty.")
    text = _with_unix_line_ends(text)
    unread.check_text(file.name, file.suffix, text)
    notes = _check_accents(file.name, text)
    if encoding is None and used not in _UNICODE:
        notes.append(_note_on_code_page(used, text))
    return DecodedText(text, tuple(notes))


def tidy(text: str) -> str:
    """Return a cell or line trimmed, with composed accents, and plain spaces except in numbers."""
    if "\x1b" in text or "\0" in text:
        text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        if "\xa0" in text:
            text = _NO_BREAK_SPACE.sub(" ", text)
    return text.strip()


def _detected_encoding(file: Upload) -> str:
    """The likeliest encoding of `file`. A binary format is refused."""
    import chardet

    guesses = chardet.detect_all(
        file.content,
        ignore_threshold=True,
        include_encodings=_UNICODE + _CODE_PAGES,
        max_bytes=len(file.content) + 1,
        compat_names=False,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _PRIOR.get(guess["encoding"], 1))
    unread.check_bytes(file.name, file.content, best["mime_type"])
    return best["encoding"] or "utf-8"  # it names none for text with control characters


def _note_on_code_page(encoding: str, text: str) -> str:
    """A code page can only be guessed, so the note gives a word to check the guess by."""
    line = next((line for line in text.split("\n") if not line.isascii()), "")
    word = _ACCENTED_WORD.search(line)
    example = f", as in {word[0]!r}" if word else ""
    return f"not UTF-8, so read as {encoding}{example}. If that is wrong, save it as UTF-8."


def _check_accents(name: str, text: str) -> list[str]:
    """Refuse a text in which most accents look like `corazÃ³n`. Return a note if a few do."""
    first = None if text.isascii() else _GARBLED.search(text)
    if first is None:
        return []
    accented = [line for line in text.split("\n") if not line.isascii()]
    garbled = sum(1 for line in accented if _GARBLED.search(line))
    line_number = text.count("\n", 0, first.start()) + 1
    fault = f"garbled accents, such as {first[0]!r} on line {line_number}"
    if garbled > 1 and 2 * garbled > len(accented):
        raise InputError(
            f"{name} has {fault}: it mixes two encodings, or was once opened in the wrong one. "
            "Save it again from its original, as UTF-8."
        )
    return [f"it has {fault} ({garbled:,} in all). They were read as they stand."]


def _with_unix_line_ends(text: str) -> str:
    """A lone carriage return ends a line only in a file that ends its lines that way."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
        returns, feeds = text.count("\r"), text.count("\n")
        if returns > feeds and (feeds == 1 or not text.endswith("\n")):
            text = text.removesuffix("\n").translate({ord("\r"): "\n", ord("\n"): "\r"})
    return text if text.endswith("\n") else text + "\n"
