"""IBM Model 1 beside the HMM: on one pair, and on all the pairs that have gold links."""

from collections import Counter

import streamlit as st

from core.bitext.aligner.gold import GoldLinks
from core.bitext.aligner.pharaoh import between_spaces
from core.bitext.correcting import example
from core.bitext.correcting.study import LinkStudy
from core.charts import links as charts
from core.charts.links import LinkKind, LinkPicture
from core.storage import store

from .. import glossary
from ..bitext import links
from ..tables import table
from ..text import counted, literal
from . import correcting
from .models import EXAMPLE

_WORDS_IN_A_COLUMN = 15  # across; wider matrices stand one above the other
_HOW_TO_CORRECT = (
    "To correct the HMM, click a word and then its translation, or click a link to remove it. "
    "A click on a cell of its matrix does the same."
)


def one_pair(study: LinkStudy, place: int, correction: GoldLinks | None, name: str) -> None:
    """Both models' links as arcs and as matrices. A click on the HMM's corrects them."""
    pair, gold = study.text.shown(place), study.text.gold.get(place)
    alignments = study.model1.at(place), study.hmm.at(place)
    if alignments[1].is_too_long:
        st.warning("This pair is too long to align. Split it into sentences.")
        return
    model1, hmm = (LinkPicture.of(each, study.rule, between_spaces(pair)) for each in alignments)
    toggle = correcting.on_click(pair, hmm.present)
    hmm_title = "HMM"
    if correction:
        hmm, hmm_title = hmm.corrected_to(correction.counted_in(pair).sure), "HMM, corrected by you"
    if gold:
        model1, hmm = model1.against(gold), hmm.against(gold)

    key = store.fingerprint([pair.query, pair.translation])
    with st.container(border=True):
        st.markdown(_heading("IBM Model 1", model1, gold))
        links.arcs(model1, key=f"model1.{key}")
        st.markdown(_heading(hmm_title, hmm, gold))
        links.arcs(hmm, key=f"hmm.{key}", on_click=toggle)
        links.legend(model1, hmm, key="pair")
        st.caption(f"{_about_gold(name)} {_HOW_TO_CORRECT}" if gold else _HOW_TO_CORRECT)
        correcting.one_pair(pair, hmm.present, is_corrected=correction is not None)
    if len(hmm.words[1]) <= _WORDS_IN_A_COLUMN:
        left, right = st.columns(2, border=True)
    else:
        left, right = st.container(border=True), st.container(border=True)
    with left:
        st.markdown("**IBM Model 1**")
        links.matrix(model1, key=f"model1.{key}")
    with right:
        st.markdown(f"**{hmm_title}**")
        links.matrix(hmm, key=f"hmm.{key}", on_click=toggle)
    st.caption(
        "The bluer a cell, the more the model believes in that link. Model 1 cannot choose between "
        "two copies of a word. The HMM can, because neighbours usually translate neighbours. It "
        "also compares spelling, and knows that `casa` is like `casas`."
    )


def scores(study: LinkStudy, name: str) -> None:
    """A table of each model's agreement with the gold links."""
    places = study.scored
    if not places:
        st.caption("You have corrected every pair that has gold links, so none is left to score.")
        return
    models = {"IBM Model 1": study.model1, "HMM": study.unsteered}
    if study.steering:
        models["HMM, trained with your corrections"] = study.hmm
    rows = []
    for title, model in models.items():
        found = model.scores(places, study.rule)
        counts = found.found_possible, found.missed, found.extra
        rates = found.precision, found.recall, found.error_rate
        rows.append([title, *(f"{n:,}" for n in counts), *(f"{rate:.3f}" for rate in rates)])
    terms = [glossary.term(name) for name in ("Precision", "Recall", "AER")]
    with st.container(width=820):
        table(["Model", "Right", "Missed", "Extra", *terms], rows, text=[0], spare=[1, 2, 3])
    about = f"On {counted(len(places), 'pair')}. A lower AER is better. {_about_gold(name)} "
    if len(places) < len(study.text.gold):
        about += "The pairs whose corrections the HMM was trained with do not count."
    else:
        about += "The aligners never see them."
    st.caption(about)


def jumps(study: LinkStudy, name: str) -> None:
    """A chart of how far the HMM jumps."""
    first, second = map(literal, study.text.corpus.languages)
    pairs = example.TRAINING_PAIRS if name == EXAMPLE else len(study.text.corpus)
    st.markdown(
        f"The HMM reads the {second} sentence word by word. Each time, it *jumps* to the {first} "
        "word that is translated. A jump of +1 means that both sentences keep the same order. "
        f"Model 1 treats all jumps alike. Both models learnt from {counted(pairs, 'pair')}.",
        width=820,
    )
    st.vega_lite_chart(spec=charts.jumps(study.hmm.jumps), width=620)


def _about_gold(name: str) -> str:
    about = "*Gold links* are the answer key."
    if name == EXAMPLE:
        about += " The example's are model-labelled, and no speaker has checked them."
    return about


def _heading(title: str, picture: LinkPicture, gold: GoldLinks | None) -> str:
    if gold is None:
        return f"**{title}** · {counted(len(picture.present), 'link')}"
    count = Counter(picture.links.values())
    return (
        f"**{title}** · :green[{count[LinkKind.RIGHT]} right], "
        f":orange[{count[LinkKind.MISSED]} missed], :red[{count[LinkKind.EXTRA]} extra]"
    )
