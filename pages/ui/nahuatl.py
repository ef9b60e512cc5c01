"""What the Nahuatl pages share: cached models, and choices that are kept in the address."""

from collections.abc import Callable, Sequence
from html import escape

import streamlit as st

from core import bitext
from core.bitext import evaluation
from core.bitext.corpus import CREDIT
from core.runs import Run

from . import navigation
from .text import literal

LANGUAGES = ("Nahuatl", "Spanish")  # by `Side`
ALL_DIALECTS = "All dialects"


@st.cache_resource(max_entries=3, show_spinner="Loading the model…")
def model(name: str) -> bitext.Model:
    return bitext.load(name)


@st.cache_resource(max_entries=2, show_spinner=False)
def lexicon(name: str) -> bitext.Lexicon:
    return bitext.Lexicon(model(name))


@st.cache_resource(max_entries=8, show_spinner="Scoring the benchmark…")
def run(name: str, dataset: str) -> Run:
    return evaluation.recorded(model(name), name, dataset)


@st.cache_resource(show_spinner=False)
def index() -> bitext.Index:
    return bitext.Index(model("subword"), bitext.axolotl().whole)


def case_link(dataset: str, model: str, id: str) -> None:
    """A link to one query of a run, on the Retrieval page."""
    navigation.link("retrieval", "Open in Retrieval", model=model, benchmark=dataset, query=id)


def credit() -> None:
    st.caption(literal(CREDIT))


def dialect_choice(corpus: bitext.Corpus) -> str | None:
    options = [ALL_DIALECTS, *corpus.dialects]
    choice = st.selectbox("Dialect", options, key="dialect", bind="query-params", width=260)
    return None if choice == ALL_DIALECTS else choice


def go(**parameters: object) -> None:
    """Change the address. None removes a parameter."""
    for name, value in parameters.items():
        if value is None:
            st.query_params.pop(name, None)
        else:
            st.query_params[name] = str(value)


def choose(
    label: str,
    options: Sequence[int],
    describe: Callable[[int], str],
    *,
    parameter: str,
    default: int,
    resets: Sequence[str] = (),
) -> int:
    """A select box whose address holds a number. A bound one would hold the whole label."""
    asked = st.query_params.get(parameter)
    value = next((option for option in options if str(option) == asked), default)
    key = f"{parameter}.{value}.{hash(tuple(map(describe, options)))}"

    def remember() -> None:
        go(**{parameter: st.session_state[key]}, **dict.fromkeys(resets))

    st.selectbox(label, options, options.index(value), describe, key=key, on_change=remember)
    return value


def shorten(text: str, length: int = 110) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def muted(text: str) -> str:
    """HTML for a small aside."""
    return f'<span style="opacity:.7;font-size:.85em">{escape(text)}</span>'
