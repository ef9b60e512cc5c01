"""What the two MathQA pages share: choosing a problem, and drawing it and a program's working."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from core.charts import palette
from core.charts.programs import dataflow
from core.programs import Problem, Split, Trace, load_split
from core.programs.arithmetic import Value, show
from core.programs.comparison import compare
from core.programs.options import TOLERANCE
from core.programs.solver import shared_solver

from . import datasets, text

TYPED = "typed"
SOURCES = {
    Split.EXAMPLES.value: "Examples",
    TYPED: "Type your own",
    Split.DEV.value: "MathQA dev",
    Split.TEST.value: "MathQA test",
    Split.CHALLENGE.value: "Challenge",
    Split.AQUA_TEST.value: "AQuA test",
}
SAMPLE = "A florist buys a van for $6,400 and later sells it for $7,200. What is her gain percent?"


def remember(name: str, value: object, default: object = "") -> None:
    """Keep a value in the page's address, unless it is the default."""
    if value == default:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != str(value):
        st.query_params[name] = str(value)


def recalled(name: str, choices: Sequence[str]) -> str:
    """The choice that the address names, or else the first."""
    return next((c for c in choices if c == st.query_params.get(name)), choices[0])


def pick_problem(page: str, on_change: Callable[[], None]) -> Problem:
    """The address holds it as `problem=dev-17`, or `problem=typed` with `text` and `options`."""
    wanted = st.query_params.get("problem", "")
    source = st.segmented_control(
        "Problem",
        list(SOURCES),
        default=next((s for s in SOURCES if wanted.startswith(s)), Split.EXAMPLES.value),
        format_func=SOURCES.__getitem__,
        required=True,
        key=f"{page}.source",
        on_change=on_change,
    )
    if source == TYPED:
        remember("problem", TYPED)
        return _typed(page, on_change)
    remember("text", "")
    remember("options", "")
    split = Split(source)
    if not split.available:
        remember("problem", wanted if wanted.startswith(split) else split.value)
        datasets.offer_download(
            _data_set(split), "The examples and your own problems work without it."
        )
        st.stop()
    with text.stop_on_error():
        problems = load_split(split)
    row = st.selectbox(
        f"Search {len(problems):,} problems",
        range(len(problems)),
        index=next((i for i, problem in enumerate(problems) if problem.id == wanted), 0),
        format_func=lambda i: f"{i} · {problems[i].text[:150]}",
        key=f"{page}.{split}",
        on_change=on_change,
        label_visibility="collapsed",
    )
    remember("problem", problems[row].id)
    return problems[row]


def _typed(page: str, on_change: Callable[[], None]) -> Problem:
    opened = "text" in st.query_params
    typed = st.text_area(
        "Your problem, in ordinary English",
        st.query_params.get("text", SAMPLE),
        key=f"{page}.text",
        on_change=on_change,
    )
    options = st.text_input(
        "Options, if it has any",
        st.query_params.get("options", "") if opened else "",
        placeholder="a) 10%, b) 12.5%, c) 15%   or   10; 12.5; 15",
        key=f"{page}.options",
    )
    remember("text", typed, None)
    remember("options", options)
    return Problem(typed, options, id=TYPED)


def _data_set(split: Split) -> str:
    return "aqua" if split.is_aqua else "mathqa"


def credit(problem: Problem) -> None:
    split = problem.id.rpartition("-")[0]
    if split == Split.EXAMPLES:
        st.caption("A model-written example, with a model-written gold program.")
    elif split in list(Split):
        datasets.credit(_data_set(Split(split)))


def draw_problem(problem: Problem, *, reveal: bool = True) -> None:
    """The text as the models read it, each number tied to its name, and the options."""
    reading = problem.reading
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
    if chips:
        style = "display:flex;flex-wrap:wrap;align-items:baseline;gap:.4em 1.8em"
        st.html(f'<div style="{style}">{"".join(chips)}</div>')


def draw_steps(working: Trace, differs: int | None = None) -> None:
    """Each step in plain words, with its notation under it."""
    rule = palette.tint(palette.NEUTRAL, 0.3)
    cell = f"padding:.35em .6em .35em .3em;border-bottom:1px solid {rule}"
    rows = []
    for k, step in enumerate(working.program.steps):
        if k < len(working.results):
            words, value = working.results[k].in_words, "= " + show(working.results[k].value)
        elif working.error and k == working.error.step:
            words, value = working.error.reason, "fails"
        else:
            words, value = "not run", ""
        flag = " " + text.mark("first difference", palette.WRONG) if k == differs else ""
        rows.append(
            f'<tr><td style="{cell};opacity:.7;width:2.5em">#{k}</td><td style="{cell}">'
            f"{escape(words[0].upper() + words[1:])}{flag}<br>"
            f'<span style="font:.8em monospace;opacity:.7">{escape(str(step))}</span></td>'
            f'<td style="{cell};text-align:right;white-space:nowrap"><b>{value}</b></td></tr>'
        )
    st.html(f'<table style="width:100%;border-collapse:collapse">{"".join(rows)}</table>')


def draw_graph(working: Trace, numbers: Sequence[Value], differs: int | None = None) -> None:
    with st.container(horizontal_alignment="center"):
        st.graphviz_chart(dataflow(working, numbers, differs), width="content")


def draw_working(working: Trace, problem: Problem, title: str) -> None:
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
    st.markdown(text.literal(comparison.summary))
    sides = ((title, working, comparison.step), ("Gold program", gold, comparison.gold_step))
    for column, (name, shown, differs) in zip(st.columns(2, border=True), sides, strict=True):
        with column:
            st.markdown(f"**{name}**")
            draw_steps(shown, differs)
            draw_graph(shown, numbers, differs)


def flag_gold(problem: Problem) -> None:
    """Warn when the gold program misses its own answer."""
    if (gold := problem.gold) is None or problem.answer is None or problem.gold_is_sound:
        return
    gives = "fails" if gold.value is None else f"gives {show(gold.value)}"
    loose = f" That is the nearest option, but more than {TOLERANCE:.0%} away."
    st.warning(
        f"**The gold program misses its own answer.** It {gives}, and the correct option is "
        f"{text.literal(problem.answer.text)}.{loose if problem.gold_is_nearest else ''}",
        icon=":material/flag:",
    )
    if problem.id.startswith(Split.EXAMPLES):
        st.caption(text.literal(problem.rationale))


def load_index() -> None:
    """Build the training set's index behind a spinner, if that is downloaded."""
    if Split.TRAIN.available:
        with st.spinner("Reading MathQA's training set…"), text.stop_on_error():
            _ = shared_solver().index
