"""No run outlives the set or the model behind it, and nothing is replaced unasked."""

import errno
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import inspection, jobs
from core.errors import ArtefactError, InputError
from core.jobs import JobContext, records
from core.programs import tasks as problem_tasks
from core.programs.datasets import sets as problem_sets
from core.programs.datasets.files import read_sheet
from core.storage import artefacts, notes, store
from core.storage.artefacts import ArtefactKind
from core.storage.notes import CaseKey, Note
from core.storage.runs import load_run
from core.stories import tasks
from core.stories.datasets import sets
from core.stories.datasets.batches import read_questions
from core.stories.models import catalogue

ROWS = read_questions(store.ROOT / "core/stories/datasets/sample.csv", answers=True).rows
PROBLEM = "problem,answer\nAdd 2 and 5.,{}\n"


@pytest.fixture(autouse=True)
def mine(cache):
    sets.STORE.save("mine", ROWS, "sample.csv")


def runs(subject="stories"):
    return [thing.name for thing in artefacts.listing(subject) if thing.kind is ArtefactKind.RUN]


def replacing_midway(step):
    return JobContext(
        lambda now, *_: now.startswith(step) and sets.STORE.save("mine", ROWS[:5], "new.csv")
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda: sets.STORE.save("mine", ROWS[:5], "new.csv"),
        lambda: artefacts.remove(artefacts.find(ArtefactKind.DATA_SET, "stories", "mine")),
        lambda: artefacts.remove(artefacts.find(ArtefactKind.MODEL, "stories", "own")),
        lambda: artefacts.remove_runs_by("stories", "own"),
    ],
)
def test_a_behaviour_test_is_listed_and_goes_with_its_set_or_model(change):
    for name in ("stories/own", "behaviour/mine/own"):
        store.save(name, store.Manifest(""), {})
    sets.STORE.save("mine", ROWS, "the same again.csv")
    assert runs() == ["mine/own.behaviour"]
    change()
    assert not store.exists("behaviour/mine/own")


def test_a_set_replaced_during_a_job_gets_no_run_of_the_earlier_one():
    with pytest.raises(InputError, match="mine was replaced"):
        tasks.solve(replacing_midway("Solving"), dataset="mine", model="tfidf")
    sets.STORE.save("mine", ROWS, "sample.csv")
    outcome = tasks.train(replacing_midway("Testing"), dataset="mine", name="own")
    assert "no run is kept" in outcome.summary and store.exists("stories/own")

    def keep(answer):
        problem_sets.STORE.save("mine", read_sheet(("p.csv", PROBLEM.format(answer).encode())))

    keep(7)
    with pytest.raises(InputError, match="mine was replaced"):
        problem_tasks.solve(JobContext(lambda *_: keep(8)), dataset="mine", model="seq2prog")
    assert runs() == runs("programs") == []


def test_a_set_of_problems_is_replaced_only_when_asked(showwork, tmp_path):
    file = tmp_path / "test.csv"
    command = ("evaluate", "programs", "--file", file, "--model", "seq2prog")
    file.write_text(PROBLEM.format(7))
    assert showwork(*command).code == showwork(*command, "--local").code == 0
    assert runs("programs") == ["my-test/seq2prog", "my-test/seq2prog.local"]
    artefacts.remove_runs_by("programs", "ranker.local")
    assert runs("programs") == ["my-test/seq2prog"]
    file.write_text(PROBLEM.format(8))
    assert "--replace" in showwork(*command).err
    assert showwork(*command, "--replace").code == 0


def test_a_named_model_is_replaced_only_when_asked(showwork):
    store.save("stories/own", store.Manifest(""), {})
    for kind in ("tfidf", "small"):
        refused = showwork("train", kind, "--name", "own")
        assert refused.code == 2 and "--replace" in refused.err


