"""The look that all Plotly charts share.

Plotly draws what Vega-Lite does less well: animations, Sankey diagrams and plots to zoom into.
Streamlit gives a figure the text and background colours of the light or the dark theme. The colours
set here are those of the palette, which read on both. Draw a figure with

    st.plotly_chart(figure, config=plotly_theme.CONFIG)
"""

from html import escape

import plotly.graph_objects as go

from . import palette

CONFIG = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"],
    "toImageButtonOptions": {"scale": 2},
}
"""The toolbar: save as an image, zoom, pan and reset."""

BUTTON = {"bgcolor": "#DDE1F7", "bordercolor": palette.ACCENT, "font": {"color": "#20242F"}}
"""Dark on pale in both themes, because Plotly makes any button pale when it is pointed at."""


def figure(height: int) -> go.Figure:
    """An empty figure of `height` pixels, in the app's colours."""
    axis = {
        "gridcolor": palette.tint(palette.NEUTRAL),
        "zerolinecolor": palette.NEUTRAL,
        "automargin": True,
    }
    layout = {
        "height": height,
        "colorway": palette.SERIES,
        "margin": {"l": 8, "r": 8, "t": 36, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": axis,
        "yaxis": axis,
    }
    return go.Figure(layout=layout)


def plain(text: str) -> str:
    """A label that reads as `text`. Plotly would obey a tag such as `<b>` in a person's words."""
    return escape(text, quote=False)
