"""The results of all models: a table for each set."""

from html import escape

import streamlit as st

from core import model_names
from core.charts import palette
from core.inspection import results
from core.inspection.results import Leaderboard, LeaderboardRow

from .. import glossary, navigation, text
from ..tables import table

_FOLDING = '<div style="min-width:clamp(3.6em,16vw - 30px,7em)">{}</div>'  # two lines on a phone


def draw(subject: str) -> None:
    """A table of results for each set of a subject."""
    glossary.markdown(
        "Each model's [[accuracy]], with its 95% [[interval|confidence interval]]. Figures in "
        "*italics* were **published** by other people, and not measured here. Those marked † were "
        "measured on **other test questions**, so they are only a rough guide.",
        width=820,
    )
    for board in results.boards(subject):
        with st.container(border=True):
            _board(subject, board)


def _board(subject: str, board: Leaderboard) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(text.literal(board.title), anchor=False)
        if sum(line.accuracy is not None for line in board.lines) > 1:
            navigation.link("compare", "Compare two of these", subject=subject, set=board.dataset)
    sizes = {line.accuracy.total for line in board.lines if line.accuracy}
    header = ["Model", "Accuracy", "95% interval", "Published" if board.remarks else ""]
    rows = (_cells(subject, line, sized=len(sizes) > 1) for line in board.lines)
    table(header, rows, text={0})
    size = [f"{min(sizes):,} cases."] if len(sizes) == 1 else []
    st.caption(text.literal(" ".join([*size, *board.remarks])))


def _cells(subject: str, line: LeaderboardRow, *, sized: bool) -> list[str]:
    score, theirs = line.accuracy, line.published
    title = model_names.title(subject, line.name)
    key = line.name if title != line.name else ""
    notes = filter(None, [key, line.note, f"{score.total:,} cases" if score and sized else ""])
    name = escape(title) + "".join(f" <small>· {escape(note)}</small>" for note in notes)
    figure = _FOLDING.format(f"<i>{theirs.figure}</i>{theirs.dagger}" if theirs else "")
    if not score:
        return [f"<i>{name}</i>" if theirs else name, "", "", figure]
    fill = f"{palette.ACCENT} {score.value:.1%},{palette.tint(palette.NEUTRAL)} 0"
    bar = (
        '<span style="display:inline-block;width:clamp(0px,30vw - 170px,22em);height:.55em;'
        f'border-radius:.3em;margin-right:.7em;background:linear-gradient(90deg,{fill})"></span>'
    )
    accuracy = f'<span style="white-space:nowrap">{bar}<b>{score.value:.3f}</b></span>'
    interval = "{:.3f}&nbsp;to {:.3f}".format(*score.interval)
    return [name, accuracy, _FOLDING.format(interval), figure]
