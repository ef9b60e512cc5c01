"""The Your data page: its addresses, its limits, and what it says of a stopped job."""

from pathlib import Path

import pytest

from core import jobs
from core.jobs import records
from core.storage import store
from core.stories.datasets import sets
from core.stories.datasets.batches import read_questions

pytestmark = pytest.mark.usefixtures("cache")


def button(app, label):
    return next(each for each in app.button if each.label == label)


def said(app):
    assert not app.exception
    return " ".join(
        each.value for kind in (app.caption, app.warning, app.markdown) for each in kind
    )


def test_an_address_restores_a_kept_set_and_a_wrong_one_says_so(run_page):
    sets.STORE.save(
        "two", read_questions(("a.csv", b"question\nAdd 1 and 2.\nAdd 3 and 4.")).rows, "a"
    )
    text = said(run_page("your_data", set="two"))
    assert "Stories: 2." in text and "Training needs a column of answers" in text
    for query in ({"set": "gone"}, {"subject": "poems"}):
        text = said(run_page("your_data", **query))
        assert "not here" in text and "Stories: 24" in text


def test_a_shared_app_states_its_limit_and_holds_it(run_page, monkeypatch, visitor_limits):
    monkeypatch.setenv("SHOWWORK_PUBLIC", "1")
    visitor_limits(transformer_stories=10)
    app = run_page("your_data")
    assert "is 10 stories, and you have 24" in said(app) and button(app, "Solve").disabled
    assert not button(app.selectbox("yours.stories.model").select("tfidf").run(), "Solve").disabled


def test_replacing_a_model_must_be_ticked(run_page):
    store.save("stories/sample-tfidf", store.Manifest("train"), {})
    app = run_page("your_data")
    assert button(app, "Train").disabled
    (tick,) = (box for box in app.checkbox if box.label.startswith("Replace"))
    assert not button(tick.check().run(), "Train").disabled


def test_a_job_whose_process_died_offers_to_resume(run_page, cache):
    (folder := cache / "jobs/1").mkdir(parents=True)
    state = {"state": jobs.JobState.RUNNING, "curve": [[1, 2.0], [2, 1.0]]}
    records.write(jobs.Job(folder, "Train", "stories.tasks:train", {}, 0, **state))
    app = run_page("your_data")
    assert "Interrupted" in said(app) and "checkpoint" in said(app) and button(app, "Resume")
    button(app, "Remove").click().run()
    assert jobs.listing() == []


def test_an_unreadable_job_is_shown_and_can_be_removed(run_page, cache):
    (cache / "jobs/1").mkdir(parents=True)
    (cache / "jobs/1/job.json").write_text('{"format_version": 2}')
    app = run_page("your_data")
    assert "newer release" in app.error[0].value
    assert not app.button(key="Remove.1").click().run().error


@pytest.mark.parametrize(
    ("subject", "name", "summary"),
    [
        ("stories", "asdiv.xml", "Stories: 2. With answers: 2."),
        ("stories", "stories.parquet", "Stories: 2. With answers: 2."),
        ("stories", "mawps.json", "Stories: 2. With answers: 2."),
        ("stories", "mgsm.tsv", "Stories: 3. With answers: 3."),
        ("bitext", "memory.tmx", "Pairs: 6."),
        ("bitext", "pairs.parquet", "Pairs: 6."),
        ("bitext", "pairs.tsv.gz", "Pairs: 6."),
    ],
)
def test_files_are_uploaded_as_they_are_distributed(run_page, subject, name, summary):
    content = (Path(__file__).parents[1] / "data" / "files" / name).read_bytes()
    box = run_page("your_data", subject=subject).file_uploader[0]
    app = box.set_value((name, content, "application/octet-stream")).run()
    assert summary in said(app).replace("\\", "") and not app.error


def test_a_format_that_is_not_read_is_refused_once(run_page):
    content = (Path(__file__).parents[1] / "data/files/strings.po").read_bytes()
    app = run_page("your_data", subject="bitext")
    app.file_uploader[0].set_value(("strings.po", content, "text/plain")).run()
    assert "gettext" in app.error[0].value and not app.info
