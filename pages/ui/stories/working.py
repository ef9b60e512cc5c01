"""The Solver page's views of a solution, and the ways to question it."""

from fractions import Fraction
from html import escape

import streamlit as st

from core.charts import stories as charts
from core.errors import InputError
from core.stories import Beam, Solution, Story
from core.stories.filters import Filter, Verdict
from core.stories.masking import MAX_QUANTITIES
from core.stories.models import catalogue
from core.stories.models.proposals import Model, Search
from core.stories.models.recorded import recorded_solution
from core.stories.numbers.notation import exact, percent, readable, steps, written
from core.stories.numbers.reading import read_number
from core.stories.solution import decide
from core.stories.solver import Trial, try_equation

from .. import address, text
from ..tables import table
from . import drawing, inputs


def solution(story: Story, name: str, choice: Filter, *, with_tree: bool = False) -> Solution:
    """An example's solution comes from its recorded run, unless the search itself is wanted."""
    if not with_tree and (recorded := recorded_solution(story, name, choice)):
        return recorded
    model = inputs.model(name)
    search = _search(repr(story), catalogue.STORE.identity(name), story, model)
    return decide(story, search, choice, name, model.calibration)


@st.cache_resource(max_entries=48, show_spinner="Searching for equations")
def _search(story_key: str, model_key: str, _story: Story, _model: Model) -> Search:
    """Shared, so that a class that follows one link waits for one search."""
    return _model.search(_story)


def forget_what_ifs() -> None:
    for index in range(MAX_QUANTITIES):
        st.session_state.update({f"n{index}": "", f"skip{index}": False})
    st.session_state["equation"] = ""
    address.put(beam=None)


def corrections(story: Story) -> dict[int, Fraction | None]:
    """A box and a switch for each number that was read."""
    changed: dict[int, Fraction | None] = {}
    with st.container(horizontal=True):
        for index, quantity in enumerate(story.quantities):
            with st.container(width=150, gap="xsmall"):
                typed = st.text_input(
                    text.literal(f"Read “{story.text[quantity.start : quantity.end]}” as"),
                    placeholder=exact(quantity.value),
                    key=f"n{index}",
                    bind="query-params",
                )
                if st.toggle("Ignore it", key=f"skip{index}", bind="query-params"):
                    changed[index] = None
                elif typed.strip():
                    changed[index] = read_number(typed)
    return changed


def beams(solution: Solution, *, narrow: bool) -> None:
    header = ["Probability", "Equation", "Value", "Filter"]
    if not narrow:
        header = ["Beam", *header[:2], "With the numbers", *header[2:]]
    rows = []
    for rank, beam in enumerate(solution.beams):
        filled = drawing.equation_html(beam.equation, solution.story.numbers)
        value, kept = readable(beam.value), beam.verdict is Verdict.KEPT
        if narrow:
            mark = "✓ kept" if kept else f'<span title="{beam.verdict}">✗ dropped</span>'
            rows.append([escape(percent(beam.probability)), filled, value, mark])
            continue
        equation = drawing.equation_html(beam.equation)
        if beam.also:
            merged = escape("Also written " + "; ".join(map(written, beam.also)))
            equation += f' <small title="{merged}">({len(beam.also) + 1} forms)</small>'
        why = f": {beam.verdict}" if not kept else ": the answer" * (rank == solution.rank)
        mark = f'{"✓ kept" if kept else "✗ dropped"}<span class="spare">{why}</span>'
        bar = drawing.bar_html(beam.probability)
        rows.append([str(rank + 1), bar, equation, filled, value, mark])
    table(header, rows, chosen=solution.rank, spare=() if narrow else (0, 2))
    drawing.explain_signs(solution.story, (beam.equation for beam in solution.beams))


def headline(solution: Solution) -> str:
    """Markdown for the answer in a line, since the working pushes it off the first screen."""
    caution = " · :orange[see the warning below]" if solution.warnings else ""
    sureness = text.literal(percent(solution.confidence))
    return f"Answer **{readable(solution.answer)}** · confidence {sureness}{caution}"


def answer(solution: Solution, *, named: bool) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, gap="small" if named else "medium"):
            label = f"Answer of {text.literal(solution.model)}" if named else "Answer"
            st.metric(label, readable(solution.answer), width="content")
            st.metric(
                "Confidence",
                percent(solution.confidence),
                width="content",
                help="How often answers with beams like these were right, on stories that the "
                "model was not trained on.",
            )
            if solution.chosen:
                with st.container(width="content", gap=None):
                    st.caption("Working")
                    lines = steps(solution.chosen.equation, solution.story.numbers)
                    text.show("\n".join(lines) or "It is stated in the story.", size=1.1)
        if solution.filter_note:
            st.info(solution.filter_note, icon=":material/filter_alt:")
        for warning in solution.warnings:
            st.warning(warning, icon=":material/warning:")


def own_equation(solution: Solution) -> None:
    typed = st.text_input(
        "Your equation",
        placeholder="With the story's numbers or with n0, n1, …",
        key="equation",
        bind="query-params",
        help="Use + - * / and brackets; // to divide and round down, /^ to round up, and % for "
        "the remainder.",
        width=520,
    )
    if not typed.strip():
        st.caption("Type the equation that you think is right, and see how the model rates it.")
        return
    try:
        trial = try_equation(typed, solution, inputs.model(solution.model))
    except InputError as error:
        text.show_error(error)
        return
    lines: list[tuple[str, Trial | Beam | None, int | None]] = [
        ("Yours", trial, trial.rank),
        ("The solver's", solution.chosen, solution.rank),
    ]
    table(
        ["", "Equation", "Value", "Probability", "Place"],
        (
            [
                whose,
                drawing.equation_html(line.equation, solution.story.numbers),
                readable(line.value),
                drawing.bar_html(line.probability),
                "not among the beams" if rank is None else f"beam {rank + 1}",
            ]
            for whose, line, rank in lines
            if line
        ),
    )
    st.info(trial.fault, icon=":material/troubleshoot:")


def tree(solution: Solution) -> None:
    if not solution.branches:
        st.caption("This model does not search: it scores a fixed list of equations all at once.")
        return
    st.caption(
        "The model writes one symbol at a time, from left to right, and keeps the ten likeliest "
        "branches open. Thicker lines are likelier, ■ ends an equation, and grey branches were "
        "pruned unfinished. Point at a symbol for its probability."
    )
    pruned = st.slider(
        "Pruned branches to show", 0, 30, 5, key="pruned", width=260, bind="query-params"
    )
    st.altair_chart(charts.search_tree(solution, pruned))


def attention(solution: Solution) -> None:
    if not solution.beams:
        return
    numbers = solution.story.numbers
    equations = dict(enumerate((beam.equation for beam in solution.beams), 1))
    beam = address.select(
        "Beam",
        list(equations),
        lambda k: f"{written(equations[k])}   ({written(equations[k], numbers)})",
        name="beam",
        default=(solution.rank or 0) + 1,
        width=420,
    )
    if found := inputs.model(solution.model).attention(solution.story, equations[beam]):
        st.altair_chart(charts.attention_map(found))
        st.caption(
            "Each row shows the words that the model looked at as it wrote that symbol, averaged "
            "over the heads of the decoder's upper layers. Attention hints at a reason and does "
            "not prove one."
        )
    else:
        st.caption("This model has no attention: it counts words, wherever they stand.")
