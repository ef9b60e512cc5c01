"""The Lexicon page's two lessons on `classic`: why it misses a word, and how it learns one."""

from html import escape

import streamlit as st

from core.bitext import Lexicon
from core.bitext.lexicon.entries import LexiconEntry
from core.charts import bitext as charts

from .. import controls, glossary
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
        f"**Why do whole words give *{winner}*?** The root *{root}* is written in {found.forms} "
        f"different forms, and each form is a word of its own. {found.once} of them appear with "
        f"*{literal(entry.word)}* only once. So even the best form, *{literal(found.best.word)}*, "
        f"gets only {found.best.probability:.2f}. But *{winner}* has one form, which appears in "
        f"{found.winner_share:.0%} of these pairs, so it gets {found.winner.probability:.2f}.\n\n"
        f"**Subwords fix this.** They count all the forms together, and *{root}* gets "
        f"{family.probability:.2f}.",
        icon=":material/lightbulb:",
    )


def rounds(view: LexiconView, lexicon: Lexicon, entry: LexiconEntry) -> None:
    """A word's translations after each round of EM: as an animation, and one round in numbers."""
    from core.charts import plotly_theme  # these import Plotly, which the other tabs do not need
    from core.charts.em_animation import em_animation

    glossary.markdown(
        "IBM Model 1 learns by [[EM]]. At first, all translations are equally likely. Each round "
        "has two steps. The [[E step]] shares every word among the words of the other sentence. "
        "The [[M step]] adds up the shares, and makes new probabilities from them. **Press Play.** "
        "Common words often lead at first. They fall back when other words explain them better.",
        width=820,
    )
    history = lexicon.history(entry)
    last = len(history.likelihood) - 1
    animation = em_animation(history.probabilities, entry.direction, opening_round=last)
    st.plotly_chart(animation, config=plotly_theme.CONFIG)

    st.subheader("One round in numbers", anchor=False)
    standings, likelihood = st.columns(2, gap="large")
    with standings:
        done = controls.slider(view, "rounds", "EM rounds", range(last + 1), last)
        leaders = sorted(history.probabilities.items(), key=lambda item: -item[1][done])
        rows = [[escape(each), entries.bar(curve[done])] for each, curve in leaders]
        table([f"After {done} of {last}", escape(entry.direction)], rows, text=[0])
    with likelihood:
        glossary.markdown(
            "The [[likelihood]] says how well the model explains all its training pairs. A round "
            "of EM never lowers it."
        )
        st.vega_lite_chart(charts.likelihood(history, done), width="stretch")
