"""Reading a person's pairs on the Align and Corpus pages."""

from dataclasses import replace
from html import escape

import streamlit as st

from core.bitext import Corpus, Side
from core.bitext.aligner.rows import read_in_order
from core.bitext.corpus import files
from core.bitext.corpus.pairs import UNNAMED
from core.data.files import Report, Upload
from core.data.tables import MissingColumnError
from core.serving import typed_text

from .. import controls, tables
from ..text import shorten
from ..your_data import uploads
from ..your_data.uploads import Column
from .drawing import prose

_COLUMNS = (Column("source", "First language"), Column("target", "Second language"))


def read(file: Upload, second: Upload | None, *, key: str) -> tuple[Corpus, Report] | None:
    """Show the first pairs, and return them all with the report, which is not drawn.

    In a wide table the person can choose the two columns. It is None until those are known.
    """
    brought = [file, second] if second else [file]
    key = f"{key}.{uploads.digest(*brought)}"
    try:
        corpus, report = uploads.remembered(
            brought, "in order", lambda: read_in_order(file, second)
        )
    except MissingColumnError:
        st.caption("It is not clear which two columns hold the languages. Choose them below.")
        return _from_chosen_columns(file, key)
    if corpus.further_columns and st.toggle("Choose the two columns myself", key=f"{key}.choose"):
        return _from_chosen_columns(file, key)

    corpus = _named(corpus, key)
    rows = [
        [prose(escape(shorten(pair.text(side), 110))) for side in Side]
        for pair in corpus.pairs[: uploads.SHOWN_ROWS]
    ]
    tables.table([escape(each) for each in corpus.languages], rows, text=[0, 1], stacked=True)
    return corpus, report


def _from_chosen_columns(file: Upload, key: str) -> tuple[Corpus, Report] | None:
    table = uploads.choose_columns(file, _COLUMNS, key=f"{key}.columns")
    if table is None:
        return None
    corpus, report = uploads.remembered(
        [file], ("read", table.token), lambda: files.table_corpus(table, file)
    )
    return _named(corpus, key), report


def _named(corpus: Corpus, key: str) -> Corpus:
    """Ask for the names of the two languages, if the files give none."""
    if corpus.languages != UNNAMED:
        return corpus
    names = []
    with st.container(horizontal=True):
        for which, usual in zip(("first", "second"), UNNAMED, strict=True):
            label, limit = f"Name of the {which} language", typed_text.LANGUAGE
            typed = controls.text_box(label, limit, value=usual, key=f"{key}.{which}", width=240)
            typed_text.check(typed, limit)
            names.append(typed.strip())
    return replace(corpus, languages=files.check_languages((names[0], names[1])))
