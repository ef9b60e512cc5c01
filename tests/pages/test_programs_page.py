from fractions import Fraction

import pytest

from core.charts.programs import as_arithmetic
from core.programs import parse
from tests.pages.driving import seen

pytestmark = pytest.mark.usefixtures("no_datasets")


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_it_opens_on_a_solved_example(run_page):
    app = run_page("programs")
    assert not app.exception
    assert "b) 18 sec" in html(app) and "The sum of 45 and 225" in html(app)
    assert any("physics" in m.value and "Typical of physics" in m.value for m in app.markdown)
    assert "★ chosen" in list(app.dataframe[0].value["Verdict"])
    assert sum("flowchart" in m.value for m in app.markdown) == 2
    assert "only the shipped models" in app.info[0].value


def test_the_address_picks_any_program_and_shows_where_it_differs(run_page):
    app = run_page("programs", problem="examples-0", model="seq2prog", rank="30")
    assert "**Program 30**" in [m.value for m in app.markdown]
    assert "first difference" in html(app)


def test_the_steps_come_in_words_before_any_notation(run_page):
    app = run_page("programs")
    assert app.header[0].value == "Step by step"
    assert html(app).index("54 times 0.2778 (1 km/h is") < html(app).index("multiply(n1,const")
    assert app.dataframe[0].value["Calculation"][0] == "(45 + 225) ÷ (54 × 0.2778)"
    assert "This is program 2 of" in seen(app.button("rank.Next").click().run())


def test_any_program_is_written_as_arithmetic_of_a_bounded_length():
    assert as_arithmetic(parse("sqrt(n0)|subtract(#0,n7)"), [Fraction(9)]) == "sqrt(9) − n7"
    doubling = parse("|".join(["add(n0,n0)", *(f"add(#{k},#{k})" for k in range(29))]))
    assert as_arithmetic(doubling, [Fraction(1)]) == "a long program of 30 steps"


def test_a_wrong_gold_program_is_flagged(run_page):
    assert "misses its own answer" in run_page("programs", problem="examples-10").warning[0].value


def test_typed_text_stays_text(run_page):
    typed = "Pay $5 or $x$ coins; 2*3*4 <b>now</b> [a](b)"
    app = run_page("programs", problem="typed", text=typed, options="<i>5</i>; $x$")
    assert not app.exception
    assert app.text_area[0].value == typed
    assert "&lt;i&gt;5&lt;/i&gt;" in html(app) and "<i>" not in html(app)


def test_an_empty_problem_gets_a_message(run_page):
    app = run_page("programs", problem="typed")
    assert "empty" in app.text_area[0].set_value(" ").run().error[0].value


@pytest.mark.parametrize("query", [{"model": "neighbours"}, {"problem": "dev-3"}])
def test_what_needs_the_data_asks_for_the_download(run_page, query):
    assert "Download MathQA" in [button.label for button in run_page("programs", **query).button]


def click(app, label):
    return next(button for button in app.button if button.label == label).click().run()


@pytest.mark.parametrize("problem", ["examples-99", "theirs-0", "../x"])
def test_a_problem_that_is_not_here_is_never_replaced_by_another(run_page, problem):
    app = run_page("programs", problem=problem)
    assert "not here" in app.warning[0].value and not app.dataframe and not app.exception


def test_search_and_next_move_the_address(run_page):
    app = run_page("programs", problem="examples-0", rank="3")
    click(app.text_input(key="find").set_value("TRAM long").run(), "Next")
    assert app.query_params["problem"] in ("examples-12", ["examples-12"])
    assert "rank" not in app.query_params
    assert "kiln" in html(app.text_input(key="find").set_value("#1").run())


def test_guess_first_hides_every_answer(run_page):
    app = run_page("programs", guess="true")
    assert "18 sec" in html(app) and "correct" not in html(app) and not app.dataframe
    assert "correct" in html(click(app, "Reveal"))


def test_the_sample_is_kept_and_then_opens_here(run_page):
    app = run_page("your_data", subject="programs")
    assert app.multiselect[0].value == list("abcde")
    assert not click(app, "Only keep the set").exception
    app = run_page("programs", problem="worksheet-1")
    assert "c) 15%" in html(app) and ":green-badge[✓ right]" in [m.value for m in app.markdown]
