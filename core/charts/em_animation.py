"""EM as an animation: one word's translation probabilities, round by round."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from . import palette, plotly_theme

_ROUND_MILLISECONDS = 900


def em_animation(
    probabilities: Mapping[str, Sequence[float]], title: str, opening_round: int = 0
) -> go.Figure:
    """A bar for each translation, with a play button and a slider for the round.

    `probabilities` has each translation's probability at the start (round 0) and after every round.
    `title` names the probability, as in "t(Nahuatl | agua)". Play always begins at round 0.
    """
    words = sorted(probabilities, key=lambda word: -probabilities[word][-1])
    rounds = range(len(probabilities[words[0]]))
    highest = max(max(curve) for curve in probabilities.values())

    def bars(done: int) -> go.Bar:
        values = [probabilities[word][done] for word in words]
        return go.Bar(
            x=values,
            y=[plotly_theme.plain(word) for word in words],
            text=[f"{value:.3f}" for value in values],
            orientation="h",
            textposition="outside",
            cliponaxis=False,
            marker_color=palette.ACCENT,
            hoverinfo="skip",
        )

    figure = plotly_theme.figure(height=190 + 30 * len(words))
    figure.add_trace(bars(opening_round))
    figure.frames = [go.Frame(data=[bars(done)], name=str(done)) for done in rounds]
    figure.update_layout(
        xaxis={"title": plotly_theme.plain(title), "range": [0, 1.2 * highest], "side": "top"},
        yaxis={"type": "category", "autorange": "reversed", "showgrid": False},
        margin={"t": 60, "b": 90},
        updatemenus=[_play_button()],
        sliders=[_round_slider(rounds, opening_round)],
    )
    figure.update_xaxes(fixedrange=True).update_yaxes(fixedrange=True)
    return figure


def _timing(milliseconds: int) -> dict[str, Any]:
    """Plotly's options for showing a frame for this long. The bars move for most of that time."""
    return {
        "mode": "immediate",
        "frame": {"duration": milliseconds, "redraw": False},
        "transition": {"duration": 0.7 * milliseconds},
    }


def _play_button() -> dict[str, Any]:
    play = {"label": "▶ Play", "method": "animate", "args": [None, _timing(_ROUND_MILLISECONDS)]}
    place = {"x": 0, "xanchor": "left", "y": 0, "yanchor": "top", "pad": {"t": 36}}
    return {"type": "buttons", "buttons": [play], "showactive": False} | place | plotly_theme.BUTTON


def _round_slider(rounds: range, opening_round: int) -> dict[str, Any]:
    steps = [
        {"label": str(done), "method": "animate", "args": [[str(done)], _timing(200)]}
        for done in rounds
    ]
    return {
        "steps": steps,
        "active": opening_round,
        "currentvalue": {"prefix": "EM round ", "xanchor": "right"},
        "pad": {"l": 80, "t": 10},
        "bgcolor": palette.ACCENT,
        "activebgcolor": palette.ACCENT,
        "borderwidth": 0,
        "tickcolor": palette.NEUTRAL,
    }
