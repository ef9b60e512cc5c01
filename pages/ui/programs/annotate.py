"""The Workbench's main mode: writing a program, checking it, and extending it to others."""

from html import escape

import streamlit as st

from core.programs.arithmetic import show
from core.programs.datasets.answer_keys import with_answer
from core.programs.datasets.problems import MathQAProblem
from core.programs.operations import Category
from core.programs.solver import indexes
from core.programs.workbench import storage
from core.programs.workbench.annotations import PASS_MARK, Annotation, UnsolvableReason, person_of
from core.programs.workbench.drafts import NEAR_DUPLICATE, Draft
from core.programs.workbench.work import AnnotationWork
from core.storage.contents import fingerprint

from .. import address, controls, glossary, guessing, tables, text
from . import builder, drawing, picker
from .views import WorkbenchView

_NEWS = "workbench.news"
_DRAFT = ("queued", "steps", "answer", "category", "operation")  # the fields of one problem's work
WORKED_EXAMPLE = {"problem": "examples-0", "steps": "add(n0,n2)|multiply(n1,const_0_2778)"}
_REASONS = {
    UnsolvableReason.NO_WORDS: "No words: it is only a formula",
    UnsolvableReason.SEQUENCE: "A sequence to continue",
    UnsolvableReason.NEEDS_OPTIONS: "It cannot be solved without its options",
    UnsolvableReason.NON_NUMERIC: "Its answer is not a number",
    UnsolvableReason.DUPLICATE: "A duplicate of another problem",
}


def draw(view: WorkbenchView, work: AnnotationWork, name: str) -> None:
    """A problem, the step builder and the acceptance checks. `name` signs what is submitted."""
    if view.problem is None and view.steps is None and view.queue is None:
        view = view.assume(**WORKED_EXAMPLE)
    view = _follow_queued(view, work.queue)
    problem = _from_queue(view, work) or picker.pick(view)
    with text.stop_on_error():
        case, given = problem.key, problem.answer is not None
        if not given:
            problem = _with_answer(view, problem)
    shown = st.container(border=True)
    draft = builder.current(problem, view.steps)
    category = builder.build(view, "steps", draft)
    hidden = given and guessing.hides(case, "Write your program, then see whether it is accepted.")
    with shown:
        drawing.draw_problem(problem, reveal=not hidden)
        drawing.credit(problem)
    if hidden:
        return

    st.header("Is the program accepted?", anchor=False)
    builder.draw_checks(draft)
    if not work.in_good_standing:
        st.warning(
            f"Your practice score is below {PASS_MARK:.0%}, so this work goes back into the queue."
        )
    with st.container(horizontal=True):
        if st.button("Submit program", type="primary", disabled=not draft.accepted):
            with text.stop_on_error(), storage.changing() as stored:
                kept = stored.submit(draft, name, category)
            _saved(view, _about_submitted(kept, name))
        with st.popover("Mark as unsolvable"):
            reason = st.radio("Reason", list(_REASONS), format_func=_REASONS.__getitem__)
            if st.button("Set this problem aside"):
                with text.stop_on_error(), storage.changing() as stored:
                    stored.set_aside(problem, reason, name)
                _saved(view, "The problem is set aside.")
    news = st.session_state.pop(_NEWS, None)
    if news:
        st.success(f"{news} See and export your work under **Review and files**.")
    _extend(view, name, draft, category)


def _follow_queued(view: WorkbenchView, queue: list[MathQAProblem]) -> WorkbenchView:
    """The view with its place in the queue brought up to date.

    When a problem is done, the later ones move up. So an earlier address, as Back gives it, may
    have one problem's steps and the place that is now another's.
    """
    if view.queue is None or not queue:
        return view
    digests = [fingerprint(problem.key) for problem in queue]
    if view.queued in digests:
        place = digests.index(view.queued) + 1
        draft = {name: view.value(name) for name in _DRAFT}
        return view if place == view.queue else view.assume(queue=place, **draft)
    if view.queued is not None:
        address.warn("The problem of this address has left your queue. Here is the next one.")
        view = view.assume(queue=min(max(view.queue, 1), len(queue)), **dict.fromkeys(_DRAFT))
    if view.queue is not None and 1 <= view.queue <= len(queue):
        view = view.assume(queued=digests[view.queue - 1])
    return view


