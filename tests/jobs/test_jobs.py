"""Jobs on the shared thread and in processes: their states, limits and owners."""

import errno
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from core import jobs
from core.errors import InputError
from core.jobs import JobState, records, running, work, worker
from core.serving import limits
from core.storage import store, workspace
from core.storage.workspace import Workspace
from core.stories import tasks
from core.stories.datasets import sets
from core.stories.datasets.batches import read_questions

SAMPLE = store.ROOT / "core/stories/datasets/sample.csv"
pytestmark = pytest.mark.usefixtures("cache")
gate = threading.Event()


@jobs.task("test:waits")
def waits(work, *, label=""):
    work.curve([3.0, 2.0, float("nan"), 1.0])
    for done in range(100_000):
        work.progress("Waiting", done, 100_000)
        if gate.wait(0.01):
            break
    store.save("stories/made", store.Manifest(label), {})
    notes = [f"note {n}" for n in range(30)]
    return jobs.JobResult("Fine.", {"score": "1"}, notes, {"out.csv": label.encode()})


@jobs.task("test:fails")
def fails(work, *, how):
    if how == "path":
        return jobs.JobResult("", files={"../../out.csv": b""})
    raise {"input": InputError("Bad rows."), "fault": KeyError("k"), "memory": MemoryError()}[how]


@pytest.fixture(autouse=True)
def closed_gate(cache, monkeypatch):
    monkeypatch.setattr(worker, "PAUSE", 0.01)
    gate.clear()
    yield
    gate.set()
    until(lambda: not running._queue)


def until(condition):
    deadline = time.monotonic() + 180  # it bounds a hang, and measures nothing
    while not (found := condition()):
        assert time.monotonic() < deadline, jobs.listing()
        time.sleep(0.02)
    return found


def reaches(job, state):
    return until(lambda: next((j for j in jobs.listing() if (j.id, j.state) == (job.id, state)), 0))


def sharing():
    """The same folder, as on a shared host."""
    return workspace.using(Workspace(workspace.current().folder, limits.VISITOR, is_shared=True))


def share(function=waits, **arguments):
    with sharing():
        return jobs.submit(function, arguments, "A job")


def test_a_job_reports_as_it_goes_and_leaves_its_files_and_every_note():
    job = share(label="a")
    going = until(lambda: next((j for j in jobs.listing() if j.seconds_left), None))
    assert (going.state, going.step, going.total) == (JobState.RUNNING, "Waiting", 100_000)
    assert going.curve == [[1, 3.0], [2, 2.0], [4, 1.0]]
    with pytest.raises(InputError, match="still running"):
        jobs.remove(job)
    gate.set()
    done = reaches(job, JobState.DONE)
    assert (done.message, done.file("out.csv"), done.note_count) == ("Fine.", b"a", 30)
    assert done.all_notes().splitlines()[-1] == "note 29"
    jobs.remove(done)
    assert jobs.listing() == [] and store.exists("stories/made")


def test_running_and_waiting_jobs_are_cancelled_and_resumed():
    first, second = share(label="a"), share(label="b")
    reaches(first, JobState.RUNNING)
    assert jobs.ahead_of(second) == 1
    for job in (second, first):
        jobs.cancel(job)
        reaches(job, JobState.CANCELLED)
    assert not store.exists("stories/made")
    gate.set()
    with sharing():
        jobs.resume(second)
    assert reaches(second, JobState.DONE).file("out.csv") == b"b"


@pytest.mark.parametrize(
    ("how", "message"),
    [("input", "Bad rows."), ("fault", "KeyError"), ("memory", "memory"), ("path", "plain file")],
)
def test_a_failure_is_recorded_and_the_next_job_still_runs(how, message, cache):
    failing, following = share(fails, how=how), share()
    gate.set()
    assert message in reaches(failing, JobState.FAILED).message
    reaches(following, JobState.DONE)
    assert not (cache / "jobs/out.csv").exists()


def test_the_queue_is_bounded_for_each_visitor_and_for_all(monkeypatch):
    monkeypatch.setattr(running, "MAX_QUEUED", 3)
    ann, bo = workspace.of_visitor("ann"), workspace.of_visitor("bo")
    with workspace.using(ann):
        share(label="a")
        with pytest.raises(InputError, match="running already"):
            share(label="a")
        share(label="b")
        with pytest.raises(InputError, match="2 jobs going"):
            share(label="c")
    with workspace.using(bo):
        assert jobs.listing() == []
        last = share(label="bo")
        with pytest.raises(InputError, match="too many jobs waiting"):
            share(label="d")
        gate.set()
        reaches(last, JobState.DONE)
    for owner, label in ((ann, "b"), (bo, "bo")):
        with workspace.using(owner):
            assert store.describe("stories/made", rebuild="").command == label
    assert jobs.listing() == [] and not store.exists("stories/made")


