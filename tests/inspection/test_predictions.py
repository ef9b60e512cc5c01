"""Runs made elsewhere: the template, the marking, and the report on ids."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from core.bitext.datasets import sets as bitext
from core.errors import InputError
from core.inspection import catalogue, predictions
from core.inspection.catalogue import RunKey
from core.programs.datasets import sets as programs
from core.storage.runs import load_run, save_run

STORIES = RunKey("stories", "examples", "mine")


def marked(text, key=STORIES, **options):
    table = predictions.read_predictions(("mine.csv", text.encode()))
    return predictions.mark(table, key, **options)


def test_every_trouble_is_reported_and_nothing_is_dropped():
    imported = marked(
        "ID;Prediction;Confidence\n"
        "change-01;73;0,9\nchange-02;23;80\nchange-03;23;1\nchange-03;23,0;1\n"
        "change-04;25;1\nchange-04;26;1\nchange-05;many;1\nchange-99;1;1\n"
    )
    assert [message.partition(", change-07")[0] for message in imported.messages] == [
        "Missing ids, counted as wrong (145): change-06",
        "Ids that the set lacks, not counted (1): change-99 (line 9)",
        "Ids repeated with the same prediction, counted once (1): change-03 (line 4, 5)",
        "Ids repeated with different predictions, counted as wrong (1): change-04 (line 6, 7)",
        "Predictions that are blank or not a number, counted as wrong (1): change-05 (line 8)",
        "Confidences that are not from 0 to 1, left out of calibration (1): change-02 (line 3)",
    ]
    assert (imported.run.accuracy.right, imported.run.accuracy.total) == (3, 150)
    assert imported.run.items["confidence"][0] == 0.9


def test_a_problem_without_options_is_marked_by_its_value(showwork, cache, tmp_path):
    (file := tmp_path / "t.csv").write_text("problem,answer\nadd 2 and 4,6\nadd 3 and 4,7\n")
    showwork("evaluate", "programs", "--file", file, "--set", "mine", "--model", "seq2prog")
    assert "add 2 and 4" in predictions.template("programs", "mine")
    run = marked("id,prediction\nmine-0,6.0\nmine-1,8\n", RunKey("programs", "mine", "other")).run
    table = catalogue.examine(run).table
    assert table[["prediction", "correct"]].values.tolist() == [["6", True], ["8", False]]


def test_missing_cases_are_left_out_only_on_request():
    imported = marked("id,answer\nchange-18,91.30000000000001\nchange-02,5\n", only_listed=True)
    assert imported.run.items["prediction"].tolist() == ["5", "913/10"]
    assert imported.run.items["correct"].tolist() == [False, True]
    assert imported.messages[0].startswith("Missing ids, left out (148)")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,prediction\n1,2\n", "ids are like 'change-01'"),
        ("id,prediction\nchange-01,\n", "should be a number"),
        ("id,guess\nchange-01,2\n", "no column called 'prediction'"),
    ],
)
def test_a_file_of_no_use_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        marked(text)


def filled(key, predict):
    rows = list(csv.DictReader(io.StringIO(predictions.template(key.subject, key.dataset))))
    out = io.StringIO()
    writer = csv.DictWriter(out, rows[0])
    writer.writeheader()
    writer.writerows(row | {"prediction": predict(row)} for row in reversed(rows))
    return marked(out.getvalue(), key)


@pytest.mark.parametrize("dataset", ["test", "test-pool"])
@pytest.mark.parametrize("as_text", [False, True])
def test_a_retrieval_run_comes_back_through_the_template(dataset, as_text):
    task, items = bitext.task(dataset), load_run("bitext", dataset, "minilm").items.set_index("id")

    def predict(row):
        place = int(items.at[row["id"], "prediction"])
        number = task.options[int(row["id"])].tolist().index(place)
        assert row.get(f"spanish_{number}", task.sentences[place]).lstrip("'") == task.sentences[
            place
        ].lstrip("'")
        return task.sentences[place] if as_text else number

    imported = filled(RunKey("bitext", dataset, "mine"), predict)
    assert imported.messages == ()
    assert imported.run.items["correct"].tolist() == items["correct"].tolist()


def test_letters_are_read_as_people_write_them(cache):
    key, problems = RunKey("programs", "examples", "mine"), programs.problems("examples")
    answers = [problem for problem in problems if problem.correct]
    written = {
        p.id: form.format(p.correct)
        for p, form in zip(answers, ["{}", "({})", "{} ) 12"], strict=False)
    }
    written |= {answers[3].id: answers[3].correct.upper(), answers[4].id: "z"}
    imported = filled(key, lambda row: written.get(row["id"], "apple"))
    assert imported.run.items["correct"].tolist() == [True] * 4 + [False] * (len(answers) - 4)
    assert f"({len(answers) - 4})" in imported.messages[0]
    save_run(imported.run)
    assert catalogue.load(key).working(answers[0].id).prediction.startswith(answers[0].correct)


def test_the_output_of_solve_is_a_run(showwork, tmp_path):
    questions, answers = tmp_path / "questions.csv", tmp_path / "answers.csv"
    showwork("compare", "stories", "examples", "--template", "--out", questions)
    showwork("solve", "--file", questions, "--model", "tfidf", "--out", answers)
    result = json.loads(showwork("compare", "stories", "examples", "tfidf", answers, "--json").out)
    assert (result["first"], result["second"], result["p"]) == (0, 0, 1) and result["both"] > 0
    assert result["runs"][1]["calibration_error"] is None


def test_an_imported_run_of_format_1_opens(cache):
    sample = Path(__file__).parents[1] / "formats" / "imported-run-1"
    shutil.copytree(sample, cache / STORIES.name)
    cases = catalogue.load(STORIES)
    assert predictions.is_imported(cases.run)
    assert cases.table["prediction"].tolist() == ["73", "5"] and cases.run.accuracy.right == 1


@pytest.mark.parametrize(
    ("file", "dataset", "is_warned"),
    [
        ("test-predictions.csv", "test-pool", True),
        ("test-pool-subword-beams (1).csv", "test", True),
        ("test-pool-subword-beams.csv", "test-pool", False),
        ("test-of-mine.csv", "validation", False),
    ],
)
def test_a_file_that_is_named_after_another_set_gets_a_warning(file, dataset, is_warned):
    table = predictions.read_predictions((file, b"id,prediction\n0,1\n"))
    imported = predictions.mark(table, RunKey("bitext", dataset, "mine"))
    assert ("named after the set" in imported.messages[0]) == is_warned


def test_a_file_with_another_sets_questions_gets_a_warning():
    template = predictions.template("bitext", "validation").replace("\n0,,", "\n0,1,")
    wrong = marked(template, RunKey("bitext", "test", "mine"))
    assert "not those of “Test, 1 of 10”" in wrong.messages[0]
    right = marked(template, RunKey("bitext", "validation", "mine"))
    assert not any("right set" in message for message in right.messages)
