"""The flow from all cases to the causes of error, as a Sankey diagram."""

from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from ..inspection.slices import FunnelStage
from . import palette, plotly_theme

_GAP, _BANDS, _LABELS = 19, 130, 205  # pixels: between two ends, for all bands, for the ends' names
_ALL, _WRONG = 0, 1  # the first two nodes; the ends follow


class _End(NamedTuple):
    """Where some of the cases end up: among the right ones, or under one cause."""

    name: str
    cases: int
    source: int  # the node from which its band comes
    colour: str
    is_chosen: bool = False


def error_flow(stages: Sequence[FunnelStage], chosen: str = "") -> go.Figure:
    """All cases part into right and wrong, and the wrong ones into their causes.

    `stages` must have lost some case. The band of the cause whose key is `chosen` is stronger.
    """
    total, wrong = stages[0].entered, sum(stage.lost for stage in stages)
    ends = [_End("✓ Right", total - wrong, _ALL, palette.RIGHT)]
    for stage in stages:
        cause = stage.cause
        ends.append(_End(cause.title, stage.lost, _WRONG, palette.WRONG, cause.key == chosen))
    ends = [end for end in ends if end.cases]

    # Plotly would write the ends' names across the bands. So each end gets a place of our choice,
    # as a share of the height from the top, and its name stands beside it in the margin.
    height = _BANDS + _GAP * (len(ends) - 1)
    places, top = [], 0.0
    for end in ends:
        size = _BANDS * end.cases / total
        places.append((top + size / 2) / height)
        top += size + _GAP
    names = [f"{plotly_theme.plain(end.name)}: {end.cases:,}" for end in ends]
    place_of_wrong = (_BANDS * (1 - wrong / total / 2) + (height - _BANDS) / 2) / height

    nodes = {
        "label": [f"All: {total:,}", f"✗ {wrong:,}", *("" for _ in ends)],
        "customdata": [f"All: {total:,}", f"✗ Wrong: {wrong:,}", *names],
        "color": [palette.NEUTRAL, palette.WRONG, *(end.colour for end in ends)],
        "x": [0.02, 0.45, *(0.98 for _ in ends)],
        "y": [_BANDS / 2 / height, place_of_wrong, *places],
        "hovertemplate": "%{customdata}<extra></extra>",
        "thickness": 10,
        "pad": _GAP,
        "line": {"width": 0},
    }
    washes = [palette.tint(end.colour, 0.7 if end.is_chosen else 0.3) for end in ends]
    bands = {
        "source": [_ALL, *(end.source for end in ends)],
        "target": list(range(_WRONG, len(ends) + 2)),
        "value": [wrong, *(end.cases for end in ends)],
        "color": [palette.tint(palette.WRONG, 0.3), *washes],
        "hovertemplate": "%{target.customdata}<extra></extra>",
    }
    font = {"size": 13, "shadow": "none"}
    beside = {"x": 1, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "middle"}
    labels = [
        {
            "text": name,
            "y": 1 - place,
            "xshift": 6,
            "showarrow": False,
            "font": {"size": 13},
            **beside,
        }
        for name, place in zip(names, places, strict=True)
    ]
    # One call makes the figure, since Plotly is slow to check each later change.
    trace = {"type": "sankey", "arrangement": "fixed", "node": nodes, "link": bands}
    margin = {"t": 12, "b": 12, "l": 4, "r": _LABELS}
    layout = {"height": height + 24, "annotations": labels, "margin": margin}
    return go.Figure({"data": [trace | {"textfont": font}], "layout": layout})
