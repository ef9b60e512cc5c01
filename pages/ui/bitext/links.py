"""One pair's word links on a page. `core/charts/links.py` draws them, and this shows the drawing.

picture = LinkPicture.of(alignment)
links.arcs(picture, key="first")
"""

import re
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core.bitext.aligner.pharaoh import Link
from core.charts import links as drawings
from core.charts.links import LinkPicture

OnClick = Callable[[Link], None]

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
_FRAME = '<div class="links"></div><div class="more" hidden>↔ Scroll sideways for the rest.</div>'
_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def arcs(picture: LinkPicture, *, key: str, on_click: OnClick | None = None) -> None:
    """Draw the sentences with their links. `on_click` gets a clicked arc, or two clicked words."""
    _show(drawings.arcs(picture), f"arcs.{key}", on_click)


def matrix(picture: LinkPicture, *, key: str, on_click: OnClick | None = None) -> None:
    """Draw a cell for each two words. `on_click` gets the link of a clicked cell."""
    _show(drawings.matrix(picture), f"matrix.{key}", on_click)


def legend(*pictures: LinkPicture, key: str) -> None:
    """Explain the marks and colours of these pictures."""
    _show(drawings.legend(pictures), f"legend.{key}", None)


def _show(markup: str, key: str, on_click: OnClick | None) -> None:
    def clicked() -> None:
        link = _LINK.fullmatch(str(st.session_state[key].get("link")))
        if link and on_click:
            on_click((int(link[1]), int(link[2])))

    component = st.components.v2.component("showwork_links", html=_FRAME, css=_STYLE, js=_SCRIPT)
    data = {"markup": markup, "is_editable": on_click is not None}
    component(key=key, data=data, on_link_change=clicked)
