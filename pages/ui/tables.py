"""Tables whose cells hold highlights and bars, which Streamlit's own cannot show."""

from collections.abc import Container, Iterable, Sequence

import streamlit as st

from core.charts import palette

_RULE = f"border-bottom:1px solid {palette.tint(palette.NEUTRAL, 0.25)}"
_FIGURE = "text-align:right;font-variant-numeric:tabular-nums;width:1%"
_HEADING = "font-size:.8em;font-weight:600;opacity:.75;vertical-align:bottom"
_CHOSEN = f"background:{palette.tint(palette.ACCENT, 0.13)};font-weight:600"
_PHONE = """<style>
table .label { display: none }
@media (max-width: 640px) {
    table .spare, table.stacked thead { display: none !important }
    table.fitted { font-size: .8rem !important; white-space: normal !important }
    table.fitted :is(td, th) { padding: .35em .3em !important }
    table :is(td, th) > div { min-width: 0 !important }
    table.stacked tr { display: flex; flex-wrap: wrap; padding: .3em 0 }
    table.stacked td { width: auto !important; text-align: left !important }
    table.stacked td { overflow-wrap: anywhere }
    table.stacked .label { display: block; font-size: .75em; font-weight: 600; opacity: .7 }
}</style>"""


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    text: Container[int] | None = None,
    *,
    chosen: int | None = None,
    spare: Container[int] = (),
    stacked: bool = False,
) -> None:
    """Draw cells of HTML that is safe already, with the row `chosen` picked out.

    The columns in `text` hold sentences, which wrap, and the others figures. Without `text`, every
    cell stays on one line where there is room, as an equation should.

    A phone leaves out the columns in `spare`, and anything else of the class "spare". If the table
    is `stacked`, a phone lets each row take several lines, with a heading above each cell.
    """

    def line(cells: Sequence[str], tag: str, style: str) -> str:
        html = ""
        for place, cell in enumerate(cells):
            is_figure = text is not None and place not in text
            css = f"padding:.35em .5em;text-align:left;{style};{_FIGURE if is_figure else ''}"
            kind = "spare" if place in spare else ""
            has_label = stacked and tag == "td" and cell
            label = f'<span class="label">{header[place]}</span>' if has_label else ""
            html += f'<{tag} class="{kind}" style="{css}">{label}{cell}</{tag}>'
        return f'<tr style="{_RULE}">{html}</tr>'

    body = "".join(
        line(row, "td", f"vertical-align:top;{_CHOSEN if place == chosen else ''}")
        for place, row in enumerate(rows)
    )
    flow = "white-space:nowrap" if text is None else "font-size:.92rem"
    layout = "stacked" if stacked else "fitted"
    st.html(
        f'<div style="overflow-x:auto">{_PHONE}'
        f'<table class="{layout}" style="width:100%;border-collapse:collapse;{flow}">'
        f"<thead>{line(header, 'th', _HEADING)}</thead><tbody>{body}</tbody></table></div>"
    )
