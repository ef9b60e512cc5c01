"""Search: a sentence in either language finds its best matches in the whole corpus."""

import streamlit as st

from core.bitext import Side
from core.bitext.alignment import align_all
from core.bitext.datasets import limits
from core.bitext.datasets.elotl import is_axolotl
from core.charts import palette
from pages.ui import navigation
from pages.ui import old_address as address
from pages.ui.bitext import alignments, choices, drawing, loaders
from pages.ui.tables import table
from pages.ui.text import Span, highlight, literal, show, stop_on_error

navigation.open_page(
    "Search",
    "Type in either language to find sentences in the other. The model scores your sentence "
    "against every one of them, and marks the words that it links to yours.",
)

EXAMPLE = "Mi corazón quiere flores y cantos."
OF_RESULTS = ("match", *alignments.PARAMETERS)

with stop_on_error():
    box = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = choices.model_choice(*choices.corpus_choice(choices.LEXICAL), resets=OF_RESULTS)
        index = loaders.index(name)
        languages, built_in = index.corpus.languages, is_axolotl(index.model.corpus)
        options = {"auto": "Detect"} | {each: each for each in languages[::-1]}
        language = address.buttons("Typed in", options, name="language", resets=OF_RESULTS)
        dialect = choices.dialect_choice(index.corpus)
    with box:
        example = EXAMPLE if built_in else index.corpus.short_pairs(1)[0].translation
        text = address.text("Sentence", example, name="text", resets=OF_RESULTS)
    with st.spinner("Reading the corpus…"):
        given = Side(languages.index(language)) if language in languages else None
        limits.check_typed(text)
        results = index.search(text, given, dialect=dialect)
    compared = [match.compared for match in results.matches]
    limits.check_alignments(compared)
    aligned = list(align_all(index.model, compared))

typed, found = results.side, results.side.other
st.caption(
    literal(
        f"Read as {languages[typed]}; {results.searched:,} {languages[found]} sentences scored."
    )
    + " The corpus's own translation stands under each, and was not scored."
    + " The example is model-written." * (text == EXAMPLE)
)
if not results.has_evidence:
    st.warning(
        "**No evidence.** The model knows no word of this, so only spelling and length count."
    )

opened = address.get("match", range(len(results.matches) + 1), default=1)
for place, (match, alignment) in enumerate(zip(results.matches, aligned, strict=True), start=1):
    spans = [
        Span(word.start, word.end, palette.series(linked), alignment.words[typed][linked].text)
        for word, linked in alignment.firm(found)
    ]
    with st.container(border=True, gap="xsmall"):
        origin = map(literal, match.pair.origin)
        st.caption(" · ".join([f"**#{place}**", f"score {match.score:.2f}", *origin]))
        highlight(match.pair.text(found), spans)
        show(match.pair.text(typed), muted=True)
        is_open = place == opened
        st.button(
            "Alignment and score",
            key=f"match.{place}",
            type="tertiary",
            icon=f":material/expand_{'less' if is_open else 'more'}:",
            on_click=address.put,
            kwargs=dict.fromkeys(OF_RESULTS) | {"match": 0 if is_open else place},
        )
        if is_open:
            is_wide = len(alignment.words[Side.CANDIDATE]) > alignments.BESIDE_OTHERS
            stacked = (st.container(), st.container(width=560)) if is_wide else ()
            chart, figures = stacked or st.columns([2, 1], gap="large")
            with chart:
                alignments.heatmap(alignment, found, "M")
            with figures:
                parts = zip(index.model.signals, match.parts, strict=True)
                rows = [[alignments.signal_title(signal), f"{part:z.2f}"] for signal, part in parts]
                table(["Signal", "Adds"], rows, text=[0])
                st.caption(
                    "Click a cell of the heatmap for its evidence. NULL stands for no word, and ° "
                    "marks an unseen one. A wide map scrolls sideways. The links, "
                    "as word numbers from 0 (Pharaoh form):"
                )
                alignments.pharaoh(alignment)
            alignments.opened_cell(name, alignment, found, "M")
drawing.credit(index.corpus)
