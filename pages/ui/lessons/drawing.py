"""What the steps draw with: bars of scores and of probabilities, shaded tables, and switches."""

from collections.abc import Container, Iterable, Mapping, Sequence
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.charts import palette
from core.lessons.records import LessonScore

from .. import controls, glossary
from ..tables import table
from .views import LessonView

_ROW = "display:flex;justify-content:space-between;gap:1em;font-variant-numeric:tabular-nums"
_TRACK = f"position:relative;border-radius:.2em;background:{palette.tint(palette.NEUTRAL, 0.15)}"


def scores(panel: DeltaGenerator, found: Iterable[LessonScore], about: str) -> None:
    """A bar for each score, with its interval. `about` is Markdown on what was measured."""
    bars = []
    for score in found:
        accuracy = score.accuracy
        low, high = accuracy.interval
        whisker = (
            f'<div style="position:absolute;top:45%;left:{low:.1%};width:{high - low:.1%};'
            'border-top:2px solid currentColor;opacity:.75"></div>'
        )
        figure = f"{accuracy.value:.1%}"
        if score.is_chosen:
            figure = f'<span style="font-size:1.5em;line-height:1">{figure}</span>'
        bar = _bar(escape(score.label), figure, accuracy.value, score.is_chosen, whisker)
        bars.append(f'<div title="{accuracy.right:,} of {accuracy.total:,}">{bar}</div>')
    with panel:
        st.markdown(":material/leaderboard: **The score**")
        st.html("".join(bars))
        glossary.caption(f"{about} The thin line is a 95% [[confidence interval]].")


def probabilities(found: Mapping[str, float], chosen: Container[str] = ()) -> None:
    """A bar for each word's probability. The `chosen` words stand out."""
    bars = (_bar(escape(word), f"{p:.2f}", p, word in chosen) for word, p in found.items())
    st.html("".join(bars))


def shaded(
    corner: str, columns: Sequence[str], rows: Sequence[str], cells: Sequence[Sequence[float]]
) -> None:
    """A table of numbers up to 1, each on a colour as strong as it is large. Labels are text."""
    body = [
        [f"<b>{escape(name)}</b>", *map(shade, row)] for name, row in zip(rows, cells, strict=True)
    ]
    table([escape(name) for name in (corner, *columns)], body)


def shade(value: float) -> str:
    """HTML for a number up to 1, on a colour as strong as it is large."""
    colour = palette.tint(palette.ACCENT, round(0.6 * max(value, 0), 2))
    return f'<div style="background:{colour};padding:0 .3em;border-radius:.2em">{value:.2f}</div>'


def verdict(is_right: bool, remark: str) -> None:
    """Say whether a method's answer is right. `remark` is Markdown."""
    word = ":green[**✓ Right.**]" if is_right else ":red[**✗ Wrong.**]"
    st.markdown(f"{word} {remark}")


def switch(view: LessonView, name: str, label: str, *, default: bool) -> bool:
    """A switch that the address holds as `on` or `off`, since steps differ in its default."""
    usual = "on" if default else "off"
    is_on = view.pick(name, ["on", "off"], usual) == "on"
    st.toggle(label, **view.bind(name, is_on, changes=lambda new: {name: "on" if new else "off"}))
    return is_on


def size_choice(view: LessonView, label: str, sizes: Sequence[int]) -> int:
    """The size of the training set. At first it is the largest."""
    return controls.segments(view, "size", label, {size: f"{size:,}" for size in sizes}, sizes[-1])


def _bar(label: str, figure: str, share: float, is_chosen: bool, extra: str = "") -> str:
    colour = palette.ACCENT if is_chosen else palette.tint(palette.NEUTRAL, 0.7)
    fill = f"width:{share:.1%};height:.7em;border-radius:.2em;background:{colour}"
    return (
        f'<div style="margin-bottom:.6em;font-weight:{600 if is_chosen else 400}">'
        f'<div style="{_ROW};align-items:baseline"><span>{label}</span><span>{figure}</span></div>'
        f'<div style="{_TRACK}"><div style="{fill}"></div>{extra}</div></div>'
    )
