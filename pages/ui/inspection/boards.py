"""The results of all models: a table for each set."""

from html import escape

import streamlit as st

from core.charts import palette
from core.inspection import results
from core.inspection.results import Board, Line

from .. import navigation, text
from ..tables import table


def draw(subject: str) -> None:
    st.markdown(
        "Accuracy with its 95% interval, computed from the recorded runs. Figures in *italics* "
        "were **published** by other people and not measured here; those marked † come from "
        "**another split** of the data, so they are only a rough guide.",
        width=820,
    )
    for board in results.boards(subject):
        with st.container(border=True):
            _board(subject, board)


def _board(subject: str, board: Board) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(text.literal(board.title), anchor=False)
        if sum(line.accuracy is not None for line in board.lines) > 1:
            navigation.link("compare", "Compare two of these", subject=subject, set=board.dataset)
    theirs = [line.published for line in board.lines if line.published]
    header = ["Model", "Accuracy", "95%\u00a0interval", "Cases", "Published" * bool(theirs)]
    table(header, map(_cells, board.lines), text={0})
    for remark in dict.fromkeys("† " * bool(p.other_split) + p.remark for p in theirs):
        st.caption(f"{text.literal(remark)}.")


def _cells(line: Line) -> list[str]:
    name = escape(line.name) + (f" <small>· {escape(line.note)}</small>" if line.note else "")
    figure = ""
    if theirs := line.published:
        figure = f"<i>{theirs.figure}</i>{'†' * bool(theirs.other_split)}".replace(" ", "\u00a0")
    figure = f'<div style="min-width:clamp(0px,10vw - 40px,6.5em)">{figure}</div>'
    if not (score := line.accuracy):
        return [f"<i>{name}</i>" if theirs else name, "", "", "", figure]
    fill = f"{palette.ACCENT} {score.value:.1%},{palette.tint(palette.NEUTRAL)} 0"
    bar = (
        '<span style="display:inline-block;width:clamp(0px,30vw - 170px,22em);height:.55em;'
        f'border-radius:.3em;margin-right:.7em;background:linear-gradient(90deg,{fill})"></span>'
    )
    accuracy = f'<span style="white-space:nowrap">{bar}<b>{score.value:.3f}</b></span>'
    interval = "{:.3f}\u00a0to\u00a0{:.3f}".format(*score.interval)
    return [name, accuracy, interval, f"{score.total:,}", figure]
