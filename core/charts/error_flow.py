"""The flow from all cases to the causes of error, as a Sankey diagram."""

from collections.abc import Sequence

import plotly.graph_objects as go

from ..inspection.slices import FunnelStage
from . import palette, plotly_theme

_ROW = 30  # pixels for each cause
_ALL, _RIGHT, _WRONG = range(3)  # the first three nodes; the causes follow


def error_flow(stages: Sequence[FunnelStage], chosen: str = "") -> go.Figure:
    """All cases part into right and wrong, and the wrong ones into their causes.

    `stages` must have lost some case. The band of the cause whose key is `chosen` is stronger.
    """
    total, wrong = stages[0].entered, sum(stage.lost for stage in stages)
    causes = [stage for stage in stages if stage.lost]
    names = ["All", "✓ Right", "✗ Wrong", *(stage.cause.title for stage in causes)]
    counts = [total, total - wrong, wrong, *(stage.lost for stage in causes)]
    colours = [palette.NEUTRAL, palette.RIGHT, palette.WRONG, *(palette.WRONG for _ in causes)]
    sources = [_ALL, _ALL, *(_WRONG for _ in causes)]
    targets = list(range(_RIGHT, len(names)))  # one band leads to each node but the first
    opacities = [0.25, 0.25, *(0.6 if stage.cause.key == chosen else 0.25 for stage in causes)]

    labels = [
        f"{plotly_theme.plain(name)}: {count:,}" for name, count in zip(names, counts, strict=True)
    ]
    shares = [f"{labels[k]}<br>{count / total:.1%} of all" for k, count in enumerate(counts)]
    labels[_WRONG] = f"✗ {wrong:,}"  # on a phone, the causes' names need the room
    sankey = go.Sankey(
        arrangement="fixed",
        node={
            "label": labels,
            "color": colours,
            "customdata": shares,
            "hovertemplate": "%{customdata}<extra></extra>",
            "thickness": 12,
            "pad": 16,
            "line": {"width": 0},
        },
        link={
            "source": sources,
            "target": targets,
            "value": counts[_RIGHT:],
            "color": list(map(palette.tint, colours[_RIGHT:], opacities)),
            "hovertemplate": "%{target.customdata}<extra></extra>",
        },
        textfont={"size": 13, "shadow": "none"},
    )
    figure = plotly_theme.figure(height=120 + _ROW * len(causes))
    return figure.add_trace(sankey).update_layout(margin={"t": 12, "b": 12, "l": 2, "r": 2})
