"""An alignment heatmap, and what a click on one of its cells opens."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from core.bitext import Side
from core.bitext.alignment import Alignment, Links
from core.bitext.lexicon.entries import WordError
from core.bitext.models.base import Scorer, Signal
from core.bitext.models.kinds import Capability
from core.charts import bitext as charts

from .. import clicks, controls, glossary, navigation
from ..address import Changes
from ..tables import table
from ..text import literal
from . import entries, loaders
from .views import CorpusView

BESIDE_OTHERS = 16
"""The words across, up to which a heatmap can share its row."""

_WINDOW = 40  # words of a long sentence that are shown at once


def signal_title(signal: Signal) -> str:
    """HTML for a signal's title, which tells its meaning when pointed at."""
    return glossary.explained(signal.title, signal.meaning)


def direction(view: CorpusView) -> Side:
    """The side whose words are shared out, by the view's `direction`."""
    return Side.CANDIDATE if view.value("direction") == "reverse" else Side.QUERY


def direction_choice(view: CorpusView, languages: Sequence[str]) -> Side:
    """Draw the choice of the direction. Returns the side whose words are shared out."""
    first, second = map(literal, languages)
    about = f"Forward shares each {first} word among the {second} ones. Reverse does the opposite."
    controls.segments(view, "direction", "Direction", ["forward", "reverse"], help=about)
    return direction(view)


def heatmap(view: CorpusView, alignment: Alignment, side: Side, name: str) -> None:
    """Draw it. `name` tells it from the page's other heatmaps, in the address."""
    if not all(alignment.words):
        st.caption("This sentence has no words to align.")
        return

    def open_cell(point: Mapping[str, int]) -> Changes:
        return {"cell": f"{name}_{point['i']}_{point['j']}"}

    windows = _windows(view, alignment, name)
    chart = charts.heatmap(alignment, side, windows, _cell(view, alignment, name))
    with st.container(horizontal=True, wrap=False):  # cells keep their size, and it scrolls
        clicks.chart(view, chart, open_cell, key=f"heatmap.{name}", width="content")


def pharaoh(alignment: Alignment) -> None:
    """The two sentences, then the links of each kind, as `i-j` for word i and word j."""
    lines = [alignment.pair.spaced().text(side) for side in Side]
    lines += [f"{kind:<13}{alignment.pharaoh(kind, as_spaced=True)}" for kind in Links]
    st.code("\n".join(lines), language=None, wrap_lines=True)


def opened_cell(
    view: CorpusView, model_name: str, alignment: Alignment, side: Side, name: str
) -> None:
    """If a cell of the heatmap `name` is chosen: its pieces, its lexicon entry, its evidence."""
    cell = _cell(view, alignment, name)
    if cell is None or cell[side] == charts.NULL:
        return
    target = alignment.words[side][cell[side]]
    share = alignment.share(side, cell[side], cell[side.other])
    with st.container(border=True):
        if cell[side.other] == charts.NULL:
            st.markdown(
                f"The model links {share:.0%} of **{literal(target.text)}** to NULL, which stands "
                "for no word. NULL gets the words that the other sentence does not explain."
            )
            return
        source = alignment.words[side.other][cell[side.other]]
        st.markdown(
            f"The model links {share:.0%} of **{literal(target.text)}** "
            f"to **{literal(source.text)}**."
        )
        scorer = loaders.model(model_name).scorer
        if Capability.LEXICON not in scorer.capabilities:
            return
        lexicon = loaders.lexicon(model_name)
        has_pieces = Capability.PIECE_LINKS in scorer.capabilities
        left, right = st.columns(2) if has_pieces else (None, st.container())
        if left:
            with left:
                _pieces(scorer, alignment, cell, side)
        if source.is_punctuation:
            right.caption("Punctuation has no lexicon entry.")
            return
        with right:
            try:
                with st.spinner("Reading the training pairs…"):
                    entry = lexicon.look_up(source.text, side.other)
            except WordError as error:
                st.info(literal(error.problem))
                return
            st.caption(f"The lexicon entry of {literal(entry.word)}")
            entries.translations(entry, best=4)
        link = {
            "word": entry.word,
            "language": alignment.languages[side.other],
            "model": model_name,
        }
        place = entry.translations.place_of(target.key)
        if place is not None:
            translation = entry.translations[place]
            st.caption(f"Training pairs that link it to {literal(translation.word)}")
            entries.evidence(lexicon, entry, translation, None, best=3)
            link["translation"] = str(place)
        else:
            st.caption("No training pair links these two whole words.")
        navigation.link("lexicon", f"Open {literal(entry.word)} in the Lexicon", **link)


def _pieces(scorer: Scorer, alignment: Alignment, cell: tuple[int, int], side: Side) -> None:
    target, source = (alignment.words[s][cell[s]] for s in (side, side.other))
    links = scorer.piece_links(target, source, side)
    glossary.caption(
        f"The [[subwords|subword]] of the two words, which the model spells {literal(target.key)} "
        f"and {literal(source.key)}"
    )
    if not links:
        st.markdown("No piece of one word is linked to a piece of the other.")
        return
    mine, theirs = (escape(alignment.languages[each]) for each in (side, side.other))
    rows = [
        [
            *(f"<code>{escape(piece)}</code>" for piece in (link.target, link.source)),
            f"{link.probability:.3f}",
            f"{link.lift:,.0f}×" if link.lift >= 10 else f"{link.lift:.1f}×",
            f"{link.share:.0%}",
        ]
        for link in links[:6]
    ]
    table([mine, theirs, f"t({mine}&nbsp;|&nbsp;{theirs})", "Lift", "Part"], rows, text=[0, 1])
    more = f"{len(links) - 6} weaker links are not shown. " if len(links) > 6 else ""
    st.caption(
        f"{more}**t** is the probability that the second piece is translated by the first. "
        "**Lift** says how many times higher than usual that is. **Part** is its share of this "
        "cell. \\< and \\> mark the ends of a word."
    )


def _cell(view: CorpusView, alignment: Alignment, name: str) -> tuple[int, int] | None:
    owner, *places = (view.value("cell") or "").split("_")
    try:
        i, j = map(int, places)
    except ValueError:
        return None
    inside = all(charts.NULL <= p < len(w) for p, w in zip((i, j), alignment.words, strict=True))
    return (i, j) if owner == name and inside else None


def _windows(view: CorpusView, alignment: Alignment, name: str) -> list[range]:
    """By side, the words to show: those of long sentences, the same part of the way along."""
    windows, share = [], 0.0
    for side, way in zip(Side, ("down", "across"), strict=True):
        count = len(alignment.words[side])
        spare, start = max(count - _WINDOW, 0), 0
        if spare:
            label = f"{literal(alignment.languages[side])}: {_WINDOW} of {count:,} words, from word"
            firsts, usual = range(1, spare + 2), round(share * spare) + 1
            start = controls.slider(view, f"{name.lower()}_{way}", label, firsts, usual) - 1
            share = start / spare
        windows.append(range(start, min(start + _WINDOW, count)))
    return windows
