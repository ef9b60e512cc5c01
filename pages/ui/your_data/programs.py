"""The Your data tab for MathQA: bring problems, then solve, inspect or annotate them."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core import model_names
from core.data.exports import to_csv
from core.data.files import Upload
from core.errors import InputError
from core.programs import tasks
from core.programs.datasets import files, lookup, sets
from core.programs.datasets.layouts import Layout, option_columns
from core.programs.datasets.problems import ProblemSplit
from core.programs.models import catalogue
from core.programs.solution import ProgramModel
from core.storage import workspace

from .. import datasets, navigation
from ..programs import drawing
from . import jobs, uploads
from .uploads import Column
from .views import YourDataView

KEY = "yours.programs"


def draw(view: YourDataView) -> None:
    """Bring problems, then solve them or keep them as a set."""
    st.markdown(
        "Bring MathQA's or AQuA's JSON, or a table with a problem in each row. Options may stand "
        "in one column or in several. With answers, you can inspect the model's errors too.",
        width=820,
    )
    file = uploads.file_box("Problems", key=f"{KEY}.file", sample=_sample(), help=uploads.TABLES)
    sheet = _read(file) if file else None
    if file is None or sheet is None:
        return
    uploads.report(sheet.report, key=KEY, summary=sheet.summary)

    st.subheader("Solve or annotate", anchor=False)
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=280):
            name = uploads.name_box(
                "Name of this set",
                sets.STORE,
                uploads.suggested_name(file, sets.STORE),
                key=f"{KEY}.name",
                same=lambda name: sets.STORE.holds(name, sheet),
            )
        with st.container(width=280):
            model = st.selectbox(
                "Model",
                catalogue.STORE.model_names(),
                format_func=partial(model_names.with_key, "programs"),
                key=f"{KEY}.model",
            )
            st.caption(drawing.about_model(model))
    ready = jobs.within_limit(len(sheet.problems), workspace.current().limits.problems, "problems")
    if model == ProgramModel.NEIGHBOURS and not ProblemSplit.TRAIN.available:
        ready &= datasets.offer_download("mathqa", "This model needs its training problems.")
    with st.container(horizontal=True, vertical_alignment="center"):
        solve = st.button(
            "Solve them all",
            type="primary",
            icon=":material/play_arrow:",
            disabled=not (name and ready),
        )
        about = "To step through the problems, or annotate them, without solving them all."
        keep = st.button("Only keep the set", disabled=not name, help=about)
    if name and (solve or keep):
        sets.STORE.save(name, sheet)
    if name and solve:
        title = f"Solve {name} with {model}"
        jobs.start(tasks.solve, title, {"dataset": name, "model": model})
    if name and sets.STORE.holds(name, sheet):
        first = lookup.opening(name)
        with st.container(horizontal=True):
            navigation.link("programs", "Open the set in Programs", problem=first)
            navigation.link("workbench", "Open the set in the Workbench", problem=first)


def _read(file: Upload) -> files.ProblemFile | None:
    named = uploads.remembered([file], "layout", lambda: _layout(file))
    columns = (
        Column("question", "Problem"),
        Column(named.options, "Options", False, "All in one cell: `a) 12, b) 15` or `12; 15`."),
        Column(
            named.answer,
            "Answer",
            False,
            "A letter, an option's text, or a number.",
            is_answer=True,
        ),
        Column(named.program, "Gold program", False, "Such as `add(n0,n1)`.", is_answer=True),
        Column("id", "ID", False, "It is copied to the answers."),
    )
    table = uploads.choose_columns(file, columns, key=KEY)
    if table is None:
        return None
    taken = {column.name for column in columns}
    spare = [name for name in table.columns if name not in taken]
    spread = []
    if named.options not in table.columns and len(spare) > 1:
        spread = st.multiselect(
            "Or options in columns of their own, in the order a, b, c, …",
            spare,
            option_columns(table),
            placeholder="None",
            key=f"{KEY}.{uploads.digest(file)}.{spare}",
            width=620,
        )
    nested = named.nested if named.program in table.columns else ""
    layout = replace(named, nested=nested, spread=tuple(spread))
    with st.spinner("Checking the problems…"):
        return uploads.remembered(
            [file], (table.token, layout), lambda: files.sheet_of(table, layout)
        )


def _layout(file: Upload) -> Layout:
    try:
        return Layout.of(files.open_table(file))
    except InputError:
        return Layout()  # the preview says what is wrong, and lets the columns be chosen


def _sample() -> Upload:
    rows = (
        [k, problem.text, *(option.text for option in problem.options), problem.correct]
        for k, problem in enumerate(sets.problems(ProblemSplit.EXAMPLES)[:8], start=1)
    )
    return Upload("worksheet.csv", to_csv(["ID", "Problem", *"ABCDE", "Answer"], rows).encode())
