"""Charts of a run's errors: their causes, accuracy by slice, and accuracy at k.

They are plain Vega-Lite, since building and validating them in Altair would take longer than the
rest of the page. A click on a row reports that row's `key`.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from ..inspection.slices import FunnelStage, Slice
from . import palette

Spec = dict[str, Any]

MOST_SLICES = 12
_ROW = 28  # pixels
_LABEL = "slice(datum.label, 3)"  # rows are keyed by their place, as labels may repeat


def causes(stages: Sequence[FunnelStage], chosen: str = "", marked: str = "") -> Spec:
    """A bar for each cause, as long as its number of wrong answers."""
    wrong = sum(stage.lost for stage in stages)
    rows = [
        {
            "key": stage.cause.key,
            "name": stage.cause.title,
            "figure": f"{stage.lost:,} · {stage.lost / wrong:.0%}" if stage.lost else "0",
            "lost": stage.lost,
            "Cause": stage.cause.title,
            "Meaning": stage.cause.meaning,
            "Wrong answers": f"{stage.lost:,} of all {wrong:,}",
        }
        for stage in stages
    ]
    x = {
        "field": "lost",
        "type": "quantitative",
        "axis": {"title": "Wrong answers", "tickMinStep": 1, "tickCount": 4, "format": ",d"},
    }
    bars = {"type": "bar", "height": 18, "color": palette.WRONG}, {"x": x}
    chosen_keys = [chosen] if chosen else []
    return _rows(rows, [bars], ["Cause", "Meaning", "Wrong answers"], chosen_keys, marked)


def accuracy_by_slice(
    slices: Sequence[Slice], overall: float, chosen: Collection[str] = (), marked: str = ""
) -> Spec:
    """A dot and a 95% interval for each of the largest slices, and a line for all of them."""
    largest = sorted(slices, key=lambda each: -each.accuracy.total)[:MOST_SLICES]
    rows = []
    for each in slices:
        value, score = each.parts[0][1], each.accuracy
        if each in largest or value in (*chosen, marked):
            low, high = score.interval
            rows.append(
                {
                    "key": value,
                    "name": value,
                    "figure": f"{score.value:.0%} of {score.total:,}",
                    "value": score.value,
                    "low": low,
                    "high": high,
                    "overall": overall,
                    "Slice": value,
                    "Right": f"{score.right:,} of {score.total:,} ({score.value:.1%})",
                    "95% interval": f"{low:.1%} to {high:.1%}",
                }
            )

    def x(field: str) -> Spec:
        axis = {"title": "Accuracy", "format": "%", "tickCount": 4}
        return {"field": field, "type": "quantitative", "scale": {"domain": [0, 1]}, "axis": axis}

    line = {"type": "rule", "color": palette.NEUTRAL, "strokeDash": [3, 3]}
    interval = {"type": "rule", "color": palette.ACCENT, "strokeWidth": 2.5, "strokeCap": "round"}
    layers: list[tuple[Spec, Spec]] = [
        (line, {"x": x("overall"), "y": None}),
        (interval, {"x": x("low"), "x2": {"field": "high"}}),
        ({"type": "circle", "color": palette.ACCENT, "size": 110}, {"x": x("value")}),
    ]
    return _rows(rows, layers, ["Slice", "Right", "95% interval"], chosen, marked)


def accuracy_at_k(curve: pd.DataFrame) -> Spec:
    """`Judgement.curve`: what the rule gets, under what a perfect choice would get."""
    names = {"reachable": "Best possible rule", "right": "This rule"}
    rows = [
        {"k": row["k"], "Line": name, "Accuracy": row[key] / row["total"], "Right": row[key]}
        for row in curve.to_dict("records")
        for key, name in names.items()
    ]
    legend = {"orient": "top", "title": None, "symbolType": "stroke", "symbolSize": 500}
    line = {"field": "Line", "type": "nominal", "legend": legend}
    order = {"domain": list(names.values())}
    share = {"field": "Accuracy", "type": "quantitative"}
    return {
        "data": {"values": rows},
        "height": 270,
        "mark": {"type": "line", "point": {"size": 25, "shape": "circle"}, "strokeWidth": 2.5},
        "encoding": {
            "x": {
                "field": "k",
                "type": "ordinal",
                "sort": None,
                "axis": {
                    "title": "k: the first k candidates",
                    "labelAngle": 0,
                    "labelOverlap": True,
                },
            },
            "y": {**share, "scale": {"zero": False}, "axis": {"format": ".1~%", "tickCount": 5}},
            "color": {**line, "scale": {**order, "range": [palette.NEUTRAL, palette.ACCENT]}},
            "strokeDash": {**line, "scale": {**order, "range": [[4, 3], [1, 0]]}},
            "tooltip": [*_fields(["Line", "k", "Right"]), {**share, "format": ".1%"}],
        },
    }


def _rows(
    rows: Sequence[Spec],
    layers: Sequence[tuple[Mapping[str, Any], Mapping[str, Any]]],
    tooltip: Sequence[str],
    chosen: Collection[str],
    marked: str,
) -> Spec:
    """Rows with a name to the left and a figure to the right, each clickable along its width."""
    values = []
    for place, row in enumerate(rows):
        pointer = "▸ " if row["key"] == marked else ""
        labels = {
            "name": f"{place:03}{pointer}{row['name']}",
            "figure": f"{place:03}{row['figure']}",
        }
        values.append(row | labels | {"chosen": row["key"] in chosen})

    def y(field: str, side: str) -> Spec:
        axis = {"title": None, "labelExpr": _LABEL, "labelFontSize": 13, "labelLimit": 185}
        axis |= {"orient": side, "grid": False, "labelFlush": False, "labelBaseline": "middle"}
        return {"field": field, "type": "nominal", "axis": axis}

    faded = {"condition": {"test": "datum.chosen", "value": 1}, "value": 0.35 if chosen else 1}
    marks = [
        {
            "mark": {**mark, "aria": False},
            "encoding": {
                k: v for k, v in {"y": y("name", "left"), "opacity": faded, **encoding}.items() if v
            },
        }
        for mark, encoding in layers
    ]
    target = {
        "params": [
            {"name": "pick", "select": {"type": "point", "fields": ["key"], "toggle": False}}
        ],
        "mark": {"type": "rect", "color": palette.ACCENT, "cursor": "pointer", "cornerRadius": 4},
        "encoding": {
            "y": y("figure", "right"),
            "fillOpacity": {"condition": {"test": "datum.chosen", "value": 0.14}, "value": 0},
            "tooltip": _fields(tooltip),
        },
    }
    return {
        "data": {"values": values},
        "height": _ROW * len(rows) + 80,
        "layer": [{"layer": marks}, target],
        "resolve": {"scale": {"y": "independent"}},
    }


def _fields(names: Sequence[str]) -> list[Spec]:
    return [{"field": name, "type": "nominal"} for name in names]
