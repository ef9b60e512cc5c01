"""Small things that every view of parallel text draws."""

from html import escape

import streamlit as st

from core.bitext import Corpus

from ..text import literal


def credit(corpus: Corpus) -> None:
    """A caption that says whose sentences these are, unless they are the person's own."""
    if corpus.credit:
        st.caption(literal(corpus.credit))


def prose(html: str) -> str:
    """HTML that sets a sentence in its own direction, as Arabic needs."""
    return f'<div dir="auto" style="text-align:start;min-width:11em">{html}</div>'


def muted(text: str) -> str:
    """HTML for a small aside."""
    return f'<span style="opacity:.7;font-size:.85em">{escape(text)}</span>'
