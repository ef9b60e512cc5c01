"""The parts of the Practice page: a contest's files, the box for a submission, and the scores."""

from dataclasses import dataclass
from html import escape

import streamlit as st

from core.charts import palette
from core.data.exports import safe_cell
from core.data.files import Upload
from core.errors import ShowWorkError
from core.links import to_errors
from core.practice import homework, submissions
from core.practice.contests import CONTESTS, PracticeContest
from core.practice.files import SAMPLE, ContestFile
from core.practice.standings import Standing, standings
from core.practice.submissions import MarkedSubmission

from . import controls, glossary, navigation, text
from .address import View, belongs_to
from .tables import table
from .your_data import uploads

WIDTH = 820
_SHOWN_ROWS = 2
_SHOWN_COLUMNS = 4


@dataclass(frozen=True)
class PracticeView(View):
    """`sample` hands in the sample submission, until a file is uploaded."""

    contest: str | None = None
    sample: bool = belongs_to("contest", default=False)
    tab: str | None = None
    # Streamlit leaves the address of the Errors page on this page's step of the browser's history.
    # So after Back, only its `set` tells which contest was open.
    set: str | None = belongs_to("contest")


def contest_choice(view: PracticeView) -> PracticeContest:
    """A button for each contest. Returns the open one."""
    titles = {name: contest.title for name, contest in CONTESTS.items()}
    by_set = {contest.dataset: name for name, contest in CONTESTS.items()}
    default = by_set.get(view.set or "")
    return CONTESTS[controls.segments(view, "contest", "Contest", titles, default)]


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
    with st.expander("Look inside the files", width=WIDTH):
        for file in files:
            _first_rows(file)


def ways_to_start(contest: PracticeContest) -> None:
    """The notebook, and the way to a submission for someone who writes no code."""
    with_code, without_code = st.columns(2, border=True, width=WIDTH)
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
    st.markdown(f"**The form of a submission.** {contest.task.submission_format}", width=WIDTH)
    with st.container(width=WIDTH):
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
    with st.container(border=True, width=WIDTH):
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


def homework_link(contest: PracticeContest) -> None:
    """The address to pass on, and what to ask of the students."""
    with st.container(width=WIDTH):
        address = f"{st.context.url or '/practice'}?contest={contest.name}"
        st.code(address, language=None, wrap_lines=True)
        st.markdown(
            "Ask each student to send you their submission, with their own name as the file's "
            "name. A fair goal is to beat one of the baselines below.\n\n"
            "This is practice, and not an exam: the Errors page shows the right answers. So ask "
            "also for their program, or for a few sentences on what they tried."
        )


def class_marks(contest: PracticeContest) -> None:
    """The box for all the students' files, and a mark for each."""
    with st.container(width=WIDTH):
        label = f"The students' submissions, up to {homework.MOST_FILES} files. None is kept."
        files = uploads.files_box(label, key=f"class.{contest.name}", help=uploads.TABLES)
        if not files:
            return
        with text.stop_on_error(), st.spinner("Marking…"):
            marks = uploads.remembered(
                files, ("class", contest.name), lambda: homework.mark_class(contest, files)
            )
        rows = [
            [
                escape(mark.file),
                f"<b>{mark.accuracy.value:.3f}</b>" if mark.accuracy else "refused",
                escape(mark.remark),
            ]
            for mark in marks
        ]
        table(("File", "Accuracy", "Remark"), rows, {0, 2}, stacked=True)
        st.download_button(
            "Download the marks",
            homework.mark_sheet(marks),
            f"marks-{contest.name}.csv",
            mime="text/csv",
            on_click="ignore",
            icon=":material/download:",
        )


def standings_table(contest: PracticeContest, submission: MarkedSubmission | None) -> None:
    """The baselines and the person's submissions, with the best first."""
    with text.stop_on_error():
        rows = standings(contest, submission)
    st.header("The scores to beat", anchor=False)
    with st.container(width=WIDTH):
        table(("Who", "Accuracy", "95% interval"), map(_cells, rows), {0}, spare={2})
        glossary.caption(
            "Each [[baseline]] is a known method for you to beat. The score is the [[accuracy]]. "
            "The [[95% interval|confidence interval]] shows how much of it may be luck."
        )
        navigation.link("lessons", "Learn how the baselines work", lesson=contest.task.lesson)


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
