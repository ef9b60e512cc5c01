"""What the two word-problem pages share: their inputs, and stories and equations in colour."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from html import escape

import streamlit as st

from core.charts import palette
from core.errors import ModelUnavailableError
from core.stories import Story, corpora, load_model, models
from core.stories.corpora import Problem
from core.stories.equations import Equation, join, symbols
from core.stories.notation import SIGN_MEANINGS, exact, percent, written_symbol
from core.stories.proposals import Model

from . import address, loading, text


def example_picker(on_pick: Callable[[Problem], None]) -> None:
    examples = {problem.id: problem for problem in corpora.examples()}

    def pick() -> None:
        if chosen := st.session_state["stories.example"]:
            st.session_state["stories.example"] = None
            on_pick(examples[chosen])

    st.selectbox(
        "Or pick an example",
        examples,
        index=None,
        format_func=lambda name: f"{name}: {examples[name].text}",
        placeholder=f"Search {len(examples)} model-written stories",
        key="stories.example",
        on_change=pick,
    )


def model_picker() -> str:
    names = models.model_names()
    address.get("solver_model", names)  # warns of a link to another person's model
    return st.segmented_control(
        "Model",
        names,
        default=models.default_model(),
        required=True,
        key="solver_model",
        bind="query-params",
        help="\n".join(f"- **{name}**: {about}." for name, about in models.SHIPPED.items()),
    )


def model(name: str) -> Model:
    """The loaded model. If its weights cannot be had, the page ends with an offer of another."""
    try:
        if models.is_quick(name):
            return load_model(name)
        return loading.wait_for(models.identity(name), partial(load_model, name))
    except ModelUnavailableError as error:
        text.show_error(error)
        other = "tfidf" if name == models.default_model() else models.default_model()
        st.button(f"Use {other}", type="primary", on_click=_use, args=[other])
        st.stop()


def _use(name: str) -> None:
    st.session_state.update(solver_model=name, versus=None)


def show_story(story: Story) -> None:
    spans = (
        text.Span(q.start, q.end, palette.series(i), f"n{i}", f"n{i} = {exact(q.value)}")
        for i, q in enumerate(story.quantities)
    )
    text.highlight(story.text, spans)


def show_masked(story: Story) -> None:
    found = re.finditer(r"\bn(\d+)\b", story.prompt)
    text.highlight(story.prompt, (text.Span(*m.span(), palette.series(int(m[1]))) for m in found))


def equation_html(equation: Equation, numbers: Sequence[Fraction] | None = None) -> str:
    """Each number in the colour that it has in the story."""

    def part(symbol: str) -> str:
        shown = written_symbol(symbol, numbers)
        return text.mark(shown, palette.series(int(symbol[1:]))) if symbol[0] == "n" else shown

    return join([part(symbol) for symbol in symbols(equation)])


def bar_html(probability: float) -> str:
    fill = f"{palette.ACCENT} {probability:.1%},{palette.tint(palette.NEUTRAL)} 0"
    return (
        '<span class="spare" style="display:inline-block;width:3.2em;height:.55em;'
        f'border-radius:.3em;margin-right:.5em;background:linear-gradient(90deg,{fill})"></span>'
        + escape(percent(probability))
    )


def explain_signs(story: Story, equations: Iterable[Equation]) -> None:
    """A caption for the unusual signs and the implied constants of some equations."""
    used = {written_symbol(symbol) for equation in equations for symbol in symbols(equation)}
    notes = [f"**{sign}** {meaning}" for sign, meaning in SIGN_MEANINGS.items() if sign in used]
    notes += [f"**{c.value}** {c.meaning}" for c in story.constants if str(c.value) in used]
    if notes:
        st.caption(" · ".join(notes))