def _about_submitted(kept: Annotation, name: str) -> str:
    """What to tell the person `name` of the program that they have just submitted."""
    if kept.annotator and person_of(kept.annotator) != person_of(name):
        author = text.literal(kept.annotator)
        return f"{author} has submitted this program already. It keeps its author and its votes."
    return "The program is saved."


def _from_queue(view: WorkbenchView, work: AnnotationWork) -> MathQAProblem | None:
    """The queue's controls, if there is a queue. Returns its problem, if it is being worked on."""
    queue = work.queue
    if not queue:
        if view.queue is not None:
            view.reject("queue", "Your queue is empty.")
        return None
    st.toggle(
        f"Work through your queue ({len(queue):,} left)",
        help="Imported problems without a program, and programs written below the pass mark.",
        **view.bind(
            "queue",
            view.queue is not None,
            key="in_queue",
            changes=lambda is_on: {"queue": 1 if is_on else None},
        ),
    )
    if view.queue is None:
        return None
    place = view.pick("queue", range(1, len(queue) + 1))
    st.number_input("Place in the queue", 1, len(queue), width=200, **view.bind("queue", place))
    return queue[place - 1]


def _saved(view: WorkbenchView, news: str) -> None:
    """Redraw with `news`. In the queue, the next problem moves up into the place of this one."""
    if view.queue is not None:
        place = min(view.queue, len(storage.load().queue)) or None
        view.update(queue=place, **dict.fromkeys(_DRAFT))
        news += " The queue goes on above." if place else " Your queue is finished."
    st.session_state[_NEWS] = news
    st.rerun()


def _with_answer(view: WorkbenchView, problem: MathQAProblem) -> MathQAProblem:
    """The checks need the correct answer, which not every problem brings."""
    hint = "An option's letter" if problem.options else "A number"
    given = controls.text(view, "answer", "Correct answer", placeholder=hint, width=250)
    answered = with_answer(problem, given)
    if given.strip() and not answered.answer:
        st.warning("That is none of the options." if problem.options else "That is not a number.")
    return answered


def _extend(view: WorkbenchView, name: str, draft: Draft, category: Category) -> None:
    st.header("Near-duplicates", anchor=False)
    glossary.caption(
        "An accepted program often solves a [[near-duplicate]] too: a problem that differs only in "
        f"its numbers and in up to {NEAR_DUPLICATE} words. The page looks for them in your set or "
        "the examples, and in MathQA's training set if you have downloaded it."
    )
    if not draft.accepted:
        return
    drawing.load_index()
    others = [other for index in indexes(draft.problem) for other in draft.near_duplicates(index)]
    if not others:
        st.markdown("None was found.")
        return
    rows = [
        [
            "✓ pass" if other.accepted else "✗ fail",
            "fails" if other.value is None else show(other.value),
            escape(other.problem.answer.text) if other.problem.answer else "",
            escape(other.problem.text),
        ]
        for other in others
    ]
    with st.container(height=400 if len(rows) > 4 else "content", border=False):
        tables.table(["Checks", "Value", "Answer", "Problem"], rows, text=range(4), stacked=True)
    passing = [other for other in others if other.accepted]
    if st.button(f"Use it for the {len(passing)} that pass", disabled=not passing):
        with text.stop_on_error(), storage.changing() as stored:
            for each in (draft, *passing):
                stored.submit(each, name, category)
        _saved(view, f"The program is saved for this problem and {len(passing)} more.")
