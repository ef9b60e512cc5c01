"""Dictionary: each word of a corpus with its translations, their counts and an example."""

from functools import partial

import pandas as pd
import streamlit as st

from core.bitext import Side, tasks
from core.bitext.building import catalogue, exports
from core.bitext.building.catalogue import EXAMPLE
from core.bitext.building.dictionary import Dictionary, DictionaryEntry
from core.data.exports import to_xlsx

from .. import clicks, controls, glossary, guessing, navigation
from ..bitext.drawing import credit
from ..text import Span, counted, highlight, literal, shorten
from ..your_data import jobs
from . import drawing, sources
from .views import CorpusToolsView

_OPENING = ("xochitl", "flor")  # by `Side`, the word for "flower"


def draw(view: CorpusToolsView) -> None:
    """The whole tool."""
    if view.upload:
        sources.upload_form(view, "Make their dictionary", _start)
        return
    name = sources.corpus_choice(view)
    sources.say_what_is_held_out(name)
    if jobs.follow_one(tasks.make_dictionary, name):
        return
    dictionary = catalogue.load_dictionary(name)
    if dictionary is None:
        _offer(name, "This corpus has no dictionary yet.", "Make it")
        return
    if name != EXAMPLE and not catalogue.dictionary_is_current(name):
        _offer(
            name,
            "Your kept pairs or corrected links have changed since this was made.",
            "Make it again",
        )

    about = literal(dictionary.summary)
    if dictionary.entries:
        about += (
            " Two words are listed if both [[directions|direction]] of the [[HMM]] aligner link "
            "them, in at least two pairs and often enough. No person has checked them."
        )
    glossary.markdown(about, width=820)
    if dictionary.entries:
        _entries(view, name, dictionary)
    credit(dictionary.corpus)


def _start(name: str) -> bool:
    return jobs.start(tasks.make_dictionary, f"Dictionary of {name}", {"name": name})


def _offer(name: str, problem: str, action: str) -> None:
    st.info(
        f"{problem} A dictionary learns from the links that you corrected on the Align page. Once "
        "a corpus is checked, it leaves out the pairs that you dropped, and the flagged ones that "
        "you have not kept."
    )
    if st.button(action, type="primary", icon=":material/play_arrow:") and _start(name):
        st.rerun()


def _entries(view: CorpusToolsView, name: str, dictionary: Dictionary) -> None:
    languages = dictionary.corpus.languages
    with st.container(horizontal=True, vertical_alignment="bottom"):
        side = Side(controls.segments(view, "side", "Words of", dict(enumerate(languages))))
        usual = _OPENING[side] if name == EXAMPLE else ""
        find = controls.text(
            view, "find", "That contain", usual, placeholder="any letters", width=200
        )
    found = dictionary.listed(side, find)
    shown = found[: drawing.MOST_LISTED]
    if shown:
        places = range(len(shown))
        opened = view.pick("entry", places)
        question = f"What do you think *{literal(shown[opened].words[side])}* means?"
        if not guessing.hides((name, "dictionary"), question):
            _table(view, dictionary, shown, side, opened)
            drawing.say_if_cut(len(found), "Search for a word, or download them all.")
            with st.container(border=True):
                _opened(dictionary, shown[opened], side)
    else:
        st.info("No entry has these letters. Rare words are left out, for lack of evidence.")
        if name == EXAMPLE:
            navigation.link("lexicon", "The Lexicon has every word", word=find.strip())

    stem = f"{name.strip('_')}-dictionary"

    def workbook() -> bytes:
        return to_xlsx(exports.dictionary_sheets(dictionary, side))

    with st.container(horizontal=True):
        drawing.download("Both directions (xlsx)", f"{stem}.xlsx", workbook, main=True)
        label = f"From {literal(languages[side])} (CSV)"
        rows = partial(exports.dictionary_table, dictionary, side)
        drawing.download(label, f"{stem}.csv", rows)
    st.caption("A download has every entry. A large one takes some seconds to begin.")


def _table(
    view: CorpusToolsView,
    dictionary: Dictionary,
    shown: list[DictionaryEntry],
    side: Side,
    opened: int,
) -> None:
    corpus = dictionary.corpus
    rows = pd.DataFrame(
        {
            "word": [entry.words[side] for entry in shown],
            "translation": [entry.words[side.other] for entry in shown],
            "Count": [entry.links for entry in shown],
            "Share": [100 * entry.share(side) for entry in shown],
            "Example": [shorten(corpus.pairs[entry.example].text(side)) for entry in shown],
        }
    )
    about = "How often the word is linked to this translation, of all the times that it occurs."
    config = {
        "word": st.column_config.TextColumn(corpus.languages[side], width=140),
        "translation": st.column_config.TextColumn(corpus.languages[side.other], width=140),
        "Count": st.column_config.NumberColumn(format="%d", width=60),
        "Share": st.column_config.NumberColumn(format="%.0f%%", help=about, width=60),
        "Example": st.column_config.TextColumn(width=420),
    }
    clicks.table(view, "entry", rows, range(len(shown)), opened, config)


def _opened(dictionary: Dictionary, entry: DictionaryEntry, side: Side) -> None:
    sides = side, side.other
    word, translation = (literal(entry.words[each]) for each in sides)
    st.markdown(
        f"**{word}** and **{translation}** are linked {counted(entry.links, 'time')}, in "
        f"{counted(entry.pairs, 'pair')}. That is {entry.share(side):.0%} of the uses of *{word}*, "
        f"and {entry.share(side.other):.0%} of those of *{translation}*."
    )
    example = dictionary.corpus.pairs[entry.example]
    for each in sides:
        spans = [Span(word.start, word.end) for word in dictionary.in_example(entry, each)]
        highlight(example.text(each), spans)
    st.caption(literal(" · ".join(example.origin)))
