"""From a file's bytes to its text, whatever encoding and line ends it was saved with.

Unicode is recognised for certain. An older encoding can only be guessed, so the guess is reported
with a word to check it by. General detectors take short Spanish text for Baltic or Czech, so the
three Western code pages are tried first.
"""

import codecs
import re
import unicodedata
from dataclasses import dataclass

from ..errors import InputError
from .files import Upload

_SAMPLE = 200_000  # bytes that a guess looks at
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF",
    b"PAR1\x15": "a Parquet file",
    b"{\\rtf": "rich text",
    b"version https://git-lfs": "a Git LFS pointer",
}
_WESTERN = ("cp1252", "mac_roman", "cp850")
_OTHERS = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "koi8_r"]
_OTHERS += ["cp866", "cp932", "cp949", "gb18030", "big5"]
_ODD_IN_WESTERN = re.compile(
    r"[^\x00-\x7f\xa0áàâãäåæçéèêëíìîïñóòôõöøúùûüßÁÀÂÃÄÅÇÉÈÊÍÑÓÔÕÖØÚÜ¿¡«»“”‘’–—…€£¥¢°ºª×÷½¼¾²]"
    r"|(?<=[a-z])[À-ÖØ-Þ¿¡£¥¢]"  # a capital or a sign inside a word
    r"|(?<=[a-z])[«“‘½¼¾×÷](?=[a-z])"
    r"|(?<=[À-ÿ]{2})[À-ÿ]"  # a run of accented letters, as another alphabet gives
)
_ENCODED_TWICE = re.compile("[ÃÂÄÅ][^\x00-\x7f]|â€")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_NO_BREAK_SPACE = re.compile(r"(?<![0-9])\xa0|\xa0(?![0-9])")
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|\0")  # a terminal's colours would be read as numbers
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# Windows-1252 as Windows reads it: its five unused bytes stand for themselves.
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_WINDOWS_BYTES = {ord(character): byte for byte, character in enumerate(_WINDOWS)}


@dataclass(frozen=True)
class Decoded:
    text: str  # every line ends in "\n"; any other break lies inside a line
    notes: tuple[str, ...]


def decode(file: Upload, encoding: str | None = None) -> Decoded:
    """The text of `file`, in `encoding` if that is given. A file with no text is refused."""
    for start, kind in _NOT_TEXT.items():
        if file.content.startswith(start):
            raise InputError(f"{file.name} is {kind}. Save its content as CSV or plain text.")
    if encoding := encoding or _wide_encoding(file.content):
        text, note = _decode_as(file, encoding), ""
    elif b"\0" in file.content and len(_CONTROL.findall(file.content[:1000])) > 5:
        raise InputError(f"{file.name} is not a text file. Save it as CSV or plain text.")
    else:
        text, note = _decode_narrow(file)
    text = text.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a")
    if not text or text.isspace():
        raise InputError(f"{file.name} is empty.")
    return Decoded(_unify_line_ends(text), (note,) if note else ())


def tidy(text: str) -> str:
    """One cell or line: trimmed, accents composed, and no-break spaces plain but inside numbers."""
    if "\x1b" in text or "\0" in text:
        text = _UNSEEN.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        if "\xa0" in text:
            text = _NO_BREAK_SPACE.sub(" ", text)
    return text.strip()


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = content[:2000:2].count(0), content[1:2000:2].count(0)
    if max(even, odd) > max(10 * min(even, odd), min(len(content), 2000) / 20):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decode_as(file: Upload, encoding: str) -> str:
    try:
        return file.content.decode(encoding)
    except LookupError as error:
        raise InputError(f"There is no text encoding called {encoding!r}.") from error
    except UnicodeError as error:
        raise InputError(f"{file.name} is not valid {encoding}. Save it as UTF-8.") from error


def _decode_narrow(file: Upload) -> tuple[str, str]:
    try:
        return _undo_double_encoding(file.content.decode())
    except UnicodeDecodeError as error:
        first = error.start
    sample = file.content[max(0, first - _SAMPLE // 2) : first + _SAMPLE // 2]
    as_utf8 = sample.decode(errors="surrogateescape")
    stray = len(_STRAY_BYTE.findall(as_utf8))
    if 0 < stray <= 2 * (len(re.findall("[^\x00-\x7f]", as_utf8)) - stray) and _is_mixed(sample):
        text = file.content.decode(errors="surrogateescape")
        line = file.content.count(b"\n", 0, first) + 1
        note = f"UTF-8 with stray bytes, first on line {line}; those were read as Windows-1252."
        return _STRAY_BYTE.sub(lambda byte: _WINDOWS[ord(byte[0]) - 0xDC00], text), note
    encoding = _guess(sample)
    text = _decode_as(file, encoding)
    word = re.search(r"[A-Za-z]{0,15}[^\x00-\x7f]\w{0,15}", text[max(0, first - 15) :])
    example = f", as in {word[0]!r}" if word else ""
    return text, f"not UTF-8, so read as {encoding}{example}. If that is wrong, save it as UTF-8."


def _is_mixed(sample: bytes) -> bool:
    """Whether some line is sound UTF-8 beyond ASCII, as a wholly older file's never is."""
    lines = sample.decode(errors="surrogateescape").split("\n")
    return any(not line.isascii() and not _STRAY_BYTE.search(line) for line in lines)


def _undo_double_encoding(text: str) -> tuple[str, str]:
    """`corazÃ³n` is UTF-8 that a spreadsheet opened as Windows-1252 and saved again."""
    if text.isascii() or not _ENCODED_TWICE.search(text):
        return text, ""
    try:
        mended = text.removeprefix("\ufeff").translate(_WINDOWS_BYTES).encode("latin-1").decode()
    except UnicodeError:
        return text, ""
    return mended, "its accents were garbled by being encoded twice, and have been restored."


def _guess(sample: bytes) -> str:
    oddities = {
        encoding: len(_ODD_IN_WESTERN.findall(sample.decode(encoding, "replace")))
        for encoding in _WESTERN
    }
    western = min(oddities, key=oddities.__getitem__)
    if oddities[western] <= 0.1 * sum(byte > 127 for byte in sample):
        return western

    from charset_normalizer import from_bytes

    whole_lines = sample.split(b"\n")[1:-1] if len(sample) >= _SAMPLE // 2 else [sample]
    best = from_bytes(b"\n".join(whole_lines), cp_isolation=[*_WESTERN, *_OTHERS]).best()
    return best.encoding if best else western


def _unify_line_ends(text: str) -> str:
    """A lone carriage return ends a line only in a file that ends its lines that way."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
        returns, feeds = text.count("\r"), text.count("\n")
        if returns > feeds and (feeds == 1 or not text.endswith("\n")):
            text = text.removesuffix("\n").translate({ord("\r"): "\n", ord("\n"): "\r"})
    return text if text.endswith("\n") else text + "\n"
