"""The parts of the Retrieval page that say why a candidate got its score."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import bitext
from core.bitext.alignment import Alignment
from core.bitext.datasets import glosses, limits
from core.bitext.models.base import RetrievalModel
from core.bitext.models.kinds import Capability
from core.bitext.ranking import SentenceRanking
from core.charts import bitext as charts
from core.charts import palette

from .. import controls, glossary
from ..text import literal, mark, shorten, show
from . import alignments
from .views import RetrievalView


def first_candidate(view: RetrievalView, ranking: SentenceRanking, right: int | None) -> int:
    """Candidate A. Unless another is chosen, it is the right one, or else the winner."""
    usual = ranking.winner.index if right is None else right
    return view.pick("a", [each.index for each in ranking.candidates], usual)


def places(ranking: SentenceRanking, a: int) -> tuple[DeltaGenerator, DeltaGenerator]:
    """A place for the verdict and one for the heatmap of `a`: side by side, if that is narrow."""
    if len(ranking.candidate(a).text.split()) > alignments.BESIDE_OTHERS:
        return st.container(), st.container()
    left, right = st.columns(2, gap="medium")
    return left, right


def word_by_word(
    view: RetrievalView, model: RetrievalModel, ranking: SentenceRanking, index: int, name: str
) -> Alignment | None:
    """Draw the heatmap of the candidate `index`, which is called `name`, and return its alignment.

    An encoder has no alignment. For it, this draws how it cuts the two sentences into tokens.
    """
    text = ranking.candidate(index).text
    if model.can(Capability.ENCODER_TOKENS):
        _tokens(model, ranking.query, text)
    if not model.can(Capability.ALIGN):
        return None
    limits.check_alignments([bitext.Pair(ranking.query, text)])
    alignment = bitext.align(model, ranking.query, text)
    show(f"Candidate {name}: {shorten(text, 50)}", size=0.9, muted=True)
    alignments.heatmap(view, alignment, alignments.direction(view), name)
    return alignment


def heatmap_key(
    view: RetrievalView, model: RetrievalModel, ranking: SentenceRanking, a: int
) -> None:
    """How to read the heatmap of `a`, the English for its words, and the choice of direction."""
    glossary.markdown(
        "The [[heatmap]] shows the [[alignment]]: which word translates which. [[NULL]] stands for "
        "no word, and ° marks a new word. **Click a cell** to see where the model learnt it."
    )
    text = ranking.candidate(a).text
    if glosses.of_sentence(text):
        english = glosses.of_words(f"{ranking.query} {text}")
        st.caption(" · ".join(f"*{word}* = {meaning}" for word, meaning in english.items()))
    alignments.direction_choice(view, model.corpus.languages)


def opened_cell(view: RetrievalView, model_name: str, alignment: Alignment, name: str) -> None:
    """What lies behind the chosen cell of the heatmap `name`, if one is chosen."""
    alignments.opened_cell(view, model_name, alignment, alignments.direction(view), name)


def a_or_b(
    view: RetrievalView,
    model_name: str,
    model: RetrievalModel,
    ranking: SentenceRanking,
    right: int | None,
) -> None:
    """The choice of two candidates, what makes their scores differ, and the heatmap of B."""
    st.subheader("Why A and not B?", anchor=False)
    a, b = _pair_choice(view, ranking, right)
    if a == b:
        st.caption("A and B are the same candidate, so there is no difference to explain.")
        return
    if model.can(Capability.ENCODER_TOKENS):
        st.markdown("The encoder gives one number, which cannot be split by word.")
    else:
        _waterfalls(model, ranking, a, b)
    alignment = word_by_word(view, model, ranking, b, "B")
    if alignment:
        opened_cell(view, model_name, alignment, "B")


def links_as_text(alignment: Alignment) -> None:
    """The alignment of candidate A, in the form that other aligners read."""
    first, second = map(literal, alignment.languages)
    glossary.markdown(
        f"The alignment of candidate A, in [[Pharaoh format]]. `0-2` links {first} word 0 to "
        f"{second} word 2. Words are counted from 0."
    )
    alignments.pharaoh(alignment)


def _pair_choice(
    view: RetrievalView, ranking: SentenceRanking, right: int | None
) -> tuple[int, int]:
    """Two candidates to compare. At first, B is the closest rival of A."""
    labels = {}
    for place, each in enumerate(ranking.candidates, start=1):
        tick = " ✓" if each.index == right else ""
        labels[each.index] = f"#{place}{tick} {shorten(each.text)}"
    left, other = st.columns(2)
    with left:
        a = controls.select(view, "a", "A", labels, first_candidate(view, ranking, right))
    with other:
        b = controls.select(view, "b", "B", labels, (ranking.rival(a) or ranking.winner).index)
    return a, b


def _waterfalls(model: RetrievalModel, ranking: SentenceRanking, a: int, b: int) -> None:
    glossary.markdown(
        "Both charts add up to the score of A minus the score of B. A bar that goes to the right "
        "helps A, and a bar that goes to the left helps B."
    )
    gap = bitext.gap(model, ranking, a, b)
    by_word, by_signal = st.columns(2)
    with by_word:
        st.caption("By word of the query, and then by what belongs to the whole sentence")
        st.vega_lite_chart(charts.waterfall(gap.by_word, ("A", "B")), width="stretch")
    with by_signal:
        glossary.caption("By [[signal]]")
        st.vega_lite_chart(charts.waterfall(gap.by_signal, ("A", "B")), width="stretch")


def _tokens(model: RetrievalModel, query: str, candidate: str) -> None:
    glossary.markdown(
        "An [[encoder]] cuts each word into [[tokens|token]]. If it has never learnt a language, "
        "it needs many small ones:"
    )
    for language, text in zip(model.corpus.languages, (query, candidate), strict=True):
        words = model.scorer.encoder_tokens(text)
        if words:
            st.caption(
                f"{literal(language)}: {sum(map(len, words)) / len(words):.1f} tokens a word"
            )
            html = (
                "".join(mark(token, palette.series(k % 2)) for k, token in enumerate(word))
                for word in words
            )
            st.html(f'<div style="line-height:2.2;word-spacing:.7em">{" ".join(html)}</div>')
