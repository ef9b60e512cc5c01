"""A person's tags and notes, and taking cases and notes away as files."""

import streamlit as st

from core.data.exports import for_download
from core.errors import ShowWorkError
from core.inspection import report
from core.inspection.catalogue import RunKey
from core.inspection.views import NOTED, CaseView
from core.inspection.worksheet import WorksheetHeading, worksheet
from core.storage import notes
from core.storage.notes import CaseKey, Note, Notes

from .. import old_address as address
from .. import text

SUGGESTED_TAGS = ("for class", "label is wrong", "unclear wording")
_FAILURE, _IMPORT, _UPLOADS = "notes.failure", "notes.import", "notes.uploads"


def editor(key: RunKey, id: str, everything: Notes) -> None:
    place = CaseKey(key.subject, key.dataset, id)
    note = everything.get(place, Note())
    tags_key, text_key = f"notes.tags.{place}", f"notes.text.{place}"
    if (failure := st.session_state.pop(_FAILURE, None)) is None:  # else what was typed stays
        st.session_state.update({tags_key: list(note.tags), text_key: note.text})

    def save() -> None:
        try:
            notes.put(place, Note.tidy(st.session_state[tags_key], st.session_state[text_key]))
        except ShowWorkError as error:
            st.session_state[_FAILURE] = error
        else:
            st.toast("Saved", icon=":material/check:", duration=2)
            _stay_on(place)

    tags, words = st.columns([2, 3])
    tags.multiselect(
        "Your tags for this case",
        sorted({*SUGGESTED_TAGS, *(tag for each in everything.values() for tag in each.tags)}),
        key=tags_key,
        accept_new_options=True,
        placeholder="Choose a tag, or type a new one",
        on_change=save,
    )
    words.text_area(
        "Your note",
        key=text_key,
        height="content",
        placeholder="It is saved when you leave the box, and shows for every model.",
        on_change=save,
    )
    if failure:
        text.show_error(failure)


def _stay_on(place: CaseKey) -> None:
    """Keep the case open, and let go of a tag or a list that its note was the last of."""
    left, query = notes.on_set(notes.load(), place.subject, place.set), st.query_params
    address.put(case=query.get("case", place.id))
    if not any(query.get("tag") in note.tags for note in left.values()):
        address.put(tag=None)
    if not left and query.get("show") == NOTED:
        address.put(show=None)


def exports(view: CaseView, show: str, everything: Notes) -> None:
    cases, rows, run = view.cases, view.lists[show], view.cases.run
    st.subheader("Take it with you", anchor=False)
    stem, heading = f"{run.subject}-{run.dataset}-{run.model}-{show}", WorksheetHeading.of(cases)
    listed = f"{len(rows):,} case{'s' * (len(rows) != 1)}"
    with st.container(horizontal=True):
        st.download_button(
            f"{listed} as CSV",
            lambda: for_download(report.csv(cases, rows, view.notes)),
            f"{stem}.csv",
            "text/csv",
            icon=":material/table:",
            on_click="ignore",
            disabled=rows.empty,
        )
        st.download_button(
            f"{listed} as a worksheet",
            lambda: worksheet(view, rows.index, heading).encode(errors="replace"),
            f"{stem}.html",
            "text/html",
            icon=":material/school:",
            on_click="ignore",
            disabled=rows.empty,
            help="One HTML file for a class, with the answers folded away. To pick its cases one "
            "by one, tag them, and choose that tag above the table.",
        )
        st.download_button(
            f"Export notes ({len(everything):,})",
            lambda: notes.write(everything),
            "notes.json",
            "application/json",
            icon=":material/download:",
            on_click="ignore",
            disabled=not everything,
        )
        with st.popover("Import notes", icon=":material/upload:"):
            _importer()


def _importer() -> None:
    key = f"notes.file.{st.session_state.get(_UPLOADS, 0)}"

    def merge() -> None:
        if (file := st.session_state[key]) is None:
            return
        st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1  # empties the box
        try:
            st.session_state[_IMPORT] = notes.merge(notes.read(file.getvalue(), file.name))
        except ShowWorkError as error:
            st.session_state[_IMPORT] = error

    st.file_uploader(
        "A file of exported notes. It is merged with yours, and nothing is overwritten.",
        "json",
        key=key,
        on_change=merge,
        max_upload_size=notes.MAX_BYTES // 1_000_000,
    )
    result = st.session_state.pop(_IMPORT, None)
    if isinstance(result, ShowWorkError):
        text.show_error(result)
    elif result:
        st.success(
            f"Imported: {result.added:,} new, {result.merged:,} merged with yours, "
            f"{result.unchanged:,} already here."
        )
