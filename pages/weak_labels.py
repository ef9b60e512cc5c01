"""Weak labels: the equations that an answer allows, for one story and for a data set."""

from functools import partial

import streamlit as st

from core.charts import stories as charts
from core.scores import Accuracy
from core.serving import memory
from core.stories import Story, mask
from core.stories.datasets import public
from core.stories.datasets.public import Problem
from core.stories.labels import matching_equations
from core.stories.models.recorded import recorded_probabilities
from core.stories.numbers.notation import exact, written
from core.stories.numbers.reading import read_number
from core.stories.training import ambiguity
from pages.ui import datasets, guessing, navigation, text, tour
from pages.ui.progress import progress_bar
from pages.ui.stories import drawing, inputs
from pages.ui.tables import table

OPENING = tour.story(tour.SPURIOUS_LABEL)
MOST_SHOWN = 100
EXAMPLES, SVAMP = SETS = ("Built-in examples", "SVAMP training")

navigation.open_page(
    "Weak labels",
    "Training stories often come with an answer and no equation. So we try every short equation "
    "and keep those that reach the answer. Only one tells the story; the others are *spurious*, "
    "right by coincidence.",
)


def use_example(problem: Problem) -> None:
    st.session_state.update(labelled=problem.text, answer=exact(problem.answer))


def labelled_set(name: str) -> list[ambiguity.Labelled]:
    problems = partial(public.svamp, "train") if name == SVAMP else public.examples
    with progress_bar() as progress:
        return memory.keep(("labels", name), lambda: ambiguity.label_all(problems(), progress), 5)


def show_matches(story: Story, matches: list[ambiguity.WeakLabel]) -> None:
    best = ambiguity.preferred(matches)
    table(
        ["Equation", "With the numbers", "The model's share", "Picked by"],
        (
            [
                drawing.equation_html(match.equation),
                drawing.equation_html(match.equation, story.numbers),
                drawing.bar_html(match.weight) if best else "",
                " and ".join(["the rule"] * (place == 0) + ["the model"] * (match is best)),
            ]
            for place, match in enumerate(matches)
        ),
        chosen=matches.index(best) if best else None,
        spare=[0],
    )


def one_story() -> None:
    left, right = st.columns([3, 2], gap="large")
    typed = left.text_area(
        "Word problem", OPENING.text, height=124, key="labelled", bind="query-params"
    )
    with right:
        inputs.example_picker(use_example)
        with st.container(horizontal=True):
            answer = st.text_input(
                "Its answer", exact(OPENING.answer), key="answer", bind="query-params", width=110
            )
            name = inputs.model_picker()
    story, value = mask(typed), read_number(answer)
    drawing.show_story(story)
    with st.spinner("Trying equations"):
        equations = matching_equations(story, value)
    if not equations:
        st.warning(f"No short equation reaches {exact(value)}, so this story would get no label.")
        return
    count = f"{len(equations):,} equations reach" if equations[1:] else "One equation reaches"
    st.header(f"{count} {exact(value)}", anchor=False)
    st.markdown(
        "The **rule** picks the simplest: fewest numbers, then no repeats, then alphabetical "
        "order. The **model** has read the words. Its share among the matches is how much each "
        "would count in training."
    )
    if len(equations) > MOST_SHOWN:
        st.caption(f"Only the {MOST_SHOWN} simplest are shown and weighed.")
        equations = equations[:MOST_SHOWN]
    status, slot = st.container(), st.empty()
    with slot:  # the search needs no model, so its result need not wait for one
        show_matches(story, [ambiguity.WeakLabel(equation, 0, 0) for equation in equations])
    if guessing.hides((story, value), "Which of these equations tells the story?"):
        return
    if (probabilities := recorded_probabilities(story, name, equations)) is None:
        with status:
            probabilities = inputs.model(name).probabilities(story, equations)
    else:
        st.caption("From the model's recorded run, where an equation outside its ten beams has 0.")
    with slot:
        show_matches(story, ambiguity.weigh(equations, probabilities))
    drawing.explain_signs(story, equations)
    st.caption(
        "Equivalent equations count once. The search covers up to three numbers; only if that "
        "finds nothing does it try implied constants, remainders and four numbers."
    )


def whole_set() -> None:
    name = st.segmented_control(
        "Stories", SETS, default=EXAMPLES, required=True, key="stories", bind="query-params"
    )
    if name == SVAMP:
        if not datasets.offer_download("svamp"):
            return
        datasets.credit("svamp")
    labelled = labelled_set(name)
    ambiguous = Accuracy.of(item.matches[1:] for item in labelled)
    first, second, third = st.columns(3, border=True)
    first.metric("Stories", len(labelled))
    second.metric("With more than one match", f"{ambiguous.value:.0%}")
    third.metric(
        "The rule picks the true equation", f"{ambiguity.rule_accuracy(labelled).value:.0%}"
    )
    shapes, counts = st.columns(2, gap="large")
    shapes.subheader("Equation shapes", anchor=False)
    shapes.altair_chart(charts.label_shapes(labelled))
    counts.subheader("How ambiguous the labels are", anchor=False)
    counts.altair_chart(charts.label_ambiguity(labelled))
    st.subheader("Where the rule goes wrong", anchor=False)
    st.dataframe(
        [
            {
                "The rule's label": written(x.matches[0], x.story.numbers) if x.matches else "none",
                "True equation": written(x.problem.equation) if x.problem.equation else "",
                "Story": x.problem.text,
            }
            for x in labelled
            if not x.rule_is_right
        ]
    )


story_tab, set_tab = st.tabs(
    ["One story", "A data set"], key="scope", on_change="rerun", bind="query-params"
)
with story_tab if story_tab.open else set_tab, text.stop_on_error():
    (one_story if story_tab.open else whole_set)()
