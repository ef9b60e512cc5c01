"""The search and the slices that narrow a table of cases."""

from collections.abc import Sequence

import streamlit as st

from core.inspection.cases import Facet
from core.inspection.slices import Selection, titles
from core.serving import typed_text

from .. import controls
from ..address import warn
from .views import RunView


def selection(view: RunView, facets: Sequence[Facet]) -> Selection:
    """The selection that the view asks for. A slice that the run lacks is left out."""
    known = titles(facets)
    absent = [each for each in view.slice if each not in known]
    if absent:
        warn(f"This run has no slice “{absent[0][:60]}”, so that is left out.")
    search = view.search or ""
    if len(search) > typed_text.LINE:  # the box refuses it, further down the page
        search = ""
    return Selection.parse(facets, [each for each in view.slice if each in known], search.strip())


def search_box(view: RunView) -> None:
    """The box for words that a case must have."""
    controls.text(
        view,
        "search",
        "Search",
        placeholder="Search the text or the id",
        icon=":material/search:",
        label_visibility="collapsed",
    )


def slice_box(view: RunView, chosen: Selection, facets: Sequence[Facet]) -> None:
    """The box in which slices are combined."""
    names = titles(facets)
    st.multiselect(
        "Slices",
        list(names),
        format_func=names.__getitem__,
        placeholder="Combine slices",
        disabled=not names,
        label_visibility="collapsed",
        **view.bind("slice", chosen.written, key=f"slice.{hash(tuple(names))}"),
    )
