"""Search: a sentence in either language finds its best matches in the whole corpus."""

import streamlit as st

from core.bitext import Side
from core.bitext.alignment import align_all
from core.bitext.datasets import limits
from core.bitext.datasets.elotl import is_axolotl
from core.serving import typed_text
from pages.ui import controls, guessing, navigation
from pages.ui.bitext import alignments, choices, drawing, loaders, matches
from pages.ui.bitext.views import SearchView
from pages.ui.text import literal, stop_on_error

navigation.open_page(
    "Search",
    "Type a sentence in one language, and find sentences like it in the other. [[IBM Model 1]] "
    "gives a score to every sentence of the [[corpus]], and marks the words that it links to "
    "yours.",
)
view = SearchView.read()

EXAMPLE = "Mi corazón quiere flores y cantos."

with stop_on_error():
    box = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = choices.model_choice(view, *choices.corpus_choice(view, choices.LEXICAL))
        index = loaders.index(name)
        languages, built_in = index.corpus.languages, is_axolotl(index.model.corpus)
        options = {"auto": "Detect"} | {each: each for each in languages[::-1]}
        language = controls.segments(view, "language", "Typed in", options)
        dialect = choices.dialect_choice(view, index.corpus)
    with box:
        example = EXAMPLE if built_in else index.corpus.short_pairs(1)[0].translation
        text = controls.text(view, "text", "Sentence", example, limit=typed_text.SENTENCE)
        if text == EXAMPLE:
            st.html(drawing.gloss(text))
    with st.spinner("Reading the corpus…"):
        given = Side(languages.index(language)) if language in languages else None
        limits.check_typed(text)
        results = index.search(text, given, dialect=dialect)
    compared = [match.compared for match in results.matches]
    limits.check_alignments(compared)
    aligned = list(align_all(index.model, compared))

typed, found = results.side, results.side.other
about = (
    f"Read as {languages[typed]}. The model scored {results.searched:,} {languages[found]} "
    "sentences. Under each is its translation from the corpus, which was not scored."
)
if text == EXAMPLE:
    about += " The example and all the English are model-written."
st.caption(literal(about))
question = f"Which {literal(languages[found])} words would a good match have?"
if guessing.hides((name, text, typed), question):
    st.stop()
if not results.has_evidence:
    st.warning(
        "**No evidence.** The model knows no word of this, so only spelling and length count."
    )
elif results.remark:
    st.info(literal(results.remark))

opened = view.pick("match", range(len(results.matches) + 1), default=1)
for place, (match, alignment) in enumerate(zip(results.matches, aligned, strict=True), start=1):
    with st.container(border=True, gap="xsmall"):
        matches.card(view, place, match, alignment, typed, is_open=place == opened)
        if place == opened:
            matches.working(view, index.model, match, alignment, found)
            alignments.opened_cell(view, name, alignment, found, "M")
drawing.credit(index.corpus)
