"""The loss curve of a job. It is redrawn every second, so it is plain Vega-Lite, unvalidated."""

from collections.abc import Sequence
from typing import Any

from . import palette


def loss_curve(points: Sequence[Sequence[float]]) -> dict[str, Any]:
    """`points` are (step, loss)."""
    step = {"field": "step", "type": "quantitative", "title": "Training step"}
    loss = {"field": "loss", "type": "quantitative", "title": "Loss (lower is better)"}
    return {
        "height": 220,
        "data": {"values": [{"step": at, "loss": value} for at, value in points]},
        "mark": {"type": "line", "color": palette.ACCENT, "point": len(points) <= 30},
        "encoding": {
            "x": step | {"axis": {"tickMinStep": 1, "format": ",d"}, "scale": {"zero": False}},
            "y": loss | {"scale": {"zero": False}},
            "tooltip": [step, loss],
        },
    }
