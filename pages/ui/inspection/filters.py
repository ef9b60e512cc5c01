"""The search and the slices that narrow a table of cases: `search` and `slice` in the address."""

from collections.abc import Sequence

import streamlit as st

from core.inspection.cases import Facet
from core.inspection.slices import Selection, titles

from .. import old_address as address
from ..text import literal

_SEARCH, _SLICES = "filters.search", "filters.slices"


def narrow(**parameters: object) -> None:
    """Change what is listed. The list then opens on its first case."""
    address.put(**parameters, case=None)


def warn(message: str) -> None:
    """Say that the address asks for something that is not here."""
    st.warning(literal(message), icon=":material/link_off:")


def selection(facets: Sequence[Facet]) -> Selection:
    known, written = titles(facets), st.query_params.get_all("slice")
    if absent := [each for each in written if each not in known]:
        warn(f"This run has no slice “{absent[0][:60]}”, so that is left out.")
        address.put(slice=(written := [each for each in written if each in known]))
    return Selection.parse(facets, written, st.query_params.get("search", ""))


def search_box(chosen: Selection) -> None:
    st.session_state[_SEARCH] = chosen.search
    st.text_input(
        "Search",
        key=_SEARCH,
        placeholder="Search the text or the id",
        icon=":material/search:",
        label_visibility="collapsed",
        on_change=lambda: narrow(search=st.session_state[_SEARCH].strip() or None),
    )


def slice_box(chosen: Selection, facets: Sequence[Facet]) -> None:
    names = titles(facets)
    st.session_state[_SLICES] = chosen.written
    st.multiselect(
        "Slices",
        list(names),
        format_func=names.__getitem__,
        key=_SLICES,
        placeholder="Combine slices",
        disabled=not names,
        label_visibility="collapsed",
        on_change=lambda: narrow(slice=st.session_state[_SLICES]),
    )
