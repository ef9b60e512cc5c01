"""A person's tags and notes, and taking cases and notes away as files."""

import streamlit as st

from core.data.exports import for_download
from core.errors import ShowWorkError
from core.inspection import report
from core.inspection.catalogue import RunKey
from core.inspection.views import NOTED, CaseView
from core.inspection.worksheet import WorksheetHeading, worksheet
from core.serving import typed_text
from core.storage import notes, workspace
from core.storage.notes import CaseKey, Note, Notes

from .. import controls, text
from .views import ErrorsView

SUGGESTED_TAGS = ("for class", "label is wrong", "unclear wording")
_REFUSED = "notes.refused"  # a note that could not be saved: its case, itself and the reason
_IMPORT = "notes.import"
_UPLOADS = "notes.uploads"


def editor(view: ErrorsView, key: RunKey, id: str, everything: Notes) -> None:
    """The tags and the note of the case `id`, which are saved as they change."""
    place = CaseKey(key.subject, key.dataset, id)
    note, failure = everything.get(place, Note()), None
    refused = st.session_state.get(_REFUSED)
    if refused and refused[0] == place:  # what was typed stays, so that it can be corrected
        _, note, failure = refused
    tags_key, text_key = f"notes.tags.{place}", f"notes.text.{place}"
    st.session_state.update({tags_key: list(note.tags), text_key: note.text})

    def save() -> None:
        typed = Note.tidy(st.session_state[tags_key], st.session_state[text_key])
        try:
            typed_text.check(typed.text, typed_text.NOTE)
            for tag in set(typed.tags) - set(everything.get(place, Note()).tags):
                typed_text.check(tag, typed_text.NAME)
            notes.put(place, typed)
        except ShowWorkError as error:
            st.session_state[_REFUSED] = place, typed, error
        else:
            st.session_state.pop(_REFUSED, None)
            st.toast("Saved", icon=":material/check:", duration=2)
            _stay_on(view, place)

    used = {tag for each in (*everything.values(), note) for tag in each.tags}
    tags, words = st.columns([2, 3])
    tags.multiselect(
        "Your tags for this case",
        sorted({*SUGGESTED_TAGS, *used}),
        key=tags_key,
        accept_new_options=True,
        help=f"A tag has up to {typed_text.NAME} characters.",
        placeholder="Choose a tag, or type a new one",
        on_change=save,
    )
    with words:
        controls.text_box(
            "Your note",
            typed_text.NOTE,
            key=text_key,
            height="content",
            placeholder="It is saved when you leave the box, and shows for every model.",
            on_change=save,
        )
    if failure:
        text.show_error(failure)


def _stay_on(view: ErrorsView, place: CaseKey) -> None:
    """Keep the case open, and let go of a tag or a list that its note was the last of."""
    left = notes.on_set(notes.load(), place.subject, place.set)
    changes: dict[str, object] = {"case": place.id}
    if not any(view.tag in note.tags for note in left.values()):
        changes["tag"] = None
    if not left and view.show == NOTED:
        changes["show"] = None
    view.update(**changes)


def exports(case_view: CaseView, show: str, everything: Notes) -> None:
    """The downloads of the list `show` and of all notes, and the import of notes.

    The downloads open in a dialog. A click leaves the note's box, which saves the note and redraws
    the page, and a download button on the page itself would lose that click or miss that note.
    """
    st.subheader("Download", anchor=False)
    with st.container(horizontal=True):
        if st.button("Cases, worksheet or notes", icon=":material/download:"):
            _downloads(case_view, show, everything)
        with st.popover("Import notes", icon=":material/upload:"):
            _importer()


@st.dialog("Download")
def _downloads(case_view: CaseView, show: str, everything: Notes) -> None:
    cases, rows, run = case_view.cases, case_view.lists[show], case_view.cases.run
    heading = WorksheetHeading.of(cases)

    def as_csv() -> bytes:
        return for_download(report.csv(cases, rows, case_view.notes))

    def as_worksheet() -> bytes:
        return worksheet(case_view, rows.index, heading).encode(errors="replace")

    stem = f"{run.subject}-{run.dataset}-{run.model}-{show}"
    listed = text.counted(len(rows), "case")
    st.download_button(
        f"{listed} as CSV",
        workspace.bound(as_csv),
        f"{stem}.csv",
        "text/csv",
        icon=":material/table:",
        on_click="ignore",
        disabled=rows.empty,
    )
    st.download_button(
        f"{listed} as a worksheet",
        workspace.bound(as_worksheet),
        f"{stem}.html",
        "text/html",
        icon=":material/school:",
        on_click="ignore",
        disabled=rows.empty,
    )
    st.caption(
        "A worksheet is one HTML file for a class, with the answers folded away. To pick its cases "
        "one by one, tag them, and choose that tag above the table."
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


def _importer() -> None:
    key = f"notes.file.{st.session_state.get(_UPLOADS, 0)}"

    def merge() -> None:
        file = st.session_state[key]
        if file is None:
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
