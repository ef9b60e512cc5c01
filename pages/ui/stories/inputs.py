"""Choosing a story and a model, and getting that model."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from core import model_names
from core.errors import ModelUnavailableError
from core.stories import load_model
from core.stories.datasets import public
from core.stories.filters import KEEPS
from core.stories.masking import MAX_CHARACTERS
from core.stories.models import catalogue
from core.stories.models.proposals import Model

from .. import controls, loading, text
from ..address import Changes, View


def _bullets(meanings: Mapping[Any, str]) -> str:
    return "\n".join(f"- **{name}**: {meaning}." for name, meaning in meanings.items())


MODELS_HELP = _bullets(catalogue.SHIPPED)
FILTERS_HELP = "The filter drops values that cannot be the answer. Each one allows:\n" + _bullets(
    {"auto": "what suits the story's question", **KEEPS}
)


def story_box(view: View, name: str, opening: str) -> str:
    """The story in the field `name`, which is `opening` until another is typed."""
    return controls.text(view, name, "Word problem", opening, limit=MAX_CHARACTERS, height=150)


def example_picker(view: View, name: str) -> None:
    """A list of the built-in stories. Choosing one puts it in the field `name`."""
    texts = {problem.id: problem.text for problem in public.examples()}

    def picked(id: str | None) -> Changes:
        return {name: texts[id]} if id else {}  # Escape empties the list, and leaves the story

    st.selectbox(
        "Or pick an example",
        texts,
        index=None,
        format_func=lambda id: f"{id}: {texts[id]}",
        placeholder=f"Search {len(texts)} model-written stories",
        **view.bind(name, None, key="example", changes=picked),
    )


def model_picker(view: View, changes: controls.Translate = None) -> str:
    """The name of the model in the field `solver_model`."""
    names, default = catalogue.STORE.names(), catalogue.default_model()
    return controls.model_segments(
        view, "solver_model", "stories", names, default, changes=changes, help=MODELS_HELP
    )


def model(view: View, name: str) -> Model:
    """The loaded model. If its weights cannot be had, the page ends with an offer of another."""
    try:
        if catalogue.is_quick(name):
            return load_model(name)
        return loading.wait_for(catalogue.STORE.identity(name), partial(load_model, name))
    except ModelUnavailableError as error:
        text.show_error(error)
        other = "tfidf" if name == catalogue.default_model() else catalogue.default_model()
        changes: dict[str, object] = {"solver_model": other}
        if hasattr(view, "versus"):
            changes["versus"] = None
        controls.button(view, f"Use {model_names.title('stories', other)}", changes, type="primary")
        st.stop()
