import csv
import io
import re
from dataclasses import replace

import pandas as pd
import pytest

from core.errors import InputError
from core.inspection import catalogue, load_cases, report, slices
from core.inspection.cases import Cases, Facet, tabulate
from core.inspection.slices import Selection
from core.inspection.views import CaseView
from core.inspection.working import Working
from core.inspection.worksheet import WorksheetHeading, worksheet
from core.storage import store
from core.storage.notes import Note
from core.storage.runs import CANDIDATE_COLUMNS, Run

AWKWARD = "=Pay $5 or $x$ coins; 2*3*4 <b>now</b> [a](b) corazón"


@pytest.fixture
def cases():
    """Large: 10 of 40 right. Tiny: 1 of 5. Easy: 150 of 155."""
    groups = ["large"] * 40 + ["tiny"] * 5 + ["easy"] * 155
    correct = [k < 10 or k == 40 or k >= 50 for k in range(200)]
    items = pd.DataFrame(
        {"id": map(str, range(200)), "prediction": "1", "correct": correct, "confidence": 0.5}
    )
    run = Run(
        "stories", "s", "m", store.Manifest(""), items, pd.DataFrame(columns=CANDIDATE_COLUMNS)
    )
    columns = {
        "text": [AWKWARD] + ["plain words"] * 199,
        "answer": ["−3"] * 200,
        "prediction": ["1"] * 200,
        "cause": [""] * 200,
        "group": groups,
        "side": ["even", "odd"] * 100,
        "same": ["x"] * 200,
    }
    table, facets = tabulate(run, columns, [Facet(k, k, "") for k in ("group", "side", "same")])
    return Cases(run, table, (), facets, lambda id: Working(table.at[id, "text"], "SECRET", "1"))


def test_the_worst_slices_allow_for_size(cases):
    assert [each.written for each in slices.worst(cases, cases.table)] == [
        ["group:large"],
        ["group:tiny"],
    ]


def test_a_facet_that_tells_nothing_apart_is_left_out(cases):
    assert [facet.key for facet in cases.facets] == ["group", "side"]


def test_values_of_a_facet_add_and_facets_narrow(cases):
    view = CaseView(cases, Selection.parse(cases.facets, ["group:large", "group:tiny", "side:odd"]))
    assert list(view.selected.index) == [str(k) for k in range(1, 45, 2)]
    assert len(view.across(cases.facets[0])) == 100
    with pytest.raises(InputError, match="easy, large, tiny"):
        Selection.parse(cases.facets, ["group:huge"])


@pytest.mark.parametrize("search", ["CORAZON", "coins pay", "2*3*4", "[a](", "corazo\u0301n"])
def test_a_search_takes_its_words_as_typed_but_for_case_and_accents(cases, search):
    assert list(CaseView(cases, Selection(search=search)).selected.index) == ["0"]


def test_an_empty_selection_has_no_slices(cases):
    none = CaseView(cases, Selection(search="absent")).selected
    assert slices.worst(cases, none) == slices.by_facet(none, *cases.facets) == []


def test_a_tag_selects_its_cases(cases):
    view = CaseView(cases, notes={"3": Note(("a",)), "4": Note(("b",))})
    assert list(view.lists["noted"].index) == ["3", "4"]
    assert list(replace(view, tag="b").selected.index) == ["4"]


def test_csv_keeps_text_as_text_and_numbers_as_numbers(cases):
    text = report.csv(cases, cases.table.head(1), {"0": Note(("a", "b"), "@me")})
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["text"], row["answer"], row["group"]) == (f"'{AWKWARD}", "-3", "large")
    assert (row["tags"], row["note"]) == ("a; b", "'@me")


def test_a_worksheet_is_self_contained_and_folds_answers_away(cases):
    view = CaseView(cases, notes={"0": Note((), "<i>SECRET")})
    page = worksheet(view, ["0", "1"], WorksheetHeading("<T>", "credit"))
    assert page.count("<details>") == 2 and "&lt;b&gt;now&lt;/b&gt;" in page and "<i>" not in page
    assert "SECRET" not in re.sub(r"<details>.*?</details>", "", page, flags=re.S)
    assert not re.search(r"<script|<link|<T>|src=|href=|url\(", page)


def test_inspect_exports_what_it_counts(showwork, cache, tmp_path):
    table, sheet = tmp_path / "cases.csv", tmp_path / "cases.html"
    chosen = "--slice", "size:2 numbers", "--cause", "wrong-operation"
    result = showwork(
        "inspect", "stories", "examples", "small", *chosen, "--csv", table, "--worksheet", sheet
    )
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    counted = int(re.search(r"\(wrong-operation\) +(\d+)", result.out)[1])
    assert len(rows) == counted == sheet.read_text("utf-8").count("<details>") > 0
    assert {(row["size"], row["cause"]) for row in rows} == {("2 numbers", "wrong-operation")}


def test_a_worksheet_follows_a_changed_rule(showwork, cache, tmp_path):
    sheet = tmp_path / "broken.html"
    changed = "--rule", "beams=1", "--show", "broken", "--worksheet", sheet
    result = showwork("inspect", "stories", "examples", "small", *changed)
    broken, page = int(re.search(r"(\d+) broken", result.out)[1]), sheet.read_text("utf-8")
    assert "changed to <b>beams=1</b>" in page and "The model (right)" not in page
    assert page.count("The model (wrong)") == page.count("changed (right)") == broken > 0
    assert page.count("<td>1</td><td>chosen</td>") == broken


def test_inspect_lists_the_runs(showwork, cache):
    listed = showwork("inspect", "bitext").out.splitlines()
    assert "bitext test subword" in listed and len(listed) == len(catalogue.runs("bitext"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("stories examples huge", "no run of 'huge'"),
        ("stories examples base --cause luck", "no cause 'luck'"),
        ("stories examples base --slice size", "no slice 'size'"),
        ("stories --csv out.csv", "Name one run"),
        ("programs test combined", "data fetch"),
    ],
)
def test_inspect_names_what_is_wrong(showwork, no_datasets, arguments, message):
    result = showwork("inspect", *arguments.split())
    assert result.code == 2 and message in result.err and result.err.count("\n") == 1


@pytest.mark.parametrize(
    ("evaluate", "run"),
    [
        ("stories --model tfidf --set examples", "stories examples tfidf"),
        ("programs --model seq2prog --split examples", "programs examples seq2prog"),
        ("bitext --model subword --on test", "bitext test subword"),
    ],
)
def test_evaluate_prints_what_inspect_prints(showwork, no_datasets, evaluate, run):
    printed = showwork("evaluate", *evaluate.split()).out
    _, summary = showwork("inspect", *run.split()).out.split("\n", 1)
    assert summary.startswith("Causes of the") and summary in printed


def test_a_notebook_gets_cases_of_its_own_to_change():
    mine = load_cases("stories", "examples", "base")
    counts = mine.table.query("not correct").value_counts(["cause", "operation"])
    assert counts.sum() == mine.run.accuracy.total - mine.run.accuracy.right
    mine.table["correct"] = False
    assert catalogue.load(catalogue.RunKey("stories", "examples", "base")).table["correct"].any()
    with pytest.raises(InputError, match="has runs of base"):
        load_cases("stories", "examples", "huge")


def test_the_place_of_a_pools_right_sentence_gives_nothing_away():
    cases = catalogue.load(catalogue.RunKey("bitext", "test-pool", "subword"))
    workings = [cases.working(id) for id in cases.table.index[:30]]
    assert all(each.answer in [option[3:] for option in each.options] for each in workings)
    assert sum(each.options[0] == f"a) {each.answer}" for each in workings) < 10
