"""The parts of the Retrieval page that show one ranking."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from core import bitext
from core.bitext.alignment import Alignment
from core.bitext.datasets import limits
from core.bitext.models.base import Familiarity, RetrievalModel, Scorer
from core.bitext.ranking import RankedSentence, RankingOutcome, SentenceRanking, SentenceVerdict
from core.charts import bitext as charts
from core.charts import palette

from .. import controls
from ..tables import table
from ..text import Span, highlight, literal, mark, shorten, show
from . import alignments, drawing
from .views import RetrievalView


def query(ranking: SentenceRanking, origin: Sequence[str]) -> None:
    """The query, with the words marked that training never saw."""
    spans = [
        Span(word.start, word.end, palette.NEUTRAL, "unseen", familiarity.value)
        for word, familiarity in zip(ranking.words, ranking.familiarity, strict=True)
        if familiarity is not Familiarity.SEEN
    ]
    highlight(ranking.query, spans, size=1.4 if len(ranking.words) < 30 else 1.05)
    notes = [literal(part) for part in origin]
    if spans:
        notes.append("Training never saw the marked words.")
    if notes:
        st.caption(" · ".join(notes))


def unranked(texts: Sequence[str]) -> None:
    """The candidates, with no hint of which is right."""
    rows = ([f"{k}", drawing.prose(escape(text))] for k, text in enumerate(sorted(texts), start=1))
    table(["", "Candidate, in no order of merit"], rows, text=[1])


def verdict(ranking: SentenceRanking, right: int | None) -> None:
    """Whether the candidate `right` won, and by what margin. `right` is None if unknown."""
    winner = ranking.winner
    margin = ranking.margin(winner.index if right is None else right)
    alone = (
        margin is None
        or sum(c.verdict is not SentenceVerdict.DROPPED for c in ranking.candidates) < 2
    )
    sure = f"Confidence {literal(_percent(winner.probability))}."
    if ranking.outcome is RankingOutcome.NO_EVIDENCE:
        st.warning(
            "**No evidence.** The model knows no word of this query, so there is no pick. "
            "The order below comes from little more than length."
        )
    elif ranking.outcome is RankingOutcome.TIE:
        tied = sum(each.verdict is SentenceVerdict.TIED for each in ranking.candidates)
        st.warning(f"**A tie.** {tied} candidates share the best score, so there is no pick.")
    elif alone:
        st.info("**One candidate is left**, so it wins with nothing to compare it to.")
    elif right is None:
        st.info(f"**The first candidate below wins**, by a margin of {margin:.2f}. {sure}")
    elif winner.index == right:
        text = f"**Right**, by a margin of {margin:+.2f} over the best wrong candidate. {sure}"
        st.success(text, icon=":material/check:")
    else:
        place = ranking.candidates.index(ranking.candidate(right)) + 1
        text = f"**Wrong.** The right candidate is number {place}, with a margin of {margin:+.2f}."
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
        rows.append([str(place), drawing.prose(text), *figures, *parts])
    titles = [
        f"{'+' if k else '='}&nbsp;{alignments.signal_title(signal)}"
        for k, signal in enumerate(ranking.signals)
    ]
    header = ["#", "Candidate", "Chance", "Score", *titles]
    table(header, rows, text=[1], spare=range(len(header) - len(titles), len(header)))
    with st.expander("What the columns mean", icon=":material/help:"):
        st.markdown(
            "The best **score** wins, and its **margin** is its lead over the next. **Chance**, or "
            "confidence, shares 100% among the candidates by their scores. The other columns "
            "(not shown on a phone) are the signals, each times its weight:\n"
            + "".join(f"\n- **{signal.title}.** {signal.meaning}" for signal in ranking.signals)
        )


def pair_choice(
    view: RetrievalView, ranking: SentenceRanking, right: int | None
) -> tuple[int, int]:
    """Two candidates to compare: at first the right one, or the winner, and its closest rival."""
    labels = {}
    for place, each in enumerate(ranking.candidates, start=1):
        tick = " ✓" if each.index == right else ""
        labels[each.index] = f"#{place}{tick} {shorten(each.text)}"
    left, other = st.columns(2)
    with left:
        a = controls.select(
            view, "a", "A", labels, ranking.winner.index if right is None else right
        )
    with other:
        b = controls.select(view, "b", "B", labels, (ranking.rival(a) or ranking.winner).index)
    return a, b


def waterfall(model: RetrievalModel, ranking: SentenceRanking, a: int, b: int) -> None:
    """The gap between the scores of `a` and `b`, split by word and by signal."""
    if a == b:
        st.caption("A and B are the same candidate, so there is no difference to explain.")
        return
    gap = bitext.gap(model, ranking, a, b)
    by_word, by_signal = st.columns(2)
    for column, title, steps in (
        (by_word, "By query word, then the signals of the whole sentence", gap.by_word),
        (by_signal, "By signal", gap.by_signal),
    ):
        column.caption(title)
        column.vega_lite_chart(charts.waterfall(steps, ("A", "B")), width="stretch")


def heatmaps(
    view: RetrievalView,
    model_name: str,
    model: RetrievalModel,
    ranking: SentenceRanking,
    a: int,
    b: int,
) -> list[Alignment]:
    """Draw how the query aligns with `a` and with `b`, and return those alignments."""
    side = alignments.direction_choice(view, model.corpus.languages)
    shown = {"A": a} if a == b else {"A": a, "B": b}
    texts = {name: ranking.candidate(index).text for name, index in shown.items()}
    limits.check_alignments(bitext.Pair(ranking.query, text) for text in texts.values())
    aligned = {name: bitext.align(model, ranking.query, text) for name, text in texts.items()}
    narrow = all(len(each.words[1]) <= alignments.BESIDE_OTHERS for each in aligned.values())
    slots = st.columns(2) if narrow else [st.container(), st.container()]
    for slot, (name, alignment) in zip(slots, aligned.items(), strict=False):
        with slot:
            show(
                f"{name} · {shorten(alignment.pair.translation, 48 if narrow else 110)}",
                muted=True,
            )
            alignments.heatmap(view, alignment, side, name)
    for name, alignment in aligned.items():
        alignments.opened_cell(view, model_name, alignment, side, name)
    return list(aligned.values())


def shreds(
    scorer: Scorer, languages: Sequence[str], ranking: SentenceRanking, a: int, b: int
) -> None:
    """How a pretrained encoder cuts the query, `a` and `b` into tokens."""
    texts = ranking.query, ranking.candidate(a).text, ranking.candidate(b).text
    first, second = map(literal, languages)
    for label, text in zip((first, f"{second}, A", f"{second}, B"), texts, strict=True):
        words = scorer.encoder_tokens(text)
        if words:
            st.caption(f"{label}: {sum(map(len, words)) / len(words):.1f} tokens a word")
            html = (
                "".join(mark(token, palette.series(k % 2)) for k, token in enumerate(word))
                for word in words
            )
            st.html(f'<div style="line-height:2.2;word-spacing:.7em">{" ".join(html)}</div>')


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
