"""Retrieval: rank the candidate translations of a sentence, and see what decided it."""

from dataclasses import replace

import streamlit as st

from core import bitext
from core.bitext.datasets import sets
from core.bitext.models.kinds import Capability
from pages.ui import controls, datasets, guessing, navigation, weights
from pages.ui.bitext import alignments, cases, choices, drawing, loaders, ranking, weighing
from pages.ui.bitext.views import RetrievalView
from pages.ui.progress import progress_bar
from pages.ui.text import literal, stop_on_error

navigation.open_page(
    "Retrieval",
    "Which of these sentences translates the query? Each score is a sum of a few *signals*, or "
    "kinds of evidence. Follow it down to single words, and to the sentences that taught them.",
)
view = RetrievalView.read()

with stop_on_error():
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = choices.model_choice(view, *choices.corpus_choice(view))
        fitted = loaders.model(name)
        held_out = sets.held_out_from(fitted.corpus, name)
        origins = {"benchmark": "Benchmark", "own": "Your own"} if held_out else {"own": "Your own"}
        origin = controls.segments(view, "sentences", "Sentences", origins)
        dataset = cases.benchmark_choice(view, held_out) if origin == "benchmark" else None

    model = replace(fitted, weights=weights.in_force(view, weighing.setting(fitted)))
    if dataset:
        benchmark = cases.benchmark(view, dataset, name, model)
        query = cases.query_choice(view, benchmark)
        case = cases.case(benchmark, query)
    else:
        case = cases.typed(view, model.corpus)
    if model.scorer.base_model:
        with progress_bar() as progress:
            model.scorer.download(progress)
    with st.spinner("Scoring…"):
        ranked = bitext.rank(model, case.query, case.candidates, case.dropped)

ranking.query(ranked, case.origin)
first, second = map(literal, model.corpus.languages)
if guessing.hides((case.query, *case.candidates), f"Which {second} sentence translates it?"):
    ranking.unranked(case.candidates)
else:
    ranking.verdict(ranked, case.right)
    ranking.candidates(ranked, case.right)

    st.header("Why A and not B?", anchor=False)
    a, b = ranking.pair_choice(view, ranked, case.right)
    if model.can(Capability.ENCODER_TOKENS):
        st.markdown(
            "The encoder gives one number, which cannot be split by word. It shreds each word of "
            "a language that it was never taught into scraps that it knows from others:"
        )
        ranking.shreds(model.scorer, model.corpus.languages, ranked, a, b)
    else:
        ranking.waterfall(model, ranked, a, b)
    if model.can(Capability.ALIGN):
        st.header("Word by word", anchor=False)
        st.markdown(
            "Each word is shared out among the words of the other sentence and NULL, which stands "
            "for no word; ° marks an unseen word. **Click a cell** to see where it comes from. "
            "A wide map scrolls sideways."
        )
        with stop_on_error():
            aligned = ranking.heatmaps(view, name, model, ranked, a, b)
        with st.expander("Export alignments in Pharaoh form", icon=":material/download:"):
            st.caption(f"For A. `i-j` links {first} word i to {second} word j, counted from 0.")
            alignments.pharaoh(aligned[0])
            if dataset:
                cases.downloads(benchmark, model)

    st.header("Weights, over all queries" if dataset else "Weights", anchor=False)
    sliders, overview = st.columns([1, 2], gap="large")
    with sliders:
        weighing.sliders(view, fitted, model)
    if dataset:
        with overview:
            weighing.overview(view, benchmark, query)

source = sets.STORE.download(dataset) if dataset else None
if source:
    datasets.credit(source)
drawing.credit(model.corpus)
