"""What the MathQA pages share: drawing a problem, and a program's working."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from core.charts import palette
from core.charts.programs import dataflow
from core.programs.arithmetic import Value, show
from core.programs.datasets import sets
from core.programs.datasets.problems import MathQAProblem, ProblemSplit
from core.programs.diagnosis.divergence import compare
from core.programs.executor import Trace
from core.programs.models.catalogue import LOCAL
from core.programs.options import TOLERANCE
from core.programs.solution import ProgramModel
from core.programs.solver import index

from .. import datasets, glossary, tables, text

_MODELS = {
    ProgramModel.COMBINED: "Ranks the programs of the other three. It is the best.",
    ProgramModel.SEQ2PROG: "A small [[neural network]] (Amini et al., 2019).",
    ProgramModel.SEQ2PROG_CAT: "Seq2prog, with one [[decoder]] for each category.",
    ProgramModel.NEIGHBOURS: "Copies the programs of similar training problems.",
}
_CONSTANTS = {
    "const_0_2778": "1 km/h is 0.2778 m/s",
    "const_3_6": "1 m/s is 3.6 km/h",
    "const_3600": "an hour has 3,600 seconds",
    "const_1_6": "a mile is about 1.6 km",
}
NOTATION = (
    "In a program's own notation, **n0** is the first number of the problem, and **n1** the "
    "second. **#0** is the result of step #0. **const_2** is simply the number 2."
)


def about_model(name: str) -> str:
    """A sentence on one of the models that can be chosen."""
    about = _MODELS[ProgramModel(name.removesuffix(LOCAL))]
    return f"{about} It uses the parts that you brought." if name.endswith(LOCAL) else about


def credit(problem: MathQAProblem) -> None:
    """A caption that says whose problem this is."""
    name = sets.name_of(problem.id)
    source = sets.STORE.download(name)
    if name == ProblemSplit.EXAMPLES:
        st.caption("A model-written example, with a model-written gold program.")
    elif source:
        datasets.credit(source)


def draw_problem(problem: MathQAProblem, *, reveal: bool = True) -> None:
    """The text as written and as read, each number tied to its name, and the options."""
    reading = problem.reading
    if problem.text != reading.text:
        text.show(problem.text, size=0.95, muted=True)
    spans = [
        text.Span(start, end, palette.series(k), f"n{k}")
        for k, (start, end) in enumerate(reading.spans)
    ]
    text.highlight(reading.text, spans)
    chips = []
    for option in problem.options:
        label = f"{option.letter}) {option.text}"
        read_as = "not a number" if option.value is None else f"read as {show(option.value)}"
        if reveal and option.letter == problem.correct:
            chips.append(text.mark(label, palette.RIGHT, "correct", read_as))
        else:
            chips.append(f'<span title="{read_as}">{escape(label)}</span>')
    if reveal and problem.written_answer:
        chips.append(text.mark(problem.written_answer, palette.RIGHT, "correct"))
    if chips:
        style = "display:flex;flex-wrap:wrap;align-items:baseline;gap:.4em 1.8em"
        st.html(f'<div style="{style}">{"".join(chips)}</div>')


def draw_steps(working: Trace, differs: int | None = None) -> None:
    """Each step in plain words, with its notation under it."""
    rows = []
    for k, step in enumerate(working.program.steps):
        if k < len(working.results):
            words, value = working.results[k].in_words, show(working.results[k].value)
        elif working.error and k == working.error.step:
            words, value = working.error.reason, "fails"
        else:
            words, value = "not run", ""
        flag = " " + text.mark("first difference", palette.WRONG) if k == differs else ""
        notation = f'<span style="font:.85em monospace;opacity:.7">{escape(str(step))}</span>'
        facts = [_CONSTANTS[argument] for argument in step.arguments if argument in _CONSTANTS]
        if facts:
            words += f" ({facts[0]})"
        told = f"{escape(words[0].upper() + words[1:])}{flag}<br>{notation}"
        rows.append((f"#{k}", told, f'<b style="white-space:nowrap">{value}</b>'))
    tables.table(("Step", "What it does", "Value"), rows, text={1})


def draw_graph(working: Trace, numbers: Sequence[Value], differs: int | None = None) -> None:
    """The steps as a graph, with the step `differs` marked. Its toolbar saves it as an image."""
    with st.container(horizontal_alignment="center"):
        alt = "The steps as a graph, from the text's numbers down to the answer"
        st.mermaid_chart(dataflow(working, numbers, differs), width="content", alt=alt)


def draw_working(working: Trace, problem: MathQAProblem, title: str) -> None:
    """A program as steps and as a graph, beside the gold program when there is one."""
    numbers, gold = problem.reading.numbers, problem.gold
    if gold is None:
        steps, graph = st.columns(2, gap="large")
        with steps:
            st.markdown(f"**{title}**")
            draw_steps(working)
        with graph:
            draw_graph(working, numbers)
        return
    comparison = compare(working.program, gold.program, numbers)
    glossary.markdown(
        "How does it compare with the [[gold program]], the data set's own solution? "
        + text.literal(comparison.summary)
    )
    sides = ((title, working, comparison.step), ("Gold program", gold, comparison.gold_step))
    for column, (name, shown, differs) in zip(st.columns(2, border=True), sides, strict=True):
        with column:
            st.markdown(f"**{name}**")
            draw_steps(shown, differs)
            draw_graph(shown, numbers, differs)


def flag_gold(problem: MathQAProblem) -> None:
    """Warn when the gold program misses its own answer."""
    gold = problem.gold
    if gold is None or problem.answer is None or problem.gold_is_sound:
        return
    gives = "fails" if gold.value is None else f"gives {show(gold.value)}"
    loose_fit = problem.options and problem.gold_is_nearest
    loose = f" That is the nearest option, but more than {TOLERANCE:.0%} away."
    st.warning(
        f"**The gold program misses its own answer.** It {gives}, and the correct answer is "
        f"{text.literal(problem.answer.text)}.{loose if loose_fit else ''}",
        icon=":material/flag:",
    )
    if sets.name_of(problem.id) == ProblemSplit.EXAMPLES:
        st.caption(text.literal(problem.rationale))


def load_index() -> None:
    """Build the training set's index behind a spinner, if that is downloaded."""
    if ProblemSplit.TRAIN.available:
        with st.spinner("Reading MathQA's training set…"), text.stop_on_error():
            index()
