"""Lexicon: a word's translations in each model, the pairs behind them, and how EM found them."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.bitext import Lexicon, Side
from core.bitext.corpus.files import lexicon_tsv
from core.bitext.datasets.elotl import is_axolotl
from core.bitext.lexicon.entries import LexiconEntry, WordError
from core.bitext.models import kinds
from core.bitext.models.kinds import Capability
from core.data.exports import for_download
from pages.ui import guessing, navigation
from pages.ui import old_address as address
from pages.ui.bitext import choices, drawing, entries, explanations, loaders
from pages.ui.text import literal, stop_on_error

navigation.open_page(
    "Lexicon",
    "Nobody gave these models a dictionary: they worked one out from translated sentences. Look "
    "up a word, and see the sentences that taught it.",
)

EXAMPLES = ("agua", "dios", "casa", "tierra", "corazón")


def offer(words: Sequence[str], language: str, key: str) -> None:
    for word in words:
        asked = {"word": word, "language": language, "translation": None}
        st.button(literal(word), key=f"{key}.{word}", on_click=address.put, kwargs=asked)


def as_file(lexicon: Lexicon, side: Side) -> bytes:
    return for_download(lexicon_tsv(lexicon, side))


with stop_on_error(), st.container(horizontal=True, vertical_alignment="bottom"):
    chosen, alike = choices.corpus_choice(choices.LEXICAL)
    by_kind = {each.kind: each for each in (*reversed(alike), chosen)}
    shown = [by_kind[kind] for kind in sorted(by_kind)]
    lexicons = {each.name: loaders.lexicon(each.name) for each in shown}
    corpus, own = lexicons[chosen.name].corpus, lexicons[chosen.name].words[Side.CANDIDATE]
    examples = EXAMPLES if is_axolotl(corpus) else own.examples()
    box = partial(address.text, resets=["translation"], width=200)
    word = box("Word", "".join(examples[:1]), name="word")
    names = {name: name for name in corpus.languages[::-1]}
    language = address.buttons("Its language", names, name="language", resets=["translation"])
    with st.container(horizontal=True, width="content", gap="xsmall"):
        offer(examples, corpus.languages[Side.CANDIDATE], "example")
side = Side(corpus.languages.index(language))
if not word.strip():
    st.info(f"Type a word in {literal(language)}, or choose one of the examples.")
    st.stop()

if lexicons[chosen.name].is_commoner_in(word, side.other):
    other = corpus.languages[side.other]
    st.button(
        f"Look it up as {literal(other)}, where it is far commoner",
        on_click=address.put,
        kwargs={"word": word, "language": other, "translation": None},
        icon=":material/swap_horiz:",
    )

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
        if entry := found.get(each.name):
            seen = f"It never stands alone, but {len(entry.keys):,} words contain it."
            seen = seen if entry.is_root else f"Seen {entry.occurrences:,} times."
            st.caption(f"{kinds.get(each.kind).lexicon_method} {seen}")
            entries.translations(entry)
        else:
            near = missing[each.name].suggestions
            st.info(literal(missing[each.name].problem) + " Try one of these:" * bool(near))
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
        name = choices.model_choice(chosen, able, resets=["translation"])
        translation = entries.translation_choice(found[name])
        dialect = choices.dialect_choice(corpus)
        best = address.select("Pairs", [5, 20, 100], name="pairs", width=100)
    entries.evidence(lexicons[name], found[name], translation, dialect, best)

if kinds.can(shown[0].kind, Capability.EM_HISTORY) and shown[0].name in found:
    explanations.rounds(lexicons[shown[0].name], found[shown[0].name])

with st.expander(f"Export every {literal(language)} word as TSV", icon=":material/download:"):
    st.caption("Each translation with a probability of at least 0.01. It takes some seconds.")
    with st.container(horizontal=True):
        for name, lexicon in lexicons.items():
            st.download_button(
                literal(name),
                partial(as_file, lexicon, side),
                f"{name}{'.reverse' * (side is Side.QUERY)}.tsv",
                on_click="ignore",
                icon=":material/download:",
            )
drawing.credit(corpus)
