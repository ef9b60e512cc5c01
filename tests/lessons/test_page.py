"""The Lessons page, on a machine with no download."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from core.lessons import outline, word_problems
from core.scores import Accuracy
from tests.pages.driving import address, button, control, go, seen

pytestmark = pytest.mark.usefixtures("no_datasets")


def test_next_leads_through_every_step_of_every_lesson(run_page):
    app = run_page("lessons")
    steps = [step for key in outline.LESSONS for step in outline.lesson(key).steps.values()]
    for step in steps:
        assert app.header[0].value == step.title
        assert not app.exception and not app.error and not app.warning
        assert "The score" in seen(app) or "real corpus" in seen(app)
        if step is not steps[-1]:
            button(app, "Next").click().run()
    assert "Try a practice contest" in seen(app)


def test_a_choice_whose_trial_has_no_record_says_so(run_page, monkeypatch):
    monkeypatch.setattr(word_problems, "is_recorded", lambda trial: trial.tie_break != "all")
    monkeypatch.setattr(word_problems, "trial_accuracy", lambda trial: Accuracy(1, 2))
    monkeypatch.setattr(word_problems, "trial_epochs", lambda trial: 8)
    assert "no score" not in seen(run_page("lessons", step="spurious"))
    shown = seen(run_page("lessons", step="spurious", tie_break="all"))
    assert "no score for flan-t5-small" in shown and "no score for TF-IDF" not in shown


@pytest.mark.parametrize(
    ("lesson", "step", "switches", "words"),
    [
        ("word-problems", "number", {"ask": "equation", "example": "834-569"}, "**265**"),
        ("word-problems", "masking", {"text": "Bo has <b>7</b> hats."}, "n0 = 7"),
        ("word-problems", "number", {}, "no training by us"),
        ("word-problems", "masking", {"masking": "off"}, "Lena has 12"),
        ("word-problems", "labels", {"target": "1000"}, "No equation reaches"),
        ("word-problems", "spurious", {"tie_break": "all"}, "keeps every accident"),
        ("word-problems", "filter", {"filter": "on"}, "answers **13**"),
        ("word-problems", "data", {"size": "148"}, "These 148 stories"),
        ("word-problems", "beams", {"beams": "3"}, "✓ Right"),
        ("word-problems", "summary", {"harder": "true", "filter": "off"}, "without SVAMP"),
        ("nahuatl", "surface", {"signal": "shared", "text": "oyah"}, "a tie"),
        ("nahuatl", "encoder", {"language": "Nahuatl"}, "MiniLM (fine-tuned)"),
        ("nahuatl", "ibm1", {"rounds": "2"}, "0.50 ÷ (0.17 + 0.25 + 0.50) = **0.55**"),
        ("nahuatl", "ibm1", {"text": "das haus = the house"}, "t(haus | house)"),
        ("nahuatl", "surface", {}, "✗ Wrong"),
        ("nahuatl", "scoring", {"text": "In xochitl!"}, "wins"),
        ("nahuatl", "scoring", {"text": "atl"}, "a tie"),
        ("nahuatl", "direction", {"direction": "reverse", "size": "100"}, "t(Spanish | Nahuatl)"),
        ("nahuatl", "signals", {"length": "0.75"}, "**0.75** × length"),
        ("nahuatl", "leak", {"cheat": "true"}, "100.0%"),
        ("nahuatl", "corazon", {"forms": "one", "joined": "true"}, "*yollotl* 4 times"),
        ("nahuatl", "subwords", {"tokens": "prefixes"}, "share: nothing"),
        ("mathqa", "executor", {"text": "subtract(n1,n0)|divide(#0,n0)|multiply(#1,100)"}, "✓"),
        ("mathqa", "categories", {"text": "A circle has a radius of 3. Find its area."}, "**geo"),
    ],
)
def test_a_link_sets_the_switches(run_page, lesson, step, switches, words):
    app = run_page("lessons", lesson=lesson, step=step, **switches)
    assert words in seen(app) and not app.warning and not app.error


@pytest.mark.parametrize(
    ("lesson", "step", "text", "cause"),
    [
        ("word-problems", "masking", "No numbers here.", "no numbers"),
        ("word-problems", "labels", "1, 2, 3, 4, 5 and 6 cats", "up to 5 numbers"),
        ("nahuatl", "surface", "?", "no words"),
        ("nahuatl", "scoring", "?", "1 to 6 words"),
        ("nahuatl", "order", "in atl", "Line 1 needs"),
        ("mathqa", "executor", "eat(n0)", "eat"),
    ],
)
def test_a_mistake_is_explained_and_the_lesson_goes_on(run_page, lesson, step, text, cause):
    app = run_page("lessons", lesson=lesson, step=step, text=text)
    assert cause in app.error[0].value and button(app, "Next")


def test_an_answer_is_checked_at_once_and_left_out_of_the_homework_link(run_page):
    app = run_page("lessons", lesson="nahuatl", step="ibm1", rounds="2", homework="true")
    control(app, "Your answer").set_value("0.6").run()
    assert "That is t itself" in app.error[0].value
    control(app, "Your answer").set_value("3/4").run()
    assert "Right" in app.success[0].value and address(app)["answer.nahuatl.ibm1"] == "3/4"
    homework = dict(parse_qsl(urlsplit(app.code[1].value).query))
    assert homework == {"lesson": "nahuatl", "step": "ibm1", "rounds": "2"}
    assert not go(app, **homework).success


def test_another_step_resets_the_switches_and_no_answer_is_lost(run_page):
    app = run_page("lessons", lesson="nahuatl", step="corazon", forms="one")
    control(app, "Your answer").set_value("c").run()
    assert app.success
    button(app, "Next").click().run()
    answers = {"answer.nahuatl.corazon": "c"}
    assert address(app) == {"lesson": "nahuatl", "step": "subwords", **answers}
    assert not app.success
    control(app, "Lesson").set_value("mathqa").run()
    assert address(app) == {"lesson": "mathqa", **answers} and "to\u00a0do" not in seen(app)


def test_a_students_address_shows_the_marks_of_the_whole_lesson(run_page):
    answers = {"corazon": "c", "ibm1": "3/4", "rounds": "<b>a lot", "leak": "z", "encoder": "a"}
    query = {f"answer.nahuatl.{step}": answer for step, answer in answers.items()}
    app = run_page("lessons", lesson="nahuatl", step="summary", **query)
    shown = seen(app).replace("\u00a0", " ")
    assert "are not.✓ right" in shown and "<b>a lot✗ wrong" in shown
    assert [shown.count(mark) for mark in ("✓ right", "✗ wrong", "to do")] == [2, 3, 7]
