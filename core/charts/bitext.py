"""Charts for retrieval: alignment heatmaps, waterfalls and the likelihood of EM.

A page draws several of them at each click, so they are plain Vega-Lite, which needs no validating.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..bitext.alignment import Alignment
from ..bitext.corpus.pairs import Side
from ..bitext.lexicon.entries import History
from ..bitext.models.base import Familiarity
from ..bitext.ranking import GapPart
from . import palette

Spec = dict[str, Any]

CLICK = "click"
"""The name of the selection in each chart that can be clicked."""

NULL = -1
"""In a heatmap cell, the place of the word that is no word."""

_WITHOUT_PLACE = "slice(datum.label, 7)"  # a repeated word needs an axis key of its own
_MOST_WORD_BARS = 16
_GROUND = {"expr": f"datum.value == 0 ? '{palette.NEUTRAL}' : '{palette.tint(palette.NEUTRAL)}'"}


def heatmap(
    alignment: Alignment,
    side: Side,
    windows: Sequence[range],
    chosen: tuple[int, int] | None = None,
) -> Spec:
    """Query words down, candidate words across. Each word of `side` is shared out to sum to 1.

    `windows` are the words shown, by side. A cell is (query word `i`, candidate word `j`).
    """

    def labels(of: Side) -> dict[int, str]:
        words, known = alignment.words[of], alignment.familiarity[of]
        shown = {} if of is side else {NULL: "NULL"}
        for k in windows[of]:
            shown[k] = words[k].text if known[k] is Familiarity.SEEN else f"{words[k].text} °"
        return shown

    down, across = labels(Side.QUERY), labels(Side.CANDIDATE)
    languages, window = alignment.languages, windows[side]
    shares = alignment.share_rows[side](slice(window.start, window.stop))
    cells = pd.DataFrame(
        [
            (i, j, _placed(i, one), _placed(j, other), one, other, (i, j) == chosen)
            for i, one in down.items()
            for j, other in across.items()
        ],
        columns=["i", "j", "row", "column", "down", "across", "chosen"],
    )
    places = cells["i"].to_numpy(), cells["j"].to_numpy()
    targets, sources = places[side], places[side.other]
    cells["share"] = shares[targets - window.start, sources + 1].astype(float).round(4)
    axis = {"labelExpr": _WITHOUT_PLACE, "labelOverlap": False, "labelLimit": 110}
    axis |= {"labelFlush": False, "labelBaseline": "middle"}
    band = {"type": "ordinal", "title": None, "scale": {"paddingInner": 0.07}}
    top = {"orient": "top", "labelAngle": -55, "labelAlign": "left"}
    return {
        "data": cells,
        "width": {"step": 26 if len(across) <= 12 else 19},
        "height": {"step": 24 if len(down) <= 20 else 18},
        "autosize": {"type": "pad"},
        "mark": {"type": "rect", "cursor": "pointer", "stroke": palette.SERIES[1]},
        "params": [_click("i", "j")],
        "encoding": {
            "x": band | {"field": "column", "axis": axis | top},
            "y": band | {"field": "row", "axis": axis},
            "color": _number("share", f"Share of the {languages[side]} word")
            | {
                "scale": {"domain": [0, 1]},
                "legend": {
                    "orient": "bottom",
                    "offset": 8,
                    "format": ".0%",
                    "gradientThickness": 8,
                },
            },
            "strokeWidth": _either("datum.chosen", 3, 0),
            "tooltip": [
                _name("down", languages[Side.QUERY]),
                _name("across", languages[Side.CANDIDATE]),
                _number("share", "Share") | {"format": ".1%"},
            ],
        },
    }


def waterfall(steps: Sequence[GapPart], names: tuple[str, str]) -> Spec:
    """The steps laid end to end, then their sum. `names` are the two candidates compared."""
    favours = f"Helps {names[0]}", f"Helps {names[1]}", "Sum"
    rows, reached = [], 0.0
    for label, value in _shortened(steps):
        kind = favours[1] if value < 0 else favours[0]
        rows.append((label, reached, reached + value, value, kind))
        reached += value
    rows.append((f"{names[0]} minus {names[1]}", 0.0, reached, reached, favours[2]))
    table = pd.DataFrame(
        [(*row, _placed(place, row[0]), max(row[1:3])) for place, row in enumerate(rows)],
        columns=["label", "start", "end", "value", "kind", "key", "edge"],
    )
    axis = {"labelExpr": _WITHOUT_PLACE, "labelLimit": 130, "labelOverlap": False}
    bars = {
        "x": _number("start", "Running difference in score")
        | {"axis": {"grid": True, "gridColor": _GROUND, "tickCount": 6}, "scale": {"padding": 44}},
        "x2": {"field": "end"},
        "color": _kinds("kind", favours, [*palette.SERIES[:2], palette.NEUTRAL]),
    }
    figures = {"x": _number("edge"), "text": _number("value") | {"format": "+.2f"}}
    text = {"type": "text", "align": "left", "dx": 5, "color": palette.NEUTRAL}
    return {
        "data": table,
        "height": {"step": 23},
        "encoding": {
            "y": {"field": "key", "type": "ordinal", "title": None, "axis": axis},
            "tooltip": [_name("label", "Part"), _number("value", "Adds") | {"format": "+.3f"}],
        },
        "layer": [
            {"mark": {"type": "bar", "cornerRadius": 2}, "encoding": bars},
            {"mark": text, "encoding": figures},
        ],
    }


def likelihood(history: History, upto: int) -> Spec:
    """The corpus's log likelihood under the table as it stood after each round."""
    height = _number("likelihood", "Log likelihood per word")
    whole = {"type": "line", "color": palette.NEUTRAL, "strokeDash": [3, 3], "strokeWidth": 1}
    done = {"type": "line", "color": palette.ACCENT, "point": {"color": palette.ACCENT}}
    return {
        "data": pd.DataFrame(enumerate(history.likelihood), columns=["round", "likelihood"]),
        "height": 300,
        "encoding": {
            "x": _round_axis(history),
            "y": height | {"scale": {"zero": False}},
            "tooltip": [_number("round", "Round"), height | {"format": ".3f"}],
        },
        "layer": [
            {"mark": whole},
            {"mark": done, "transform": [{"filter": f"datum.round <= {upto}"}]},
        ],
    }