def test_a_second_training_of_one_name_is_refused_while_the_first_runs(showwork, cache):
    refusals = []

    def train_again(step, *_):
        if step.startswith("Training"):
            store.save("checkpoints/stories/own", store.Manifest(""), {})
            flags = ["--set", "mine", "--name", "OWN", "--replace", "--restart"]
            command = [sys.executable, "-m", "core", "train", "stories", *flags]
            refusals.append(subprocess.run(command, cwd=store.ROOT, capture_output=True, text=True))
            with ThreadPoolExecutor(1) as thread:
                saving = thread.submit(catalogue.STORE.save, "own", store.Manifest(""), {})
                assert "being trained" in str(saving.exception())
            assert store.exists("checkpoints/stories/own")

    tasks.train(JobContext(train_again), dataset="mine", name="own")
    assert [(r.returncode, "being trained" in r.stderr) for r in refusals] == [(2, True)]
    assert showwork("train", "stories", "--set", "mine", "--name", "own", "--replace").code == 0


def test_what_a_replacement_deletes_is_named_first(showwork, tmp_path, run_page):
    train = ("train", "stories", "--set", "mine", "--name", "sample-tfidf")
    assert showwork(*train).code == 0
    loss = "Replacing it deletes its runs: sample-tfidf.held-out on mine."
    assert loss in showwork(*train).err
    assert any("deletes its runs" in caption.value for caption in run_page("your_data").caption)
    assert loss in showwork(*train, "--replace").err

    file = tmp_path / "mine.csv"
    file.write_text("question,answer\nAdd 2 and 5.,7\n")
    evaluate = ("evaluate", "stories", "--file", file, "--model", "tfidf")
    assert loss in showwork(*evaluate).err and runs() == ["mine/sample-tfidf.held-out"]
    assert loss in showwork(*evaluate, "--replace").err and runs() == ["mine/tfidf"]


def test_a_default_name_is_replaced_unasked_by_the_same_command_alone(showwork):
    store.save("stories/small-local", store.Manifest("train small --epochs 3"), {})
    assert "--replace" in showwork("train", "small").err
    catalogue.STORE.check_free("small-local", "train small --epochs 3")


def test_a_new_model_leaves_an_imported_run_of_its_name_alone():
    store.save("runs/stories/mine/own", store.Manifest(""), {})
    catalogue.STORE.save("own", store.Manifest(""), {})
    assert runs() == ["mine/own"]


def test_an_imported_run_outlives_the_runs_and_the_removal_of_a_model_of_its_name(showwork):
    inspection.import_run("stories", "mine", ("outside.csv", b"id,prediction\n1,53\n"), "own")
    tasks.train(JobContext(), dataset="mine", name="own", held_out=0)
    (link,) = tasks.solve(JobContext(), dataset="mine", model="own").links
    assert link.query["run"] == "own.local"
    assert runs() == ["mine/own", "mine/own.local"]
    assert showwork("compare", "stories", "mine", "own", "own.local").code == 0
    assert catalogue.STORE.loss_on_replacing("own").endswith("runs: own.local on mine.")
    showwork("model", "remove", "own")
    assert runs() == ["mine/own"]
    assert load_run("stories", "mine", "own").manifest.settings["imported"] == "outside.csv"


def test_solving_with_another_filter_keeps_the_earlier_run(showwork):
    tasks.train(JobContext(), dataset="mine", name="own", held_out=0)

    def solve(filter):
        (link,) = tasks.solve(JobContext(), dataset="mine", model="own", filter=filter).links
        return link.query["run"]

    labels = [solve(filter) for filter in ("integer", "none", "integer", "none")]
    assert labels == ["own", "own.filter-none"] * 2
    filters = [load_run("stories", "mine", label).manifest.settings["filter"] for label in labels]
    assert filters == ["integer", "none"] * 2
    showwork("evaluate", "stories", "--set", "mine", "--model", "own")
    assert runs() == ["mine/own", "mine/own.filter-auto", "mine/own.filter-none"]
    assert showwork("inspect", "stories", "mine", "own.filter-none").code == 0
    assert showwork("compare", "stories", "mine", "own", "own.filter-none").code == 0
    showwork("model", "remove", "own")
    assert runs() == []


def stories(*texts):
    rows = "".join(f"{text},7\n" for text in texts)
    return read_questions(("a.csv", f"question,answer\n{rows}".encode()), answers=True).rows


