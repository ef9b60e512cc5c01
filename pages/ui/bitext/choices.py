"""The choice of a corpus, a model and a dialect."""

from collections.abc import Collection, Hashable

import streamlit as st

from core.bitext import Corpus
from core.bitext.corpus.pairs import UNSTATED
from core.bitext.models import catalogue
from core.bitext.models.catalogue import ModelSummary
from core.bitext.models.kinds import REGISTRY, Capability, able_to

from .. import old_address as address

LEXICAL = able_to(Capability.LEXICON)
"""The kinds of model that know which word translates which."""

_LAST_OWN = "bitext.model"
_KINDS = (
    "`subword` learns from pieces of words, and `classic` from whole words. `minilm`, where it is "
    "offered, is a pretrained encoder; choosing it downloads about 500 MB, once."
)


def corpus_choice(
    kinds: Collection[str] = REGISTRY,
) -> tuple[ModelSummary, list[ModelSummary]]:
    """The model in the address, and all that learnt from the same pairs.

    Where a person has models of their own, this draws the choice between their corpora.
    """
    models = {each.name: each for each in catalogue.listing() if each.kind in kinds}
    last = st.session_state.get(_LAST_OWN)
    if last in models and not st.query_params.keys() - {"guess"}:  # come by the menu, not by a link
        address.put(model=last)
    chosen = models[address.get("model", list(models))]
    st.session_state[_LAST_OWN] = None if chosen.name in catalogue.MODELS else chosen.name
    groups: dict[Hashable, list[ModelSummary]] = {}
    for each in sorted(models.values(), key=lambda each: list(REGISTRY).index(each.kind)):
        groups.setdefault((each.pairs, each.languages), []).append(each)
    alike = groups[chosen.pairs, chosen.languages]
    if len(groups) > 1:

        def describe(name: str) -> str:
            source = (
                "Axolotl"
                if name in catalogue.MODELS
                else name.removesuffix(f"-{models[name].kind}")
            )
            return f"{'–'.join(models[name].languages)} · {source}"

        def move() -> None:
            address.put(**dict.fromkeys(st.query_params.keys() - {"guess"}))
            address.put(model=st.session_state["corpus"])

        st.session_state["corpus"] = alike[0].name
        firsts = [group[0].name for group in groups.values()]
        labels = {name: describe(name) for name in firsts}
        st.selectbox(
            "Corpus",
            firsts,
            format_func=labels.__getitem__,
            key="corpus",
            on_change=move,
            width=270,
        )
    return chosen, alike


def model_choice(
    chosen: ModelSummary, alike: Collection[ModelSummary], resets: Collection[str] = ()
) -> str:
    """The choice among models of one corpus. Each goes by its kind, if that tells it apart."""
    kinds = [each.kind for each in alike]
    labels = {each.name: each.kind if kinds.count(each.kind) == 1 else each.name for each in alike}
    return address.buttons("Model", labels, chosen.name, name="model", resets=resets, help=_KINDS)


def dialect_choice(corpus: Corpus) -> str | None:
    """Drawn only where the corpus names any dialect."""
    if corpus.dialects == [UNSTATED]:
        return None
    options = ["All dialects", *corpus.dialects]
    choice = address.select("Dialect", options, name="dialect", width=240)
    return None if choice == options[0] else choice
