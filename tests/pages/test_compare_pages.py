"""The Compare and Behaviour pages, without a browser."""

import pytest

from core.inspection import predictions
from core.inspection.catalogue import RunKey
from core.storage.runs import load_run, save_run
from core.stories.models import catalogue


def shown(app):
    assert not app.exception
    parts = (*app.subheader, *app.markdown, *app.caption, *app.warning, *app.info, *app.error)
    return " ".join([*(p.value for p in parts), *(h.proto.body for h in app.get("html"))])


def test_an_address_restores_a_case_of_a_slice(run_page):
    query = {"run": "small", "against": "base", "show": "second", "slice": "kind:money"}
    app = run_page("compare", **query, case="money-02")
    rows = app.dataframe[0].value
    assert set(rows["cell"]) == {"Only flan-t5-base right"}
    assert rows["id"].str.startswith("money").all() and "Case money-02" in shown(app)


def test_errors_and_compare_read_the_same_selection_from_an_address(run_page):
    query = {"slice": ["size:2 numbers", "kind:money"], "search": "HOW much", "show": "all"}
    listed = [list(run_page(p, **query).dataframe[0].value["id"]) for p in ("errors", "compare")]
    assert listed[0] == listed[1] and 0 < len(listed[0]) < 13


@pytest.mark.parametrize("page", ["compare", "behaviour"])
def test_a_bad_address_gives_a_warning(run_page, page):
    app = run_page(page, view="x", set="x", case="x", show="x")
    assert len(app.warning) == 4 and not app.exception


def test_with_nothing_downloaded_the_test_is_shown_and_the_text_offered(run_page, no_datasets):
    app = run_page("compare", subject="programs")
    assert "McNemar" in shown(app) and "Download MathQA" in [button.label for button in app.button]
    assert "calibration error" in shown(run_page("compare", subject="programs", part="confidence"))
    accuracy = load_run("programs", "test", "combined").accuracy.value
    assert f"{accuracy:.3f}" in shown(run_page("compare", subject="programs", view="results"))


def test_a_run_made_elsewhere_keeps_its_report_until_it_is_removed(run_page, cache):
    table = predictions.read_predictions(("*a*.csv", b"id,prediction\nchange-01,73\nzzz,1\n"))
    save_run(predictions.mark(table, RunKey("stories", "examples", "mine")).run)
    assert "mine states no confidence" in shown(run_page("compare", run="mine", part="confidence"))
    app = run_page("compare", against="mine")
    assert "zzz (line 3" in shown(app) and r"\*a\*.csv" in shown(app)
    app.button(key="remove.mine").click().run()
    assert "base is better than flan-t5-small" in shown(app) and not app.warning


@pytest.mark.parametrize(("page", "query"), [("compare", {}), ("behaviour", {"show": "faults"})])
def test_guess_first_keeps_answers_back(run_page, page, query):
    app = run_page(page, guess="true", **query)
    assert list(app.dataframe[0].value) == ["id", "text"] and "✓" not in shown(app)
    next(button for button in app.button if button.label == "Reveal").click().run()
    assert "✓" in shown(app)


@pytest.mark.parametrize("view", ["recorded", "story"])
def test_behaviour_opens_with_no_model(run_page, monkeypatch, view):
    monkeypatch.setattr(catalogue, "build", None)
    assert "Changed, and should not have" in shown(run_page("behaviour", view=view))


def test_a_typed_story_is_tested_and_stays_text(run_page):
    story = "There are 12 <b>pens</b> and 5 are lost. How many are left?"
    page = shown(run_page("behaviour", story=story, solver_model="tfidf"))
    assert "no person's name was found" in page and "&lt;b&gt;pens" in page
    assert "has no numbers" in shown(run_page("behaviour", story="Hello?"))
