"""The two tabs of the Weak labels page."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from zlib import crc32

import streamlit as st

from core.charts import stories as charts
from core.scores import Accuracy
from core.serving import memory
from core.stories import Story
from core.stories.datasets import public
from core.stories.equations import Equation
from core.stories.grammar import Grammar
from core.stories.labels import matching_equations
from core.stories.models import catalogue
from core.stories.models.proposals import Model
from core.stories.models.recorded import recorded_probabilities
from core.stories.numbers.clock import clock_face, read_clock_time
from core.stories.numbers.notation import exact, signs_in, written
from core.stories.training import ambiguity

from .. import controls, datasets, glossary, guessing, text, tour
from ..progress import progress_bar
from ..tables import table
from . import drawing, inputs
from .views import WeakLabelsView

MOST_SHOWN = 100
EXAMPLES, SVAMP = "Built-in examples", "SVAMP training"
SEARCHED = (
    "The search tries every equation of up to three numbers. It also tries equations with "
    "[[implied constants|implied constant]], with remainders, and with four numbers. It does not "
    "try π, powers or roots. Equations that always have the same value, such as n0 + n1 and "
    "n1 + n0, count as one."
)


def of_story(view: WeakLabelsView) -> None:
    """Every short equation that reaches one story's answer, and which of them is picked."""
    left, right = st.columns([3, 2], gap="large")
    with left:
        typed = inputs.story_box(view, "labelled", tour.story(tour.SPURIOUS_LABEL).text)
    with right:
        inputs.example_picker(view, "labelled")
        known = {problem.text: exact(problem.answer) for problem in public.examples()}
        with st.container(horizontal=True):
            answer = controls.text(view, "answer", "Its answer", known.get(typed, ""), width=130)
            name = inputs.model_picker(view)
    story = catalogue.profile(name).mask(typed)
    drawing.show_story(story)
    if not answer.strip():
        st.info("Type this story's answer, to see the equations that reach it.")
        return
    value = story.read_value(answer)
    equations = _matches(repr(story), value, story)
    target = exact(value)
    if story.clock_times and read_clock_time(answer, story.clock_times) is not None:
        target = text.literal(clock_face(value, story.text))
    if not equations:
        st.warning(f"No short equation reaches {target}, so this story would get no label.")
        glossary.caption(SEARCHED)
        return

    count = f"{len(equations):,} equations reach" if len(equations) > 1 else "One equation reaches"
    st.header(f"{count} {target}", anchor=False)
    if story.clock_times:
        st.caption("A time of day is counted in minutes after midnight.")
    st.markdown(
        "Which one should be the label? A simple **rule** does not read the story. It first "
        "looks for up to three of the story's own numbers, joined by + − × ÷. Among those it "
        "prefers fewer numbers, then no repeated number, then alphabetical order. The **model** "
        "reads the story, and shares 100% among the equations. In training, each one counts by "
        "its share.",
        width=820,
    )
    if len(equations) > MOST_SHOWN:
        st.caption(f"Only the {MOST_SHOWN} simplest are shown and compared.")
        equations = equations[:MOST_SHOWN]
    status, slot = st.container(), st.empty()
    with slot:  # the search needs no model, so its result need not wait for one
        _unpicked(story, equations)
    if guessing.hides((story, value), "Which of these equations describes the story?"):
        return
    probabilities = recorded_probabilities(story, name, equations)
    if probabilities is None:
        with status:
            model, model_key = inputs.model(view, name), catalogue.STORE.identity(name)
            probabilities = _probabilities(repr(story), value, model_key, story, equations, model)
    else:
        st.caption("These shares are saved ones. An equation that was not in the top ten has 0.")
    with slot:
        _picked(story, ambiguity.weigh(equations, probabilities))
    drawing.explain_signs(story, equations)
    grammar = Grammar.of(story, catalogue.profile(name).language)
    if not all(map(grammar.accepts, equations)):
        st.caption("This model cannot write all of these equations. One that it cannot has 0.")
    glossary.caption(SEARCHED)


