"""People's text on a page, exactly as they typed it.

Markdown is live in Streamlit's labels, captions, alerts and metrics, where `2*3*4` and `$x$` would
be rewritten. So such text goes through `show` and `highlight`, which write escaped HTML, or through
`literal` where only Markdown is taken.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape

import streamlit as st

from core import model_names
from core.charts import palette
from core.errors import ShowWorkError

_MARKUP = re.compile(r"[\\`*_\[\]<>$~|#&]|^[-+=]|(?<=\d)[.)](?=\s|$)")
# Streamlit turns these into emoji, icons, arrows and links after escapes are resolved, so they are
# broken by an invisible word joiner.
_SHORTHAND = re.compile(r":(?=[\w+/-])|@|(?<=www)(?=\.)|(?<!\S)[-<>~](?=[-=>]{1,2}(?!\S))")
_COMMAND = re.compile(r"`([a-z][\w./=-]*(?: [\w./=-]+)+)`")


@dataclass(frozen=True)
class Span:
    """The characters `start:end` of a text, in a palette colour, with a small `label` after."""

    start: int
    end: int
    colour: str = palette.ACCENT
    label: str = ""
    tooltip: str = ""


def literal(text: str) -> str:
    """Markdown that reads as `text`, on one line: for labels, captions and alerts."""
    joined = _SHORTHAND.sub("\\g<0>\u2060", " ".join(text.split()))
    return _MARKUP.sub(r"\\\g<0>", joined)


def model_name(subject: str, key: str) -> str:
    """Markdown for a model: its readable name, and then its key in small type."""
    title = model_names.title(subject, key)
    return literal(key) if title == key else f"{literal(title)} `{key}`"


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 case" and "1,200 cases"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def shorten(text: str, length: int = 110) -> str:
    """The start of `text` on one line, with … if there is more. For labels and previews."""
    text = " ".join(text[: 2 * length].split())
    return text if len(text) <= length else text[: length - 1] + "…"


def mark(text: str, colour: str = palette.ACCENT, label: str = "", tooltip: str = "") -> str:
    """HTML for one highlighted piece of text. The letters keep the theme's colour."""
    style = (
        f"background:{palette.tint(colour)};color:inherit;border-bottom:2px solid {colour};"
        "border-radius:.3em .3em 0 0;padding:.08em .2em"
    )
    tag = f'<sub style="font-size:.7em;font-weight:600;margin-left:.3em">{escape(label)}</sub>'
    title = f' title="{escape(tooltip)}"' if tooltip else ""
    return f'<mark style="{style}"{title}>{escape(text)}{tag if label else ""}</mark>'


def marked(text: str, spans: Iterable[Span]) -> str:
    """HTML for `text` with its spans highlighted. Where two overlap, the earlier one prevails."""
    pieces, position = [], 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        start = max(span.start, position)
        if start < span.end:
            pieces.append(escape(text[position:start]))
            pieces.append(mark(text[start : span.end], span.colour, span.label, span.tooltip))
            position = span.end
    return "".join(pieces) + escape(text[position:])


def highlight(text: str, spans: Iterable[Span], *, size: float = 1.1) -> None:
    """Draw `text` with its spans highlighted. `size` is in rem."""
    _draw(marked(text, spans), f"font-size:{size}rem;line-height:1.9")


def show(text: str, *, size: float = 1.0, muted: bool = False) -> None:
    """Draw `text` as it is, line breaks included. `size` is in rem."""
    _draw(escape(text), f"font-size:{size}rem;opacity:{0.72 if muted else 1}")


def show_error(error: ShowWorkError) -> None:
    """Draw an error's message as it is, with any command that it advises set as code."""
    pieces = []
    for place, piece in enumerate(_COMMAND.split(str(error))):  # prose, command, prose, …
        is_command = place % 2 == 1
        if piece:
            pieces.append(f"`{piece}`" if is_command else literal(piece))
    body = " ".join(pieces)
    st.error(re.sub(r"` (?=[.,;])", "`", body), icon=":material/error:")


@contextmanager
def stop_on_error() -> Iterator[None]:
    """End the page with the message of any `ShowWorkError` raised inside the block."""
    try:
        yield
    except ShowWorkError as error:
        show_error(error)
        st.stop()


def _draw(html: str, style: str) -> None:
    st.html(
        f'<div dir="auto" style="white-space:pre-wrap;overflow-wrap:anywhere;{style}">{html}</div>'
    )
