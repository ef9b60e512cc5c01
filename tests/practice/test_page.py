"""The Practice page, for a newcomer who has downloaded nothing."""

import pytest

from tests.pages.driving import address, button, control, seen

pytestmark = pytest.mark.usefixtures("no_datasets")


@pytest.mark.parametrize(
    ("contest", "score"), [("word-problems", "0 of 260"), ("nahuatl", "1,000")]
)
def test_the_sample_is_handed_in_scored_and_opened_on_the_errors_page(contest, score, run_page):
    app = run_page("practice", contest=contest)
    assert "The sample submission" in seen(app) and "Your score" not in seen(app)
    button(app, "No file yet?").click().run()
    assert f"{score}** answers are right" in seen(app)
    button(app, "Keep it").click().run()
    assert app.title[0].value == "Errors" and not app.exception and not app.error
    assert address(app)["run"] == "sample-submission"


def test_an_upload_gets_its_causes_by_line_and_belongs_to_its_contest(run_page):
    app = run_page("practice")
    content = b"ID,answer\n740,1\n741,<b>many</b>\n"
    app.file_uploader[0].set_value(("mine.csv", content, "text/csv")).run()
    assert "3'<b>many</b>' is not a number" in seen(app) and "259 of 260" in seen(app)
    app.file_uploader[0].set_value(("mine.csv", b"ID,answer\nchal-1,1\n", "text/csv")).run()
    assert "the right contest" in app.error[0].value and "Your score" not in seen(app)
    control(app, "Contest").set_value("nahuatl").run()
    assert not app.error and "IBM Model 1" in seen(app)


def test_the_svamp_contest_offers_its_download_and_shows_the_scores_to_beat(run_page):
    app = run_page("practice", contest="svamp")
    assert button(app, "Download SVAMP") and "flan-t5-small" in seen(app)


def test_a_teacher_gets_a_link_and_marks_a_class(run_page):
    app = run_page("practice", contest="nahuatl", tab="Set it as homework")
    assert app.code[0].value.endswith("?contest=nahuatl")
    files = [("<b>Ana.csv", b"0\n" * 1000, "text/csv"), ("Bo.csv", b"0\n1\n", "text/csv")]
    app.file_uploader[0].set_value(files).run()
    assert "<b>Ana.csvAccuracy0.090" in seen(
        app
    ) and "Bo.csvAccuracyrefusedRemarkBo.csv has 2" in seen(app)


def test_back_from_the_errors_page_opens_the_same_contest(run_page):
    app = run_page("practice", subject="bitext", set="test", run="mine")
    assert control(app, "Contest").value == "nahuatl" and not app.warning
    assert "TF-IDF" in seen(control(app, "Contest").set_value("word-problems").run())