def of_set(view: WeakLabelsView) -> None:
    """How ambiguous the answers of a whole data set are, and where the rule picks wrongly."""
    name = controls.segments(view, "stories", "Stories", [EXAMPLES, SVAMP])
    if name == SVAMP:
        if not datasets.offer_download("svamp"):
            return
        datasets.credit("svamp")
    labelled = _labelled(name)
    ambiguous = Accuracy.of(len(item.matches) > 1 for item in labelled)
    first, second, third = st.columns(3, border=True)
    first.metric("Stories", len(labelled))
    second.metric("With more than one equation", f"{ambiguous.value:.0%}")
    third.metric(
        "The rule picks the true equation", f"{ambiguity.rule_accuracy(labelled).value:.0%}"
    )
    shapes, counts = st.columns(2, gap="large")
    shapes.subheader("The kinds of equation", anchor=False)
    shapes.altair_chart(charts.label_shapes(labelled))
    counts.subheader("How many equations reach the answer", anchor=False)
    counts.altair_chart(charts.label_ambiguity(labelled))

    st.subheader("Where the rule goes wrong", anchor=False)
    mistakes = [_mistake(item) for item in labelled if not item.rule_is_right]
    if guessing.hides(("weak labels", name), "Which equation describes each of these stories?"):
        mistakes = [{"Story": row["Story"]} for row in mistakes]
    if mistakes:
        rows = [[escape(cell) for cell in row.values()] for row in mistakes]
        with st.container(height=400 if len(rows) > 6 else "content", border=False):
            table(list(mistakes[0]), rows, text=range(3), stacked=True)
        _explain_signs(labelled)


def _explain_signs(labelled: Sequence[ambiguity.Labelled]) -> None:
    true_equations = [item.problem.equation for item in labelled if item.problem.equation]
    notes = [f"**{sign}** {meaning}" for sign, meaning in signs_in(true_equations).items()]
    if notes:
        st.caption(" · ".join(notes))


@st.cache_resource(max_entries=24, show_spinner="Trying equations")
def _matches(story_key: str, answer: Fraction, _story: Story) -> Sequence[Equation]:
    return matching_equations(_story, answer)


@st.cache_resource(max_entries=24, show_spinner="Asking the model about each equation")
def _probabilities(
    story_key: str,
    answer: Fraction,
    model_key: str,
    _story: Story,
    _equations: Sequence[Equation],
    _model: Model,
) -> list[float]:
    return _model.probabilities(_story, _equations)


def _labelled(name: str) -> list[ambiguity.Labelled]:
    def search() -> list[ambiguity.Labelled]:
        problems = public.svamp("train") if name == SVAMP else public.examples()
        return ambiguity.label_all(problems, progress)

    with progress_bar() as progress:
        return memory.keep(("labels", name), search, megabytes=5)


def _unpicked(story: Story, equations: Sequence[Equation]) -> None:
    """The equations in an order that says nothing: the rule's own order would name its pick."""
    rows = [
        [drawing.equation_html(equation), drawing.equation_html(equation, story)]
        for equation in sorted(equations, key=lambda equation: crc32(str(equation).encode()))
    ]
    table(["Equation, in no order", "With the numbers"], rows)


def _picked(story: Story, matches: Sequence[ambiguity.WeakLabel]) -> None:
    best = ambiguity.preferred(matches)
    rows = []
    for match in matches:
        pickers = {"the rule": match is matches[0], "the model": match is best}
        rows.append(
            [
                drawing.equation_html(match.equation),
                drawing.equation_html(match.equation, story),
                drawing.bar_html(match.weight) if best else "",
                " and ".join(who for who, picks in pickers.items() if picks),
            ]
        )
    header = ["Equation", "With the numbers", "The model's share", "Picked by"]
    table(header, rows, chosen=matches.index(best) if best else None, spare=[0])


def _mistake(item: ambiguity.Labelled) -> dict[str, str]:
    label = written(item.matches[0], item.story.numbers) if item.matches else "none"
    truth = written(item.problem.equation) if item.problem.equation else ""
    return {"The rule's label": label, "True equation": truth, "Story": item.problem.text}
