"""The chart of the behaviour tests, as plain Vega-Lite, which is quicker to build than Altair."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from .. import model_names
from ..stories.behaviour.changes import Change
from ..stories.behaviour.recordings import Recording
from . import palette

_AXIS_END = 1.25  # past 100%, to leave room for the captions
_CAPTION_WIDTH = 130  # pixels


def faults(recordings: Sequence[Recording], change: Change, model: str) -> dict[str, Any]:
    """A bar for each change and model, with its interval. A click gives `change` and `model`."""
    rows = []
    for each, recording in product(Change, recordings):
        score = recording.tally(each).faults
        if score.total:
            rows.append(
                {
                    "change": each.value,
                    "Change": each.label,
                    "model": recording.model,
                    "Model": model_names.title("stories", recording.model),
                    "share": score.value,
                    "low": score.interval[0],
                    "high": score.interval[1],
                    "Faults": f"{score.right} of {score.total}",
                    "chosen": (each, recording.model) == (change, model),
                }
            )
    names = [recording.model for recording in recordings]
    across = {
        "type": "quantitative",
        "scale": {"domain": [0, _AXIS_END], "nice": False},
        "axis": {"format": "%", "values": [0, 0.25, 0.5, 0.75, 1]},
        "title": "Stories with a fault",
    }
    colour = {
        "field": "model",
        "title": None,
        "scale": {"domain": names, "range": [palette.series(k) for k in range(len(names))]},
        "legend": None,
    }
    lines = r"split(replace(datum.label, /^(\S+ \S+) /, '$1|'), '|')"
    pick = {
        "name": "pick",
        "select": {"type": "point", "fields": ["change", "model"], "toggle": False},
    }
    # On a phone a long bar leaves no room for its model's name. The colour still tells it.
    has_room = f"width * (1 - datum.high / {_AXIS_END}) > {_CAPTION_WIDTH}"
    name = f"({has_room} ? datum.Model + ': ' : '')"
    caption = f"(datum.chosen ? '▶ ' : '') + {name} + datum.Faults"
    return {
        "data": {"values": rows},
        "height": 60 + len(Change) * (19 * len(names) + 16),
        "transform": [{"calculate": caption, "as": "caption"}],
        "encoding": {
            "y": {
                "field": "Change",
                "sort": [each.label for each in Change],
                "title": None,
                "axis": {"labelExpr": lines, "labelLimit": 160},
            },
            "yOffset": {"field": "model", "sort": names},
        },
        "layer": [
            {
                "mark": {"type": "bar", "cursor": "pointer"},
                "encoding": {"x": {"field": "share", **across}, "color": colour},
            },
            {
                "mark": {"type": "rule", "color": palette.NEUTRAL, "strokeWidth": 1.5},
                "encoding": {"x": {"field": "low", **across}, "x2": {"field": "high"}},
            },
            {
                "mark": {
                    "type": "text",
                    "align": "left",
                    "dx": 6,
                    "fontSize": 12,
                    "fontWeight": 600,
                },
                "encoding": {
                    "x": {"field": "high", **across},
                    "text": {"field": "caption"},
                    "color": colour,
                },
            },
            {  # the whole row takes the click, since a bar may have no length
                "params": [pick],
                "mark": {"type": "bar", "cursor": "pointer", "opacity": 0},
                "encoding": {
                    "x": {"datum": 1, **across},
                    "tooltip": [{"field": field} for field in ("Change", "Model", "Faults")],
                },
            },
        ],
    }
