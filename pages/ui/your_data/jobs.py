"""Jobs on the page: the button that starts one, and the panel that follows them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from core import jobs
from core.charts.losses import loss_curve
from core.errors import ShowWorkError
from core.jobs import Job, JobState
from core.jobs.work import Task, name_of
from core.storage import workspace

from .. import controls, navigation, tables, text
from . import worked_answers
from .views import YourDataView

SHOWN = 4
_NEW = "yours.jobs.new"
_BADGES = {
    JobState.WAITING: ":gray-badge[:material/hourglass_empty: Waiting]",
    JobState.RUNNING: ":blue-badge[:material/autorenew: Running]",
    JobState.DONE: ":green-badge[:material/check: Done]",
    JobState.FAILED: ":red-badge[:material/error: Failed]",
    JobState.CANCELLED: ":gray-badge[:material/block: Cancelled]",
    JobState.INTERRUPTED: ":orange-badge[:material/power_off: Interrupted]",
    JobState.UNREADABLE: ":orange-badge[:material/help: Unreadable]",
}


def start(function: Task, title: str, arguments: Mapping[str, Any]) -> bool:
    """Submit a `@jobs.task` function, or draw why not. The page's panel shows it from then on."""
    try:
        job = jobs.submit(function, arguments, title)
    except ShowWorkError as error:
        text.show_error(error)
        return False
    st.session_state[_NEW] = job.id
    return True


def within_limit(rows: int, limit: int, what: str) -> bool:
    """In public mode, state the `limit` on `what` ("stories"), and say whether `rows` fit it."""
    if not workspace.current().is_shared:
        return True
    if rows <= limit:
        st.caption(f":material/group: The limit on this shared app is {limit:,} {what}.")
    else:
        st.warning(
            f"The limit on this shared app is {limit:,} {what}, and you have {rows:,}. Bring "
            "fewer, or run the app on your own machine, where there is no such limit.",
            icon=":material/group:",
        )
    return rows <= limit


def heavy_is_off(what: str) -> bool:
    """In public mode, say that `what` ("Fine-tuning a T5") is off, and why."""
    is_off = not workspace.current().limits.heavy_models
    if is_off:
        st.info(
            f"{what} is off on this shared app: it would take the processor and the memory that "
            "all visitors share. Run the app on your own machine to use it.",
            icon=":material/group:",
        )
    return is_off


def panel(view: YourDataView, subject: str) -> None:
    """The person's jobs of one subject. It redraws itself each second while any is going."""
    found = _listing(subject)
    if not found:
        return
    st.subheader("Jobs", anchor=False)
    active = [job.id for job in found if job.active]
    if active:
        st.fragment(_follow, run_every=1)(subject, active)
    ended = [job for job in found if not job.active]
    for job in ended if view.all_jobs else ended[:SHOWN]:
        _card(job)
    if len(ended) > SHOWN:
        controls.toggle(view, "all_jobs", f"Show all {len(ended)} jobs")
    new = st.session_state.pop(_NEW, None)
    if new:  # its card may lie below the window
        card = f"document.querySelector('.st-key-job-{new}')"
        scroll = f"{card}?.scrollIntoView({{behavior: 'smooth', block: 'center'}})"
        st.html(f"<script>setTimeout(() => {scroll}, 300)</script>", unsafe_allow_javascript=True)


def follow_one(function: Task, name: str) -> bool:
    """Draw the latest job of `function` on `name`, unless it is done. Returns whether it runs."""
    task = name_of(function)
    ours = (job for job in jobs.listing() if job.function == task)
    job = next((job for job in ours if job.arguments.get("name") == name), None)
    if job is None or job.state is JobState.DONE:
        return False
    if job.active:
        st.fragment(_follow_one, run_every=1)(job.id)
        st.caption("You can leave this page. The work goes on, and its result will be here.")
    else:
        _card(job)
    return job.active


def _follow_one(id: str) -> None:
    job = next((job for job in jobs.listing() if job.id == id), None)
    if job is None or not job.active:
        st.rerun()
    _card(job)


