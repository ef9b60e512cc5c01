"""A view depends on its address alone, and state does not outlive what it belongs to."""

import pytest
from streamlit.testing.v1 import AppTest

from core.programs.datasets import files, sets
from core.programs.datasets.layouts import Layout
from core.programs.workbench import storage
from core.stories.datasets import public
from pages.ui.stories import labels
from tests.pages.driving import address, button, control, go, seen

pytestmark = pytest.mark.usefixtures("no_datasets")

LENA = "Lena had 23 marbles and lost 8 of them. How many does she have now?"
OMAR = "Omar had 40 stamps and lost 6 of them. How many does he have now?"


def poems(**query):
    """The example of the manual, with a field of each type."""

    def page():
        from collections.abc import Mapping
        from dataclasses import make_dataclass

        import streamlit as st

        from pages.ui import controls
        from pages.ui.address import View, belongs_to

        fields = [
            ("poem", str | None, None),
            ("line", int, belongs_to("poem", default=1)),
            ("mark", Mapping[int, bool], belongs_to("line", default={})),
            ("from_", tuple[str, ...], ()),
        ]
        view = make_dataclass("PoemView", fields, bases=(View,), frozen=True).read()
        controls.select(view, "poem", "Poem", ["ode", "haiku"])
        controls.toggle(view, "mark2", "Mark")
        controls.button(view, "Next line", {"line": view.line + 1})
        controls.button(view, "Last of the haiku", {"poem": "haiku", "line": 3})
        st.markdown(f"{view.line} {view.mark} {view.from_}")

    app = AppTest.from_function(page, default_timeout=300)
    app.query_params.update(query)
    return app.run()


def test_fields_are_read_as_their_types():
    app = poems(line="2", mark2="TRUE", **{"from": ["a", "b"]})
    assert seen(app) == "2 {2: True} ('a', 'b')" and control(app, "Mark").value


def test_a_change_drops_what_belongs_to_it_and_leaves_the_rest():
    app = poems(line="2", mark2="true", utm="x")
    assert address(control(app, "Poem").set_value("haiku").run()) == {"poem": "haiku", "utm": "x"}
    assert address(button(poems(line="2"), "Last").click().run()) == {"poem": "haiku", "line": "3"}


def test_a_default_is_left_out_of_the_address():
    assert address(button(poems(line="0"), "Next").click().run()) == {}


def test_a_wrong_value_is_named_until_the_next_change():
    app = poems(poem="epic", line="two")
    assert [("two" in each.value, "epic" in each.value) for each in app.warning] == [
        (True, False),
        (False, True),
    ]
    assert address(button(app, "Next").click().run()) == {"line": "2"} and not app.warning


def test_a_click_whose_address_lags_behind_keeps_the_change_before_it():
    app = control(poems(), "Poem").set_value("haiku").run()
    app.query_params.clear()  # the browser has not heard of the new address yet
    assert address(button(app, "Next").click().run()) == {"poem": "haiku", "line": "2"}


@pytest.mark.parametrize("way", ["link", "typing", "example"])
def test_a_correction_stays_with_its_story(run_page, way):
    app = run_page("solver", story=LENA, solver_model="tfidf", equation="23 + 8")
    control(app, "Read “23”").set_value("230").run()
    control(app, "Ignore it", 1).set_value(True).run()
    assert address(app)["n0"] == "230" and address(app)["skip1"] == "true"
    if way == "link":
        go(app, story=OMAR, solver_model="tfidf")
    elif way == "typing":
        control(app, "Word problem").set_value(OMAR).run()
    else:
        control(app, "Or pick").set_value("change-01").run()
    assert set(address(app)) == {"story", "solver_model"} and "230" not in seen(app)
    assert seen(app) == seen(run_page("solver", **address(app)))


def test_a_correction_stays_when_another_model_reads_the_same_story(run_page):
    app = run_page("solver", story=LENA, solver_model="tfidf", n0="230")
    assert address(control(app, "Filter").set_value("none").run())["n0"] == "230"


def test_a_new_story_does_not_keep_the_old_answer(run_page):
    app = run_page("weak_labels", labelled=LENA, answer="15", solver_model="tfidf")
    control(app, "Word problem").set_value(OMAR).run()
    assert control(app, "Its answer").value == "" and "Type this story's answer" in seen(app)
    example = public.examples()[0]
    control(app, "Or pick").set_value(example.id).run()
    assert control(app, "Its answer").value == str(example.answer)


def test_weak_labels_searches_once_for_a_story(run_page, monkeypatch):
    searches, search = [], labels.matching_equations
    monkeypatch.setattr(labels, "matching_equations", lambda *a: searches.append(a) or search(*a))
    app = run_page("weak_labels", labelled="Add 311 to 12.", answer="323", solver_model="tfidf")
    assert "the rule" in seen(app.run()) and len(searches) == 1


def test_another_corpus_starts_afresh(run_page, own_models):
    retrieval = control(run_page("retrieval", model="classic"), "Wrong only").set_value(True).run()
    lexicon = control(run_page("lexicon", rounds="2"), "EM rounds").set_value(1).run()
    for app in (retrieval, lexicon):
        control(app, "Corpus").set_value("mine-subword").run()
        assert address(app) == {"model": "mine-subword"} and "Indo" in seen(app)
        assert not app.warning


