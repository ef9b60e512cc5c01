import pytest

from core.inspection import catalogue
from core.storage import notes


def listed(app):
    return list(app.dataframe[0].value["id"])


def shown(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_it_opens_on_a_wrong_answer_with_nothing_downloaded(run_page, no_datasets):
    app = run_page("errors")
    table = catalogue.load(catalogue.RunKey("stories", "examples", "base")).table
    assert not app.exception and listed(app) == list(table.index[~table["correct"]])
    assert "The cause" in shown(app)
    assert listed(run_page("errors", subject="bitext"))


def test_a_set_that_is_not_here_is_offered(run_page, no_datasets):
    app = run_page("errors", subject="programs", set="test")
    assert not app.exception and [b.label for b in app.main.button] == ["Download MathQA"]


def test_a_link_restores_a_changed_rule_and_lists_what_it_broke(run_page, cache):
    app = run_page("errors", filter="integer", show="broken")
    rows = app.dataframe[0].value
    assert len(rows) and (rows["answer"] == rows["prediction"]).all()
    assert (rows["answer"] != rows["new_prediction"]).all()
    next(b for b in app.button if b.label == "Back to the recorded rule").click().run()
    assert not app.exception and not app.warning and "filter" not in app.query_params


@pytest.mark.parametrize(
    "query",
    [
        {name: "nonsense"}
        for name in ("subject", "set", "run", "cause", "slice", "by", "show", "tag")
    ]
    + [{"beams": "0"}, {"filter": "odd"}, {"case": "nonsense"}]
    + [{"subject": "bitext", "weights": each} for each in ("1,2", "nan,1,1,1,1,1,1", "x")],
    ids=str,
)
def test_a_bad_parameter_gives_a_warning(run_page, cache, query):
    app = run_page("errors", **query)
    assert not app.exception and len(app.warning) == 1 and listed(app)
    assert ("The cause" in shown(app)) == ("case" not in query)


def test_an_empty_selection_says_so(run_page, cache):
    app = run_page("errors", search="zzzz", beams="2")
    assert not app.exception and "No case is left" in app.info[0].value


def test_a_note_is_there_for_a_new_visit_and_another_model(run_page, cache):
    app = run_page("errors", case="change-10")
    app.text_area[0].set_value("2*3*4 <b>").run()
    app.multiselect[1].select("for class").run()
    assert list(notes.load().values()) == [notes.Note(("for class",), "2*3*4 <b>")]
    again = run_page("errors", run="tfidf", tag="for class", show="all")
    assert listed(again) == ["change-10"] and again.text_area[0].value == "2*3*4 <b>"


def test_guess_first_keeps_the_answer_back(run_page, cache):
    app = run_page("errors", case="change-10", guess="true")
    assert list(app.dataframe[0].value) == ["id", "text"] and "1625" not in shown(app)
    next(b for b in app.button if b.label == "Reveal").click().run()
    assert "1625" in shown(app)


def test_a_persons_own_stories_without_equations(run_page, showwork, cache, tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text(
        "question,answer\nHow many is that?,3\nPay $5 or <b>2</b> coins. How many?,977\n"
    )
    showwork("evaluate", "stories", "--model", "tfidf", "--file", file, "--set", "mine")
    app = run_page("errors", set="mine", cause="unreachable", beams="1")
    assert not app.exception and not app.warning and len(listed(app)) == 1
    assert "&lt;b&gt;" in shown(app) and "<b>2" not in shown(app)


def test_a_set_of_one_story_and_no_errors_opens_on_that_story(run_page, showwork, cache, tmp_path):
    (file := tmp_path / "one.csv").write_text(
        "question,answer\nJo has 9 and loses 2. How many?,7\n"
    )
    showwork("evaluate", "stories", "--model", "tfidf", "--file", file, "--set", "one")
    app = run_page("errors", set="one", rule="open")
    assert not app.exception and len(listed(app)) == 1 and "✓ right" in shown(app)


@pytest.mark.parametrize("guess", ["true", "false"])
def test_the_charts_name_the_open_cases_operation_only_if_it_is_not_to_be_guessed(run_page, guess):
    charts = run_page("errors", by="operation", guess=guess).get("vega_lite_chart")
    marked = ["▸".encode() in chart.proto.SerializeToString() for chart in charts]
    assert marked == [guess == "false"] * 2
