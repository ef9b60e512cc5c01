"""Charts of two runs, as plain Vega-Lite, which is quicker to build than Altair."""

from collections.abc import Sequence
from typing import Any

from ..inspection.calibration import Calibration
from ..inspection.comparison import Cell, SliceGap
from ..inspection.paired import PairedTest, p_text, points
from . import palette

Spec = dict[str, Any]
_CELLS = {
    Cell.BOTH: ("right", "right", palette.RIGHT),
    Cell.FIRST: ("right", "wrong", palette.series(0)),
    Cell.SECOND: ("wrong", "right", palette.series(1)),
    Cell.NEITHER: ("wrong", "wrong", palette.WRONG),
}
_LEGEND = {
    "orient": "top",
    "title": None,
    "direction": "vertical",
    "labelLimit": 260,
    "symbolOpacity": 1,
}


def four_way(paired: PairedTest, names: tuple[str, str], chosen: str) -> Spec:
    """Who is right. A click gives the `cell`."""
    rows = []
    for cell, (first, second, colour) in _CELLS.items():
        count = getattr(paired, cell)
        pointer = "▶ " if cell == chosen else ""
        rows.append(
            {
                "cell": cell.value,
                "Cases": cell.describe(*names),
                "first": first,
                "second": second,
                "colour": colour,
                "Count": f"{count:,}",
                "share": f"{pointer}{count / paired.total:.1%}",
                "chosen": cell == chosen,
            }
        )
    axis = {"labelAngle": 0, "labelFontSize": 13, "titleFontSize": 14, "titleFontWeight": 600}
    side = {"type": "nominal", "scale": {"paddingInner": 0.05}}
    text = {"type": "text", "color": "white", "cursor": "pointer"}
    return {
        "data": {"values": rows},
        "height": 250,
        "encoding": {
            "x": {"field": "second", "title": names[1], "axis": axis | {"orient": "top"}, **side},
            "y": {"field": "first", "title": names[0], "axis": axis, **side},
            "tooltip": [{"field": "Cases"}, {"field": "Count"}],
        },
        "layer": [
            {
                "params": [_pick("cell")],
                "mark": {"type": "rect", "cornerRadius": 8, "cursor": "pointer"},
                "encoding": {"color": {"field": "colour", "type": "nominal", "scale": None}},
            },
            {
                "mark": text | {"fontSize": 28, "fontWeight": 700, "dy": -10},
                "encoding": {"text": {"field": "Count"}},
            },
            {
                "mark": text | {"fontSize": 14, "fontWeight": 600, "dy": 19},
                "encoding": {"text": {"field": "share"}},
            },
        ],
    }


def gaps(shown: Sequence[SliceGap], names: tuple[str, str]) -> Spec:
    """Each slice's difference with its interval, under its name. A click gives the `slice`."""
    rows = [
        {
            "slice": gap.written,
            "Slice": gap.title,
            "label": f"{gap.facet.title} ({gap.paired.total:,})\n{gap.value}",
            "difference": 100 * gap.paired.difference,
            "low": 100 * gap.paired.interval[0],
            "high": 100 * gap.paired.interval[1],
            "Points": points(gap.paired.difference),
            "Ahead": f"{names[1] if gap.paired.difference < 0 else names[0]} ahead",
            "Test": f"p {p_text(gap.paired.p_value)}",
            "clear": gap.clear,
        }
        for gap in shown
    ]
    reach = [value for gap in shown for value in gap.paired.interval]
    across = {
        "type": "quantitative",
        "title": "Difference in accuracy, in points",
        "scale": {
            "domain": [100 * min(0, *reach) - 2, 100 * max(0, *reach) + 2],
            "nice": False,
            "padding": 16,
        },
        "axis": {"tickCount": 6},
    }
    labels = {"labelExpr": "split(datum.label, '\\n')", "labelLimit": 150, "labelOverlap": False}
    labels |= {"labelOffset": -6, "labelFlush": False}
    down = {"field": "label", "type": "nominal", "sort": None, "title": None, "axis": labels}
    colour = _models("Ahead", [f"{name} ahead" for name in names])
    colour |= {"legend": _LEGEND}
    placed = {"x": {"field": "difference", **across}, "y": down, "color": colour}
    return {
        "data": {"values": rows},
        "height": 150 + 40 * len(rows),
        "layer": [
            {
                "mark": {"type": "rule", "color": palette.NEUTRAL, "strokeDash": [3, 3]},
                "encoding": {"x": {"datum": 0, **across}},
            },
            {
                "mark": {"type": "rule", "strokeWidth": 2},
                "encoding": placed | {"x": {"field": "low", **across}, "x2": {"field": "high"}},
            },
            {
                "mark": {"type": "point", "opacity": 1, "filled": True},
                "encoding": placed
                | {"shape": _if_clear("diamond", "circle"), "size": _if_clear(220, 50)},
            },
            {
                "mark": {"type": "text", "dy": -14, "fontSize": 12, "fontWeight": 600},
                "encoding": placed | {"text": {"field": "Points", "type": "nominal"}},
            },
            {
                "params": [_pick("slice")],
                "mark": {"type": "rect", "opacity": 0, "cursor": "pointer"},
                "encoding": {
                    "y": down,
                    "tooltip": [{"field": field} for field in ("Slice", "Points", "Test")],
                },
            },
        ],
    }


