"""The Your data tab for MathQA: bring problems, then solve, inspect or annotate them."""

import streamlit as st

from core.data.exports import to_csv
from core.data.files import Upload
from core.data.tables import Table
from core.programs import files, sets, tasks
from core.programs.problems import Split
from core.programs.solution import Model

from .. import datasets, mathqa, navigation
from . import jobs, uploads
from .uploads import Column

KEY = "yours.programs"
COLUMNS = (
    Column("question", "Problem"),
    Column("options", "Options", False, "All in one cell: `a) 12, b) 15` or `12; 15`."),
    Column("answer", "Answer", False, "A letter, an option's text, or a number."),
    Column("program", "Gold program", False, "A known solution, such as `add(n0,n1)`."),
    Column("id", "ID", False, "It is copied to the answers."),
)


def draw() -> None:
    st.markdown(
        "Bring MathQA's or AQuA's JSON, or a table with a problem in each row. Options may stand "
        "in one column or in several. With answers, you can inspect the model's errors too.",
        width=820,
    )
    file = uploads.file_box("Problems: JSON, CSV, TSV or xlsx", key=f"{KEY}.file", sample=_sample())
    if file is None or (table := uploads.choose_columns(file, COLUMNS, key=KEY)) is None:
        return
    spread = _option_columns(table, f"{KEY}.spread.{uploads.digest(file)}")
    reading = ("problems", table.columns, table.rows[0].line, repr(table.rows[:50]), spread)
    with st.spinner("Checking the problems…"):
        sheet = uploads.remembered([file], reading, lambda: files.sheet_of(table, spread))
    uploads.report(sheet.report, key=KEY, summary=sheet.summary)

    st.subheader("Solve or annotate", anchor=False)
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=280):
            name = uploads.name_box(
                "Name of this set",
                sets.GROUP,
                uploads.suggested_name(file),
                key=f"{KEY}.name",
                reserved=sets.RESERVED,
                same=lambda name: sets.holds(name, sheet),
            )
        with st.container(width=280):
            model = Model(st.selectbox("Model", [m.value for m in Model], key=f"{KEY}.model"))
            st.caption(mathqa.MODELS[model])
    ready = jobs.within_limit(len(sheet.problems), tasks.PUBLIC_PROBLEMS, "problems")
    if model is Model.NEIGHBOURS and not Split.TRAIN.available:
        ready = datasets.offer_download("mathqa", "This model needs its training problems.")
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
        sets.save(name, sheet)
    if name and solve:
        title = f"Solve {name} with {model}"
        jobs.start(tasks.solve, title, {"dataset": name, "model": model.value})
    if name and sets.holds(name, sheet):
        with st.container(horizontal=True):
            navigation.link("programs", "Open the set in Programs", problem=name)
            navigation.link("workbench", "Open the set in the Workbench", problem=name)


def _option_columns(table: Table, key: str) -> tuple[str, ...]:
    spare = [name for name in table.columns if name not in {column.name for column in COLUMNS}]
    if "options" in table.columns or len(spare) < 2:
        return ()
    chosen = st.multiselect(
        "Options in columns of their own, in the order a, b, c, …",
        spare,
        files.find_option_columns(table),
        placeholder="None",
        key=f"{key}.{table.columns}",
        width=620,
    )
    return tuple(chosen)


def _sample() -> Upload:
    rows = (
        [k, problem.text, *(option.text for option in problem.options), problem.correct]
        for k, problem in enumerate(sets.problems(Split.EXAMPLES)[:8], start=1)
    )
    return Upload("worksheet.csv", to_csv(["ID", "Problem", *"ABCDE", "Answer"], rows).encode())
