"""A student does one step of a lesson, and goes on to the next."""


def test_an_exercise_is_marked_and_the_next_step_opens_at_its_top(visit):
    tab = visit("lessons", {"lesson": "nahuatl", "step": "corazon"})
    page = tab.page
    page.get_by_text("are split among many forms").click()
    page.get_by_text("Right!").wait_for()
    main = page.get_by_test_id("stMain")
    assert tab.settle().query["answer.nahuatl.corazon"] == "c"
    assert main.evaluate("main => main.scrollTop") > 0

    page.get_by_role("button", name="Next: Subwords").click()
    page.get_by_role("heading", name="The cure").wait_for()
    assert tab.settle().query == {
        "lesson": "nahuatl",
        "step": "subwords",
        "answer.nahuatl.corazon": "c",
    }
    assert main.evaluate("main => main.scrollTop") == 0
