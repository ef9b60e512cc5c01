"""Tables whose cells hold highlights and bars, which Streamlit's own cannot show."""

from collections.abc import Container, Iterable, Sequence

import streamlit as st

from core.charts import palette

_RULE = f"border-bottom:1px solid {palette.tint(palette.NEUTRAL, 0.25)}"
_FIGURE = "text-align:right;font-variant-numeric:tabular-nums;width:1%"
_HEADING = "font-size:.8em;font-weight:600;opacity:.75;vertical-align:bottom"
_PHONE = """<style>@media (max-width: 640px) {
    table .spare { display: none !important }
    table:has(.spare) { font-size: .76rem !important }
}</style>"""
_CHOSEN = f"background:{palette.tint(palette.RIGHT, 0.13)};font-weight:600"


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    text: Container[int] | None = None,
    *,
    chosen: int | None = None,
    spare: Container[int] = (),
) -> None:
    """Draw cells of HTML that is safe already, with the row `chosen` picked out.

    The columns in `text` hold sentences, which wrap, and the others figures. Without `text`, every
    cell stays on one line, as an equation should. A phone leaves out the columns in `spare`, and
    anything else of the class "spare".
    """

    def line(cells: Sequence[str], tag: str, style: str) -> str:
        inner = ""
        for place, cell in enumerate(cells):
            is_figure = text is not None and place not in text
            css = f"padding:.35em .5em;text-align:left;{style};{_FIGURE if is_figure else ''}"
            kind = "spare" if place in spare else ""
            inner += f'<{tag} class="{kind}" style="{css}">{cell}</{tag}>'
        return f'<tr style="{_RULE}">{inner}</tr>'

    body = "".join(
        line(row, "td", f"vertical-align:top;{_CHOSEN if place == chosen else ''}")
        for place, row in enumerate(rows)
    )
    flow = "white-space:nowrap" if text is None else "font-size:.92rem"
    st.html(
        f'<div style="overflow-x:auto">{_PHONE}'
        f'<table style="width:100%;border-collapse:collapse;{flow}">'
        f"<thead>{line(header, 'th', _HEADING)}</thead><tbody>{body}</tbody></table></div>"
    )
