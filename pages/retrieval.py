"""Retrieval: rank the candidate translations of a sentence, and see what decided it."""

import streamlit as st

from core import bitext
from core.bitext.datasets import sets
from core.bitext.models.kinds import Capability
from pages.ui import datasets, guessing, navigation
from pages.ui import old_address as address
from pages.ui.bitext import alignments, cases, choices, drawing, loaders, views, weights
from pages.ui.progress import progress_bar
from pages.ui.text import literal, stop_on_error

navigation.open_page(
    "Retrieval",
    "Which of these sentences translates the query? Each score is a sum of a few *signals*, or "
    "kinds of evidence. Follow it down to single words, and to the sentences that taught them.",
)

with stop_on_error():
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        resets = "weights", *alignments.PARAMETERS
        name = choices.model_choice(*choices.corpus_choice(), resets=resets)
        fitted = loaders.model(name)
        held_out = sets.held_out_from(fitted.corpus, name)
        origins = {"benchmark": "Benchmark", "own": "Your own"} if held_out else {"own": "Your own"}
        origin = address.buttons("Sentences", origins, name="sentences", resets=cases.OF_QUERY)
        dataset = cases.benchmark_choice(held_out) if origin == "benchmark" else None

    model = weights.in_address(fitted)
    if dataset:
        benchmark = cases.benchmark(dataset, name, model)
        query = cases.query_choice(benchmark)
        case = cases.case(benchmark, query)
    else:
        case = cases.typed(model.corpus)
    if model.scorer.base_model:
        with progress_bar() as progress:
            model.scorer.download(progress)
    with st.spinner("Scoring…"):
        ranking = bitext.rank(model, case.query, case.candidates, case.dropped)

views.query(ranking, case.origin)
first, second = map(literal, model.corpus.languages)
if guessing.hides((case.query, *case.candidates), f"Which {second} sentence translates it?"):
    views.unranked(case.candidates)
else:
    views.verdict(ranking, case.right)
    views.candidates(ranking, case.right)

    st.header("Why A and not B?", anchor=False)
    a, b = views.pair_choice(ranking, case.right)
    if model.can(Capability.ENCODER_TOKENS):
        st.markdown(
            "The encoder gives one number, which cannot be split by word. It shreds each word of "
            "a language that it was never taught into scraps that it knows from others:"
        )
        views.shreds(model.scorer, model.corpus.languages, ranking, a, b)
    else:
        views.waterfall(model, ranking, a, b)
    if model.can(Capability.ALIGN):
        st.header("Word by word", anchor=False)
        st.markdown(
            "Each word is shared out among the words of the other sentence and NULL, which stands "
            "for no word; ° marks an unseen word. **Click a cell** to see where it comes from. "
            "A wide map scrolls sideways."
        )
        with stop_on_error():
            aligned = views.heatmaps(name, model, ranking, a, b)
        with st.expander("Export alignments in Pharaoh form", icon=":material/download:"):
            st.caption(f"For A. `i-j` links {first} word i to {second} word j, by spaces, from 0.")
            alignments.pharaoh(aligned[0])
            if dataset:
                cases.downloads(benchmark, model)

    st.header("Weights, over all queries" if dataset else "Weights", anchor=False)
    sliders, overview = st.columns([1, 2], gap="large")
    with sliders:
        weights.sliders(fitted, model)
    if dataset:
        with overview:
            weights.overview(benchmark, query)

if dataset and (source := sets.STORE.download(dataset)):
    datasets.credit(source)
drawing.credit(model.corpus)
