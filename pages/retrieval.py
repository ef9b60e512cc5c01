"""Retrieval: rank the Spanish candidates of a Nahuatl sentence, and see what decided it."""

import streamlit as st

from core import bitext
from core.bitext.minilm import MiniLM, download
from pages.ui import alignments, datasets, nahuatl, navigation
from pages.ui import retrieval_cases as cases
from pages.ui import retrieval_views as views
from pages.ui.progress import progress_bar
from pages.ui.text import stop_on_error

navigation.open_page(
    "Retrieval",
    "Which of these Spanish sentences translates the Nahuatl one? Each score is a sum of a few "
    "signals, so you can follow it down to single words, and to the sentences that taught them.",
)

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    name = st.segmented_control(
        "Model",
        bitext.MODELS,
        default="subword",
        required=True,
        key="retriever",
        bind="query-params",
        on_change=nahuatl.go,
        kwargs={"cell": None},
        help="`subword` learns from pieces of words and `classic` from whole words. `minilm` is a "
        "pretrained encoder; choosing it downloads about 500 MB, once.",
    )
    origin = st.segmented_control(
        "Sentences",
        ["Benchmark", "Your own"],
        default="Benchmark",
        required=True,
        key="sentences",
        bind="query-params",
        on_change=nahuatl.go,
        kwargs=dict.fromkeys(cases.DEPENDS_ON_QUERY),
    )
    dataset = cases.benchmark_choice() if origin == "Benchmark" else None

# The sliders stand last on the page, but all that is above them depends on their values.
body = st.container()
st.header("Weights, over all queries" if dataset else "Weights", anchor=False)
sliders, overview = st.columns([1, 2], gap="large")

with body, stop_on_error():
    fitted = nahuatl.model(name)
    with sliders:
        model = cases.with_sliders(fitted)
    if dataset:
        benchmark = cases.benchmark(dataset, model)
        query = cases.query_choice(benchmark)
        case = cases.case(benchmark, query)
        with overview:
            cases.overview(benchmark, query)
    else:
        case = cases.typed()
        overview.caption("Choose Benchmark, at the top, to see the accuracy over many queries.")

    if isinstance(model.scorer, MiniLM):
        with progress_bar() as progress:
            download(progress)
    with st.spinner("Scoring…"):
        ranking = bitext.rank(model, case.query, case.candidates, case.dropped)
    views.query(ranking, case.source)
    views.verdict(ranking, case.right)
    views.candidates(ranking, case.right)

    st.header("Why A and not B?", anchor=False)
    a, b = views.pair_choice(ranking, case.right)
    if isinstance(model.scorer, MiniLM):
        st.markdown(
            "The encoder gives one number, which cannot be split by word. It was never taught "
            "Nahuatl, so it shreds each word into scraps that it knows from other languages:"
        )
        views.shreds(model.scorer, ranking, a, b)
    else:
        views.waterfall(model, ranking, a, b)
        st.header("Word by word", anchor=False)
        st.markdown(
            "Each word is shared out among the words of the other sentence and NULL, which stands "
            "for no word; ° marks an unseen word. **Click a cell** to see where it comes from."
        )
        aligned = views.heatmaps(model, ranking, a, b)
        with st.expander("Export alignments in Pharaoh form", icon=":material/download:"):
            st.caption("For A. `i-j` links Nahuatl word i to Spanish word j, by spaces, from 0.")
            alignments.pharaoh(aligned[0])
            if dataset:
                cases.downloads(benchmark, model)

if dataset == "americasnlp":
    datasets.credit(dataset)
nahuatl.credit()