def reliability(runs: Sequence[Calibration], names: tuple[str, str]) -> Spec:
    """Accuracy against stated confidence. A well calibrated run lies on the diagonal."""
    rows = [
        {
            "Run": run.model,
            "Confidence": group.confidence,
            "Accuracy": group.accuracy.value,
            "low": group.accuracy.interval[0],
            "high": group.accuracy.interval[1],
            "Cases": group.accuracy.total,
        }
        for run in runs
        for group in run.bins
    ]
    x, y = _share("Confidence", "Stated confidence"), _share("Accuracy", "Share that is right")
    diagonal = {
        "data": {"values": [{"Confidence": end, "Accuracy": end} for end in (0, 1)]},
        "mark": {"type": "line", "color": palette.NEUTRAL, "strokeDash": [4, 4], "strokeWidth": 1},
        "encoding": {"x": x, "y": y},
    }
    colour = _models("Run", names) | {"legend": _LEGEND}
    intervals = {
        "mark": {"type": "rule", "opacity": 0.6},
        "encoding": {"x": x, "y": y | {"field": "low"}, "y2": {"field": "high"}, "color": colour},
    }
    tooltip = [{"field": "Run"}, *map(_percent, ("Confidence", "Accuracy")), {"field": "Cases"}]
    layers = [diagonal, intervals, *_lines(x, y, names, tooltip, 80)]
    return {"data": {"values": rows}, "height": 380, "layer": layers}


def coverage(runs: Sequence[Calibration], names: tuple[str, str]) -> Spec:
    """Accuracy when only the surest cases are answered, from a few of them to all."""
    rows = [
        {
            "Run": run.model,
            "Answered": group.accuracy.total / run.total,
            "Accuracy": group.accuracy.value,
            "Least confidence": group.confidence,
        }
        for run in runs
        for group in run.coverage
    ]
    y = _share("Accuracy", "Share of those that is right") | {"scale": {"zero": False}}
    x = _share("Answered", "Cases answered, surest first")
    tooltip = [{"field": "Run"}, *map(_percent, ("Answered", "Accuracy", "Least confidence"))]
    return {"data": {"values": rows}, "height": 380, "layer": _lines(x, y, names, tooltip, 22)}


def _lines(x: Spec, y: Spec, names: Sequence[str], tooltip: list[Spec], size: int) -> list[Spec]:
    """A line for each run, whose points differ in shape as well as in colour."""
    line = {"x": x, "y": y, "color": _models("Run", names) | {"legend": _LEGEND}}
    shape = {"field": "Run", "scale": {"domain": names, "range": ["circle", "square"]}}
    return [
        {"mark": "line", "encoding": line},
        {
            "mark": {"type": "point", "filled": True, "size": size, "opacity": 1},
            "encoding": line | {"tooltip": tooltip, "shape": shape | {"legend": _LEGEND}},
        },
    ]


def _if_clear(value: object, otherwise: object) -> Spec:
    return {"condition": {"test": "datum.clear", "value": value}, "value": otherwise}


def _pick(field: str) -> Spec:
    return {"name": "pick", "select": {"type": "point", "fields": [field], "toggle": False}}


def _models(field: str, domain: Sequence[str]) -> Spec:
    scale = {"domain": list(domain), "range": [palette.series(0), palette.series(1)]}
    return {"field": field, "type": "nominal", "scale": scale}


def _share(field: str, title: str) -> Spec:
    axis = {"format": "%", "tickCount": 5}
    scale = {"domain": [0, 1]}
    return {"field": field, "type": "quantitative", "title": title, "axis": axis, "scale": scale}


def _percent(field: str) -> Spec:
    return {"field": field, "type": "quantitative", "format": ".1%"}
