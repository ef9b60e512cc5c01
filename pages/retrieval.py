"""Retrieval: rank the candidate translations of a sentence, and see what decided it."""

from dataclasses import replace

import streamlit as st

from core import bitext
from core.bitext.datasets import sets
from pages.ui import controls, datasets, guessing, navigation, weights
from pages.ui.bitext import cases, choices, drawing, loaders, ranking, reasons, weighing
from pages.ui.bitext.views import RetrievalTab, RetrievalView
from pages.ui.progress import progress_bar
from pages.ui.text import literal, stop_on_error

navigation.open_page(
    "Retrieval",
    "Which [[candidate]] sentence translates the [[query]]? [[IBM Model 1]] scores each one, and "
    "the best score wins.",
)
view = RetrievalView.read()

with stop_on_error():
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = choices.model_choice(view, *choices.corpus_choice(view))
        fitted = loaders.model(name)
        held_out = sets.held_out_from(fitted.corpus, name)
        origins = {"benchmark": "Benchmark", "own": "Your own"} if held_out else {"own": "Your own"}
        origin = controls.segments(view, "sentences", "Sentences", origins)

    model = replace(fitted, weights=weights.in_force(view, weighing.setting(fitted)))
    dataset, benchmark = None, None
    if origin == "benchmark":
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with row:
            dataset = cases.benchmark_choice(view, held_out)
        benchmark = cases.benchmark(view, dataset, name, model)
        with row:
            query = cases.query_choice(view, benchmark)
        case = cases.case(benchmark, query)
    else:
        case = cases.typed(view, model.corpus)
    if model.scorer.base_model:
        with progress_bar() as progress:
            model.scorer.download(progress)
    with st.spinner("Scoring…"):
        ranked = bitext.rank(model, case.query, case.candidates, case.dropped)

question = f"Which {literal(model.corpus.languages[1])} sentence translates it?"
if guessing.is_hidden((case.query, *case.candidates)):
    ranking.query(ranked, model.corpus, case.origin)
    guessing.hides((case.query, *case.candidates), question)
    ranking.unranked(case.candidates)
else:
    a = reasons.first_candidate(view, ranked, case.right)
    result, picture = reasons.places(ranked, a)
    with result:
        ranking.query(ranked, model.corpus, case.origin)
        ranking.verdict(ranked, case.right)
        ranking.winner(ranked, case.right)
    with picture, stop_on_error():
        alignment = reasons.word_by_word(view, model, ranked, a, "A")
    if alignment:
        with result:
            reasons.heatmap_key(view, model, ranked, a)
        reasons.opened_cell(view, name, alignment, "A")

    look, tab = controls.tabs(view, "look", list(RetrievalTab), view.usual_tab())
    with tab, stop_on_error():
        if look == RetrievalTab.RANKING:
            ranking.candidates(ranked, case.right)
        elif look == RetrievalTab.A_OR_B:
            reasons.a_or_b(view, name, model, ranked, case.right)
        elif look == RetrievalTab.WEIGHTS:
            sliders, overview = st.columns([1, 2], gap="large")
            with sliders:
                weighing.sliders(view, fitted, model)
            if benchmark:
                with overview:
                    weighing.overview(view, benchmark, query)
        elif alignment:
            reasons.links_as_text(alignment)
            if benchmark:
                cases.downloads(benchmark, model)
        else:
            st.info("This model does not link words, so it has no alignment to export.")

source = sets.STORE.download(dataset) if dataset else None
if source:
    datasets.credit(source)
drawing.credit(model.corpus)
