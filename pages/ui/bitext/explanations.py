"""The Lexicon page's two lessons on `classic`: why it misses a word, and how it learns one."""

from html import escape

import streamlit as st

from core.bitext import Lexicon
from core.bitext.lexicon.entries import LexiconEntry
from core.charts import bitext as charts

from .. import controls
from ..tables import table
from ..text import literal
from . import entries
from .views import LexiconView


def scatter(classic: tuple[Lexicon, LexiconEntry], subword: tuple[Lexicon, LexiconEntry]) -> None:
    """Drawn only where `subword`'s best family has lost in `classic`."""
    (lexicon, entry), family = classic, subword[1].translations[0]
    found = lexicon.scatter(entry, family, subword[0])
    if found is None:
        return
    winner, root = literal(found.winner.word), literal(found.root)
    st.info(
        f"**Why does `classic` say *{winner}*?** The count of *{root}* is shared among "
        f"{found.forms} written forms, and {found.once} of them stand with "
        f"*{literal(entry.word)}* only once. The best, *{literal(found.best.word)}*, gets "
        f"{found.best.probability:.2f}. But *{winner}* is one form that stands in "
        f"{found.winner_share:.0%} of those pairs, so it gets {found.winner.probability:.2f}. "
        f"`subword` pools the forms, and *{root}* gets {family.probability:.2f}.",
        icon=":material/lightbulb:",
    )


def rounds(view: LexiconView, lexicon: Lexicon, entry: LexiconEntry) -> None:
    """A word's translations after each round of EM, with a slider for the round."""
    st.header("Watch classic learn it", anchor=False)
    st.markdown(
        "EM (expectation maximisation) starts with every translation equally likely. Each round "
        "shares every word among the words beside it, then counts again. Common words lead at "
        "first, and fall back as other words explain them better. The *likelihood* is how well "
        "the whole table explains the training pairs, and no round can lower it.",
        width=820,
    )
    history = lexicon.history(entry)
    last = len(history.likelihood) - 1
    done = controls.slider(view, "rounds", "EM rounds", range(last + 1), last, width=420)
    standings, curves, likelihood = st.columns([3, 4, 3], gap="medium")
    with standings:
        leaders = sorted(history.probabilities.items(), key=lambda item: -item[1][done])
        rows = [[escape(each), entries.bar(curve[done])] for each, curve in leaders]
        table([f"After {done} of {last}", escape(entry.direction)], rows, text=[0])
    curves.vega_lite_chart(charts.rounds(history, done, entry.direction), width="stretch")
    likelihood.vega_lite_chart(charts.likelihood(history, done), width="stretch")
