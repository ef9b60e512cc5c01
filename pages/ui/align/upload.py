"""The form in which a person brings their own pairs and gold links."""

import streamlit as st

from core.bitext.correcting import corpora
from core.bitext.datasets import own_sets
from core.storage import workspace

from .. import controls
from ..bitext import own_pairs
from ..text import counted
from ..your_data import uploads
from .views import AlignView

_KEY = "yours.align"


def draw(view: AlignView) -> None:
    """Read the files, show what was found, and store it as a set when the person agrees."""
    controls.button(view, "Back", {"upload": None}, type="tertiary", icon=":material/arrow_back:")
    left, middle, right = st.columns(3)
    with left:
        about = f"A table with two columns, or lines of `source ||| target`. {uploads.TABLES}"
        file = uploads.file_box("Your pairs, in any two languages", key=f"{_KEY}.file", help=about)
    with middle:
        about = "Only if each language has a file of its own, with one sentence a line."
        second = uploads.file_box("A second file (optional)", key=f"{_KEY}.second", help=about)
    with right:
        about = (
            "A line such as `0-0 1-2 2?3` for each pair, where `?` marks a possible link. Or three "
            f"columns: sentence, sentence, links. Up to {corpora.MOST_GOLD_PAIRS:,} pairs."
        )
        gold = uploads.file_box("Gold links (optional)", key=f"{_KEY}.gold", help=about)
    advice = "Good links need about a thousand pairs. A word is whatever stands between spaces."
    if workspace.current().is_shared:
        advice += f" This shared app takes up to {workspace.current().limits.pairs:,} pairs."
    st.caption(advice)
    if file is None:
        return

    read = own_pairs.read(file, second, key=_KEY)
    if read is None:
        return
    corpus, report = read
    brought = [each for each in (file, second, gold) if each]
    own, reports = uploads.remembered(
        brought,
        ("align", second is None, corpus.fingerprint, corpus.languages),
        lambda: corpora.with_gold(corpus, report, gold, None if second else file),
    )
    summary = f"{counted(len(corpus), 'pair')}, {len(own.gold):,} with gold links."
    uploads.report(reports[0], key=_KEY, summary=summary)
    for report in reports[1:]:
        uploads.report(report, key=f"{_KEY}.gold", summary=f"{report.name}.")
    own.check_size()
    if st.button("Align them", type="primary", icon=":material/model_training:"):
        name = own_sets.save(own, uploads.suggested_name(file, own_sets.STORE))
        view.update(upload=None, corpus=name)
        st.rerun()
    st.caption(
        "The pairs are kept as a data set of yours. You can delete it on the Your data page."
    )
