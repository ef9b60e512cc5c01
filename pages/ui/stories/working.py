"""The Solver page's working: corrections, beams and the answer."""

from fractions import Fraction
from html import escape

import streamlit as st

from core import model_names
from core.stories import Solution, Story
from core.stories.filters import Verdict
from core.stories.models import catalogue
from core.stories.models.proposals import Model, Search
from core.stories.models.recorded import recorded_solution
from core.stories.numbers.clock import clock_face
from core.stories.numbers.notation import exact, percent, written
from core.stories.solution import decide
from core.stories.wording.figures import value_text

from .. import controls, glossary, text
from ..address import Changes
from ..tables import table
from . import drawing, inputs
from .views import SolverView


def solution(view: SolverView, story: Story, name: str, *, with_tree: bool = False) -> Solution:
    """An example's solution comes from its recorded run, unless the search itself is wanted."""
    profile = catalogue.profile(name)
    story = story.read_again(for_syllabus=profile.language.covers_syllabus)
    recorded = None if with_tree else recorded_solution(story, name, view.filter)
    if recorded:
        return recorded
    model = inputs.model(view, name)
    search = _search(repr(story), catalogue.STORE.identity(name), story, model)
    return decide(story, search, view.filter, profile)


@st.cache_resource(max_entries=48, show_spinner="Searching for equations")
def _search(story_key: str, model_key: str, _story: Story, _model: Model) -> Search:
    """Shared, so that a class that follows one link waits for one search."""
    return _model.search(_story)


def model_changes(view: SolverView, old: str, new: str) -> Changes:
    """Choose the model `new`. Corrections go, if it may find other numbers than `old` does."""
    changes: dict[str, object] = {"solver_model": new}
    before, after = catalogue.profile(old).language, catalogue.profile(new).language
    if before.covers_syllabus != after.covers_syllabus:
        changes |= {f"n{index}": None for index in view.n}
        changes |= {f"skip{index}": None for index in view.skip}
    return changes


def corrections(view: SolverView, story: Story) -> dict[int, Fraction | None]:
    """A box and a switch for each number. Returns the corrected values, and None for "ignore"."""
    corrected: dict[int, Fraction | None] = {}
    typed_values = {}
    with st.container(horizontal=True):
        for index, quantity in enumerate(story.quantities):
            with st.container(width=150, gap="xsmall"):
                label = text.literal(f"Read “{story.as_typed(index)}” as")
                usual = exact(quantity.value)
                if quantity.is_clock_time:
                    usual = clock_face(quantity.value, "noon")
                typed = controls.text(view, f"n{index}", label, placeholder=usual)
                if controls.toggle(view, f"skip{index}", "Ignore it"):
                    corrected[index] = None
                elif typed.strip():
                    typed_values[index] = typed
    return corrected | {index: story.read_value(typed) for index, typed in typed_values.items()}


def explain_choice(solution: Solution) -> None:
    """Where the beams come from, and how one of them becomes the answer."""
    rule = solution.rule
    sentences = ["The model's most likely equations are called [[beams|beam]]."]
    if solution.profile.verifier:
        sentences.append("A [[verifier]] puts the numbers in, and moves strange results down.")
    because = f", because {rule.reason}" if rule.reason else ""
    sentences.append(f"Here the filter (`{rule.filter}`) allows **{rule}**{because}.")
    sentences.append("The first allowed beam is chosen. *Allowed* does not mean *right*.")
    glossary.markdown(" ".join(sentences))


def beams(solution: Solution, *, narrow: bool) -> None:
    """The table of beams. `narrow` is for half a page."""
    header = ["Probability", "Equation", "Value", "Filter"]
    if not narrow:
        header = ["Beam", *header[:2], "With the numbers", *header[2:]]
    rows = []
    for rank, beam in enumerate(solution.beams):
        filled = drawing.equation_html(beam.equation, solution.story)
        value = value_text(solution.story, beam.equation, beam.value)
        if narrow:
            outcome = "allowed" if beam.verdict is Verdict.KEPT else "dropped"
            if rank == solution.rank:
                outcome = "<b>chosen</b>"
            verdict = f'<span title="{beam.verdict}">{outcome}</span>'
            value = value.replace(" ", "&nbsp;").replace("&nbsp;≈", " ≈")  # the only place to break
            rows.append([escape(percent(beam.probability)), filled, value, verdict])
            continue
        equation = drawing.equation_html(beam.equation)
        if beam.also:
            merged = escape("Also written " + "; ".join(map(written, beam.also)))
            equation += f' <small title="{merged}">({len(beam.also) + 1} forms)</small>'
        bar, verdict = drawing.bar_html(beam.probability), drawing.verdict_html(solution, rank)
        rows.append([str(rank + 1), bar, equation, filled, value, verdict])
    chosen = None if solution.warnings else solution.rank  # a doubtful answer gets no colour
    if narrow:  # a long equation wraps, or it would push the last column out of sight
        table(header, rows, text=[1], chosen=chosen)
    else:
        table(header, rows, chosen=chosen, spare=(0, 2))
    drawing.explain_signs(solution.story, (beam.equation for beam in solution.beams))
    if solution.verifier_note:
        st.caption(text.literal(solution.verifier_note))


def headline(solution: Solution) -> None:
    """The answer in a line, since the working pushes it off the first screen."""
    answer = text.literal(solution.answer_text)
    if solution.reason_to_decline:
        message = f"**The solver cannot answer this.** {text.literal(solution.reason_to_decline)}"
        st.warning(message, icon=":material/block:")
    elif solution.warnings:
        reasons = text.literal(" ".join(solution.warnings))
        message = f"**The solver is unsure.** Its best guess is {answer}. {reasons}"
        st.warning(message, icon=":material/help:")
    else:
        st.markdown(
            f"Answer **{answer}** · confidence {text.literal(percent(solution.confidence))}"
        )


def answer(solution: Solution, *, named: bool) -> None:
    """The answer with its unit, its confidence and its working. `named` adds the model's name."""
    label = "Answer"
    if solution.warnings:
        label = "Do not trust this" if solution.reason_to_decline else "Best guess"
    if named:
        label += f" ({text.literal(model_names.title('stories', solution.model))})"
    with st.container(border=True):
        with st.container(horizontal=True, gap="small" if named else "medium"):
            st.metric(label, text.literal(solution.answer_text), width="content")
            st.metric(
                "Confidence",
                percent(solution.confidence),
                width="content",
                help="The chance that this answer is right. It is measured on similar answers, to "
                "stories that the model did not see in training.",
            )
            if solution.chosen:
                with st.container(width="content", gap=None):
                    st.caption("Working")
                    text.show("\n".join(solution.working) or "It is stated in the story.", size=1.1)
        if solution.filter_note:
            st.info(solution.filter_note, icon=":material/filter_alt:")
        for warning in solution.warnings:
            st.warning(text.literal(warning), icon=":material/warning:")
