"""Solver: a typed word problem, through masking, beams and the filter to its answer."""

import streamlit as st

from core.stories.datasets.public import Problem
from core.stories.filters import KEEPS, Filter
from core.stories.models import catalogue
from core.stories.models.recorded import opening_example
from pages.ui import guessing, navigation, text
from pages.ui.stories import drawing, inputs, working

navigation.open_page(
    "Solver",
    "A small language model reads a word problem with its numbers hidden, and proposes ten "
    "equations. Exact arithmetic works out each one, and a filter picks the answer.",
)


def use_example(problem: Problem) -> None:
    st.session_state["story"] = problem.text
    working.forget_what_ifs()


left, right = st.columns([3, 2], gap="medium")
with left, text.stop_on_error():
    typed = st.text_area(
        "Word problem",
        opening_example().text,
        height=150,
        key="story",
        bind="query-params",
        on_change=working.forget_what_ifs,
    )
    st.button("Solve", type="primary", icon=":material/calculate:")  # leaving the box sends it
    headline = st.empty()
with right, text.stop_on_error():
    inputs.example_picker(use_example)
    with st.container(horizontal=True):
        name = inputs.model_picker()
        choice = st.selectbox(
            "Filter",
            [option.value for option in Filter],
            key="filter",
            bind="query-params",
            width=120,
            help="Which values can be the answer.\n- **auto**: chosen to suit the story.\n"
            + "\n".join(f"- **{option}**: {keeps}." for option, keeps in KEEPS.items()),
        )
    rival = st.selectbox(
        "Compare with another model",
        catalogue.STORE.names(),
        index=None,
        placeholder="None",
        key="versus",
        bind="query-params",
    )

with text.stop_on_error():
    profile = catalogue.profile(name)
    story = profile.mask(typed)
    read, masked = st.columns(2, gap="medium")
    with st.expander("Correct or ignore a number", icon=":material/edit:"):
        changes = working.corrections(story)
    story = profile.mask(typed, changes)
    with read:
        st.header("1. Find the numbers", anchor=False)
        drawing.show_story(story)
        for note in story.notes:
            st.caption(text.literal(note))
    with masked:
        st.header("2. Mask them", anchor=False)
        drawing.show_masked(story)
        st.caption("All that the model reads. It sees no values, only which ones are fractions.")

    st.header("3. Propose equations, and filter them", anchor=False)
    if guessing.hides(story, "Which equation would you write, and what is its value?"):
        st.stop()
    names = dict.fromkeys(filter(None, (name, rival)))
    solutions = [working.solution(story, each, Filter(choice)) for each in names]
    rule, compared = solutions[0].rule, len(solutions) > 1
    with headline:
        working.headline(solutions[0])
    since = f", since {rule.reason}" if rule.reason else ""
    checked = ""
    if profile.verifier:
        checked = "A *verifier* puts the numbers in, and makes odd results less likely. "
    st.markdown(
        "Each equation that the search finds is a *beam*. "
        f"{checked}The answer is the likeliest beam whose value is **{rule}** "
        f"(the `{rule.filter}` rule{since})."
    )
    for column, solution in zip(st.columns(len(solutions), gap="large"), solutions, strict=True):
        with column:
            if compared:
                st.subheader(text.literal(solution.model), anchor=False)
            working.beams(solution, narrow=compared)

    st.header("4. Answer", anchor=False)
    for column, solution in zip(st.columns(len(solutions), gap="large"), solutions, strict=True):
        with column:
            working.answer(solution, named=compared)

    st.header("Question the model", anchor=False)
    own, tree, attention = st.tabs(
        ["Try my equation", "Search tree", "Attention"],
        key="look",
        on_change="rerun",
        bind="query-params",
    )
    if own.open:
        with own:
            working.own_equation(solutions[0])
    elif tree.open:
        with tree:
            working.tree(working.solution(story, name, Filter(choice), with_tree=True))
    else:
        with attention:
            working.attention(solutions[0])
