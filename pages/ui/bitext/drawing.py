"""Small things that every view of parallel text draws."""

from html import escape

import streamlit as st

from core.bitext import Corpus

from ..text import literal


def credit(corpus: Corpus) -> None:
    if corpus.credit:
        st.caption(literal(corpus.credit))


def shorten(text: str, length: int = 110) -> str:
    text = " ".join(text[: 2 * length].split())
    return text if len(text) <= length else text[: length - 1] + "…"


def prose(html: str) -> str:
    """HTML that sets a sentence in its own direction, as Arabic needs."""
    return f'<div dir="auto" style="text-align:start;min-width:11em">{html}</div>'


def muted(text: str) -> str:
    """HTML for a small aside."""
    return f'<span style="opacity:.7;font-size:.85em">{escape(text)}</span>'
