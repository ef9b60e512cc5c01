"""Small things that every view of parallel text draws."""

from collections.abc import Iterable
from html import escape

import streamlit as st

from core.bitext import Corpus
from core.bitext.datasets import glosses

from ..text import literal


def credit(corpus: Corpus) -> None:
    """A caption that says whose sentences these are, unless they are the person's own."""
    if corpus.credit:
        st.caption(literal(corpus.credit))


def prose(html: str) -> str:
    """HTML that sets a sentence in its own direction, as Arabic needs."""
    return f'<div dir="auto" style="text-align:start;min-width:11em">{html}</div>'


def gloss(sentence: str, *, marked: bool = False) -> str:
    """HTML for a line with the English of an opening example. For other sentences it is empty.

    If it is `marked`, it says that it is model-written. Otherwise call `note_glosses` after it.
    """
    english = glosses.of_sentence(sentence)
    if english is None:
        return ""
    note = muted(" (model-written English)") if marked else ""
    return f"<div><i>{muted(english)}</i>{note}</div>"


def note_glosses(sentences: Iterable[str]) -> None:
    """Say that the English is model-written, if any of these sentences has some."""
    if any(map(glosses.of_sentence, sentences)):
        st.caption(glosses.NOTE)


def muted(text: str) -> str:
    """HTML for a small aside."""
    return f'<span style="opacity:.7;font-size:.85em">{escape(text)}</span>'
