"""The tab for word problems: solve a file of stories, or train on its answers."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from core import model_names
from core.data.decimals import DecimalMarkError, Mark
from core.data.files import Upload
from core.data.tables import Table
from core.storage import workspace
from core.stories import tasks
from core.stories.datasets import sets
from core.stories.datasets.batches import Question, Questions, questions_in, tally
from core.stories.filters import Filter
from core.stories.models import catalogue
from core.stories.training import learners

from .. import controls, glossary, navigation, text
from ..stories import inputs
from . import jobs, uploads
from .uploads import Column
from .views import YourDataView

_COLUMNS = (
    Column("question", "Question"),
    Column(
        "answer",
        "Answer",
        False,
        "With answers, the stories are scored and can be learnt.",
        is_answer=True,
    ),
    Column("id", "ID", False, "Copied into the submission. Without it, rows count from 0."),
)
_EXTRAS = (
    Column("body", "Body", False, "The start of the story, where the question is apart from it."),
    Column("numbers", "Numbers", False, "The values of number0, number1, …, if it has those."),
    Column(
        "equation",
        "Equation",
        False,
        "The true equation, such as 34 + 19. It is optional.",
        is_answer=True,
        other_names=("formula",),
    ),
)
_KINDS = {kind: model_names.title("stories", kind) for kind in ("tfidf", "small", "base")}
_TESTS = ("A held-out part", "Folds", "No test")


def draw(view: YourDataView) -> None:
    """Bring stories or choose a kept set, then start a job on them."""
    st.subheader("1. Bring stories", anchor=False)
    kept, name = sets.STORE.own_names(), None
    file = uploads.file_box(
        "A table with `question` and `answer` (a contest's train.csv), or with `ID` and "
        "`question` (its test_ready.csv)",
        key="yours.stories.file",
        help=f"{uploads.TABLES} XML as in ASDiv, and text with one story a line, work too.",
    )
    if file is None:
        if kept or view.set:
            label = "Or go on with a set that you brought before"
            name = controls.select_or_none(
                view, "set", label, kept, placeholder="No, use the sample", width=320
            )
        file = _sample()
        if not name:
            uploads.offer_sample(file, key="yours.stories.file")
    if name:
        rows = sets.STORE.load(name)
        st.caption(tally(rows))
    else:
        read = _read(file)
        if read is None:
            return
        rows = read.rows
        name = uploads.name_box(
            "Name of this set",
            sets.STORE,
            uploads.suggested_name(file, sets.STORE),
            key="yours.stories.name",
            same=lambda name: sets.STORE.holds(name, rows),
        )

    if name and st.button("Only keep the set", help="To bring your own model's answers to it."):
        sets.STORE.save(name, rows, file.name)
        where = {"subject": "outside", "task": "stories", "set": name}
        navigation.link("your_data", "It is kept. Now bring your model's answers", **where)

    st.subheader("2. Solve them, or learn from them", anchor=False)
    solving, training = st.columns(2, border=True)
    with solving:
        to_solve = _solving(rows, name)
    with training:
        to_train = _training(rows, name)
    if name and (to_solve or to_train):
        sets.STORE.save(name, rows, file.name)
        if to_solve:
            title = f"Solve {name} with {to_solve['model']}"
            jobs.start(tasks.solve, title, {"dataset": name, **to_solve})
        elif to_train:
            title = f"Train {to_train['name']} on {name}"
            jobs.start(tasks.train, title, {"dataset": name, **to_train})


@cache
def _sample() -> Upload:
    return Upload("sample.csv", Path(sets.__file__).with_name("sample.csv").read_bytes())


def _read(file: Upload) -> Questions | None:
    table = uploads.choose_columns(file, _COLUMNS, key="yours.stories.columns", extras=_EXTRAS)
    if table is None:
        return None
    try:
        read = _questions(file, table, None)
    except DecimalMarkError as doubt:
        marks: dict[Mark, str] = {".": "A point: 1,250.5", ",": "A comma: 1.250,5"}
        mark = st.radio(
            f"{text.literal(doubt.doubt)} Which is the decimal mark?",
            marks,
            index=None,
            format_func=marks.__getitem__,
            horizontal=True,
            key=f"yours.stories.mark.{uploads.digest(file)}",
        )
        if mark is None:
            return None
        read = _questions(file, table, mark)
    uploads.report(read.report, key="yours.stories", summary=tally(read.rows))
    return read


def _questions(file: Upload, table: Table, mark: Mark | None) -> Questions:
    def read() -> Questions:
        return questions_in(table, answers="answer" in table.columns, mark=mark)

    return uploads.remembered([file], ("stories", table.token, mark), read)


def _solving(rows: Sequence[Question], name: str | None) -> dict[str, Any] | None:
    """The arguments of the job, when its button has just been pressed."""
    st.markdown("**Solve them all**")
    st.caption(
        "You get each story's answer and working, the least sure first, and a `submission.csv`. "
        "If the file has answers, you also get a score."
    )
    names = catalogue.STORE.names()
    with st.container(horizontal=True):
        model = st.selectbox(
            "Model",
            names,
            index=names.index(catalogue.default_model()),
            format_func=partial(model_names.with_key, "stories"),
            key="yours.stories.model",
            help=inputs.MODELS_HELP,
        )
        choice = _filter("solve")
    limits = workspace.current().limits
    is_transformer = catalogue.STORE.manifest(model).base_model is not None
    limit = limits.transformer_stories if is_transformer else limits.stories
    fits = jobs.within_limit(len(rows), limit, "stories")
    pressed = st.button(
        "Solve", type="primary", icon=":material/play_arrow:", disabled=not (name and fits)
    )
    return {"model": model, "filter": choice} if pressed and fits else None


def _training(rows: Sequence[Question], name: str | None) -> dict[str, Any] | None:
    st.markdown("**Train a model of your own**")
    if all(row.answer is None for row in rows):
        st.caption("Training needs a column of answers, as a contest's `train.csv` has.")
        return None
    glossary.caption(
        "Answers are enough: the app searches for the equations that reach them, the "
        "[[weak labels|weak label]]."
    )
    kind = st.segmented_control(
        "Kind of model",
        _KINDS,
        default="tfidf",
        required=True,
        format_func=_KINDS.__getitem__,
        key="yours.stories.kind",
        help="TF-IDF counts words, and trains in seconds. A T5 reads the story, and takes from "
        "minutes (small) to hours (base) without a graphics card.",
    )
    if kind != "tfidf" and jobs.heavy_is_off("Fine-tuning a T5"):
        return None
    plan: dict[str, Any] = {"kind": kind}
    if kind != "tfidf":
        plan |= _t5_settings(kind)
    plan |= _test_settings()
    model = uploads.name_box(
        "Name of the new model", catalogue.STORE, f"{name or 'my'}-{kind}", key="yours.stories.new"
    )
    fits = jobs.within_limit(len(rows), workspace.current().limits.stories, "stories")
    ready = bool(name and model and fits)
    pressed = st.button("Train", icon=":material/model_training:", disabled=not ready)
    if not (pressed and ready and model):
        return None
    return {**plan, "name": model, "replaces": catalogue.STORE.identity(model)}


def _t5_settings(kind: str) -> dict[str, Any]:
    starts = {False: f"The shipped {kind}", True: f"Plain flan-t5-{kind}"}
    with st.container(horizontal=True):
        plain = st.selectbox(
            "Start from",
            starts,
            format_func=starts.__getitem__,
            key="yours.stories.plain",
            help="The shipped model writes equations already, so it needs fewer stories. It has "
            "seen part of SVAMP: if your stories come from there, start plain for a fair test.",
        )
        epochs = st.number_input(
            "Epochs",
            1,
            200,
            learners.PLAIN_EPOCHS if plain else learners.FURTHER_EPOCHS,
            key=f"yours.stories.epochs.{plain}",
            help="Passes over the stories, from 1 to 200.",
        )
    return {"plain": plain, "epochs": epochs}


def _test_settings() -> dict[str, Any]:
    with st.container(horizontal=True):
        test = st.selectbox(
            "Test it on",
            _TESTS,
            key="yours.stories.test",
            help="A held-out part is kept from the model, to test it on. With folds, each part is "
            "held out in turn, so every story is tested; the model that you keep learns from all.",
        )
        if test == "No test":
            return {"held_out": 0}
        if test == "Folds":
            most = workspace.current().limits.folds
            plan: dict[str, Any] = {"folds": st.number_input("Folds", 2, most, 5)}
        else:
            plan = {"held_out": st.number_input("Held out, %", 5, 50, 20, step=5) / 100}
        return plan | {"filter": _filter("train")}


def _filter(key: str) -> str:
    choices = [choice.value for choice in Filter]
    return st.selectbox("Filter", choices, key=f"yours.stories.{key}", help=inputs.FILTERS_HELP)
