"""The parts of the Retrieval page that show one ranking."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from core.bitext import Corpus
from core.bitext.models.base import Familiarity
from core.bitext.ranking import RankedSentence, RankingOutcome, SentenceRanking, SentenceVerdict
from core.charts import palette

from .. import glossary
from ..tables import table
from ..text import Span, highlight, literal, mark, shorten
from . import alignments, drawing


def query(ranking: SentenceRanking, corpus: Corpus, origin: Sequence[str]) -> None:
    """The query and where it is from, with the words marked that training never saw."""
    spans = [
        Span(word.start, word.end, palette.NEUTRAL, "new", familiarity.value)
        for word, familiarity in zip(ranking.words, ranking.familiarity, strict=True)
        if familiarity is not Familiarity.SEEN
    ]
    with st.container(gap=None):
        source = f" It comes from: {' · '.join(origin)}" if origin else ""
        st.caption(literal(f"The query, in {corpus.languages[0]}.{source}"))
        highlight(ranking.query, spans, size=1.25 if len(ranking.words) < 30 else 1.05)
    if spans:
        st.caption("The model did not see the marked words in training.")


def winner(ranking: SentenceRanking, right: int | None) -> None:
    """The candidate that the model picked, and the right one if that is another."""
    shown = [ranking.winner] if ranking.outcome is RankingOutcome.PICKED else []
    if right is not None and ranking.candidate(right) not in shown:
        shown.append(ranking.candidate(right))
    for each in shown:
        sentence = f"{_tag(ranking, each, right)}<bdi>{escape(shorten(each.text, 240))}</bdi>"
        st.html(drawing.prose(sentence) + drawing.gloss(each.text, marked=True))


def unranked(texts: Sequence[str]) -> None:
    """The candidates, with no hint of which is right."""
    rows = (
        [str(number), drawing.prose(escape(text)) + drawing.gloss(text)]
        for number, text in enumerate(sorted(texts), start=1)
    )
    table(["", "Candidates, in no order"], rows, text=[1])
    drawing.note_glosses(texts)


def verdict(ranking: SentenceRanking, right: int | None) -> None:
    """Whether the candidate `right` won, and by what margin. `right` is None if unknown."""
    winner = ranking.winner
    margin = ranking.margin(winner.index if right is None else right)
    remaining = sum(each.verdict is not SentenceVerdict.DROPPED for each in ranking.candidates)
    sure = f"Confidence {literal(_percent(winner.probability))}."
    if ranking.outcome is RankingOutcome.NO_EVIDENCE:
        st.warning(
            "**No evidence.** The model knows no word of this query, so there is no pick. "
            "The ranking comes mostly from the lengths."
        )
    elif ranking.outcome is RankingOutcome.TIE:
        tied = sum(each.verdict is SentenceVerdict.TIED for each in ranking.candidates)
        st.warning(f"**A tie.** {tied} candidates share the best score, so there is no pick.")
    elif margin is None or remaining < 2:
        st.info("**One candidate is left**, so it wins with nothing to compare it to.")
    elif right is None:
        st.info(f"**There is a winner.** It scores {margin:.2f} more than the next one. {sure}")
    elif winner.index == right:
        text = f"**Right.** It scores {margin:.2f} more than the best wrong candidate. {sure}"
        st.success(text, icon=":material/check:")
    else:
        place = ranking.candidates.index(ranking.candidate(right)) + 1
        text = f"**Wrong.** The right candidate is number {place}, and {-margin:.2f} behind."
        st.error(f"{text} {sure}", icon=":material/close:")


def candidates(ranking: SentenceRanking, right: int | None) -> None:
    """Each score beside its parts. A part is shaded by how far it lies above its column's least."""
    columns = list(zip(*(each.parts for each in ranking.candidates), strict=True))
    widest = max(max(column) - min(column) for column in columns) or 1.0
    rows = []
    for place, each in enumerate(ranking.candidates, start=1):
        parts = [
            f'<div style="padding:0 .3em;border-radius:.2em;background:'
            f'{palette.tint(palette.ACCENT, round(0.5 * (part - min(column)) / widest, 2))}">'
            f"{part:z.2f}</div>"
            for part, column in zip(each.parts, columns, strict=True)
        ]
        text = (
            '<div style="max-height:4.7em;overflow-y:auto;overflow-wrap:anywhere">'
            f"{_tag(ranking, each, right)}<bdi>{escape(each.text)}</bdi></div>"
        )
        figures = [escape(_percent(each.probability)), f"<b>{each.score:z.2f}</b>"]
        rows.append([str(place), drawing.prose(text) + drawing.gloss(each.text), *figures, *parts])
    titles = [
        f"{'+' if k else '='}&nbsp;{alignments.signal_title(signal)}"
        for k, signal in enumerate(ranking.signals)
    ]
    header = ["#", "Candidate", glossary.term("confidence", "Confidence"), "Score", *titles]
    glossary.markdown(
        "Each score is a sum of [[signals|signal]], which are different kinds of evidence. A "
        "stronger blue shows a signal that helps this candidate more than the others."
    )
    table(header, rows, text=[1], spare=range(len(header) - len(titles), len(header)))
    drawing.note_glosses(each.text for each in ranking.candidates)
    with st.expander("What the columns mean", icon=":material/help:"):
        st.markdown(
            "The best **score** wins. **Confidence** shares 100% among the candidates, by their "
            "scores. The other columns are the signals, each multiplied by its weight. A phone "
            "does not show them.\n"
            + "".join(f"\n- **{signal.title}.** {signal.meaning}" for signal in ranking.signals)
        )


def _percent(probability: float) -> str:
    """Rounding never makes the model look certain."""
    if 0 < probability < 0.001:
        return "<0.1%"
    return ">99.9%" if probability > 0.999 else f"{probability:.1%}"


def _tag(ranking: SentenceRanking, candidate: RankedSentence, right: int | None) -> str:
    if candidate.verdict is SentenceVerdict.DROPPED:
        return mark("dropped", palette.NEUTRAL) + " "
    if candidate.index == right:
        return mark("✓ right", palette.RIGHT) + " "
    if candidate.verdict is SentenceVerdict.TIED:
        return mark("tied", palette.NEUTRAL) + " "
    if candidate is ranking.winner and ranking.outcome is RankingOutcome.PICKED:
        return (mark("picked") if right is None else mark("✗ picked", palette.WRONG)) + " "
    return ""
