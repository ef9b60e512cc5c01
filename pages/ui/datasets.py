"""The public data sets on a page: a download on request, and their credit."""

import streamlit as st

from core.data.registry import DATA_SETS
from core.errors import ShowWorkError
from core.inspection import catalogue

from .progress import progress_bar
from .text import literal, show_error


def offer_download(name: str, purpose: str = "", *, key: str = "") -> bool:
    """Whether the data set `name` is on this machine. If it is not, draw a button that gets it.

    `purpose` is a sentence of Markdown on what the download adds to the page. `key` tells apart
    two offers of the same set on one page.
    """
    data_set = DATA_SETS[name]
    if data_set.available:
        return True
    title = literal(data_set.title)
    with st.container(border=True):
        st.markdown(f"**{title}** is not downloaded yet. {purpose}")
        credit(name)
        if st.button(f"Download {title}", icon=":material/download:", key=f"fetch.{name}.{key}"):
            try:
                with progress_bar() as progress:
                    data_set.fetch(progress)
            except ShowWorkError as error:
                show_error(error)
            else:
                st.rerun()
    return False


def credit(name: str) -> None:
    """A caption with the authors and licence of a data set, for wherever its text is shown."""
    data_set = DATA_SETS[name]
    st.caption(literal(f"{data_set.title}: {data_set.credit}. Licence: {data_set.licence}."))


def credit_set(subject: str, name: str) -> None:
    """A caption that says whose text the set `name` of a subject holds, unless it is your own."""
    line = catalogue.credit(subject, name)
    if line:
        st.caption(literal(line))