@pytest.mark.parametrize(
    ("page", "query", "label", "value"),
    [
        ("lexicon", {"look": "Watch EM learn it"}, "EM rounds", 1),
        ("retrieval", {"model": "classic"}, "Wrong only", True),
        ("errors", {"rule": "open"}, "Beams", "1"),
    ],
)
def test_back_shows_what_the_address_says(run_page, page, query, label, value):
    app = run_page(page, **query)
    before = seen(app), control(app, label).value
    assert seen(control(app, label).set_value(value).run()) != before[0]
    assert (seen(go(app, **query)), control(app, label).value) == before


def test_the_rule_of_one_run_is_not_applied_to_another(run_page):
    app = run_page("errors", beams="1", filter="none", show="broken", case="change-10")
    control(app, "Model").set_value("tfidf").run()
    assert address(app) == {"run": "tfidf", "case": "change-10"}


def test_the_argument_boxes_follow_the_problem(run_page):
    app = run_page("workbench", problem="examples-0")
    control(app, "Argument").set_value("n2").run()
    button(app, "Next").click().run()
    fresh = run_page("workbench", problem="examples-1")
    assert address(app) == {"problem": "examples-1"} and seen(app) == seen(fresh)
    assert control(app, "Argument").options == control(fresh, "Argument").options
    assert control(app, "Argument").value == "n0"


def test_a_draft_survives_an_edit_and_a_change_of_mode(run_page):
    app = run_page("workbench", problem="typed", text="Ad 2 and 5.", steps="add(n0,n1)")
    control(app, "Your problem").set_value("Add 2 and 6.").run()
    assert "The sum of 2 and 6" in seen(app)
    button(control(app, "Mode").set_value("practise").run(), "Add step").click().run()
    attempt = address(app)["attempt"]
    assert "The sum of 2 and 6" not in seen(app) and not app.warning
    for mode in ("review", "annotate"):
        control(app, "Mode").set_value(mode).run()
    assert "The sum of 2 and 6" in seen(app) and address(app)["attempt"] == attempt


def test_a_link_to_practice_names_its_problem_and_steps_as_for_annotating(run_page):
    app = run_page("workbench", mode="practise", problem="examples-1", steps="subtract(n1,n0)")
    assert "kiln" in seen(app) and "subtract(n1,n0)" in seen(app).replace(" ", "")


def test_the_queue_is_left_when_its_last_problem_is_done(run_page):
    with storage.changing() as work:
        work.merge(("queue.csv", b"question,answer\nAdd 2 and 5.,7\nAdd 1 and 8.,9\n"))
    app = run_page("workbench", queue="2", steps="add(n0,n1)")
    button(app, "Submit").click().run()
    assert address(app) == {"queue": "1"} and "No steps yet" in seen(app)
    button(app, "Set this problem aside").click().run()
    assert "queue" not in address(app) and not app.main.toggle and not app.warning


def test_back_never_gives_a_queued_problem_the_steps_of_another(run_page):
    with storage.changing() as work:
        rows = b"question,answer\nAdd 2 and 5.,7\nAdd 1 and 8.,9\nAdd 3 and 3.,6\n"
        work.merge(("queue.csv", rows))
    app = run_page("workbench", queue="2")
    second = address(button(app, "Add step").click().run())
    first = address(button(go(app, queue="1"), "Add step").click().run())
    button(app, "Submit").click().run()

    page = seen(go(app, **first))
    assert "has left your queue" in page and "Add 1 and 8." in page and "No steps yet" in page
    page = seen(go(app, **second))
    assert "Add 1 and 8." in page and "No steps yet" not in page and not app.warning


def keep_problems(name, word):
    rows = "".join(f"Add {k} {word} and 5.,{k + 5}\n" for k in range(4))
    table = files.open_table((f"{name}.csv", f"question,answer\n{rows}".encode()))
    sets.STORE.save(name, files.sheet_of(table, Layout.of(table)))


@pytest.mark.parametrize("name", ["test-1", "quiz-2", "examples-3"])
def test_a_set_that_is_named_like_a_problem_opens_itself(run_page, name):
    keep_problems("quiz", "pears")
    keep_problems(name, "plums")
    app = control(run_page("workbench"), "Problem", 1).set_value(name).run()
    assert "Add 0 plums" in seen(app)
    assert "Add 1 plums" in seen(button(app, "Next").click().run())
    assert "Add 2 pears" in seen(go(app, problem="quiz-2"))
    if name == "test-1":  # MathQA is not here, so the name can only mean the set
        assert "Add 0 plums" in seen(go(app, problem=name))


def test_an_action_from_a_page_that_is_not_redrawn_yet_puts_no_old_value_back(run_page):
    app = run_page("solver", story=LENA, solver_model="tfidf", n0="30", skip1="true")
    example = public.examples()[0]
    control(app, "Or pick an example").set_value(example.id)
    before_the_redraw = app._tree.get_widget_states()
    app.run()
    app._run(before_the_redraw)
    assert address(app) == {"story": example.text, "solver_model": "tfidf"}
    assert control(app, "Word problem").value == example.text
    assert address(control(app, "Word problem").set_value(LENA).run())["story"] == LENA
