"""Search: a sentence in either language finds its best matches in the whole corpus."""

import streamlit as st

from core import bitext
from core.bitext import Side
from core.charts import palette
from pages.ui import alignments, nahuatl, navigation
from pages.ui.nahuatl import LANGUAGES
from pages.ui.tables import table
from pages.ui.text import Span, highlight, literal, show, stop_on_error

navigation.open_page(
    "Search",
    "Type Spanish to find Nahuatl, or Nahuatl to find Spanish. `subword` scores your sentence "
    "against every sentence of the other language, and marks the words that it links.",
)

EXAMPLE = "Mi corazón quiere flores y cantos."
forget = {"cell": None}

with stop_on_error():
    index = nahuatl.index()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input(
            "Sentence",
            EXAMPLE,
            key="text",
            bind="query-params",
            on_change=nahuatl.go,
            kwargs=forget,
        )
        language = st.segmented_control(
            "Its language",
            ["Detect", *LANGUAGES[::-1]],
            default="Detect",
            required=True,
            key="typed_in",
            bind="query-params",
        )
        dialect = nahuatl.dialect_choice(index.corpus)
    with st.spinner("Reading the corpus…"):
        given = Side(LANGUAGES.index(language)) if language in LANGUAGES else None
        results = index.search(text, given, dialect=dialect)

typed, found = results.side, results.side.other
st.caption(
    f"Read as {LANGUAGES[typed]}; {results.searched:,} {LANGUAGES[found]} sentences scored. "
    "The corpus's own translation stands under each, and was not scored."
    + " The example is model-written."
    * (text == EXAMPLE)
)
if not results.has_evidence:
    st.warning(
        "**No evidence.** The model knows no word of this, so only spelling and length count."
    )

for place, match in enumerate(results.matches, start=1):
    alignment = bitext.align(index.model, match.compared.query, match.compared.translation)
    spans = [
        Span(word.start, word.end, palette.series(linked), alignment.words[typed][linked].text)
        for word, linked in alignment.firm(found)
    ]
    with st.container(border=True, gap="xsmall"):
        source = literal(f"{match.pair.document} · Dialect: {match.pair.dialect}")
        st.caption(f"**#{place}** · score {match.score:.2f} · {source}")
        highlight(match.pair.text(found), spans)
        show(match.pair.text(typed), muted=True)
        name = str(match.index)
        details = st.expander(
            "Alignment and score", expanded=place == 1, key=f"match.{name}", on_change="rerun"
        )
        if details.open:
            with details:
                chart, figures = st.columns([2, 1], gap="large")
                with chart:
                    alignments.heatmap(alignment, found, name)
                with figures:
                    parts = zip(index.model.signals, match.parts, strict=True)
                    rows = [[signal.title, f"{part:z.2f}"] for signal, part in parts]
                    table(["Signal", "Part"], rows, text=[0])
                    st.caption("Click a cell of the heatmap for its evidence. In Pharaoh form:")
                    alignments.pharaoh(alignment)
                alignments.opened_cell("subword", alignment, found, name)
nahuatl.credit()
