"""Every query of a benchmark as a point, in a Plotly chart that can be zoomed into."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from . import palette, plotly_theme

_MARKERS = {
    "Right": {"color": palette.RIGHT, "symbol": "circle", "size": 7, "opacity": 0.5},
    "Wrong": {"color": palette.WRONG, "symbol": "triangle-down", "size": 11},
}
_RING = {"color": palette.ACCENT, "symbol": "circle-open", "size": 18, "line": {"width": 3}}


def margins(items: pd.DataFrame, queries: Sequence[str], chosen: int) -> go.Figure:
    """Each query's margin against its length, with a ring round the query number `chosen`.

    `items` are a run's, and `queries` their texts. A point's `customdata` is its query's number.
    """
    table = items.assign(
        result=items["correct"].map({True: "Right", False: "Wrong"}),
        query=[plotly_theme.plain(text[:60]) for text in queries],
    ).dropna(subset="margin")
    figure = plotly_theme.figure(height=420)
    for result, marker in _MARKERS.items():
        points = table[table["result"] == result]
        figure.add_scatter(
            name=result,
            x=points["words"].tolist(),
            y=points["margin"].round(2).tolist(),
            text=points["query"].tolist(),
            customdata=points.index.tolist(),
            mode="markers",
            marker=marker,
            hovertemplate="%{text}<br>Words: %{x}, margin: %{y}<extra></extra>",
        )
    opened = table[table.index == chosen]
    figure.add_scatter(
        name="Open above",
        x=opened["words"].tolist(),
        y=opened["margin"].tolist(),
        mode="markers",
        marker=_RING,
        hoverinfo="skip",
    )
    lengths = [1, 2, 5, 10, 20, 50, 100, 200, 500]
    figure.update_xaxes(title="Words in the query", type="log", tickvals=lengths, showgrid=False)
    figure.update_yaxes(title="Margin", zeroline=True)
    figure.update_layout(dragmode="zoom", margin={"t": 60})
    return figure