def _shortened(steps: Sequence[GapPart]) -> list[tuple[str, float]]:
    """In a long query, the words that matter least share one bar."""
    words = [step for step in steps if step.is_word]
    order = sorted(range(len(words)), key=lambda place: -abs(words[place].value))
    minor = set(order[_MOST_WORD_BARS - 1 :]) if len(words) > _MOST_WORD_BARS else set()
    bars = [(f"“{w.label}”", w.value) for place, w in enumerate(words) if place not in minor]
    if minor:
        bars.append((f"{len(minor)} other words", sum(words[place].value for place in minor)))
    return bars + [(step.label, step.value) for step in steps if not step.is_word]


def _placed(place: int, label: str) -> str:
    return f"{place + 1:06d} {label}"


def _number(field: str, title: str = "") -> Spec:
    spec = {"field": field, "type": "quantitative"}
    if title:
        spec["title"] = title
    return spec


def _name(field: str, title: str | None) -> Spec:
    return {"field": field, "type": "nominal", "title": title}


def _kinds(field: str, kinds: Sequence[str], looks: Sequence[object]) -> Spec:
    scale = {"domain": list(kinds), "range": list(looks)}
    return _name(field, None) | {"scale": scale, "legend": {"orient": "top"}}


def _either(test: str, then: object, otherwise: object) -> Spec:
    return {"condition": {"test": test, "value": then}, "value": otherwise}


def _click(*fields: str) -> Spec:
    return {"name": CLICK, "select": {"type": "point", "fields": list(fields), "toggle": False}}


def _round_axis(history: History) -> Spec:
    scale = {"domain": [0, len(history.likelihood) - 1]}
    return _number("round", "EM round") | {"scale": scale, "axis": {"tickMinStep": 1}}
