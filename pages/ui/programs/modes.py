"""The Workbench's two ways of writing programs: annotating, and practising for a score."""

import streamlit as st

from core.programs.arithmetic import show
from core.programs.datasets.answer_keys import with_answer
from core.programs.datasets.problems import MathQAProblem
from core.programs.operations import Category
from core.programs.solver import indexes
from core.programs.workbench import storage
from core.programs.workbench.annotations import PASS_MARK, AnnotationWork, UnsolvableReason
from core.programs.workbench.drafts import NEAR_DUPLICATE, Draft, known_problems

from .. import guessing, text
from .. import old_address as address
from . import builder, drawing, picker

WORKED_EXAMPLE = {"problem": "examples-0", "steps": "add(n0,n2)|multiply(n1,const_0_2778)"}
_REASONS = {
    UnsolvableReason.NO_WORDS: "No words: it is only a formula",
    UnsolvableReason.SEQUENCE: "A sequence to continue",
    UnsolvableReason.NEEDS_OPTIONS: "It cannot be solved without its options",
    UnsolvableReason.NON_NUMERIC: "Its answer is not a number",
    UnsolvableReason.DUPLICATE: "A duplicate of another problem",
}


def annotate(work: AnnotationWork, name: str) -> None:
    problem = _from_queue(work) or picker.pick()
    with text.stop_on_error():
        case, given = problem.key, problem.answer is not None
        if not given:
            problem = _with_answer(problem)
    shown = st.container(border=True)
    draft = builder.current(problem)
    category = builder.build(draft)
    hidden = given and guessing.hides(case, "Write your program, then see whether it is accepted.")
    with shown:
        drawing.draw_problem(problem, reveal=not hidden)
        drawing.credit(problem)
    if hidden:
        return

    st.header("Acceptance checks", anchor=False)
    builder.draw_checks(draft)
    if not work.in_good_standing:
        st.warning(
            f"Your practice score is below {PASS_MARK:.0%}, so this work goes back into the queue."
        )
    with st.container(horizontal=True):
        if st.button("Submit program", type="primary", disabled=not draft.accepted):
            with text.stop_on_error(), storage.changing() as stored:
                stored.submit(draft, name, category)
            _saved("The program is saved.")
        with st.popover("Mark as unsolvable"):
            reason = st.radio("Reason", list(_REASONS), format_func=_REASONS.__getitem__)
            if st.button("Set this problem aside"):
                with text.stop_on_error(), storage.changing() as stored:
                    stored.set_aside(problem, reason, name)
                _saved("The problem is set aside.")
    if news := st.session_state.pop("workbench.news", None):
        st.success(f"{news} See and export your work under **Review and files**.")
    _extend(name, draft, category)


def _from_queue(work: AnnotationWork) -> MathQAProblem | None:
    if not (queue := work.queue):
        return None
    label = f"Work through your queue ({len(queue):,} left)"
    about = "Imported problems without a program, and programs written below the pass mark."
    if not st.toggle(label, key="workbench.queue", on_change=picker.move, help=about):
        return None
    place: int = st.number_input(
        "Place in the queue", 1, len(queue), on_change=picker.move, width=200
    )
    return queue[place - 1]


def _saved(news: str) -> None:
    st.session_state["workbench.news"] = news
    if st.session_state.get("workbench.queue"):
        picker.move()
    st.rerun()


def _with_answer(problem: MathQAProblem) -> MathQAProblem:
    """The checks need the correct answer, which not every problem brings."""
    given = st.session_state["workbench.answer"] = st.query_params.get("answer", "")
    st.text_input(
        "Correct answer",
        key="workbench.answer",
        placeholder="An option's letter" if problem.options else "A number",
        on_change=lambda: address.put(answer=st.session_state["workbench.answer"] or None),
        width=250,
    )
    answered = with_answer(problem, given)
    if given.strip() and not answered.answer:
        st.warning("That is none of the options." if problem.options else "That is not a number.")
    return answered


def _extend(name: str, draft: Draft, category: Category) -> None:
    st.header("Near-duplicates", anchor=False)
    st.caption(
        f"An accepted program extends to problems within {NEAR_DUPLICATE} words of this one, once "
        "their numbers are left aside, if it passes their checks too. They are looked for in your "
        "set or the examples, and in MathQA's training set if that is downloaded."
    )
    if not draft.accepted:
        return
    drawing.load_index()
    others = [other for index in indexes(draft.problem) for other in draft.near_duplicates(index)]
    if not others:
        st.markdown("None was found.")
        return
    rows = [
        {
            "Checks": "✓ pass" if other.accepted else "✗ fail",
            "Value": "fails" if other.value is None else show(other.value),
            "Answer": other.problem.answer.text if other.problem.answer else "",
            "Problem": other.problem.text,
        }
        for other in others
    ]
    st.dataframe(rows, hide_index=True, height=min(len(rows), 6) * 35 + 38)
    passing = [other for other in others if other.accepted]
    if st.button(f"Extend to the {len(passing)} that pass", disabled=not passing):
        with text.stop_on_error(), storage.changing() as stored:
            for each in (draft, *passing):
                stored.submit(each, name, category)
        _saved(f"The program is saved for this problem and {len(passing)} more.")


def practise(work: AnnotationWork, name: str) -> None:
    wanted = st.query_params.get("problem")
    with text.stop_on_error():
        asked = next(known_problems(lambda id: id == wanted), None) if wanted else None
        problem = asked or next(known_problems(lambda id: id not in work.marks), None)
    if wanted and not asked:
        st.warning("The link asks for a problem that is not set for practice. Here is the next.")
        picker.move()

    score = work.score
    standing = f"**Score: {score.right} of {score.total}.** " if score.total else ""
    st.markdown(
        f"{standing}These problems have known answers, and your first attempt at each one counts. "
        f"Programs that you submit while below {PASS_MARK:.0%} go back into the queue."
    )
    if score.total and st.button("Start again", icon=":material/restart_alt:", type="tertiary"):
        with text.stop_on_error(), storage.changing() as stored:
            stored.restart_practice()
        picker.move(problem=None)
        st.rerun()
    if problem is None:
        st.success("You have tried every known problem. Download MathQA for thousands more.")
        return
    address.put(problem=problem.id)
    marked = problem.id in work.marks
    with st.container(border=True):
        drawing.draw_problem(problem, reveal=marked)
        drawing.credit(problem)
    draft = builder.current(problem)
    if not marked:
        builder.build(draft)
        if st.button("Mark my program", type="primary", disabled=not draft.steps):
            with text.stop_on_error(), storage.changing() as stored:
                stored.practise(draft)
            st.rerun()
        return
    if work.marks[problem.id]:
        st.success("Accepted.", icon=":material/check:")
    else:
        st.error("Not accepted.", icon=":material/close:")
    if working := draft.working:
        builder.draw_checks(draft)
        drawing.draw_working(working, problem, "Your program")
    if st.button("Next problem", type="primary"):
        picker.move(problem=None)
        st.rerun()
