"""Choosing the corpus to check or to make a dictionary of, and bringing a new one."""

from collections.abc import Callable

import streamlit as st

from core.bitext.building.catalogue import EXAMPLE
from core.bitext.datasets import own_sets
from core.storage import workspace

from .. import controls
from ..bitext import own_pairs
from ..text import counted
from ..your_data import uploads
from .views import CorpusToolsView

_KEY = "yours.corpus"


def corpus_choice(view: CorpusToolsView) -> str:
    """The name of the corpus, which is the example or one of the person's sets."""
    labels = {EXAMPLE: "Nahuatl–Spanish example"}
    labels |= {name: own_sets.STORE.title(name) for name in own_sets.STORE.own_names()}
    return choice(view, "corpus", "Corpus", labels, "Bring your own pairs")


def choice(view: CorpusToolsView, name: str, label: str, labels: dict[str, str], offer: str) -> str:
    """A choice among stored texts, if there is any to make, and the way to bring another."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(labels) > 1:
            chosen = controls.select(view, name, label, labels, width=300)
        else:
            chosen = view.pick(name, labels)
        controls.button(view, offer, {"upload": True}, icon=":material/upload_file:")
    return chosen


def back_button(view: CorpusToolsView) -> None:
    """The way out of a form for new files."""
    controls.button(view, "Back", {"upload": None}, type="tertiary", icon=":material/arrow_back:")


def upload_form(view: CorpusToolsView, action: str, start: Callable[[str], bool]) -> None:
    """Read a person's pairs. The button `action` stores them, and passes their name to `start`."""
    back_button(view)
    left, right = st.columns(2)
    with left:
        about = f"A table with two columns, or lines of `source ||| target`. {uploads.TABLES}"
        file = uploads.file_box("Your pairs, in any two languages", key=f"{_KEY}.file", help=about)
    with right:
        about = "Only if each language has a file of its own, with one sentence a line."
        second = uploads.file_box("A second file (optional)", key=f"{_KEY}.second", help=about)
    advice = "Some hundreds of pairs are enough to begin with, and thousands work better."
    if workspace.current().is_shared:
        limits = workspace.current().limits
        advice += (
            f" This shared app takes up to {limits.pairs:,} pairs and {limits.characters:,} "
            "characters."
        )
    st.caption(advice)
    if file is None:
        return

    read = own_pairs.read(file, second, key=_KEY)
    if read is None:
        return
    corpus, report = read
    uploads.report(report, key=_KEY, summary=f"{counted(len(corpus), 'pair')}.")
    own = own_sets.PairSet(corpus)
    own.check_size()
    if st.button(action, type="primary", icon=":material/play_arrow:"):
        name = own_sets.save(own, uploads.suggested_name(file, own_sets.STORE))
        if start(name):
            view.update(upload=None, corpus=name)
            st.rerun()
    st.caption("A copy is kept as a data set of yours. You can delete it on the Your data page.")


def say_what_is_held_out(name: str) -> None:
    """A set that was made for training has pairs that these tools do not see."""
    if name == EXAMPLE:
        return
    own = own_sets.STORE.load(name)
    if own.benchmark or own.validation:
        st.caption(
            f"These are the set's {len(own.training):,} training pairs, without those that were "
            "held out. To work on all of them, bring the file again on this page."
        )
