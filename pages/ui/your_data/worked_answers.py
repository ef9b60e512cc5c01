"""The stories of a solved file with their working, the least sure first."""

from html import escape

import streamlit as st

from core.data.files import Upload
from core.data.rows import TableRow
from core.data.tables import read_table
from core.jobs import Job
from core.stories.tasks import WORKED_ANSWERS

from .. import guessing, tables, text
from . import uploads

PAGE = 20  # stories


def draw(job: Job) -> None:
    """A page of the stories, if the job solved a file of them."""
    if WORKED_ANSWERS not in job.files:
        return
    with st.expander("Check the answers, the least sure first", expanded=True):
        if guessing.hides(job.id, "Solve the stories yourself."):
            return
        file = Upload(WORKED_ANSWERS, job.file(WORKED_ANSWERS))
        rows = uploads.remembered([file], "rows", lambda: read_table(file, required=()).rows)
        starts = range(0, len(rows), PAGE)
        start = 0
        if len(starts) > 1:
            start = st.selectbox(
                "Stories",
                starts,
                format_func=lambda at: f"{at + 1:,} to {min(at + PAGE, len(rows)):,}",
                key=f"worked.{job.id}",
                width=200,
            )
        with st.container(height=480 if len(rows) > 4 else "content", border=False):
            header = ("ID", "Confidence", "Story", "Answer", "Equation and working")
            shown = map(_cells, rows[start : start + PAGE])
            tables.table(header, shown, text={0, 2, 3, 4}, stacked=True)
        st.caption(
            "*Confidence* is the model's own estimate of the chance that it is right. "
            f"`{WORKED_ANSWERS}` has all {text.counted(len(rows), 'row')} in this order."
        )


def _cells(row: TableRow) -> list[str]:
    story = f'<div dir="auto">{escape(row["question"])}</div>'
    if row["warning"]:
        story += f'<div style="font-size:.85em;opacity:.8">⚠ {escape(row["warning"])}</div>'
    answer = f"<b>{escape(row['answer'] or 'none')}</b>"
    if row.get("right"):
        answer += "<br>✓&nbsp;right" if row["right"] == "yes" else "<br>✗&nbsp;wrong"
    if row.get("right") == "no":
        answer += f"<br><small>The file has {escape(row['given_answer'])}</small>"
    steps = "".join(f"<br><small>{escape(step)}</small>" for step in row["working"].split("; "))
    working = f'<div style="min-width:11em">{escape(row["equation"])}{steps}</div>'
    id = f'<div style="min-width:4.5em">{escape(row["id"])}</div>'
    answer = f'<div style="min-width:6em">{answer}</div>'
    return [id, f"{float(row['confidence']):.0%}", story, answer, working]
