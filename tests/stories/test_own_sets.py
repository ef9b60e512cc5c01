"""A person's own stories: reading, solving and training on them."""

import shutil
from fractions import Fraction as F

import pytest

from core.errors import InputError
from core.jobs import JobContext
from core.storage import store
from core.storage.runs import load_run
from core.stories import load_model, solve, tasks
from core.stories.datasets import sets
from core.stories.datasets.batches import read_questions
from core.stories.datasets.public import Problem
from core.stories.training import pipeline
from core.stories.training.folds import tested_parts as parts_of

SAMPLE = store.ROOT / "core/stories/datasets/sample.csv"
ODD_ROWS = (
    "1,Ines has 3 hats and 5 caps. What is her lucky number?,1009\n"
    "26,Nothing is counted here.,4\n"
    "27,Bo has 3 hats and buys 5. How many hats has he altogether?,eight\n"
)
pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "Year 4.csv"
    path.write_text(SAMPLE.read_text() + ODD_ROWS)
    return path


@pytest.fixture
def mine(file, cache):
    sets.STORE.save("mine", read_questions(file, answers=True).rows, file.name)
    return "mine"


def test_every_row_is_answered_in_order_and_those_with_answers_are_a_run(mine):
    outcome = tasks.solve(JobContext(), dataset=mine, model="tfidf")
    submission, exact = (
        outcome.files[f].decode().split() for f in ("submission.csv", "answers.csv")
    )
    assert [row.split(",")[0] for row in submission] == [
        "ID",
        *map(str, range(1, 25)),
        "1",
        "26",
        "27",
    ]
    assert (submission[26], exact[26]) == ("26,0", "26,")
    assert any(note.startswith("Line 27: no answer") for note in outcome.notes)
    run = load_run("stories", mine, "tfidf")
    assert list(run.items["id"]) == [p.id for p in sets.problems(mine)]
    assert len(run.items) == 26 and run.items["id"].is_unique
    assert set(run.items) == set(load_run("stories", "examples", "tfidf").items)


def test_a_true_equation_is_kept_only_if_it_reaches_the_answer():
    rows = "".join(f"Add 3 and 4.,7,{e}\n" for e in ("x = 3 + 4", "3+4=7", "3 * 4", "n0 + n1", ""))
    read = read_questions(("a.csv", f"question,answer,equation\n{rows}".encode()), answers=True)
    assert [row.equation and str(row.equation) for row in read.rows] == ["3 + 4"] * 2 + [None] * 3
    assert "2 of its equations" in read.report.notes[0]


def test_folds_test_each_story_once_by_a_model_that_never_saw_it(mine, monkeypatch):
    seen, fit = [], pipeline.fit_tfidf

    def spy(name, lessons):
        seen.append({lesson.story.text for lesson in lessons})
        return fit(name, lessons)

    monkeypatch.setattr(pipeline, "fit_tfidf", spy)
    outcome = tasks.train(JobContext(), dataset=mine, name="m", folds=3)
    for part, taught in zip(parts_of(sets.problems(mine), 0, 3), seen, strict=False):
        assert taught == seen[-1] - {problem.text for problem in part}
    assert (len(seen), len(seen[-1])) == (4, 24)
    assert len(load_run("stories", mine, "m.out-of-fold").items) == 26
    assert [note[:8] for note in outcome.notes] == ["Line 26:", "Line 27:"]
    assert solve("Al shares 18 figs equally among 3 boys. How many does each get?", "m").answer == 6


def test_solving_what_was_learnt_says_so_and_keeps_the_held_out_run(mine):
    tasks.train(JobContext(), dataset=mine, name="m", held_out=0.25)
    assert "flatter" in tasks.solve(JobContext(), dataset=mine, model="m").summary
    assert len(load_run("stories", mine, "m.held-out").items) == 7
    tasks.train(JobContext(), dataset=mine, name="m", held_out=0)
    assert store.names(f"runs/stories/{mine}") == []


