"""Choosing a story and a model, and getting that model."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.errors import ModelUnavailableError
from core.stories import load_model
from core.stories.datasets import public
from core.stories.datasets.public import Problem
from core.stories.models import catalogue
from core.stories.models.proposals import Model

from .. import address, loading, text


def example_picker(on_pick: Callable[[Problem], None]) -> None:
    examples = {problem.id: problem for problem in public.examples()}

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
    names = catalogue.STORE.names()
    address.get("solver_model", names)  # warns of a link to another person's model
    return st.segmented_control(
        "Model",
        names,
        default=catalogue.default_model(),
        required=True,
        key="solver_model",
        bind="query-params",
        help="\n".join(f"- **{name}**: {about}." for name, about in catalogue.SHIPPED.items()),
    )


def model(name: str) -> Model:
    """The loaded model. If its weights cannot be had, the page ends with an offer of another."""
    try:
        if catalogue.is_quick(name):
            return load_model(name)
        return loading.wait_for(catalogue.STORE.identity(name), partial(load_model, name))
    except ModelUnavailableError as error:
        text.show_error(error)
        other = "tfidf" if name == catalogue.default_model() else catalogue.default_model()
        st.button(f"Use {other}", type="primary", on_click=_use, args=[other])
        st.stop()


def _use(name: str) -> None:
    st.session_state.update(solver_model=name, versus=None)
