"""Bringing a file: its box, a preview with the choice of columns, the import report, a name."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import TypeVar

import streamlit as st

from core.data.exports import for_download, to_csv
from core.data.files import Report, Upload
from core.data.previews import preview, relabel
from core.data.tables import Table
from core.errors import ShowWorkError
from core.serving import memory, typed_text
from core.storage import store, workspace
from core.storage.names import ArtefactGroup

from .. import controls, guessing, tables, text

T = TypeVar("T")

SHOWN_ROWS = 5
SHOWN_COLUMNS = 8  # beside those that are chosen
SHOWN_SKIPS = 50
TABLES = (
    "CSV, TSV, a Markdown table, xlsx, JSON, JSON Lines or Parquet. Each may be packed with gzip."
)
_FIRST_ROW = {"Detect it": None, "Column names": True, "Data": False}  # is it a header?
_ENCODINGS = {
    "Detect it": None,
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western (Windows)": "cp1252",
    "Western (Mac)": "mac_roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "big5",
    "Japanese": "cp932",
    "Korean": "cp949",
}


@dataclass(frozen=True)
class Column:
    """A column that a tab wants. `name` is the reader's, in lower case: "question"."""

    name: str
    label: str
    required: bool = True
    help: str | None = None
    is_answer: bool = False  # "Guess first" keeps it out of the preview
    other_names: tuple[str, ...] = ()  # that an optional column may have; it keeps the one found

    def as_found(self, found: Collection[str]) -> "Column":
        """The column under the first of its names that was `found` in a file."""
        names = (self.name, *self.other_names)
        return replace(self, name=next((name for name in names if name in found), self.name))


def file_box(
    label: str, *, key: str, sample: Upload | None = None, help: str | None = None
) -> Upload | None:
    """The uploaded file. Until there is one it is `sample`, which is offered as a template."""
    size = workspace.current().limits.upload_megabytes
    file = st.file_uploader(label, key=key, help=help, max_upload_size=size)
    if file is not None:
        return Upload(file.name, file.getvalue())
    if sample is not None:
        offer_sample(sample, key=key)
    return sample


def files_box(label: str, *, key: str, help: str | None = None) -> list[Upload]:
    """Any number of uploaded files."""
    size = workspace.current().limits.upload_megabytes
    files = st.file_uploader(
        label, key=key, help=help, max_upload_size=size, accept_multiple_files=True
    )
    return [Upload(file.name, file.getvalue()) for file in files]


