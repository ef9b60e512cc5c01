"""An alignment heatmap, and what a click on one of its cells opens."""

from html import escape

import streamlit as st

from core.bitext import Alignment, Links, Side, UnknownWordError
from core.bitext.subword import Subword
from core.charts import bitext as charts

from . import entries, nahuatl, navigation
from .nahuatl import LANGUAGES
from .tables import table
from .text import literal

_WINDOW = 45  # words of a long sentence that are shown at once


def direction_choice() -> Side:
    """Which side's words are shared out."""
    choice = st.segmented_control(
        "Direction",
        ["forward", "reverse"],
        default="forward",
        required=True,
        key="direction",
        bind="query-params",
        help="Forward shares each Nahuatl word among the Spanish ones. Reverse does the opposite.",
    )
    return Side.CANDIDATE if choice == "reverse" else Side.QUERY


def heatmap(alignment: Alignment, side: Side, name: str) -> None:
    """Draw it. `name` tells it from the page's other heatmaps, in the address."""
    if not all(alignment.words):
        st.caption("This sentence has no words to align.")
        return
    cell = _cell(alignment, name)
    key = f"heatmap.{name}.{hash(alignment.pair)}.{side}"
    windows = [_window(len(alignment.words[s]), LANGUAGES[s], f"{key}.{s}") for s in Side]
    key += f".{cell}"

    def remember() -> None:
        for point in st.session_state[key].selection.get(charts.CLICK) or []:
            nahuatl.go(cell=f"{name}_{point['i']}_{point['j']}")

    chart = charts.heatmap(alignment, side, LANGUAGES, windows, cell)
    st.altair_chart(chart, key=key, on_select=remember, width="stretch")


def pharaoh(alignment: Alignment) -> None:
    lines = (f"{kind:<13}{alignment.pharaoh(kind)}" for kind in Links)
    st.code("\n".join(lines), language=None, wrap_lines=True)


def opened_cell(model_name: str, alignment: Alignment, side: Side, name: str) -> None:
    """If a cell of the heatmap `name` is chosen: its pieces, its lexicon entry, its evidence."""
    if (cell := _cell(alignment, name)) is None or cell[side] == charts.NULL:
        return
    target = alignment.words[side][cell[side]]
    share = alignment.shares[side][cell[side], cell[side.other] + 1]
    with st.container(border=True):
        if cell[side.other] == charts.NULL:
            st.markdown(
                f"**{literal(target.text)}** owes {share:.0%} to NULL, which stands for no word. "
                "It takes what the other sentence does not explain: particles, and unseen words."
            )
            return
        source = alignment.words[side.other][cell[side.other]]
        st.markdown(f"**{literal(target.text)}** owes {share:.0%} to **{literal(source.text)}**.")
        scorer, lexicon = nahuatl.model(model_name).scorer, nahuatl.lexicon(model_name)
        left, right = st.columns(2) if isinstance(scorer, Subword) else (None, st.container())
        if left and isinstance(scorer, Subword):
            with left:
                _pieces(scorer, alignment, cell, side)
        if source.is_punctuation:
            right.caption("Punctuation has no lexicon entry.")
            return
        with right:
            try:
                with st.spinner("Reading the training pairs…"):
                    entry = lexicon.look_up(source.text, side.other)
            except UnknownWordError as error:
                st.info(literal(str(error)))
                return
            st.caption(f"The lexicon entry of {literal(entry.word)}")
            entries.translations(entry, best=4)
        address = {"word": entry.word, "language": LANGUAGES[side.other], "lexicon": model_name}
        if translation := entry.with_form(target.key):
            st.caption(f"Training pairs that link it to {literal(translation.word)}")
            entries.evidence(lexicon, entry, translation, None, best=3)
            address["translation"] = str(entry.translations.index(translation))
        else:
            st.caption("No training pair links these two whole words.")
        navigation.link("lexicon", f"Open {literal(entry.word)} in the Lexicon", **address)


def _pieces(scorer: Subword, alignment: Alignment, cell: tuple[int, int], side: Side) -> None:
    target, source = (alignment.words[s][cell[s]] for s in (side, side.other))
    links = scorer.links(target, source, side)
    st.caption(f"Its pieces, folded to {literal(target.key)} and {literal(source.key)}")
    if not links:
        st.markdown("No piece of one word is linked to a piece of the other.")
        return
    mine, theirs = LANGUAGES[side], LANGUAGES[side.other]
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
    more = f"{len(links) - 6} weaker links are not shown. " * (len(links) > 6)
    st.caption(f"{more}Lift is t over chance; \\< and \\> mark the ends of a word.")


def _cell(alignment: Alignment, name: str) -> tuple[int, int] | None:
    owner, *places = st.query_params.get("cell", "").split("_")
    try:
        i, j = map(int, places)
    except ValueError:
        return None
    inside = all(charts.NULL <= p < len(w) for p, w in zip((i, j), alignment.words, strict=True))
    return (i, j) if owner == name and inside else None


def _window(words: int, language: str, key: str) -> range:
    if words <= _WINDOW:
        return range(words)
    label = f"{language} words from (of {words:,}; {_WINDOW} are shown)"
    first = st.slider(label, 1, words - _WINDOW + 1, key=key)
    return range(first - 1, first - 1 + _WINDOW)
