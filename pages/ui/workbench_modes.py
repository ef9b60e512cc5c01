"""The Workbench's two ways of writing programs: annotating, and practising for a score."""

from dataclasses import replace

import streamlit as st

from core.programs import Category, Problem, Split, load_split
from core.programs.annotations import PASS_MARK, Reason, Status, Work
from core.programs.arithmetic import show
from core.programs.drafts import NEAR_DUPLICATE, Draft, known_problems
from core.programs.solver import shared_solver

from . import mathqa, text
from . import workbench_builder as builder

WORKED_EXAMPLE = {"problem": "examples-0", "steps": "add(n0,n2)|multiply(n1,const_0_2778)"}
_REASONS = {
    Reason.NO_WORDS: "No words: it is only a formula",
    Reason.SEQUENCE: "A sequence to continue",
    Reason.NEEDS_OPTIONS: "It cannot be solved without its options",
    Reason.NON_NUMERIC: "Its answer is not a number",
    Reason.DUPLICATE: "A duplicate of another problem",
}


def annotate(work: Work, name: str) -> None:
    queue = [a.problem for a in work.annotations if a.status is Status.QUEUED]
    label = f"Work through your queue ({len(queue)} left)"
    if queue and st.toggle(label, key="workbench.queue", on_change=builder.new_problem):
        problem = st.selectbox(
            "Problem", queue, format_func=lambda p: p.text[:150], on_change=builder.new_problem
        )
    else:
        problem = mathqa.pick_problem("workbench", builder.new_problem)
    with text.stop_on_error():
        if problem.id == mathqa.TYPED or problem.answer is None:
            problem = _with_answer(problem)
        with st.container(border=True):
            mathqa.draw_problem(problem)
            mathqa.credit(problem)
    draft = builder.current(problem)
    category = builder.build(draft)

    st.header("Acceptance checks", anchor=False)
    builder.draw_checks(draft)
    if not work.in_good_standing:
        st.warning(
            f"Your practice score is below {PASS_MARK:.0%}, so this work goes back into the queue."
        )
    with st.container(horizontal=True):
        if st.button("Submit program", type="primary", disabled=not draft.accepted):
            work.submit(draft, name, category)
            _saved("The program is saved.")
        with st.popover("Mark as unsolvable"):
            reason = st.radio("Reason", list(_REASONS), format_func=_REASONS.__getitem__)
            if st.button("Set this problem aside"):
                work.set_aside(problem, reason, name)
                _saved("The problem is set aside.")
    if news := st.session_state.pop("workbench.news", None):
        st.success(f"{news} Export your work under **Review and files** before you close this tab.")
    _extend(work, name, draft, category)


def _saved(news: str) -> None:
    st.session_state["workbench.news"] = news
    if st.session_state.get("workbench.queue"):
        builder.new_problem()
    st.rerun()


def _with_answer(problem: Problem) -> Problem:
    """The checks need the correct answer, which a typed problem does not bring."""
    given = st.query_params.get("answer", "")
    if letters := [option.letter for option in problem.options]:
        index = letters.index(given) if given in letters else None
        letter = st.selectbox("Correct option", letters, index, key="workbench.letter", width=250)
        mathqa.remember("answer", letter or "")
        return replace(problem, correct=letter)
    answer = st.text_input("Correct answer", given, key="workbench.answer", width=250)
    mathqa.remember("answer", answer)
    return replace(problem, written_options=(answer,), correct="a") if answer.strip() else problem


def _extend(work: Work, name: str, draft: Draft, category: Category) -> None:
    st.header("Near-duplicates", anchor=False)
    st.caption(
        f"An accepted program extends to problems within {NEAR_DUPLICATE} words of this one, once "
        "numbers are masked, if it passes their checks too."
    )
    if not draft.accepted:
        return
    mathqa.load_index()
    others = [
        other for index in shared_solver().indexes() for other in draft.near_duplicates(index)
    ]
    if not others:
        where = "MathQA's training set or the examples" if Split.TRAIN.available else "the examples"
        st.markdown(f"There are none in {where}.")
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
        for each in (draft, *passing):
            work.submit(each, name, category)
        _saved(f"The program is saved for this problem and {len(passing)} more.")


def practise(work: Work, name: str) -> None:
    splits = [split for split in (Split.EXAMPLES, Split.DEV) if split.available]
    with text.stop_on_error():
        known = [problem for split in splits for problem in load_split(split)]
    unmarked = next((p for p in known_problems(known) if p.id not in work.marks), None)
    wanted = st.query_params.get("problem")
    problem = next(known_problems(p for p in known if p.id == wanted), unmarked)

    score = work.score
    standing = f"**Score: {score.right} of {score.total}.** " if score.total else ""
    st.markdown(
        f"{standing}These problems have known answers, and your first attempt at each one counts. "
        f"Programs that you submit while below {PASS_MARK:.0%} go back into the queue."
    )
    if problem is None:
        st.success("You have tried every known problem. Download MathQA for thousands more.")
        return
    mathqa.remember("problem", problem.id)
    marked = problem.id in work.marks
    with st.container(border=True):
        mathqa.draw_problem(problem, reveal=marked)
        mathqa.credit(problem)
    draft = builder.current(problem)
    if not marked:
        builder.build(draft)
        if st.button("Mark my program", type="primary", disabled=not draft.steps):
            work.practise(draft)
            st.rerun()
        return
    if work.marks[problem.id]:
        st.success("Accepted.", icon=":material/check:")
    else:
        st.error("Not accepted.", icon=":material/close:")
    if working := draft.working:
        builder.draw_checks(draft)
        mathqa.draw_working(working, problem, "Your program")
    if st.button("Next problem", type="primary"):
        builder.new_problem()
        mathqa.remember("problem", "")
        st.rerun()
