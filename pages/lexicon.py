"""Lexicon: a word's translations in both models, the pairs behind them, and how EM found them."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from core import bitext
from core.bitext import Entry, Side, UnknownWordError
from core.charts import bitext as charts
from core.data.exports import for_download
from pages.ui import entries, nahuatl, navigation
from pages.ui.nahuatl import LANGUAGES
from pages.ui.tables import table
from pages.ui.text import literal, stop_on_error

navigation.open_page(
    "Lexicon",
    "Nobody gave these models a dictionary: they worked one out from 10,000 translated sentences. "
    "Look up a word, with or without its accents, and see the sentences that taught it.",
)

EXAMPLES = ("agua", "dios", "casa", "tierra", "corazón")
METHODS = {
    "classic": "Each form is a word of its own.",
    "subword": "Forms are pooled by their marked root.",
}


def look_up(word: str, language: str) -> None:
    st.session_state.update(word=word, language=language)
    nahuatl.go(translation=None)


def offer(words: Sequence[str], language: str, key: str) -> None:
    for word in words:
        st.button(literal(word), key=f"{key}.{word}", on_click=look_up, args=(word, language))


def as_file(lexicon: bitext.Lexicon, side: Side) -> bytes:
    return for_download(bitext.lexicon_tsv(lexicon, side))


forget = {"translation": None}
with st.container(horizontal=True, vertical_alignment="bottom"):
    word = st.text_input(
        "Word",
        "agua",
        key="word",
        bind="query-params",
        on_change=nahuatl.go,
        kwargs=forget,
        width=220,
    )
    language = st.segmented_control(
        "Its language",
        LANGUAGES[::-1],
        default="Spanish",
        required=True,
        key="language",
        bind="query-params",
        on_change=nahuatl.go,
        kwargs=forget,
    )
    st.space("small")
    offer(EXAMPLES, "Spanish", "example")
side = Side(LANGUAGES.index(language))

found: dict[str, Entry] = {}
with stop_on_error():
    if not word.strip():
        st.info(f"Type a {language} word, or choose one of the examples.")
        st.stop()
    for (name, method), column in zip(METHODS.items(), st.columns(2, border=True), strict=True):
        with column:
            st.subheader(name, anchor=False)
            try:
                with st.spinner("Reading the training pairs…"):
                    found[name] = entry = nahuatl.lexicon(name).look_up(word, side)
            except UnknownWordError as error:
                near = " These are spelled most like it:" * bool(error.suggestions)
                st.info(f"Training never saw the {language} word **{literal(word)}**.{near}")
                with st.container(horizontal=True):
                    offer(error.suggestions, language, name)
                continue
            seen = f"It never stands alone, but {len(entry.keys):,} words contain it."
            st.caption(
                f"{method} {seen if entry.is_root else f'Seen {entry.occurrences:,} times.'}"
            )
            entries.translations(entry)

found = {name: entry for name, entry in found.items() if entry.translations}
if len(found) == 2:
    family = found["subword"].translations[0]
    scatter = nahuatl.lexicon("classic").scatter(
        found["classic"], family, nahuatl.lexicon("subword")
    )
    if scatter:
        winner, root = literal(scatter.winner.word), literal(scatter.root)
        st.info(
            f"**Why does `classic` say *{winner}*?** The count of *{root}* is shared among "
            f"{scatter.forms} written forms, and {scatter.once} of them stand with "
            f"*{literal(word)}* only once. The best, *{literal(scatter.best.word)}*, gets "
            f"{scatter.best.probability:.2f}. But *{winner}* is one form that stands in "
            f"{scatter.winner_share:.0%} of those pairs, so it gets "
            f"{scatter.winner.probability:.2f}. `subword` pools the forms, and *{root}* gets "
            f"{family.probability:.2f}.",
            icon=":material/lightbulb:",
        )

if found:
    st.header("The evidence", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.segmented_control(
            "Model",
            list(found),
            default=list(found)[-1],
            required=True,
            key="lexicon",
            bind="query-params",
            on_change=nahuatl.go,
            kwargs=forget,
        )
        ranked = found[name].translations
        asked = [i for i in range(len(ranked)) if str(i) == st.query_params.get("translation")]
        with st.container(width=260):
            place = nahuatl.choose(
                "Translation",
                sorted({*range(min(len(ranked), 30)), *asked}),
                lambda i: f"{ranked[i].word} · {ranked[i].probability:.4f}",
                parameter="translation",
                default=0,
            )
        dialect = nahuatl.dialect_choice(nahuatl.lexicon(name).corpus)
        best = st.selectbox("Pairs", [5, 20, 100], key="pairs", bind="query-params", width=100)
    entries.evidence(nahuatl.lexicon(name), found[name], ranked[place], dialect, best)

if "classic" in found:
    st.header("Watch classic learn it", anchor=False)
    st.markdown(
        "EM (expectation maximisation) starts with every translation equally likely. Each round "
        "shares every word among the words beside it, then counts again. Common words lead at "
        "first, and fall back as other words explain them better.",
        width=820,
    )
    history = nahuatl.lexicon("classic").history(found["classic"])
    last = len(history.likelihood) - 1
    done = st.slider("EM rounds", 0, last, last, key="rounds", bind="query-params", width=420)
    standings, curves, likelihood = st.columns([3, 4, 3], gap="medium")
    with standings:
        leaders = sorted(history.probabilities.items(), key=lambda item: -item[1][done])
        rows = [[escape(each), entries.bar(curve[done])] for each, curve in leaders]
        table([f"After {done} of {last}", found["classic"].direction], rows, text=[0])
    curves.altair_chart(charts.rounds(history, done, found["classic"].direction), width="stretch")
    likelihood.altair_chart(charts.likelihood(history, done), width="stretch")

with st.expander(f"Export every {language} word as TSV", icon=":material/download:"):
    st.caption("Each translation with a probability of at least 0.01. It takes some seconds.")
    with st.container(horizontal=True):
        for name in METHODS:
            whole = partial(as_file, nahuatl.lexicon(name), side)
            file = f"{name}.{language.lower()}.tsv"
            st.download_button(name, whole, file, on_click="ignore", icon=":material/download:")
nahuatl.credit()
