"""An outside model's run on the pages, and a solved file with its working."""

import csv
import io

import pytest

from core import inspection, jobs
from core.jobs import records
from core.stories import tasks
from core.stories.datasets import sets
from core.stories.datasets.batches import read_questions
from tests.pages.driving import address, button, control, seen

pytestmark = pytest.mark.usefixtures("cache")


def upload(app, content):
    return app.file_uploader[0].set_value(("mine.csv", content.encode(), "text/csv")).run()


def test_the_sample_is_kept_and_gets_causes_verdicts_and_its_own_slices(run_page):
    app = run_page("your_data", subject="outside")
    assert "cannot be parsed" in seen(app) and "6 of 10" in seen(app)
    assert "Inspect its errors" in seen(button(app, "Keep it").click().run())
    assert address(app)["run"] == "sample"

    errors = run_page("errors", run="sample", slice="prompt:question only", case="change-09")
    assert "take the pages away" in seen(errors) and "made elsewhere" in seen(errors)
    causes = dict(errors.dataframe[0].value[["id", "cause"]].itertuples(index=False))
    assert causes["change-09"] == "✗ Cannot be parsed" and "change-01" not in causes
    compared = seen(run_page("compare", against="sample", show="all", case="change-04"))
    assert "As written" in compared and "negative" in compared


def test_a_setting_and_a_column_of_any_name_are_chosen_on_the_page(run_page):
    content = "id,rank,sum\nchange-04,1,n0 - n1\nchange-04,2,n1 - n0\n"
    app = upload(run_page("your_data", subject="outside"), content)
    assert "no column called" in seen(app)
    assert "1 of 150" in seen(control(app, "Equation").select("sum").run())
    assert "0 of 150" in seen(control(app, "Filter").select("none").run())


def test_a_file_stays_while_its_set_is_corrected_and_errors_opens_on_that_set(run_page):
    app = run_page("your_data", subject="outside", task="bitext")
    file = ("validation-predictions.csv", b"id,prediction\n0,4\n", "text/csv")
    page = seen(app.file_uploader[0].set_value(file).run())
    assert "named after the set" in page and "on the set **Test, whole pool**" in page

    page = seen(control(app, "Set").set_value("validation").run())
    assert "named after the set" not in page and "on the set **Validation, 1 of 10**" in page
    button(app, "Keep it").click().run()
    links = [link.proto.query_string for link in app.main.get("page_link")]
    assert links and all("set=validation&" in link for link in links)


def test_log_probabilities_are_taken_for_the_score(run_page):
    content = "id,equation,logprob\nchange-01,n0 - n1,-3\nchange-01,n0 + n1,-0.1\n"
    app = upload(run_page("your_data", subject="outside"), content)
    assert control(app, "Score").value == "logprob" and "1 of 150" in seen(app)


def test_prose_is_loaded_on_compare_and_shown_whole(run_page):
    app = upload(run_page("compare"), 'id,response\nchange-01,"Add <b>46</b> and 27.\n#### 72"\n')
    assert control(app, "Reply in words").value == "response"
    assert address(button(app, "Keep and compare").click().run())["against"] == "mine"
    assert "Add <b>46</b> and 27." in seen(run_page("errors", run="mine", case="change-01"))
    assert inspection.load_cases("stories", "examples", "mine").cause("change-01").key == "prose"


def test_a_solved_file_shows_and_exports_the_least_sure_story_first(run_page, cache):
    content = (
        b"ID,question,answer\na,Bo had 9 hats and lost 2. How many are left?,7\n"
        b"b,=Why is <b>the sky</b> blue?,\nc,Cy had 9 hats and lost 2. How many are left?,8\n"
    )
    sets.STORE.save("three", read_questions(("a.csv", content), answers=True).rows)
    exported = tasks.solve(jobs.JobContext(), dataset="three", model="tfidf").files["working.csv"]
    rows = list(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"))))
    confidences = [float(row["confidence"]) for row in rows]
    assert confidences == sorted(confidences) and rows[0]["question"].startswith("'=Why")
    assert {row["ID"]: row["right"] for row in rows} == {"a": "yes", "b": "", "c": "no"}
    assert rows[0]["warning"] and rows[1]["equation"] == "9 - 2" and "= 7" in rows[1]["working"]

    (cache / "jobs/1/files").mkdir(parents=True)
    (cache / "jobs/1/files/working.csv").write_bytes(exported)
    done = {"state": jobs.JobState.DONE, "files": ["working.csv"]}
    records.write(jobs.Job(cache / "jobs/1", "Solve", "stories.tasks:solve", {}, 0, **done))
    page = seen(run_page("your_data"))
    assert page.index("=Why is <b>the sky</b>") < page.index("Bo had 9") and "has 8" in page
    assert "Bo had 9" not in seen(run_page("your_data", guess="true"))
