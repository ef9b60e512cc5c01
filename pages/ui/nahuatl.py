"""What the pages on parallel text share: the choice of a model, and all that is kept for one."""

from collections.abc import Callable, Collection, Hashable
from html import escape
from typing import TypeVar

import streamlit as st

from core import bitext, memory, store
from core.bitext import Corpus, Lexicon, evaluation, own_sets, sets, storage
from core.bitext.corpus import UNSTATED
from core.bitext.model import Model
from core.bitext.search import Index
from core.bitext.storage import Stored
from core.bitext.tasks import TITLES
from core.errors import ModelUnavailableError
from core.runs import Run

from . import address, controls, navigation, visitor
from .text import literal

T = TypeVar("T")

LEXICAL = ("subword", "classic")
"""The kinds of model that know which word translates which."""

_LAST_OWN = "bitext.model"
_KINDS = (
    "`subword` learns from pieces of words, and `classic` from whole words. `minilm`, where it is "
    "offered, is a pretrained encoder; choosing it downloads about 500 MB, once."
)


def corpus_choice(kinds: Collection[str] = storage.MODELS) -> tuple[Stored, list[Stored]]:
    """The model in the address, and all that learnt from the same pairs.

    Where a person has models of their own, this draws the choice between their corpora.
    """
    models = {each.name: each for each in storage.listing() if each.kind in kinds}
    last = st.session_state.get(_LAST_OWN)
    if last in models and not st.query_params.keys() - {"guess"}:  # come by the menu, not by a link
        address.put(model=last)
    chosen = models[address.get("model", list(models))]
    st.session_state[_LAST_OWN] = None if chosen.name in storage.MODELS else chosen.name
    groups: dict[Hashable, list[Stored]] = {}
    for each in sorted(models.values(), key=lambda each: storage.MODELS.index(each.kind)):
        groups.setdefault((each.pairs, each.languages), []).append(each)
    alike = groups[chosen.pairs, chosen.languages]
    if len(groups) > 1:

        def describe(name: str) -> str:
            source = (
                "Axolotl" if name in storage.MODELS else name.removesuffix(f"-{models[name].kind}")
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


def model_choice(chosen: Stored, alike: Collection[Stored], resets: Collection[str] = ()) -> str:
    """The choice among models of one corpus. Each goes by its kind, if that tells it apart."""
    kinds = [each.kind for each in alike]
    labels = {each.name: each.kind if kinds.count(each.kind) == 1 else each.name for each in alike}
    return controls.buttons("Model", labels, chosen.name, name="model", resets=resets, help=_KINDS)


def model(name: str) -> Model:
    if name == "minilm" and visitor.is_public():
        raise ModelUnavailableError(
            "minilm is off on a shared app, since it would take as much memory as all the rest. "
            "Its recorded runs are on the Errors and Compare pages."
        )
    megabytes = 600 if name == "minilm" else 45
    return _kept("model", name, lambda: bitext.load(name), megabytes, "Loading the model…")


def lexicon(name: str) -> Lexicon:
    return _kept("lexicon", name, lambda: Lexicon(model(name)), 20, "Reading the training pairs…")


def index(name: str) -> Index:
    def load() -> Index:
        return Index(model(name), sets.whole(model(name).corpus))

    return _kept("index", name, load, 40, "Loading the model…")


def run(name: str, dataset: str) -> Run:
    def load() -> Run:
        return evaluation.recorded(model(name), name, dataset)

    key = dataset, store.identity(own_sets.artefact_name(dataset)) * (dataset not in TITLES)
    return _kept(key, name, load, 2, "Scoring the benchmark…")


def case_link(dataset: str, model: str, id: str) -> None:
    """A link to one query of a run, on the Retrieval page."""
    navigation.link("retrieval", "Open in Retrieval", model=model, benchmark=dataset, query=id)


def credit(corpus: Corpus) -> None:
    if corpus.credit:
        st.caption(literal(corpus.credit))


def dialect_choice(corpus: Corpus) -> str | None:
    """Drawn only where the corpus names any dialect."""
    if corpus.dialects == [UNSTATED]:
        return None
    options = ["All dialects", *corpus.dialects]
    choice = address.select("Dialect", options, name="dialect", width=240)
    return None if choice == options[0] else choice


def shorten(text: str, length: int = 110) -> str:
    text = " ".join(text[: 2 * length].split())
    return text if len(text) <= length else text[: length - 1] + "…"


def prose(html: str) -> str:
    """HTML that sets a sentence in its own direction, as Arabic needs."""
    return f'<div dir="auto" style="text-align:start;min-width:11em">{html}</div>'


def muted(text: str) -> str:
    """HTML for a small aside."""
    return f'<span style="opacity:.7;font-size:.85em">{escape(text)}</span>'


def _kept(what: Hashable, name: str, load: Callable[[], T], megabytes: int, waiting: str) -> T:
    """`megabytes` is what it takes for a model the size of the shipped ones."""
    key = "bitext", what, store.identity(storage.artefact_name(name))
    if memory.holds(key):
        return memory.keep(key, load, megabytes)
    with st.spinner(waiting):
        return memory.keep(key, load, megabytes * storage.relative_size(name))
