"""The parts of the Programs page: the answer, the ranked programs, and the nearest problem."""

import streamlit as st

from core.charts.programs import candidate_table
from core.programs.datasets.problems import MathQAProblem, ProblemSplit
from core.programs.solution import ProgramSolution
from core.programs.solver import index, load

from .. import clicks, navigation, text
from . import drawing
from .views import ProgramsView


def solve(problem: MathQAProblem, model_name: str) -> ProgramSolution:
    """The model's solution, which is kept for everyone who asks the same of the same model."""
    drawing.load_index()
    solver, _ = load(model_name)
    model_key = solver.identity(), ProblemSplit.TRAIN.available
    return _solve(problem.text, problem.written_options, model_name, model_key)


@st.cache_resource(max_entries=24, show_spinner="Writing and running programs…")
def _solve(
    words: str, options: str | tuple[str, ...], model_name: str, model_key: object
) -> ProgramSolution:
    solver, model = load(model_name)
    return solver.solve(MathQAProblem(words, options), model)


def reading(problem: MathQAProblem, solution: ProgramSolution) -> None:
    """The problem as the models read it, and its category with the reason for it."""
    st.caption("The models read the problem word by word, and name its numbers n0, n1, …")
    drawing.draw_problem(problem)
    found = solution.categorisation
    hits = []
    for category, ngrams in found.hits.items():
        quoted = ", ".join(f"“{ngram}”" for ngram in ngrams)
        hits.append(f"{category} {len(ngrams)} ({quoted})")
    why = "It has no category's telling phrases."
    if hits:
        why = f"Telling phrases: {'; '.join(hits)}."
    if problem.category and problem.category is not found.category:
        why += f" The data set says {problem.category}."
    st.markdown(
        f"Category :blue-badge[{found.category}] :gray[{text.literal(why)}]",
        help="The category with the most telling phrases (n-grams) wins. N stands for any number.",
    )
    drawing.credit(problem)


def verdict(problem: MathQAProblem, solution: ProgramSolution) -> None:
    """The answer, whether it is right, and the confidence."""
    st.caption("A guess" if solution.guess else "Answer")
    text.show(solution.answer, size=1.6)
    if problem.answer:
        is_right = solution.solves(problem)
        st.markdown(":green-badge[✓ right]" if is_right else ":red-badge[✗ wrong]")
    st.caption(
        f"Confidence {solution.confidence:.0%}",
        help="The shares of all the programs that lead to this answer, added up.",
    )


def programs(view: ProgramsView, solution: ProgramSolution) -> int:
    """The table of ranked programs. Returns the rank of the selected one, from 1."""
    candidates = solution.candidates
    st.caption(f"{len(candidates)} distinct programs. Select a row to see its working below.")
    ranks = range(1, len(candidates) + 1)
    chosen = candidates.index(solution.chosen) + 1 if solution.chosen else 1
    rank = view.pick("rank", ranks, chosen)
    columns = {
        "Rank": st.column_config.NumberColumn(width=55),
        "Share": st.column_config.ProgressColumn(
            format="%.1f%%",
            min_value=0,
            max_value=100,
            width=105,
            help="How much of the model's belief goes to this program.",
        ),
        "Option": st.column_config.TextColumn(help="The option within 1% of the value."),
        "Verdict": st.column_config.TextColumn(
            help="Chosen: it gives the answer. Agrees: it reaches that answer too. "
            "Outranked: it leads to another. Failed: a step has no value."
        ),
        "Proposed by": st.column_config.TextColumn(help="cat is seq2prog-cat."),
    }
    clicks.table(view, "rank", candidate_table(solution), ranks, rank, columns)
    return rank


def steps(view: ProgramsView, problem: MathQAProblem, solution: ProgramSolution, rank: int) -> None:
    """One program step by step, why it ranks where it does, and a link to edit it."""
    candidate = solution.candidates[rank - 1]
    st.caption(drawing.NOTATION)
    drawing.draw_working(solution.working(candidate), problem, f"Program {rank}")
    if candidate.signals:
        parts = ", ".join(f"{name} {part:+.1f}" for name, part in candidate.signals.items() if part)
        st.caption(
            f"Why it ranks here: its score of {candidate.score:.1f} is the sum of {parts}.",
            help="A model's name stands for its belief in the program. *Shape* is how the program "
            "and its value look, *match* how near it comes to an option, and *option* how that "
            "option looks beside the others.",
        )
    navigation.link(
        "workbench",
        "Edit this program in the Workbench",
        problem=problem.id,
        steps=str(candidate.program),
        text=view.text,
        options=view.options,
    )


def nearest(problem: MathQAProblem) -> None:
    """The most similar problem of MathQA's training set, with its gold program."""
    found = index().search(problem.reading, 1)[0]
    likeness = f"Similarity {found.similarity:.2f} of 1"
    if found.same_wording:
        likeness = "The same wording"
    st.caption(f"{likeness}. Many MathQA problems differ only in their numbers.")
    left, right = st.columns(2, gap="large")
    with left:
        drawing.draw_problem(found.problem)
        drawing.flag_gold(found.problem)
        drawing.credit(found.problem)
    with right:
        if found.problem.gold:
            drawing.draw_steps(found.problem.gold)