def test_a_resumed_job_does_not_replace_a_model_that_came_later(mine):
    agreed = store.identity("stories/m")
    tasks.train(JobContext(), dataset=mine, name="m", held_out=0, replaces=agreed)
    with pytest.raises(InputError, match="since been saved"):
        tasks.train(JobContext(), dataset=mine, name="m", replaces=agreed)


def test_stories_that_differ_only_in_numbers_stay_on_one_side():
    things = ("figs", "hats", "pens", "cups")
    problems = [Problem(t, f"Add {n} {t} and 2 {t}.", F(n + 2)) for t in things for n in (3, 4, 5)]
    assert [len({p.id for p in part}) for part in parts_of(problems, 0, 4)] == [1] * 4
    assert len(parts_of(problems, 0.99, 0)[0]) == 9
    with pytest.raises(InputError, match="5 folds: 4"):
        parts_of(problems, 0, 5)


def test_two_kinds_of_equation_are_enough_for_tfidf():
    rows = [r for r in read_questions(SAMPLE, answers=True).rows[:20] if int(r.id) % 4 in (1, 2)]
    sets.STORE.save("two", rows, "two.csv")
    tasks.train(JobContext(), dataset="two", name="m", held_out=0)
    assert [solve(row.text, "m").answer for row in rows] == [row.answer for row in rows]


def test_the_command_line_asks_before_replacing_and_reports_by_line(showwork, file):
    first = showwork("train", "stories", "--file", file)
    assert first.code == 0 and "line 28" in first.err and "Line 26: not learnt" in first.err
    again = showwork("train", "stories", "--file", file)
    assert again.code == 2 and "--replace" in again.err
    assert showwork("train", "stories", "--set", "year-4", "--name", "BASE").code == 2
    evaluate = ("evaluate", "stories", "--model", "year-4-tfidf", "--set", "year-4")
    assert "n=26" in showwork(*evaluate).out
    assert "--replace" in showwork(*evaluate, "--file", SAMPLE).err
    assert "n=24" in showwork(*evaluate, "--file", SAMPLE, "--replace").out
    assert showwork("data", "list").out.count("stories/year-4") == 2
    assert showwork("data", "remove", "year-4").code == 0
    assert showwork("data", "list").out == ""


def test_a_doubtful_decimal_mark_is_asked_for(showwork, tmp_path):
    (path := tmp_path / "a.csv").write_text("question;answer\nShare 5 m among 4.;1,250\n")
    command = ("evaluate", "stories", "--model", "tfidf", "--file", path)
    assert "decimal mark" in showwork(*command).err
    assert showwork(*command, "--decimal", ",").code == 0
    assert sets.problems("a")[0].answer == F(5, 4)


def test_t5_goes_on_from_where_it_was_stopped(mine, flan_t5, tmp_path):
    class Stop(BaseException):
        pass

    steps = []

    def progress(task, done, total):
        if task == "Training m":
            steps.append(done)
            if len(steps) == 1:
                raise Stop

    long = f"28,{'q x z ' * 150} Add 3 and 4.,7\n"
    rows = read_questions(("a.csv", (SAMPLE.read_text() + long).encode()), answers=True).rows
    sets.STORE.save(mine, rows, "a.csv")
    plan = {"dataset": mine, "name": "m", "kind": "small", "epochs": 1, "held_out": 0.1}
    with pytest.raises(Stop):
        tasks.train(JobContext(progress), **plan)
    assert store.names("checkpoints") == ["checkpoints/stories/m"]
    outcome = tasks.train(JobContext(progress), **plan)
    assert steps == [1, 2] and store.names("checkpoints") == []
    assert "too long for the model" in outcome.notes[-1]
    assert solve(rows[1].text, load_model("m")).answer == 58


def test_a_set_of_format_1_is_read(cache):
    shutil.copytree(store.ROOT / "tests/formats/stories-set", cache / sets.STORE.folder / "old")
    assert [(p.id, p.answer, str(p.equation)) for p in sets.problems("old")] == [("a", 7, "3 + 4")]
    assert len(sets.STORE.load("old")) == 2
