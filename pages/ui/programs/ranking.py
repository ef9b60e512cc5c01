"""The parts of the Programs page: the answer, the ranked programs, and the nearest problem."""

import streamlit as st

from core.charts.programs import candidate_table
from core.programs.datasets.problems import MathQAProblem, ProblemSplit
from core.programs.solution import ProgramSolution
from core.programs.solver import index, load

from .. import clicks, controls, glossary, navigation, tables, text
from . import drawing
from .views import ProgramsView

_SIGNALS = {
    "seq2prog": "How likely Seq2prog finds it",
    "seq2prog-cat": "How likely Seq2prog with categories finds it",
    "neighbours": "Whether similar training problems have this program",
    "shape": "Its shape: how long it is, which numbers it uses, and what kind of value it gives",
    "match": "How near its value is to an option",
    "option": "How that option compares with the other options",
}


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
    st.caption("The model reads the problem in small letters, and calls its numbers n0, n1, …")
    drawing.draw_problem(problem)
    found = solution.categorisation
    hits = []
    for category, ngrams in found.hits.items():
        quoted = ", ".join(f"“{ngram}”" for ngram in ngrams)
        hits.append(f"Typical of {category}: {quoted}.")
    why = " ".join(hits) or "It has no words that are typical of a category."
    if problem.category and problem.category is not found.category:
        why += f" The data set says {problem.category}."
    glossary.markdown(
        f"[[Category]] :blue-badge[{found.category}] :gray[{text.literal(why)}]",
        help="The category with the most typical phrases (n-grams) wins. N stands for any number.",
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
        help="The probabilities of all the programs that lead to this answer, added up.",
    )


def program_choice(view: ProgramsView, solution: ProgramSolution) -> int:
    """Buttons that step through the programs. Returns the rank of the one to show, from 1."""
    candidates = solution.candidates
    ranks = range(1, len(candidates) + 1)
    chosen = candidates.index(solution.chosen) + 1 if solution.chosen else 1
    rank = view.pick("rank", ranks, chosen)
    with st.container(horizontal=True, vertical_alignment="center"):
        role = " It gives the answer." if candidates[rank - 1] is solution.chosen else ""
        st.markdown(f"This is program {rank} of {len(candidates)}.{role}", width="content")
        controls.previous_and_next(view, "rank", ranks, rank - 1)
    return rank


def programs(view: ProgramsView, solution: ProgramSolution, rank: int) -> None:
    """The table of all the programs, best first, with the one at `rank` marked."""
    st.caption("The best come first. Click a row, and its steps are shown above.")
    ranks = range(1, len(solution.candidates) + 1)
    columns = {
        "Rank": st.column_config.NumberColumn(width=55),
        "Probability": st.column_config.ProgressColumn(
            format="%.1f%%",
            min_value=0,
            max_value=100,
            width=105,
            help="How likely the model finds this program.",
        ),
        "Option": st.column_config.TextColumn(help="The option within 1% of the value."),
        "Verdict": st.column_config.TextColumn(
            help="Chosen: it gives the answer. Agrees: it reaches the same answer. "
            "Outranked: it leads to a less likely answer. Failed: a step has no value."
        ),
        "Calculation": st.column_config.TextColumn(width=330),
    }
    clicks.table(view, "rank", candidate_table(solution), ranks, rank, columns)


def steps(view: ProgramsView, problem: MathQAProblem, solution: ProgramSolution, rank: int) -> None:
    """One program step by step, why it ranks where it does, and a link to edit it."""
    candidate = solution.candidates[rank - 1]
    drawing.draw_working(solution.working(candidate), problem, f"Program {rank}")
    st.caption(drawing.NOTATION)
    if candidate.signals:
        with st.expander(f"Why does this program have rank {rank}?", icon=":material/help:"):
            glossary.markdown(f"Its score, {candidate.score:.1f}, is a sum of [[signals|signal]].")
            rows = [
                [_SIGNALS.get(name, name), f"{part:+.1f}"]
                for name, part in candidate.signals.items()
                if part
            ]
            tables.table(["Signal", "Adds"], rows, text=[0])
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
    likeness = f"Its similarity is {found.similarity:.2f}, of at most 1"
    if found.same_wording:
        likeness = "It has the same words"
    glossary.markdown(
        f"This is the [[nearest neighbour]]. {likeness}. Many MathQA problems differ only in their "
        "numbers, so copying a neighbour's program often works."
    )
    left, right = st.columns(2, gap="large")
    with left:
        drawing.draw_problem(found.problem)
        drawing.flag_gold(found.problem)
        drawing.credit(found.problem)
    with right:
        if found.problem.gold:
            drawing.draw_steps(found.problem.gold)
