"""Correcting one pair's links, and what a person can do with all their corrections."""

from collections.abc import Callable, Mapping, Set

import streamlit as st

from core.bitext import Pair
from core.bitext.aligner import pharaoh
from core.bitext.aligner.gold import GoldLinks, read_gold
from core.bitext.aligner.pharaoh import Link
from core.bitext.correcting import corrections
from core.bitext.correcting.study import LinkStudy, PairOrder
from core.data.exports import for_download
from core.errors import ShowWorkError
from core.storage import store

from .. import controls
from ..text import counted, show_error, stop_on_error
from ..your_data import uploads
from .views import AlignView

_TYPED_LINKS = 20_000  # characters


def on_click(pair: Pair, uncorrected: Set[Link]) -> Callable[[Link], None]:
    """What a click on a link of this pair does."""
    return lambda link: _attempt(lambda: corrections.toggle(pair, link, uncorrected))


def one_pair(pair: Pair, links: Set[Link], *, is_corrected: bool) -> None:
    """Buttons to accept a pair's links as they are, to undo a correction, and to type links."""
    written = pharaoh.write(links)

    def save(text: str) -> None:
        _attempt(lambda: corrections.put([GoldLinks.parse(pair, text)]))

    with st.container(horizontal=True):
        if is_corrected:
            undo = [lambda: corrections.remove([pair])]
            st.button("Undo my correction", on_click=_attempt, args=undo, icon=":material/undo:")
        else:
            st.button(
                "These links are right",
                on_click=save,
                args=[written],
                icon=":material/check:",
                help="Keeps the HMM's links for this pair among your corrections.",
            )
        with st.popover("Type the links", icon=":material/keyboard:"):
            key = f"links.{store.fingerprint([pair.query, pair.translation, written])}"
            about = "`0-2` links the first word to the third word of the other sentence."
            with st.form(f"form.{key}", border=False):
                typed = controls.text_box("Links", _TYPED_LINKS, help=about, value=written, key=key)
                if st.form_submit_button("Save"):
                    with stop_on_error():
                        controls.require_length(typed, _TYPED_LINKS)
                        corrections.put([GoldLinks.parse(pair, typed)])
                    st.rerun()


def all_pairs(
    view: AlignView, study: LinkStudy, corrected: Mapping[int, GoldLinks], place: int | None
) -> None:
    """Where the corrections stand, with buttons to train, download, import and delete."""
    is_trained = corrected == study.steering
    if not corrected and is_trained:
        st.markdown("You have none here yet. Each click is saved at once.")
    elif is_trained:
        st.markdown(
            f"The HMM was trained with your {counted(len(corrected), 'corrected pair')}. That "
            f"changed the links of {counted(len(study.changed), 'other pair')}, of the "
            f"{len(study.text.surveyed):,} that were compared."
        )
    else:
        st.markdown(
            f"You have {counted(len(corrected), 'corrected pair')} here. Train again, and the HMM "
            "will use what you changed to align the other pairs too."
        )

    def train() -> None:
        _attempt(corrections.use_in_training)
        view.update(pair=place)  # the order of the list may change

    def as_file(links: Callable[[], list[GoldLinks]]) -> Callable[[], bytes]:
        return lambda: for_download(corrections.as_tsv(links(), study.text.corpus.languages))

    with st.container(horizontal=True):
        if not is_trained:
            st.button(
                "Train again", on_click=train, type="primary", icon=":material/model_training:"
            )
        elif study.changed:
            controls.button(view, "See the changed pairs", {"order": PairOrder.CHANGED})
        st.download_button(
            "Corrections as gold",
            as_file(lambda: list(corrected.values())),
            "gold.tsv",
            help="A row for each corrected pair: its two sentences and its links.",
            disabled=not corrected,
            on_click="ignore",
            icon=":material/download:",
        )
        st.download_button(
            "All links",
            as_file(lambda: list(study.every_link(corrected))),
            "links.tsv",
            help="A row for every pair, with your links or else the HMM's.",
            on_click="ignore",
            icon=":material/download:",
        )
        with st.popover("Import or delete", icon=":material/more_horiz:"):
            _import(study)
            pairs = [each.pair for each in corrected.values()]
            st.button(
                f"Delete my corrections to {counted(len(pairs), 'pair')}",
                on_click=_attempt,
                args=[lambda: corrections.remove(pairs)],
                disabled=not pairs,
                icon=":material/delete:",
            )


def _import(study: LinkStudy) -> None:
    about = f"A gold file with sentences. You can keep {corrections.MOST_PAIRS:,} corrected pairs."
    file = uploads.file_box("Corrections from a file", key="yours.corrections", help=about)
    if file is None:
        return
    try:
        pairs = study.text.corpus.pairs
        settings = "corrections", study.text.corpus.fingerprint
        found, report = uploads.remembered([file], settings, lambda: read_gold(file, pairs))
    except ShowWorkError as error:
        show_error(error)
        return
    uploads.report(report, key="yours.corrections", summary=f"{counted(len(found), 'pair')}.")
    add = [lambda: corrections.put(found.values())]
    st.button("Use them in place of mine for those pairs", on_click=_attempt, args=add)


def _attempt(change: Callable[[], None]) -> None:
    """Make a change in a callback. If it cannot be stored, the page begins with the reason."""
    try:
        change()
    except ShowWorkError as error:
        show_error(error)