def test_a_shared_job_cannot_hold_the_thread_for_ever(visitor_limits):
    visitor_limits(job_seconds=0)
    assert "took longer" in reaches(share(), JobState.FAILED).message


@pytest.mark.parametrize(
    "name",
    ["os:system", "stories.solver:solve", "stories.nothing:x", "stories..:x", "cli.main:main"],
)
def test_only_a_marked_function_of_the_project_can_be_named(name):
    with pytest.raises(InputError, match="not something that a job can run"):
        work.named(name)


def test_an_unmarked_function_is_not_submitted():
    with pytest.raises(InputError, match="not something"):
        share(shutil.rmtree)
    assert jobs.listing() == []


def test_a_killed_process_is_interrupted_and_resumes_in_another():
    sets.STORE.save("mine", read_questions(SAMPLE, answers=True).rows, "sample.csv")
    job = jobs.submit(tasks.solve, {"dataset": "mine", "model": "tfidf"}, "Solve")
    reaches(job, JobState.RUNNING)
    process = running._processes.pop(job.folder)  # as a restarted server, which knows no process
    assert jobs.listing()[0].state is JobState.RUNNING
    process.kill()
    process.wait()
    assert jobs.listing()[0].state is JobState.INTERRUPTED
    jobs.resume(job)
    assert reaches(job, JobState.DONE).file("submission.csv").count(b"\n") == 25
    assert store.exists("runs/stories/mine/tfidf")


def test_a_job_runs_where_the_package_is_showwork(tmp_path, monkeypatch):
    package = tmp_path / "site/showwork"
    shutil.copytree(store.ROOT / "core", package / "core")
    shutil.copytree(store.SHIPPED / "stories/tfidf", package / "cache/stories/tfidf")
    sets.STORE.save("mine", read_questions(SAMPLE).rows, "sample.csv")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    script = (
        "from showwork.core import jobs; from showwork.core.stories import tasks;"
        "jobs.submit(tasks.solve, {'dataset': 'mine', 'model': 'tfidf'}, 'Solve')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=package.parent, check=True)
    assert "Answered 24 of 24" in reaches(jobs.listing()[0], JobState.DONE).message


def test_a_full_disk_ends_a_job_without_harming_its_record(monkeypatch):
    def full(path, content, **_):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    job = share()
    reaches(job, JobState.RUNNING)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        patch.setattr(Path, "write_text", full)
        gate.set()
        reaches(job, JobState.INTERRUPTED)
    with sharing():
        jobs.resume(job)
    reaches(job, JobState.DONE)


def test_a_job_of_format_1_is_read_and_an_unreadable_one_says_why(cache):
    for name in ("1", "2", "3"):
        (cache / "jobs" / name).mkdir(parents=True)
    shutil.copy(store.ROOT / "tests/formats/job.json", cache / "jobs/1" / records.RECORD)
    (cache / "jobs/2" / records.RECORD).write_text('{"format_version": 1, "tit')
    (cache / "jobs/3" / records.RECORD).write_text('{"format_version": 2}')
    newer, cut, job = jobs.listing()
    assert "newer release" in newer.message and "damaged" in cut.message
    jobs.resume(newer)
    jobs.remove(cut)
    assert [each.state for each in jobs.listing()] == [JobState.UNREADABLE, JobState.DONE]
    assert (job.subject, job.state, job.links[0].page) == ("stories", JobState.DONE, "errors")


@pytest.mark.parametrize(
    "name",
    [
        "stories.tasks:solve",
        "stories.tasks:train",
        "programs.tasks:solve",
        "bitext.work:train_on_set",
    ],
)
def test_the_task_names_in_stored_jobs_are_known(name):
    assert work.name_of(work.named(name)) == name


@pytest.mark.parametrize("threads", [None, "3"])
def test_a_job_gets_the_owners_threads_after_a_visitor_has_come(monkeypatch, threads):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    if threads:
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
    script = """
import os, subprocess
from core import jobs
from core.serving import tuning
tuning.prepare()
print(os.environ["OMP_NUM_THREADS"])
subprocess.Popen = lambda *_, env, **__: print(env.get("OMP_NUM_THREADS"))
jobs.submit(jobs.task("test:any")(print), {}, "Any")
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=store.ROOT, text=True)
    assert printed.split() == [threads or "1", str(threads)]