def _listing(subject: str) -> list[Job]:
    return [job for job in jobs.listing() if job.subject in (subject, "")]


def _follow(subject: str, ids: Sequence[str]) -> None:
    active = [job for job in _listing(subject) if job.active]
    if [job.id for job in active] != ids:
        st.rerun()  # the whole page, whose lists of models and runs have changed
    for job in active:
        _card(job)


def _card(job: Job) -> None:
    with st.container(border=True, key=f"job-{job.id}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            spent = f" :gray[{_duration(job.seconds)}]" if job.seconds else ""
            st.markdown(
                f"{_BADGES[job.state]} **{text.literal(job.title)}**{spent}", width="stretch"
            )
            _buttons(job)
        if job.active:
            share = min(max(job.done / job.total, 0.0), 1.0) if job.total else 0.0
            st.progress(share, text=_status(job))
        elif job.state is JobState.DONE:
            _outcome(job)
        elif job.state in (JobState.FAILED, JobState.UNREADABLE):
            text.show_error(ShowWorkError(job.message))
        else:
            cause = "Its process ended" if job.state is JobState.INTERRUPTED else "You stopped it"
            if job.total:
                cause += f" ({text.literal(job.step)}: {job.done:,} of {job.total:,})"
            how = "goes on from the last checkpoint" if job.curve else "starts it again"
            st.caption(f"{cause}. Resume {how}.")
        if len(job.curve) > 1:
            st.vega_lite_chart(loss_curve(job.curve), key=f"curve.{job.id}")


def _buttons(job: Job) -> None:
    def button(label: str, icon: str, action: Callable[[Job], None], **style: Any) -> None:
        if st.button(label, icon=f":material/{icon}:", key=f"{label}.{job.id}", **style):
            try:
                action(job)
            except ShowWorkError as error:
                st.toast(text.literal(str(error)), icon=":material/error:", duration="long")
            else:
                st.rerun()

    if job.active:
        button("Cancel", "stop_circle", jobs.cancel, disabled=job.cancelling)
        return
    if job.can_resume:
        label = "Try again" if job.state is JobState.FAILED else "Resume"
        button(label, "play_arrow", jobs.resume, type="primary")
    about = "Removes this card and its downloads. Models and runs stay."
    button("Remove", "close", jobs.remove, type="tertiary", help=about)


def _status(job: Job) -> str:
    if job.cancelling:
        return "Stopping…"
    if job.state is JobState.WAITING:
        ahead = jobs.ahead_of(job)
        return f"Waiting behind {text.counted(ahead, 'other job')}" if ahead else "Starting"
    parts = [text.literal(job.step)]
    if job.total > 1:
        parts.append(f"{job.done:,} of {job.total:,}")
    if job.seconds_left:
        parts.append(f"about {_duration(job.seconds_left)} left")
    return " · ".join(parts)


def _outcome(job: Job) -> None:
    text.show(job.message)
    if job.scores:
        with st.container(width=620):
            rows = [(escape(label), escape(score)) for label, score in job.scores.items()]
            tables.table(("Measure", "Score"), rows, text={0, 1})
        if any("[" in score for score in job.scores.values()):
            st.caption("In brackets: the 95% interval. n is the number of cases.")
    with st.container(horizontal=True, vertical_alignment="center"):
        for name in job.files:
            _download(job, name, name, partial(job.file, name))
        for link in job.links:
            if link.page in navigation.ENTRIES:
                navigation.link(link.page, text.literal(link.label), **link.query)
    worked_answers.draw(job)
    if job.note_count:
        with st.expander(text.counted(job.note_count, "note")):
            text.show("\n".join(job.notes), size=0.9)
            if job.note_count > len(job.notes):
                _download(job, "Download them all", "notes.txt", job.all_notes)


def _download(job: Job, label: str, name: str, content: Callable[[], bytes | str]) -> None:
    st.download_button(
        text.literal(label),
        content,
        name,
        key=f"file.{job.id}.{label}",
        on_click="ignore",
        icon=":material/download:",
    )


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
