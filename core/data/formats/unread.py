"""The formats that are not read, so that a refusal can call each by its name."""

import re
from typing import NoReturn

from ...errors import InputError

_OFFICE = "application/vnd.openxmlformats-officedocument"
_BY_MEDIA_TYPE = {
    "application/pdf": "a PDF",
    "application/zip": "a zip archive",
    "application/x-tar": "a tar archive",
    "application/x-7z-compressed": "a 7z archive",
    "application/vnd.rar": "a RAR archive",
    "application/x-bzip2": "compressed with bzip2",
    "application/x-xz": "compressed with xz",
    "application/zstd": "compressed with zstd",
    "application/x-sqlite3": "an SQLite database",
    "application/vnd.apache.arrow.file": "an Arrow file",
    "application/vnd.apache.parquet": "a Parquet file",
    "application/vnd.oasis.opendocument.spreadsheet": "an OpenDocument spreadsheet (ods)",
    "application/vnd.oasis.opendocument.text": "an OpenDocument text (odt)",
    f"{_OFFICE}.wordprocessingml.document": "a Word document (docx)",
    f"{_OFFICE}.presentationml.presentation": "a PowerPoint presentation (pptx)",
    f"{_OFFICE}.spreadsheetml.sheet": "an xlsx workbook",
}
_BY_FIRST_BYTES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file (such as xls or doc)",
    b"\x93NUMPY": "a NumPy array",
    b"\x80\x04\x95": "a Python pickle",
    b"\x80\x05\x95": "a Python pickle",
}
_BY_FIRST_LINES = {
    r'(?m:^msgid ".*\n(?:.*\n){0,20}?msgstr)': "a gettext catalogue (.po)",
    r"(?i:\A\s*(?:<\?xml.*\s*)?<(?:!doctype html|html|table)\b)": "a web page (HTML)",
    r"\A\{\\rtf": "rich text (RTF)",
    r"(?m:^\\documentclass\b)": "a LaTeX document",
    r"\AWEBVTT|\A\s*\d+\n\d\d:\d\d:\d\d,\d+ --> ": "a subtitle file (SRT or WebVTT)",
    r"\Aversion https://git-lfs": "a Git LFS pointer",
}
# The content of these cannot be told from a list of sentences.
_BY_SUFFIX = {
    ".yaml": "YAML",
    ".yml": "YAML",
    ".toml": "TOML",
    ".conllu": "a CoNLL-U treebank",
    ".sql": "SQL",
    ".ipynb": "a Jupyter notebook",
}


def check_bytes(name: str, content: bytes, media_type: str | None) -> None:
    """Refuse the file `name` if its `content` or detected `media_type` shows a binary format."""
    for start, kind in _BY_FIRST_BYTES.items():
        if content.startswith(start):
            refuse(name, kind)
    if media_type and not media_type.startswith(("text/", "application/octet-stream")):
        refuse(name, _BY_MEDIA_TYPE.get(media_type, f"a file of the type {media_type}"))


def check_text(name: str, suffix: str, text: str) -> None:
    """Refuse the file `name` if its `suffix` or `text` shows a text format that is not read."""
    if suffix in _BY_SUFFIX:
        refuse(name, _BY_SUFFIX[suffix])
    for pattern, kind in _BY_FIRST_LINES.items():
        if re.search(pattern, text[:5000]):
            refuse(name, kind)


def refuse(name: str, kind: str) -> NoReturn:
    """Raise the error for a file that is of `kind`, such as "a PDF"."""
    raise InputError(
        f"{name} is {kind}, which is not read here. Give its content as CSV or plain text."
    )