def offer_sample(sample: Upload, *, key: str) -> None:
    """Say that `sample` stands in for a file, and offer it as a template."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("No file yet, so a small model-written sample stands in.", width="content")
        st.download_button(
            "Download it as a template",
            sample.content,
            sample.name,
            key=f"{key}.template",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def digest(*files: Upload) -> str:
    """For the keys of widgets that must start afresh with each new file."""
    return store.fingerprint(file.digest for file in files)


def remembered(files: Sequence[Upload], settings: Hashable, read: Callable[[], T]) -> T:
    """What `read` makes of `files`, kept between reruns. `settings` is all else it depends on."""
    megabytes = 1 + sum(file.megabytes_when_read for file in files)
    key = "upload", digest(*files), settings, workspace.current().limits
    return memory.keep(key, read, megabytes)


def choose_columns(
    file: Upload,
    columns: Sequence[Column],
    *,
    key: str,
    extras: Sequence[Column] = (),
    reason: str = "",
) -> Table | None:
    """Show the first rows, and let the person say which column is which.

    The table has the chosen columns under the names asked for, and lacks an optional one that was
    not chosen. It is None, with the reason drawn, until the file can be used. Its report is not
    drawn, since a tab may have more to add to it. `extras` are optional columns that are asked
    about only if the file has more columns than `columns`, or one of that name. `reason`
    says why the person is asked. It stands above the rows, and is never repeated as an error.
    """
    key = f"{key}.{digest(file)}"
    required = tuple(column.name for column in columns if column.required)
    optional = tuple(
        name
        for column in (*columns, *extras)
        if not column.required
        for name in (column.name, *column.other_names)
    )
    notice = st.empty()
    if reason:
        notice.info(text.literal(reason))
    rows, pickers = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    header = _FIRST_ROW.get(st.session_state.get(f"{key}.header", ""))
    encoding = _ENCODINGS.get(st.session_state.get(f"{key}.coding", ""))
    key_of_reading = (required, optional, header, encoding)
    choices: dict[str, str | None] = {}
    try:
        seen = remembered(
            [file],
            key_of_reading,
            lambda: preview(file, required, optional, header=header, encoding=encoding),
        )
        columns = [column.as_found(seen.found) for column in columns]
        extras = [extra.as_found(seen.found) for extra in extras]
        is_wide = len(seen.table.columns) > len(columns)
        columns = [*columns, *(extra for extra in extras if is_wide or extra.name in seen.found)]
        for column in columns:
            found = seen.found.get(column.name)
            choices[column.name] = pickers.selectbox(
                column.label,
                seen.table.columns if column.required else (None, *seen.table.columns),
                index=_place(seen.table.columns, found, column.required),
                format_func=lambda name: "(none)" if name is None else name,
                placeholder="Choose a column" if column.required else "(none)",
                help=column.help,
                key=f"{key}.{seen.header}.{encoding}.{column.name}",
                width=170,
            )
        with rows:
            _draw_rows(seen.table, {choices[column.name]: column for column in columns})
        missing = [each.label for each in columns if each.required and not choices[each.name]]
        if missing:
            st.info(f"Say which column is the **{missing[0]}**.", icon=":material/view_column:")
            return None
        settings = (key_of_reading, tuple(choices.items()))
        return remembered([file], settings, lambda: relabel(seen.table, choices))
    except ShowWorkError as error:
        if str(error) == reason:
            notice.empty()
        with rows:
            text.show_error(error)
        return None
    finally:
        with pickers.popover("Read it differently", icon=":material/tune:"):
            st.radio("The first row holds", _FIRST_ROW, key=f"{key}.header", horizontal=True)
            st.selectbox("Encoding", _ENCODINGS, key=f"{key}.coding")


def report(found: Report, *, key: str, summary: str = "") -> None:
    """The import report: `summary` (plain text), what was assumed, and what was skipped by line."""
    count = len(found.skipped)
    if not count:
        st.caption(f":green[:material/check_circle:] {text.literal(summary)} Nothing was skipped.")
    notes = [text.literal(f"{found.name}: {note}") for note in found.notes]
    if notes:
        st.caption("  \n".join(f":material/info: {note}" for note in notes))
    if not count:
        return
    title = f"{text.literal(summary)} Import report: {text.counted(count, found.unit)} skipped"
    with st.expander(title.strip(), expanded=count <= 5, icon=":material/warning:"):
        shown = [(str(skip.line), escape(skip.reason)) for skip in found.skipped[:SHOWN_SKIPS]]
        with st.container(height=300 if count > 8 else "content", border=False):
            tables.table((found.unit.title(), "Why"), shown, text={1})
        if count > SHOWN_SKIPS:
            st.caption(f"These are the first {SHOWN_SKIPS}. The download has them all.")
        st.download_button(
            "Download the report",
            lambda: _report_csv(found),
            "import-report.csv",
            key=f"{key}.report",
            on_click="ignore",
            icon=":material/download:",
        )


def suggested_name(file: Upload, group: ArtefactGroup) -> str:
    """A name in `group` for what is made from `file`."""
    return group.suggest_name(Path(file.name).stem)


def name_box(
    label: str,
    group: ArtefactGroup,
    default: str,
    *,
    key: str,
    same: Callable[[str], bool] = lambda name: False,
) -> str | None:
    """A name for a new set, model or run in `group`; None until it can be used.

    Replacing one of the person's own must be ticked, unless `same(name)` says that it would not
    change.
    """
    box = f"{key}.{default}"
    name = controls.text_box(label, typed_text.NAME, value=default, key=box, width=280).strip()
    try:
        group.check_name(name)
        if group.exists(name) and not same(name):
            return name if agrees_to_replace(group, name, key=key) else None
    except ShowWorkError as error:
        text.show_error(error)
        return None
    return name


def agrees_to_replace(group: ArtefactGroup, name: str, *, key: str) -> bool:
    """The tick is for what the name holds now, so it is asked for again after each change."""
    asked = f"Replace the {text.literal(name)} that I have already"
    loss = group.loss_on_replacing(name)
    if loss:
        st.caption(f":material/warning: {text.literal(loss)}")
    return st.checkbox(asked, key=f"{key}.{group.identity(name)}")


def _report_csv(found: Report) -> bytes:
    lines = [(None, note) for note in found.notes] + [(s.line, s.reason) for s in found.skipped]
    return for_download(to_csv((found.unit, "why"), lines))


def _place(columns: Sequence[str], found: str | None, required: bool) -> int | None:
    if found is None:
        return None if required else 0
    return columns.index(found) if required else columns.index(found) + 1  # after "(none)"


def _draw_rows(table: Table, roles: dict[str | None, Column]) -> None:
    spare = [name for name in table.columns if name not in roles][:SHOWN_COLUMNS]
    shown = [name for name in table.columns if name in roles or name in spare]

    def cell(name: str, content: str) -> str:
        if guessing.is_on() and name in roles and roles[name].is_answer:
            return "<i>hidden</i>"
        return escape(text.shorten(content, 160))

    header = [_heading(name, roles.get(name)) for name in shown]
    rows = [
        [str(row.line), *(cell(name, row[name]) for name in shown)]
        for row in table.rows[:SHOWN_ROWS]
    ]
    header.insert(0, table.report.unit.title())
    tables.table(header, rows, text=range(1, len(header)), stacked=True)


def _heading(name: str, role: Column | None) -> str:
    if role is None:
        return escape(name)
    if role.label.lower() == name:
        return text.mark(role.label)
    return f"{text.mark(role.label)} {escape(name)}"
