"""One result of the Search page."""

import streamlit as st

from core.bitext import Side
from core.bitext.alignment import Alignment
from core.bitext.models.base import RetrievalModel
from core.bitext.search import SearchHit
from core.charts import palette

from .. import controls, glossary
from ..tables import table
from ..text import Span, highlight, literal, show
from . import alignments, drawing
from .views import SearchView


def card(
    view: SearchView, place: int, match: SearchHit, alignment: Alignment, typed: Side, is_open: bool
) -> None:
    """The sentence that was found, with the words marked that are linked to the typed ones."""
    spans = [
        Span(word.start, word.end, palette.series(linked), alignment.words[typed][linked].text)
        for word, linked in alignment.firm(typed.other)
    ]
    origin = map(literal, match.pair.origin)
    st.caption(" · ".join([f"**#{place}**", f"score {match.score:.2f}", *origin]))
    highlight(match.pair.text(typed.other), spans)
    show(match.pair.text(typed), muted=True)
    english = drawing.gloss(match.pair.translation, marked=view.text is not None)
    if english:
        st.html(english)
    controls.button(
        view,
        "Alignment and score",
        {"match": 0 if is_open else place},
        key=f"match.{place}",
        type="tertiary",
        icon=":material/expand_less:" if is_open else ":material/expand_more:",
    )


def working(
    view: SearchView, model: RetrievalModel, match: SearchHit, alignment: Alignment, found: Side
) -> None:
    """The heatmap of a match, and the signals that add up to its score."""
    if len(alignment.words[Side.CANDIDATE]) > alignments.BESIDE_OTHERS:
        chart, figures = st.container(), st.container(width=560)
    else:
        chart, figures = st.columns([2, 1], gap="large")
    with chart:
        alignments.heatmap(view, alignment, found, "M")
    with figures:
        parts = zip(model.signals, match.parts, strict=True)
        rows = [[alignments.signal_title(signal), f"{part:z.2f}"] for signal, part in parts]
        table([glossary.term("signal", "Signal"), "Adds"], rows, text=[0])
        glossary.caption(
            "The [[heatmap]] shows the [[alignment]]: which word translates which. Click a cell to "
            "see where the model learnt it. [[NULL]] stands for no word, and ° marks a new word. "
            "The same links in [[Pharaoh format]]:"
        )
        alignments.pharaoh(alignment)