def test_notes_follow_their_stories_when_a_set_is_replaced_or_deleted():
    def noted():
        own = notes.on_set(notes.load(), "stories", "quiz")
        return {p.text: own[p.id].text for p in sets.problems("quiz") if p.id in own}

    first, second, third = "Add 2 and 5.", "Add 3 and 4.", "Add 1 and 6."
    sets.STORE.save("quiz", stories(first, second))
    for problem, text in zip(sets.problems("quiz"), ("easy", "hard"), strict=True):
        notes.put(CaseKey("stories", "quiz", problem.id), Note(text=text))
    assert "Its notes (2)" in sets.STORE.loss_on_replacing("quiz")

    sets.STORE.save("quiz", stories(second, third))
    assert noted() == {second: "hard"}
    assert all(text.encode() in notes.write(notes.load()) for text in (first, "easy"))
    artefacts.remove(artefacts.find(ArtefactKind.DATA_SET, "stories", "quiz"))
    sets.STORE.save("quiz", stories(third))
    assert noted() == {}
    sets.STORE.save("quiz", stories(third, first, second))
    assert noted() == {first: "easy", second: "hard"} and len(notes.load()) == 2


def test_notes_that_were_imported_before_their_set_stay_on_it():
    notes.merge({CaseKey("stories", "quiz", "0"): Note(text="easy")})
    sets.STORE.save("quiz", stories("Add 2 and 5."))
    assert notes.on_set(notes.load(), "stories", "quiz") == {"0": Note(text="easy")}


@pytest.mark.parametrize("damaged", ["*.*.*", "manifest.json"])
@pytest.mark.parametrize(
    "name",
    [
        "stories/own",
        "datasets/stories/mine",
        "runs/stories/mine/own.held-out",
        "runs/stories/mine/own",
    ],
)
def test_the_commands_that_an_error_advises_repair_the_artefact(
    showwork, cache, monkeypatch, name, damaged
):
    monkeypatch.chdir(store.ROOT / "core/stories/datasets")
    showwork("train", "stories", "--file", "sample.csv", "--set", "mine", "--name", "own")
    showwork("evaluate", "stories", "--set", "mine", "--model", "own", "--filter", "none")
    next((cache / name).glob(damaged)).write_bytes(b"cut")
    with pytest.raises(ArtefactError) as refusal:
        store.load(name)
    commands = re.findall("`python -m core (.*?)`", str(refusal.value))
    assert commands and [showwork(*command.split()).code for command in commands] == [0] * len(
        commands
    )
    if damaged == "manifest.json":  # nothing says how it was made, so it is only cleared away
        assert not store.exists(name)
    else:
        assert store.load(name).files


def test_a_strangers_command_is_not_advised_and_notes_get_none(cache):
    for name, command in (("stories/own", "train small; echo hello"), ("notes/cases", "app")):
        folder = store.save(name, store.Manifest(command), {"a.json": b"1"})
        next(folder.glob("a.*")).unlink()
        with pytest.raises(ArtefactError, match="is missing") as refusal:
            store.load(name)
        assert f"core {command}" not in str(refusal.value)


@pytest.fixture
def read_only(cache, monkeypatch):
    """Call it to make the cache refuse every change. File modes would not stop the root user."""

    def refusing(function):
        def refuse(path, *arguments, **options):
            if str(path).startswith(str(cache)):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return function(path, *arguments, **options)

        return refuse

    def make():
        for name in ("open", "mkdir", "unlink", "rmdir", "replace"):
            monkeypatch.setattr(os, name, refusing(getattr(os, name)))

    return make


def test_a_read_only_cache_can_be_read_and_each_change_gets_a_message(showwork, cache, read_only):
    showwork("train", "stories", "--set", "mine", "--name", "own")
    (cache / "jobs/1").mkdir(parents=True)
    records.write(jobs.Job(cache / "jobs/1", "Train", "stories.tasks:train", {}, 0))
    next((cache / "runs").rglob("items.*")).write_bytes(b"cut")
    read_only()
    assert showwork("solve", "Add 2 and 5.", "--model", "own").code == 0
    with pytest.raises(ArtefactError, match="cut short"):
        load_run("stories", "mine", "own.held-out")
    for command in (
        "evaluate stories --set mine --model own",
        "train stories --set mine",
        "model remove own",
        "data remove mine",
    ):
        refused = showwork(*command.split())
        assert refused.code == 2 and "Set SHOWWORK_CACHE" in refused.err.splitlines()[-1]
    (job,) = jobs.listing()
    for change in (jobs.resume, jobs.remove):
        with pytest.raises(ArtefactError, match="Permission denied"):
            change(job)
