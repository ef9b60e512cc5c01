"""Lexicon: a word's translations in each model, the pairs behind them, and how EM found them."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.bitext import Lexicon, Side
from core.bitext.corpus.exports import lexicon_tsv
from core.bitext.datasets.elotl import is_axolotl
from core.bitext.lexicon.entries import LexiconEntry, WordError
from core.bitext.models import kinds
from core.bitext.models.kinds import Capability
from core.data.exports import for_download
from pages.ui import controls, guessing, navigation
from pages.ui.bitext import choices, drawing, entries, explanations, loaders
from pages.ui.bitext.views import LexiconView
from pages.ui.text import literal, stop_on_error

navigation.open_page(
    "Lexicon",
    "Nobody gave these models a dictionary: they worked one out from translated sentences. Look "
    "up a word, and see the sentences that taught it.",
)
view = LexiconView.read()

EXAMPLES = ("agua", "dios", "casa", "tierra", "corazón")


def offer(words: Sequence[str], language: str, key: str) -> None:
    """A button for each of `words`, which looks it up."""
    for word in words:
        changes = {"word": word, "language": language}
        controls.button(view, literal(word), changes, key=f"{key}.{word}")


def as_file(lexicon: Lexicon, side: Side) -> bytes:
    """The whole lexicon, for a download."""
    return for_download(lexicon_tsv(lexicon, side))


with stop_on_error(), st.container(horizontal=True, vertical_alignment="bottom"):
    chosen, alike = choices.corpus_choice(view, choices.LEXICAL)
    by_kind = {each.kind: each for each in (*reversed(alike), chosen)}
    shown = [by_kind[kind] for kind in sorted(by_kind)]
    lexicons = {each.name: loaders.lexicon(each.name) for each in shown}
    corpus, own = lexicons[chosen.name].corpus, lexicons[chosen.name].words[Side.CANDIDATE]
    examples = EXAMPLES if is_axolotl(corpus) else own.examples()
    word = controls.text(view, "word", "Word", next(iter(examples), ""), width=200)
    language = controls.segments(view, "language", "Its language", corpus.languages[::-1])
    with st.container(horizontal=True, width="content", gap="xsmall"):
        offer(examples, corpus.languages[Side.CANDIDATE], "example")
side = Side(corpus.languages.index(language))
if not word.strip():
    st.info(f"Type a word in {literal(language)}, or choose one of the examples.")
    st.stop()

if lexicons[chosen.name].is_commoner_in(word, side.other):
    other = corpus.languages[side.other]
    label = f"Look it up as {literal(other)}, where it is far commoner"
    controls.button(view, label, {"language": other}, icon=":material/swap_horiz:")

found: dict[str, LexiconEntry] = {}
missing: dict[str, WordError] = {}
for name, lexicon in lexicons.items():
    try:
        with st.spinner("Reading the training pairs…"):
            found[name] = lexicon.look_up(word, side)
    except WordError as error:
        missing[name] = error

question = f"Which {literal(corpus.languages[side.other])} word or root means *{literal(word)}*?"
answered = [name for name, entry in found.items() if entry.translations]
if answered and guessing.hides((chosen.pairs, word, side), question):
    entries.clues(lexicons[answered[-1]], found[answered[-1]])
    drawing.credit(corpus)
    st.stop()

for each, column in zip(shown, st.columns(len(shown), border=True), strict=True):
    with column:
        st.subheader(literal(each.name), anchor=False)
        if each.name in found:
            entry = found[each.name]
            seen = f"It never stands alone, but {len(entry.keys):,} words contain it."
            seen = seen if entry.is_root else f"Seen {entry.occurrences:,} times."
            st.caption(f"{kinds.get(each.kind).lexicon_method} {seen}")
            entries.translations(entry)
        else:
            near = missing[each.name].suggestions
            st.info(literal(missing[each.name].problem) + (" Try one of these:" if near else ""))
            with st.container(horizontal=True):
                offer(near, language, each.name)

found = {name: found[name] for name in answered}
if found:
    st.caption(entries.terms(corpus, side))
    if len(found) == 2:
        explanations.scatter(*((lexicons[name], entry) for name, entry in found.items()))

    st.header("The evidence", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        able = [each for each in alike if each.name in found or each.name not in lexicons]
        chosen = chosen if chosen in able else next(each for each in able if each.name in found)
        name = choices.model_choice(view, chosen, able)
        translation = entries.translation_choice(view, found[name])
        dialect = choices.dialect_choice(view, corpus)
        best = controls.select(view, "pairs", "Pairs", [5, 20, 100], width=100)
    entries.evidence(lexicons[name], found[name], translation, dialect, best)

if kinds.can(shown[0].kind, Capability.EM_HISTORY) and shown[0].name in found:
    explanations.rounds(view, lexicons[shown[0].name], found[shown[0].name])

with st.expander(f"Export every {literal(language)} word as TSV", icon=":material/download:"):
    st.caption("Each translation with a probability of at least 0.01. It takes some seconds.")
    with st.container(horizontal=True):
        for name, lexicon in lexicons.items():
            st.download_button(
                literal(name),
                partial(as_file, lexicon, side),
                f"{name}.reverse.tsv" if side is Side.QUERY else f"{name}.tsv",
                on_click="ignore",
                icon=":material/download:",
            )
drawing.credit(corpus)
