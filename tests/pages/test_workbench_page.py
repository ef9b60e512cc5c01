import pytest

from core.programs.workbench import storage
from core.programs.workbench.annotations import AnnotationStatus
from core.storage import workspace
from tests.pages.driving import button, control

pytestmark = pytest.mark.usefixtures("no_datasets")


def add_step(app, operation, *arguments):
    control(app, "Operation").set_value(operation).run()
    for i, argument in enumerate(arguments):
        control(app, "Argument", i).set_value(argument).run()
    button(app.run(), "Add step").click().run()


def statuses():
    return [annotation.status for annotation in storage.load().annotations]


def test_finish_the_example_extend_it_and_validate(run_page):
    app = run_page("workbench")
    assert button(app, "Submit").disabled
    add_step(app, "divide", "#1", "#0")
    button(app, "Undo").click().run()
    add_step(app, "divide", "#0", "#1")
    assert not button(app, "Submit").disabled
    button(app, "Use it for the 2").click().run()
    assert statuses() == [AnnotationStatus.AWAITING_VOTES] * 3

    control(app, "Mode").set_value("review").run()
    for name in ("first", "second"):
        app.text_input(key="workbench.name").set_value(name).run()
        button(app, "Accept").click().run()
    assert statuses()[0] is AnnotationStatus.STANDS


def test_a_step_without_a_value_cannot_be_added(run_page):
    app = run_page("workbench", problem="examples-0", steps="subtract(n0,n0)")
    control(app, "Operation").set_value("divide").run()
    control(app, "Argument", 1).set_value("#0").run()
    assert button(app, "Add step").disabled
    assert "divides by zero" in app.error[0].value


def test_a_typed_problem_is_checked_against_a_typed_answer(run_page):
    app = run_page("workbench", problem="typed", text="Add 2 and 5.", steps="add(n0,n1)")
    assert button(app, "Submit").disabled
    assert not button(app.text_input(key="answer").set_value("7").run(), "Submit").disabled


def test_a_problem_is_set_aside(run_page):
    app = run_page("workbench")
    button(app, "Set this problem aside").click().run()
    assert statuses() == [AnnotationStatus.UNSOLVABLE]


def test_practice_keeps_a_score(run_page):
    app = run_page("workbench", mode="practise")
    add_step(app, "add", "n0", "n1")
    button(app, "Mark my program").click().run()
    assert app.error[0].value == "Not accepted."
    button(app, "Next problem").click().run()
    assert any("Score: 0 of 1" in m.value for m in app.markdown)
    assert "potter" in app.get("html")[0].proto.body
    button(run_page("workbench", mode="practise"), "Start again").click().run()
    assert not storage.load().marks


def test_work_outlives_a_reload_until_it_is_cleared(run_page):
    button(run_page("workbench"), "Set this problem aside").click().run()
    app = run_page("workbench", mode="review")
    assert len(app.dataframe[0].value) == 1
    assert not button(app, "Clear it").click().run().dataframe and not statuses()


def test_one_visitors_work_is_not_anothers(run_page, monkeypatch):
    monkeypatch.setenv("SHOWWORK_PUBLIC", "1")
    button(first := run_page("workbench"), "Set this problem aside").click().run()
    assert control(first, "Mode").set_value("review").run().dataframe
    assert not run_page("workbench", mode="review").dataframe


def test_damaged_work_is_named_and_can_be_discarded(run_page):
    button(run_page("workbench"), "Set this problem aside").click().run()
    (workspace.current().folder / storage.ARTEFACT / "manifest.json").write_text("{")
    app = run_page("workbench")
    assert "is damaged" in app.error[0].value
    assert not button(app, "Discard").click().run().error


def test_guess_first_keeps_the_checks_back(run_page):
    app = run_page("workbench", guess="true")
    assert not any("correct answer, 18" in m.value for m in app.markdown)
    assert any(
        "correct answer, 18" in m.value for m in button(app, "Reveal").click().run().markdown
    )


def test_a_second_author_is_told_whose_program_it_stays(run_page):
    app = run_page(
        "workbench", problem="typed", text="Add 2 and 5.", steps="add(n0,n1)", answer="7"
    )
    for name, news in [("Ann", "is saved"), ("ann", "is saved"), ("Bo", "ann has submitted")]:
        app.text_input(key="workbench.name").set_value(name).run()
        assert news in button(app, "Submit").click().run().success[0].value


def test_a_row_is_removed_only_after_a_warning(run_page):
    button(run_page("workbench"), "Set this problem aside").click().run()
    app = run_page("workbench", mode="review")
    assert "Remove from the work" not in [each.label for each in app.button]
    assert any("This row and its votes" in each.value for each in app.markdown)
    button(app, "Remove it").click().run()
    assert not statuses()
