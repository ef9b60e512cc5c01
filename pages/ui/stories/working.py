"""The Solver page's views of a solution, and the ways to question it."""

from fractions import Fraction
from html import escape

import streamlit as st

from core.charts import stories as charts
from core.errors import InputError
from core.stories import Beam, Solution, Story
from core.stories.diagnosis.own_equation import try_equation
from core.stories.filters import Filter, Verdict
from core.stories.masking import MAX_QUANTITIES
from core.stories.models import catalogue
from core.stories.models.proposals import Model, Search
from core.stories.models.recorded import recorded_solution
from core.stories.numbers.notation import exact, percent, readable, written
from core.stories.numbers.reading import read_number
from core.stories.solution import decide

from .. import address, text
from ..tables import table
from . import drawing, inputs


def solution(story: Story, name: str, choice: Filter, *, with_tree: bool = False) -> Solution:
    """An example's solution comes from its recorded run, unless the search itself is wanted."""
    profile = catalogue.profile(name)
    story = story.read_again(for_syllabus=profile.language.covers_syllabus)
    recorded = None if with_tree else recorded_solution(story, name, choice)
    if recorded:
        return recorded
    model = inputs.model(name)
    search = _search(repr(story), catalogue.STORE.identity(name), story, model)
    return decide(story, search, choice, profile)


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
    """The table of beams. `narrow` is for half a page."""
    header = ["Probability", "Equation", "Value", "Filter"]
    if not narrow:
        header = ["Beam", *header[:2], "With the numbers", *header[2:]]
    rows = []
    for rank, beam in enumerate(solution.beams):
        filled = drawing.equation_html(beam.equation, solution.story.numbers)
        value = readable(beam.value)
        if narrow:
            outcome = "passes" if beam.verdict is Verdict.KEPT else "dropped"
            verdict = f'<span title="{beam.verdict}">{outcome}</span>'
            rows.append([escape(percent(beam.probability)), filled, value, verdict])
            continue
        equation = drawing.equation_html(beam.equation)
        if beam.also:
            merged = escape("Also written " + "; ".join(map(written, beam.also)))
            equation += f' <small title="{merged}">({len(beam.also) + 1} forms)</small>'
        bar = drawing.bar_html(beam.probability)
        rows.append([str(rank + 1), bar, equation, filled, value, _verdict_html(solution, rank)])
    chosen = None if solution.warnings else solution.rank  # a doubtful answer gets no colour
    table(header, rows, chosen=chosen, spare=() if narrow else (0, 2))
    drawing.explain_signs(solution.story, (beam.equation for beam in solution.beams))
    if solution.verifier_note:
        st.caption(text.literal(solution.verifier_note))


def _verdict_html(solution: Solution, rank: int) -> str:
    verdict = solution.beams[rank].verdict
    if verdict is not Verdict.KEPT:
        return f'dropped<span class="spare">: {verdict}</span>'
    return "<b>chosen</b>" if rank == solution.rank else "passes"


def headline(solution: Solution) -> None:
    """The answer in a line, since the working pushes it off the first screen."""
    answer, sureness = (
        text.literal(solution.answer_text),
        text.literal(percent(solution.confidence)),
    )
    if solution.reason_to_decline:
        message = f"**The solver declines.** {text.literal(solution.reason_to_decline)}"
        st.warning(message, icon=":material/block:")
    elif solution.warnings:
        reasons = text.literal(" ".join(solution.warnings))
        message = f"**The solver is unsure.** Its best guess is {answer}. {reasons}"
        st.warning(message, icon=":material/help:")
    else:
        st.markdown(f"Answer **{answer}** · confidence {sureness}")


def answer(solution: Solution, *, named: bool) -> None:
    """The answer with its unit, its confidence and its working. `named` adds the model's name."""
    label = "Answer"
    if solution.warnings:
        label = "Not to be trusted" if solution.reason_to_decline else "Best guess"
    if named:
        label += f" ({text.literal(solution.model)})"
    with st.container(border=True):
        with st.container(horizontal=True, gap="small" if named else "medium"):
            st.metric(label, text.literal(solution.answer_text), width="content")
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
                    text.show("\n".join(solution.working) or "It is stated in the story.", size=1.1)
        if solution.filter_note:
            st.info(solution.filter_note, icon=":material/filter_alt:")
        for warning in solution.warnings:
            st.warning(text.literal(warning), icon=":material/warning:")


def own_equation(solution: Solution) -> None:
    typed = st.text_input(
        "Your equation",
        placeholder="With the story's numbers or with n0, n1, …",
        key="equation",
        bind="query-params",
        help="Use + - * / and brackets; // to divide and round down, /^ to round up, % for "
        "the remainder and ^ for a power; also pi, sqrt( ), gcd( , ) and lcm( , ).",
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
    lines: list[tuple[str, Beam | None, int | None]] = [
        ("Yours", trial.beam, trial.rank),
        ("The solver's", solution.chosen, solution.rank),
    ]
    table(
        ["", "Equation", "Value", "The model's probability", "Place"],
        (
            [
                whose,
                drawing.equation_html(line.equation, solution.story.numbers),
                readable(line.value),
                drawing.bar_html(line.model_probability),
                "not among the beams" if rank is None else f"beam {rank + 1}",
            ]
            for whose, line, rank in lines
            if line
        ),
    )
    st.info(trial.explanation, icon=":material/troubleshoot:")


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
