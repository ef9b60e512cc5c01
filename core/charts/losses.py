"""Curves of training. A job's is redrawn every second, so they are plain Vega-Lite, unvalidated."""

from collections.abc import Mapping, Sequence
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


def learning_curves(curves: Mapping[str, Mapping[int, float]], chosen: int) -> dict[str, Any]:
    """Each model's accuracy by its number of training stories. The `chosen` number stands out."""
    rows = [
        {"Model": model, "stories": stories, "accuracy": accuracy}
        for model, curve in curves.items()
        for stories, accuracy in curve.items()
    ]
    stories = {"field": "stories", "type": "quantitative", "title": "Training stories"}
    accuracy = {"field": "accuracy", "type": "quantitative", "title": "Accuracy"}
    model = {"field": "Model", "type": "nominal"}
    ticks = sorted({count for curve in curves.values() for count in curve})
    size = {"condition": {"test": f"datum.stories == {chosen}", "value": 220}, "value": 50}
    return {
        "height": 280,
        "data": {"values": rows},
        "encoding": {
            "x": stories | {"axis": {"values": ticks}},
            "y": accuracy | {"axis": {"format": ".0%"}},
            "color": model | {"legend": {"orient": "top", "title": None}},
            "tooltip": [model, stories, accuracy | {"format": ".1%"}],
        },
        "layer": [
            {"mark": "line"},
            {"mark": {"type": "circle", "opacity": 1}, "encoding": {"size": size}},
        ],
    }
