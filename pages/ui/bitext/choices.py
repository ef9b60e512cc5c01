"""The choice of a corpus, a model and a dialect."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import fields

import streamlit as st

from core import model_names
from core.bitext import Corpus
from core.bitext.corpus.pairs import UNSTATED
from core.bitext.models import catalogue
from core.bitext.models.catalogue import ModelSummary
from core.bitext.models.kinds import REGISTRY, Capability, able_to

from .. import controls, navigation
from ..address import Changes
from .views import CorpusView

LEXICAL = able_to(Capability.LEXICON)
"""The kinds of model that know which word translates which."""

_LAST_OWN = "bitext.model"
_KINDS = (
    "IBM Model 1 learns which words translate which, from whole words or from subwords (pieces of "
    "words). MiniLM, where it is offered, is a pretrained neural network. Choosing it downloads "
    "about 500 MB, once."
)


def corpus_choice(
    view: CorpusView, kinds: Collection[str] = REGISTRY
) -> tuple[ModelSummary, list[ModelSummary]]:
    """The view's model, and all the models of these `kinds` that learnt from the same pairs.

    Where a person has models of their own, this draws the choice between their corpora.
    """
    models = {each.name: each for each in catalogue.listing() if each.kind in kinds}
    last = st.session_state.get(_LAST_OWN)
    if last in models and navigation.came_by_menu():  # the menu keeps a person on their corpus
        view = view.update(model=last)
    chosen = models[view.pick("model", models)]
    st.session_state[_LAST_OWN] = None if chosen.name in catalogue.MODELS else chosen.name

    by_corpus: dict[Hashable, list[ModelSummary]] = {}
    for each in sorted(models.values(), key=lambda each: list(REGISTRY).index(each.kind)):
        by_corpus.setdefault((each.pairs, each.languages), []).append(each)
    alike = by_corpus[chosen.pairs, chosen.languages]
    if len(by_corpus) > 1:
        _corpus_box(view, [group[0] for group in by_corpus.values()], alike[0])
    return chosen, alike


def model_choice(view: CorpusView, chosen: ModelSummary, alike: Collection[ModelSummary]) -> str:
    """The choice among the models of one corpus. Returns the name of the chosen one."""
    labels = {
        each.name: f"{model_names.title('bitext', each.kind)} · {each.name}" for each in alike
    }
    bound = view.bind("model", chosen.name, key=f"model.{hash(tuple(labels.items()))}")
    st.selectbox("Model", labels, format_func=labels.__getitem__, help=_KINDS, width=300, **bound)
    return chosen.name


def dialect_choice(view: CorpusView, corpus: Corpus) -> str | None:
    """The dialect to narrow to, if any. It is drawn only where the corpus names dialects."""
    if corpus.dialects == [UNSTATED]:
        return None
    options = ["All dialects", *corpus.dialects]
    choice = controls.select(view, "dialect", "Dialect", options, width=240)
    return None if choice == options[0] else choice


def _corpus_box(view: CorpusView, models: Sequence[ModelSummary], chosen: ModelSummary) -> None:
    """Each corpus is stood for by one of its `models`."""

    def start_afresh(name: str) -> Changes:
        return {**{field.name: None for field in fields(view)}, "model": name}

    labels = {}
    for each in models:
        is_shipped = each.name in catalogue.MODELS
        source = "Axolotl" if is_shipped else each.name.removesuffix(f"-{each.kind}")
        labels[each.name] = f"{'–'.join(each.languages)} · {source}"
    bound = view.bind("model", chosen.name, key="corpus", changes=start_afresh)
    st.selectbox("Corpus", labels, format_func=labels.__getitem__, width=270, **bound)
