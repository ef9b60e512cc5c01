"""Charts for retrieval: alignment heatmaps, waterfalls, margins and EM rounds."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from ..bitext.alignment import Alignment
from ..bitext.corpus import Side
from ..bitext.entries import History
from ..bitext.model import Familiarity
from ..bitext.ranking import Step
from . import palette

CLICK = "click"
"""The name of the selection in each chart that can be clicked."""

NULL = -1
"""In a heatmap cell, the place of the word that is no word."""

_WITHOUT_PLACE = "slice(datum.label, 7)"  # a repeated word needs an axis key of its own
_MOST_WORD_BARS = 16
_GROUND = alt.expr(f"datum.value == 0 ? '{palette.NEUTRAL}' : '{palette.tint(palette.NEUTRAL)}'")


def _placed(place: int, label: str) -> str:
    return f"{place + 1:06d} {label}"


def heatmap(
    alignment: Alignment,
    side: Side,
    languages: Sequence[str],
    windows: Sequence[range],
    chosen: tuple[int, int] | None = None,
) -> alt.Chart:
    """Query words down, candidate words across. Each word of `side` is shared out to sum to 1.

    `windows` are the words shown, by side. A cell is (query word `i`, candidate word `j`).
    """

    def word(of: Side, place: int) -> str:
        if place == NULL:
            return "NULL"
        unseen = alignment.familiarity[of][place] is not Familiarity.SEEN
        return alignment.words[of][place].text + " °" * unseen

    cells = []
    for target in windows[side]:
        for source in (NULL, *windows[side.other]):
            i, j = (source, target) if side else (target, source)
            down, across = word(Side.QUERY, i), word(Side.CANDIDATE, j)
            share = round(float(alignment.shares[side][target, source + 1]), 4)
            keys = _placed(i, down), _placed(j, across)
            cells.append((i, j, *keys, down, across, share, (i, j) == chosen))
    columns = ["i", "j", "row", "column", "down", "across", "share", "chosen"]
    labels: dict[str, Any] = {"labelExpr": _WITHOUT_PLACE, "labelOverlap": False, "labelLimit": 130}
    chart: alt.Chart = (
        alt.Chart(pd.DataFrame(cells, columns=columns))
        .mark_rect(cursor="pointer", cornerRadius=2, stroke=palette.SERIES[1])
        .encode(
            alt.X("column:O", title=None)
            .axis(orient="top", labelAngle=-50, labelAlign="left", **labels)
            .scale(paddingInner=0.07),
            alt.Y("row:O", title=None).axis(**labels).scale(paddingInner=0.07),
            alt.Color("share:Q", title=f"Share of the {languages[side]} word")
            .scale(domain=[0, 1])
            .legend(orient="bottom", format=".0%", gradientThickness=8, titleLimit=300),
            strokeWidth=alt.when("datum.chosen").then(alt.value(3)).otherwise(alt.value(0)),
            tooltip=[
                alt.Tooltip("down:N", title=languages[Side.QUERY]),
                alt.Tooltip("across:N", title=languages[Side.CANDIDATE]),
                alt.Tooltip("share:Q", title="Share", format=".1%"),
            ],
        )
        .add_params(alt.selection_point(CLICK, fields=["i", "j"], toggle=False))
        .properties(height=alt.Step(24))
    )
    return chart


def waterfall(steps: Sequence[Step], names: tuple[str, str]) -> alt.LayerChart:
    """The steps laid end to end, then their sum. `names` are the two candidates compared."""
    favours = f"Favours {names[0]}", f"Favours {names[1]}", "Sum"
    rows, reached = [], 0.0
    for label, value in _shortened(steps):
        rows.append((label, reached, reached + value, value, favours[value < 0]))
        reached += value
    rows.append((f"{names[0]} minus {names[1]}", 0.0, reached, reached, favours[2]))
    table = pd.DataFrame(rows, columns=["label", "start", "end", "value", "kind"])
    table["key"] = [_placed(place, label) for place, label in enumerate(table["label"])]
    table["edge"] = table[["start", "end"]].max(axis=1)
    base = alt.Chart(table).encode(
        alt.Y("key:O", title=None).axis(
            labelExpr=_WITHOUT_PLACE, labelLimit=220, labelOverlap=False
        ),
        tooltip=[alt.Tooltip("label:N", title="Part"), alt.Tooltip("value:Q", format="+.3f")],
    )
    bars = base.mark_bar(cornerRadius=2).encode(
        alt.X("start:Q", title="Running difference in score")
        .axis(grid=True, gridColor=_GROUND, tickCount=8)
        .scale(padding=44),
        alt.X2("end:Q"),
        alt.Color("kind:N", title=None)
        .scale(domain=favours, range=[*palette.SERIES[:2], palette.NEUTRAL])
        .legend(orient="top"),
    )
    figures = base.mark_text(align="left", dx=5, color=palette.NEUTRAL).encode(
        x="edge:Q", text=alt.Text("value:Q", format="+.2f")
    )
    return alt.LayerChart(layer=[bars, figures], height=alt.Step(23))


def _shortened(steps: Sequence[Step]) -> list[tuple[str, float]]:
    """In a long query, the words that matter least share one bar."""
    words = [step for step in steps if step.is_word]
    order = sorted(range(len(words)), key=lambda place: -abs(words[place].value))
    minor = set(order[_MOST_WORD_BARS - 1 :]) if len(words) > _MOST_WORD_BARS else set()
    bars = [(f"“{w.label}”", w.value) for place, w in enumerate(words) if place not in minor]
    if minor:
        bars.append((f"{len(minor)} other words", sum(words[place].value for place in minor)))
    return bars + [(step.label, step.value) for step in steps if not step.is_word]


def margins(items: pd.DataFrame, queries: Sequence[str], chosen: int) -> alt.Chart:
    """Each query's margin against its length. `items` are a run's."""
    table = items[["id", "words", "margin"]].assign(
        result=items["correct"].map({True: "Right", False: "Wrong"}),
        query=[text[:80] for text in queries],
    )
    table = table.dropna().sort_values("result")
    kinds = ["Right", "Wrong"]
    is_chosen = alt.when(f"datum.id == '{chosen}'")
    chart: alt.Chart = (
        alt.Chart(table)
        .mark_point(filled=True, cursor="pointer", strokeWidth=4)
        .encode(
            alt.X("words:Q", title="Words in the query")
            .scale(type="log", nice=False, padding=12)
            .axis(values=[1, 2, 5, 10, 20, 50, 100, 200, 500], grid=False),
            alt.Y("margin:Q", title="Margin").axis(gridColor=_GROUND),
            alt.Color("result:N", title=None)
            .scale(domain=kinds, range=[palette.RIGHT, palette.WRONG])
            .legend(orient="top"),
            alt.Shape("result:N", title=None).scale(
                domain=kinds, range=["circle", "triangle-down"]
            ),
            size=is_chosen.then(alt.value(240)).otherwise(alt.value(48)),
            stroke=is_chosen.then(alt.value(palette.ACCENT)).otherwise(alt.value(None)),
            opacity=alt.when(f"datum.result == 'Wrong' || datum.id == '{chosen}'")
            .then(alt.value(1))
            .otherwise(alt.value(0.45)),
            tooltip=["query:N", "words:Q", alt.Tooltip("margin:Q", format="+.2f")],
        )
        .add_params(alt.selection_point(CLICK, fields=["id"], toggle=False))
        .properties(height=400)
    )
    return chart


def rounds(history: History, upto: int, title: str) -> alt.LayerChart:
    """The probability of an entry's leading translations, as far as round `upto`."""
    words = list(history.probabilities)[: len(palette.SERIES)]
    rows = [(w, r, p) for w in words for r, p in enumerate(history.probabilities[w][: upto + 1])]
    highest = max(p for word in words for p in history.probabilities[word])
    base = alt.Chart(pd.DataFrame(rows, columns=["word", "round", "probability"])).encode(
        _round_axis(history),
        alt.Y("probability:Q", title=title).scale(domain=[0, highest], nice=True),
        alt.Color("word:N", title=None)
        .scale(domain=words, range=palette.SERIES)
        .legend(orient="top", columns=3),
        tooltip=["word:N", "round:Q", alt.Tooltip("probability:Q", format=".4f")],
    )
    return alt.LayerChart(
        layer=[base.mark_line(), base.mark_circle(size=45, opacity=1)], height=300
    )


def likelihood(history: History, upto: int) -> alt.LayerChart:
    """The corpus's log likelihood under the table as it stood after each round."""
    table = pd.DataFrame(enumerate(history.likelihood), columns=["round", "likelihood"])
    base = alt.Chart(table).encode(
        _round_axis(history),
        alt.Y("likelihood:Q", title="Log likelihood per word").scale(zero=False),
        tooltip=["round:Q", alt.Tooltip("likelihood:Q", format=".3f")],
    )
    whole = base.mark_line(color=palette.NEUTRAL, strokeDash=[3, 3], strokeWidth=1)
    done = base.transform_filter(f"datum.round <= {upto}")
    marks = done.mark_line(color=palette.ACCENT), done.mark_circle(color=palette.ACCENT, size=45)
    return alt.LayerChart(layer=[whole, *marks], height=300)


def _round_axis(history: History) -> alt.X:
    last = len(history.likelihood) - 1
    return alt.X("round:Q", title="EM round").scale(domain=[0, last]).axis(tickMinStep=1)
