"""Lexicon: a word's translations in each model, the pairs behind them, and how EM found them."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core import model_names
from core.bitext import Lexicon, Side
from core.bitext.corpus.exports import lexicon_tsv
from core.bitext.datasets import glosses
from core.bitext.datasets.elotl import is_axolotl
from core.bitext.lexicon.entries import LexiconEntry, WordError
from core.bitext.models import kinds
from core.bitext.models.kinds import Capability
from core.data.exports import for_download
from pages.ui import controls, glossary, guessing, navigation
from pages.ui.bitext import choices, drawing, entries, explanations, loaders
from pages.ui.bitext.views import LexiconView
from pages.ui.text import counted, literal, model_name, stop_on_error

navigation.open_page(
    "Lexicon",
    "Nobody gave [[IBM Model 1]] a dictionary. It made its own [[lexicon]] from translated "
    "sentences, once with whole words and once with [[subwords|subword]]. Look up a word, and see "
    "how the model learnt it.",
)
view = LexiconView.read()

EXAMPLES = ("agua", "dios", "casa", "tierra", "corazón")
EVIDENCE, ROUNDS, EXPORT = "The evidence", "Watch EM learn it", "Export"


def offer(words: Sequence[str], language: str, key: str) -> None:
    """A button for each of `words`, which looks it up."""
    for word in words:
        label = literal(word)
        if words is EXAMPLES:
            label += f" :gray[({glosses.WORDS[word]})]"
        controls.button(view, label, {"word": word, "language": language}, key=f"{key}.{word}")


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
    label = f"Look it up as {literal(other)}, where it is much more common"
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
        st.subheader(model_names.title("bitext", each.kind), anchor=False)
        if each.name in found:
            entry = found[each.name]
            seen = f"It never stands alone, but {len(entry.keys):,} words contain it."
            seen = seen if entry.is_root else f"Seen {counted(entry.occurrences, 'time')}."
            st.caption(f"{literal(each.name)} · {kinds.get(each.kind).lexicon_method} {seen}")
            entries.translations(entry, glossed=is_axolotl(corpus))
        else:
            near = missing[each.name].suggestions
            st.info(literal(missing[each.name].problem) + (" Try one of these:" if near else ""))
            with st.container(horizontal=True):
                offer(near, language, each.name)

found = {name: found[name] for name in answered}
if found:
    entries.explain_columns(corpus, side)
by_words = [each.name for each in shown if kinds.can(each.kind, Capability.EM_HISTORY)]
by_pieces = [each.name for each in shown if kinds.can(each.kind, Capability.PIECE_LINKS)]
whole = [(lexicons[name], found[name]) for name in by_words if name in found]
pooled = [(lexicons[name], found[name]) for name in by_pieces if name in found]
if whole and pooled:
    explanations.scatter(whole[0], pooled[0])

usual = None if view.rounds is None else ROUNDS
look, tab = controls.tabs(view, "look", [EVIDENCE, ROUNDS, EXPORT], usual)
with tab:
    if look == EVIDENCE and found:
        glossary.markdown("These [[sentence pairs|sentence pair]] taught the model the most.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            able = [each for each in alike if each.name in found or each.name not in lexicons]
            chosen = chosen if chosen in able else next(each for each in able if each.name in found)
            name = choices.model_choice(view, chosen, able)
            translation = entries.translation_choice(view, found[name])
            dialect = choices.dialect_choice(view, corpus)
            best = controls.select(view, "pairs", "Pairs", [5, 20, 100], width=90)
        entries.evidence(lexicons[name], found[name], translation, dialect, best)
    elif look == ROUNDS and whole:
        explanations.rounds(view, *whole[0])
    elif look == ROUNDS and not by_words:
        st.markdown("This needs IBM Model 1 (words). Train it on this corpus, under **Your data**.")
    elif look != EXPORT:
        st.markdown("Look up a word that the model knows, to see how it learnt it.")
    else:
        st.markdown(
            f"Download every {literal(language)} word as a TSV table, with each translation whose "
            "probability is 0.01 or more. This takes a few seconds."
        )
        with st.container(horizontal=True):
            for name, lexicon in lexicons.items():
                st.download_button(
                    model_name("bitext", name),
                    partial(as_file, lexicon, side),
                    f"{name}.reverse.tsv" if side is Side.QUERY else f"{name}.tsv",
                    on_click="ignore",
                    icon=":material/download:",
                )
        navigation.link("corpus", "A dictionary of the reliable entries only", tool="dictionary")
drawing.credit(corpus)
