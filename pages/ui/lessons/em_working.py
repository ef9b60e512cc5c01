"""One round of EM on a toy corpus, and the use of its table, with every sum written out."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from core.bitext.ibm1 import NULL, SentencePair, WordPairs
from core.lessons import toy_corpus
from core.lessons.toy_corpus import WorkedRound, WorkedScore

from .. import glossary
from ..tables import table
from ..text import literal
from . import drawing


def e_step(pairs: Sequence[SentencePair], worked: WorkedRound, word: str) -> None:
    """How each pair that has the Spanish `word` shares its Nahuatl words out."""
    glossary.markdown(
        "**E step.** Each Nahuatl word is worth 1. Share it among the Spanish words of its pair, "
        "in proportion to t. [[NULL]] stands for “no word”."
    )
    own = [pair for pair in pairs if word in pair[0]]
    for pair in own:
        sources, targets = pair
        drawing.shaded(
            "Shares", ["NULL", *sources], targets, toy_corpus.shares(pair, worked.before)
        )
    sources, targets = own[0]
    target = targets[-1]
    weights = " + ".join(f"{worked.before[source, target]:.2f}" for source in [NULL, *sources])
    share = toy_corpus.shares(own[0], worked.before)[-1][1 + sources.index(word)]
    t = worked.before[word, target]
    st.markdown(
        f"For example, t({literal(target)} | {literal(word)}) was {t:.2f}. So the share of "
        f"*{literal(target)}* that *{literal(word)}* gets is {t:.2f} ÷ ({weights}) = "
        f"**{share:.2f}**."
    )


def m_step(pairs: Sequence[SentencePair], worked: WorkedRound, word: str) -> None:
    """How the shares of the Spanish `word` become its new probabilities."""
    shares = toy_corpus.shares_of(pairs, worked.before, word)
    total = sum(worked.counts[word, target] for target in shares)
    glossary.markdown(
        f"**M step.** Add up the shares that *{literal(word)}* got. These are its "
        f"[[expected counts|expected count]]. Divide each by their total, {total:.2f}."
    )
    rows = []
    for target, parts in shares.items():
        count = f"{worked.counts[word, target]:.2f}"
        added = " + ".join(f"{part:.2f}" for part in parts)
        rows.append(
            [
                f"<b>{escape(target)}</b>",
                count if len(parts) == 1 else f"{added} = {count}",
                f"{count} ÷ {total:.2f}",
                drawing.shade(worked.after[word, target]),
            ]
        )
    table(["", "Count", "Divide", f"New t(… | {escape(word)})"], rows)
    st.caption("The numbers are rounded, so your calculator may differ in the last digit.")


def candidate_score(query: Sequence[str], worked: WorkedScore) -> None:
    """How the table's numbers become the score of one candidate."""
    rows = []
    for word, terms, probability, logarithm in zip(
        query, worked.terms, worked.probabilities, worked.logarithms, strict=True
    ):
        figures = [f"{each:.2f}" for each in (probability, logarithm)]
        rows.append([f"<b>{escape(word)}</b>", *map(drawing.shade, terms), *figures])
    table(["t", "NULL", *map(escape, worked.candidate), "Mean", "Logarithm"], rows)
    st.markdown(f"The score is the mean of the last column: **{worked.score:.2f}**.")


def whole_table(pairs: Sequence[SentencePair], t: WordPairs, corner: str) -> None:
    """The table t, with a row for each source word."""
    sources = toy_corpus.source_words(pairs)
    targets = toy_corpus.source_words(toy_corpus.swapped(pairs))
    cells = [[t.get((source, target), 0.0) for target in targets] for source in sources]
    drawing.shaded(corner, targets, sources, cells)
