"""The Solver page's three ways to question a model."""

import streamlit as st

from core.charts import stories as charts
from core.errors import InputError
from core.serving import typed_text
from core.stories import Beam, Solution
from core.stories.diagnosis.own_equation import try_equation
from core.stories.numbers.notation import written
from core.stories.wording.figures import value_text

from .. import controls, glossary, text
from ..tables import table
from . import drawing, inputs
from .views import SolverView


def own_equation(view: SolverView, solution: Solution) -> None:
    """A box for the person's own equation, and how the model rates it."""
    typed = controls.text(
        view,
        "equation",
        "Your equation",
        limit=typed_text.EQUATION,
        placeholder="With the story's numbers or with n0, n1, …",
        help="Use + - * / and brackets; // to divide and round down, /^ to round up, mod for "
        "the remainder and ^ for a power; also pi, sqrt( ), gcd( , ) and lcm( , ). You can write "
        "25% of 80, 2 1/2, and the story's times of day.",
        width=520,
    )
    if not typed.strip():
        st.caption(
            "Type the equation that you think is right, and see how likely the model finds it."
        )
        return
    try:
        trial = try_equation(typed, solution, inputs.model(view, solution.model))
    except InputError as error:
        text.show_error(error)
        return
    lines: list[tuple[str, Beam | None, int | None]] = [
        ("Yours", trial.beam, trial.rank),
        ("The solver's", solution.chosen, solution.rank),
    ]
    table(
        ["", "Equation", "Value", "The model's probability", "Place"],
        (
            [
                whose,
                drawing.equation_html(line.equation, solution.story),
                value_text(solution.story, line.equation, line.value),
                drawing.bar_html(line.model_probability),
                "not among the beams" if rank is None else f"beam {rank + 1}",
            ]
            for whose, line, rank in lines
            if line
        ),
        stacked=True,
    )
    if solution.profile.verifier:
        st.caption("These probabilities are before the verifier. Those of step 3 are after it.")
    st.info(trial.explanation, icon=":material/troubleshoot:")


def tree(view: SolverView, solution: Solution) -> None:
    """The beam search as a tree."""
    if not solution.branches:
        st.caption("This model does not search: it scores a fixed list of equations all at once.")
        return
    glossary.markdown(
        "This is [[beam search]]. The model writes one symbol at a time, from left to right. After "
        "each symbol it keeps the ten most likely branches. The grey ones were [[pruned|pruning]]. "
        "A thicker line is more likely, and ■ ends an equation. Point at a symbol to see its "
        "probability."
    )
    pruned = controls.slider(view, "pruned", "Pruned branches to show", range(31), 5, width=260)
    st.altair_chart(charts.search_tree(solution, pruned))


def attention(view: SolverView, solution: Solution) -> None:
    """Which words the model looked at while it wrote one of the beams."""
    if not solution.beams:
        return
    numbers = solution.story.numbers
    labels = {
        place: f"{written(beam.equation)}   ({written(beam.equation, numbers)})"
        for place, beam in enumerate(solution.beams, 1)
    }
    place = controls.select(view, "beam", "Beam", labels, (solution.rank or 0) + 1, width=420)
    equation = solution.beams[place - 1].equation
    found = inputs.model(view, solution.model).attention(solution.story, equation)
    if found:
        st.altair_chart(charts.attention_map(found))
        glossary.caption(
            "[[Attention]] shows which words the model looked at while it wrote each symbol. This "
            "is the average over the upper layers of the [[decoder]]. It suggests a reason for the "
            "equation, but does not prove one."
        )
    else:
        st.caption("This model has no attention: it counts words, in any order.")
