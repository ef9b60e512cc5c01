"""Inputs that trip tools of this kind, as a person meets them: on the pages and the command line.

The cases are model-written. Each part's own tests hold the same of its functions.
"""

import csv
import re
import shutil
from html import escape

import pytest

from core.serving import memory
from core.storage import store
from core.stories import filters
from core.stories.algebra.parsing import parse
from core.stories.equations import evaluate

pytestmark = pytest.mark.usefixtures("no_datasets")

AWKWARD = "Pay $5 or $x$ coins; 2*3*4 <b>now</b> [a](b)"
STORY = {"story": "Lena had 20 beads, won 8 and lost 3. How many now?", "solver_model": "tfidf"}
MARKDOWN = ("markdown", "caption", "info", "warning", "error", "success", "header", "subheader")
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
BAD_PROGRAMS = [
    ("power(n0,n1)", "7 99999999", "Step 1"),
    ("factorial(n0)", "1000000000", "Step 1"),
    ("subtract(n0,n0)|divide(n0,#0)", "4", "Step 2"),
    ("add(n0,n0)|add(#5,n0)", "4", "Step 2"),
]


def html(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def markdown(app, kinds=MARKDOWN):
    return " ".join(element.value for kind in kinds for element in getattr(app, kind))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("20 - (8 - 3)", "15"), ("0.1 + 0.2", "0.3"), ("1/3 * 3", "1")],
)
def test_a_typed_equation_is_exact_and_keeps_its_brackets(run_page, typed, shown):
    row = html(run_page("solver", **STORY, equation=typed)).partition(">Yours</td>")[2]
    equation, value = (re.sub("<[^>]*>", "", cell) for cell in row.split("</td>")[:2])
    assert ("(" in equation, value.removeprefix("Value")) == ("(" in typed, shown)


def test_a_third_times_three_passes_the_integer_filter():
    rule, equation = filters.FilterRule(filters.Filter.INTEGER), parse("1/3 * 3")
    assert rule.judge(equation, evaluate(equation, ())) is filters.Verdict.KEPT


@pytest.mark.parametrize(
    "text",
    [
        "Round 7.46 to the nearest tenth.",
        "Lena lost some beads. How many are left?",
        "Ana tiene 12 manzanas y regala 5. ¿Cuántas le quedan?",
    ],
)
def test_what_the_models_do_not_solve_is_called_so(run_page, showwork, text):
    alerts = ("info", "warning", "error")
    said = [
        markdown(run_page("solver", story=text, solver_model="tfidf"), alerts),
        markdown(run_page("programs", problem="typed", text=text), alerts),
        *(
            (done := showwork(*command, text)).out + done.err
            for command in (("solve", "--model", "tfidf"), ("program", "solve"))
        ),
    ]
    for each in said:
        assert any(words in each for words in ("outside what", "Low confidence", "English only"))


@pytest.mark.parametrize(("program", "numbers", "step"), BAD_PROGRAMS)
def test_a_step_without_a_value_is_named(run_page, showwork, program, numbers, step):
    done = showwork("program", "run", program, "--numbers", numbers)
    assert done.code == 2 and step in done.err
    text = f"Take {numbers.replace(' ', ' and ')}."
    app = run_page("workbench", problem="typed", text=text, steps=program)
    assert step in app.error[0].value


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("solver", STORY),
        ("weak_labels", {"solver_model": "tfidf"}),
        ("behaviour", STORY),
        ("programs", {}),
        ("programs", {"problem": "typed"}),
        ("workbench", {"problem": "typed"}),
        ("errors", {}),
        ("compare", {}),
        ("your_data", {"subject": "programs"}),
    ],
)
def test_what_is_typed_in_any_box_is_never_taken_for_markup(run_page, page, query):
    app = run_page(page, **query)
    count = len(app.text_input) + len(app.text_area)
    assert count
    for place in range(count):
        app = app if place == 0 else run_page(page, **query)
        [*app.text_area, *app.text_input][place].set_value(AWKWARD).run()
        assert "<b>now" not in html(app)
        assert not any(live in markdown(app) for live in ("$x$", "2*3*4", "[a](b)", "<b>"))
        assert AWKWARD in [box.value for box in (*app.text_area, *app.text_input)]


def test_a_problem_from_a_file_is_shown_as_it_was_typed(run_page, showwork, tmp_path):
    (file := tmp_path / "t.csv").write_text(f"problem,answer\n{AWKWARD},5\n")
    assert showwork("evaluate", "programs", "--file", file, "--set", "mine").code == 0
    for page in ("programs", "workbench"):
        assert escape(AWKWARD) in html(run_page(page, problem="mine-0"))


@pytest.mark.parametrize(
    "command", [("solve", "--model", "tfidf"), ("program", "solve", "--csv")], ids=str
)
def test_an_exported_cell_never_runs_as_a_formula(showwork, tmp_path, command):
    ids = ["=1+1", "+a", "-a", "@a", "-4"]
    lines = (f"{id},Jo has 9 pens and loses 2. How many are left?\n" for id in ids)
    (file := tmp_path / "t.csv").write_text("ID,question\n" + "".join(lines))
    rows = list(csv.DictReader(showwork(*command, "--file", file).out.splitlines()))
    assert [row["ID"] for row in rows] == ["'=1+1", "'+a", "'-a", "'@a", "-4"]
    assert all(row["answer"].isdigit() for row in rows)


@pytest.mark.parametrize("pointer", [False, True], ids=["cut short", "LFS pointer"])
@pytest.mark.parametrize(
    ("artefact", "page", "query"),
    [("stories/tfidf", "solver", STORY), ("programs/seq2prog", "programs", {"problem": "typed"})],
)
def test_a_damaged_weights_file_is_named_with_its_cure(
    run_page, monkeypatch, tmp_path, artefact, page, query, pointer
):
    shipped = tmp_path / "shipped"
    shutil.copytree(store.SHIPPED, shipped, ignore=shutil.ignore_patterns("local", "base*", "runs"))
    weights = max((shipped / artefact).iterdir(), key=lambda path: path.stat().st_size)
    weights.write_bytes(LFS_POINTER if pointer else weights.read_bytes()[:1000])
    monkeypatch.setattr(store, "SHIPPED", shipped)
    memory.clear()
    message = run_page(page, **query, text=f"Add 1 and 2 for {tmp_path.name}.").error[0].value
    assert weights.stem in message and "git restore cache" in message
