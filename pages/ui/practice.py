"""The parts of the Practice page: a contest's files, the box for a submission, and the scores."""

from dataclasses import dataclass
from html import escape

import streamlit as st

from core.charts import palette
from core.data.exports import safe_cell
from core.data.files import Upload
from core.errors import ShowWorkError
from core.links import to_errors
from core.practice import submissions
from core.practice.contests import PracticeContest
from core.practice.files import SAMPLE, ContestFile
from core.practice.standings import Standing, standings
from core.practice.submissions import MarkedSubmission

from . import controls, glossary, navigation, text
from .address import View, belongs_to
from .tables import table
from .your_data import uploads

_SHOWN_ROWS = 2
_SHOWN_COLUMNS = 4


@dataclass(frozen=True)
class PracticeView(View):
    """`sample` hands in the sample submission, until a file is uploaded."""

    contest: str | None = None
    sample: bool = belongs_to("contest", default=False)


def downloads(contest: PracticeContest) -> None:
    """A button for each of the contest's files, and their first rows."""
    with text.stop_on_error():
        files = contest.files().values()
    for file in files:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                text.literal(file.name),
                file.content,
                file.name,
                mime="text/csv",
                on_click="ignore",
                icon=":material/download:",
                width=270,
            )
            st.markdown(file.purpose, width="content")
    with st.expander("Look inside the files", width=820):
        for file in files:
            _first_rows(file)


def ways_to_start(contest: PracticeContest) -> None:
    """The notebook, and the way to a submission for someone who writes no code."""
    with_code, without_code = st.columns(2, border=True, width=820)
    with with_code:
        st.markdown(
            "**With code.** Write your own program, or start from this notebook. It builds a good "
            "solution step by step. To run it, open [Colab](https://colab.research.google.com) "
            f"and choose *File*, then *Upload notebook*. {contest.notebook_advice}"
        )
        st.download_button(
            "Download the notebook",
            contest.task.notebook,
            contest.task.notebook_name,
            mime="application/x-ipynb+json",
            on_click="ignore",
            icon=":material/download:",
        )
    with without_code:
        st.markdown(f"**With no code.** {contest.task.without_code}")
        navigation.link("your_data", "Open Your data", **contest.task.your_data_query)


def hand_in(view: PracticeView, contest: PracticeContest) -> MarkedSubmission | None:
    """The box for a submission. Returns it marked, or None with the cause of a refusal drawn."""
    st.markdown(f"**The form of a submission.** {contest.task.submission_format}", width=820)
    with st.container(width=820):
        file = uploads.file_box("Your submission", key=f"file.{contest.name}", help=uploads.TABLES)
    if file is None:
        if not view.sample:
            controls.button(view, "No file yet? Hand in the sample submission", {"sample": True})
            return None
        file = Upload(SAMPLE, contest.files()[SAMPLE].content())
    try:
        return uploads.remembered([file], contest.name, lambda: submissions.mark(contest, file))
    except ShowWorkError as error:
        text.show_error(error)
        return None


def result(submission: MarkedSubmission) -> None:
    """The score, whatever was wrong with the file, and the way on to the Errors page."""
    score = submission.run.accuracy
    with st.container(border=True, width=820):
        st.subheader(f"Your score is {score.value:.3f}", anchor=False)
        st.markdown(f"**{score.right:,} of {score.total:,}** answers are right.")
        if submission.warning:
            st.warning(text.literal(submission.warning), icon=":material/warning:")
        summary = f"{submission.report.name} was read."
        uploads.report(submission.report, key="submission", summary=summary)
        if st.button("Keep it, and see its errors", type="primary", icon=":material/troubleshoot:"):
            with text.stop_on_error():
                key = submissions.keep(submission)
            link = to_errors(key.subject, key.dataset, key.model)
            st.switch_page(navigation.ENTRIES[link.page].page(), query_params=dict(link.query))
        st.caption("The Errors page shows the right answers, so look only when you are ready.")


def standings_table(contest: PracticeContest, submission: MarkedSubmission | None) -> None:
    """The baselines and the person's submissions, with the best first."""
    with text.stop_on_error():
        rows = standings(contest, submission)
    with st.container(width=820):
        table(("Who", "Accuracy", "95% interval"), map(_cells, rows), {0}, spare={2})
        glossary.caption(
            "Each [[baseline]] is a known method for you to beat. The score is the [[accuracy]]. "
            "The [[95% interval|confidence interval]] shows how much of it may be luck."
        )


def _cells(row: Standing) -> tuple[str, str, str]:
    who = escape(row.title)
    if row.is_yours:
        when = "You, now" if row.is_current else "You, earlier"
        who = f"{text.mark(when)} {who}"
    colour = palette.ACCENT if row.is_yours else palette.NEUTRAL
    fill = f"{colour} {row.accuracy.value:.1%},{palette.tint(palette.NEUTRAL)} 0"
    bar = (
        '<span style="display:inline-block;width:clamp(3em,16vw,14em);height:.55em;'
        f'border-radius:.3em;margin-right:.7em;background:linear-gradient(90deg,{fill})"></span>'
    )
    low, high = row.accuracy.interval
    return (
        f'<span style="overflow-wrap:anywhere">{who}</span>',
        f'<span style="white-space:nowrap">{bar}<b>{row.accuracy.value:.3f}</b></span>',
        f"{low:.3f}\u00a0to\u00a0{high:.3f}",
    )


def _first_rows(file: ContestFile) -> None:
    header = list(file.header[:_SHOWN_COLUMNS])
    rows = [
        [escape(text.shorten(safe_cell(cell), 120)) for cell in row[:_SHOWN_COLUMNS]]
        for row in file.rows[:_SHOWN_ROWS]
    ]
    about = f"**{text.literal(file.name)}**"
    if len(file.header) > _SHOWN_COLUMNS:
        about += f". Its columns go on to `{file.header[-1]}`."
    if not file.has_header:
        about += ". It has no header."
        header = [""]
    st.markdown(about)
    table(header, rows, text=range(len(header)), stacked=True)
