"""Stories and equations, with each number in its own colour."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

from core.charts import palette
from core.stories import Solution, Story
from core.stories.equations import Equation, join, symbols
from core.stories.filters import Verdict
from core.stories.numbers.notation import exact, percent, written_symbol
from core.stories.wording.figures import operand_text
from core.stories.wording.legend import legend

from .. import text


def show_story(story: Story) -> None:
    """The story as typed, with its numbers marked."""
    spans = (
        text.Span(q.start, q.end, palette.series(i), f"n{i}", f"n{i} = {exact(q.value)}")
        for i, q in enumerate(story.quantities)
    )
    text.highlight(story.text, spans)


def show_masked(story: Story) -> None:
    """The story as the model reads it, with placeholders for its numbers."""
    placeholders = re.finditer(r"\bn(\d+)\b", story.prompt)
    spans = [text.Span(*found.span(), palette.series(int(found[1]))) for found in placeholders]
    text.highlight(story.prompt, spans)


def equation_html(equation: Equation, story: Story | None = None) -> str:
    """HTML for an equation, with the numbers of `story` or else placeholders, in their colours."""

    def part(symbol: str) -> str:
        if symbol[0] != "n":
            return written_symbol(symbol)
        index = int(symbol[1:])
        shown = operand_text(story, index) if story and index < len(story.numbers) else symbol
        return text.mark(shown, palette.series(index))

    return join([part(symbol) for symbol in symbols(equation)])


def bar_html(probability: float) -> str:
    """HTML for a probability: a bar, which a phone leaves out, and a percentage."""
    fill = f"{palette.ACCENT} {probability:.1%},{palette.tint(palette.NEUTRAL)} 0"
    return (
        '<span class="spare" style="display:inline-block;width:3.2em;height:.55em;'
        f'border-radius:.3em;margin-right:.5em;background:linear-gradient(90deg,{fill})"></span>'
        + escape(percent(probability))
    )


def verdict_html(solution: Solution, rank: int) -> str:
    """HTML for what the filter did with a beam. It never says that a beam is right."""
    verdict = solution.beams[rank].verdict
    if verdict is not Verdict.KEPT:
        return f'dropped<span class="spare">: {verdict}</span>'
    return "<b>chosen</b>" if rank == solution.rank else "allowed"


def explain_signs(story: Story, equations: Iterable[Equation]) -> None:
    """A caption for the unusual signs and the implied constants of some equations."""
    meanings = legend(story, list(equations))
    notes = [f"**{text.literal(sign)}** {meaning}" for sign, meaning in meanings.items()]
    if notes:
        st.caption(" · ".join(notes))
