"""What the three tools draw alike."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from core.bitext import Pair, Side
from core.bitext.building.exports import HeadedRows
from core.data.exports import for_download, to_csv

from ..bitext.drawing import prose
from ..tables import table
from ..text import shorten

MOST_LISTED = 1_000  # rows of a table
_MOST_SHOWN = 3_000  # characters of a sentence


def pairs(languages: Sequence[str], shown: Sequence[Pair]) -> None:
    """Some pairs, with a column for each language."""
    rows = [
        [prose(escape(shorten(pair.text(side), _MOST_SHOWN))) for side in Side] for pair in shown
    ]
    table([escape(language) for language in languages], rows, text=[0, 1], stacked=True)


def say_if_cut(count: int, advice: str) -> None:
    """Say so, with some `advice`, if a table of `count` rows shows only its first ones."""
    if count > MOST_LISTED:
        st.caption(f"The table has the first {MOST_LISTED:,} of {count:,}. {advice}")


def download(
    label: str, name: str, make: Callable[[], HeadedRows | str | bytes], *, main: bool = False
) -> None:
    """A button that makes a file only when it is pressed: CSV, for rows. `label` is Markdown."""

    def content() -> bytes:
        made = make()
        if isinstance(made, bytes):
            return made
        if isinstance(made, str):
            return made.encode(errors="replace")
        return for_download(to_csv(*made))

    st.download_button(
        label,
        content,
        name,
        key=f"download.{name}",
        on_click="ignore",
        type="primary" if main else "secondary",
        icon=":material/download:",
    )
