"""A constructed case for every cause, and causes that add up on every shipped run."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from core.bitext.corpus.pairs import Corpus, Pair
from core.bitext.datasets.benchmarks import pool
from core.bitext.diagnosis import causes
from core.charts.error_flow import error_flow
from core.errors import ArtefactError
from core.inspection import catalogue, slices
from core.programs.datasets.problems import MathQAProblem
from core.programs.diagnosis import causes as programs
from core.programs.operations import Category
from core.storage import store
from core.storage.runs import CANDIDATE_COLUMNS, ITEM_COLUMNS, Run
from core.stories.algebra.parsing import parse
from core.stories.datasets.public import Problem
from core.stories.diagnosis import causes as stories
from core.stories.diagnosis.working import story_working
from core.stories.filters import Filter
from core.stories.grammar import ARITHMETIC_LANGUAGE, RECIPE_LANGUAGE
from core.stories.labels import is_reachable, matching_equations
from core.stories.masking import mask
from core.stories.models.proposals import ModelProfile, Proposal, Search
from core.stories.solution import decide

PEARS = "Ana has 9 pears and 4 plums. She eats 2 pears. How many pears are left?"
STORIES = {
    "label": (PEARS, "9 - 2", 8, ["n0 - n2"]),
    "misread": ("Ana is 14th in a line of 30. How many are behind her?", "30 - 14", 16, ["n0"]),
    "unreachable": ("Ana has 3 cats. How many whiskers are there?", "3 * 23", 69, ["n0"]),
    "not-proposed": (PEARS, "9 - 2", 7, ["n0 + n2", "n0 * n2"]),
    "filtered": ("Ana shares 9 pies on 2 trays. How many each?", "9 / 2", 4.5, ["n0 / n1", "n0"]),
    "wrong-numbers": (PEARS, "9 - 2", 7, ["n0 - n1", "n0 - n2"]),
    "wrong-operation": (PEARS, "9 - 2", 7, ["n0 + n2", "n0 - n2"]),
}


def story_cause(*case, **options):
    return story_diagnosis(*case, **options)[0].key


def story_diagnosis(text, gold, answer, proposed, **options):
    problem = Problem("a", text, Fraction(answer), parse(gold) if gold else None)
    search = Search(tuple(Proposal(parse(each), 0.4) for each in proposed))
    solution = decide(mask(text), search, Filter.INTEGER, ModelProfile("made-up"))
    assert solution.answer != answer
    beams = [
        {"rank": k, "label": str(b.equation), "score": 0.4, "verdict": b.verdict}
        | {"correct": b.value == answer, "value": str(b.value)}
        for k, b in enumerate(solution.beams)
    ]
    return stories.diagnose(problem, beams, **options)


def test_an_outranked_equation_names_the_number_that_made_the_difference():
    assert "uses “4”" in story_diagnosis(PEARS, "9 - 2", 7, ["n0 + n1 - n2", "n0 - n2"])[1]
    assert "leaves out “2”" in story_diagnosis(PEARS, "9 - 2", 7, ["n0", "n0 - n2"])[1]


def test_the_working_of_a_case_shows_a_time_of_day():
    text = "It starts at 6:45 pm and lasts 95 minutes. When does it end?"
    problem = Problem("a", text, Fraction(1220), parse("1125 + 95"))
    working = story_working(problem, mask(text), [], "none", "")
    assert working.answer == "1220 (8:20 pm)"
    assert "6:45 pm + 95 minutes = 8:20 pm" in str(working.derivations)


@pytest.mark.parametrize("cause", [cause.key for cause in stories.CAUSES])
def test_each_cause_of_a_story(cause):
    assert story_cause(*STORIES[cause]) == cause


@pytest.mark.parametrize("cause", [key for key in STORIES if key != "label"])
def test_a_story_needs_no_gold_equation(cause):
    text, _, answer, proposed = STORIES[cause]
    assert story_cause(text, None, answer, proposed) == cause


def test_what_can_be_reached_depends_on_the_language_of_the_model():
    case = "Ana walks 3 miles a day for a week. How many miles is that?", "3 * 7", 21, ["n0"]
    assert story_cause(*case, language=ARITHMETIC_LANGUAGE) == "not-proposed"
    assert story_cause(*case, language=RECIPE_LANGUAGE) == "unreachable"


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize(
    "text", [PEARS, "A week has 2.5 wet days and 0 dry ones.", "Add 3, 50, 11 and 0.1."]
)
def test_the_quick_search_for_a_value_agrees_with_the_exact_one(text, wide):
    story = mask(text)
    for answer in map(Fraction, ("0", "1", "2.33", "17.5", "23", "64.1", "-14", "997")):
        exact = bool(matching_equations(story, answer, wide=wide))
        assert is_reachable(story, answer, wide=wide) == exact, answer


def program(label, value, option, verdict):
    return {"label": label, "value": value, "option": option, "verdict": verdict}


ADD = program("add(n0,n1)", 10.0, "b", "chosen")
RIGHT = program("subtract(n0,n1)", 6.0, "a", "outranked")
FAR = program("multiply(n0,n0)", 64.0, "b", "chosen")
PROGRAMS = {  # what differs in the problem, what in its recorded item, and the candidates
    "label": ({}, {"option_b": 6.0}, [ADD]),
    "misread": ({"formula": "subtract(n0,n2)"}, {"gold_sound": False}, [ADD]),
    "unreachable": ({}, {"option_a": np.nan, "gold_sound": False}, [ADD]),
    "gold-misses": ({"formula": "divide(n0,n1)"}, {"gold_sound": False}, [ADD, RIGHT]),
    "wrong-category": ({}, {"predicted_category": "gain"}, [ADD]),
    "failed": ({}, {"failed": 9}, [ADD]),
    "no-match": ({}, {"guess": True}, [FAR]),
    "not-proposed": ({}, {}, [ADD]),
    "filtered": ({}, {}, [program("sqrt(n0)", 2.83, "a", "matches no option"), ADD]),
    "wrong-numbers": ({}, {}, [program("subtract(const_12,n1)", 10.0, "b", "chosen"), RIGHT]),
    "wrong-operation": ({}, {}, [ADD, RIGHT]),
}


@pytest.mark.parametrize("cause", [cause.key for cause in programs.CAUSES])
def test_each_cause_of_a_program(cause):
    changes, recorded, listed = PROGRAMS[cause]
    problem = MathQAProblem("Take 8 less 2.", "6; 10", "a", "subtract(n0,n1)", Category.GENERAL)
    item = {"prediction": "b", "option_a": 6.0, "option_b": 10.0, "gold_sound": True}
    item |= {"guess": False, "predicted_category": "general", "failed": 0, "candidates": 10}
    rows = [row | {"rank": k, "correct": row["value"] == 6} for k, row in enumerate(listed)]
    found, _ = programs.diagnose(replace(problem, **changes), item | recorded, rows, "seq2prog-cat")
    assert found.key == cause


def test_each_cause_of_a_retrieval_under_a_persons_own_languages():
    """Signals are (words, length), weighted 1 and 2. Each query has one rival: the next pair."""
    made = [  # the outcome, the rival's signals, and the right one's
        ("no evidence", (0, 1), (0, 0)),
        ("tie", (2, 0), (0, 1)),
        ("picked", (5, 1), (1, 0)),
        ("picked", (3, 2), (0, 0)),
    ]
    task = pool(
        Corpus(tuple(Pair(f"sana {k}", f"word {k}") for k in range(5)), ("Suomi", "English"))
    )
    items, rows = [], []
    for k, (outcome, rival, right) in enumerate(made):
        items.append((str(k), str(k + 1), False, 0.5, outcome))
        verdicts = ["tied for best"] * 2 if outcome == "tie" else ["best score", "outranked"]
        for rank, (a, b) in enumerate((rival, right)):
            rows.append(
                (str(k), rank, str(k + 1 - rank), a + 2 * b, verdicts[rank], rank == 1, a, b)
            )
    run = Run(
        "bitext",
        "mine",
        "made-up",
        store.Manifest("", {"weights": {"words": 1.0, "length": 2.0}}),
        pd.DataFrame(items, columns=[*ITEM_COLUMNS, "outcome"]),
        pd.DataFrame(rows, columns=[*CANDIDATE_COLUMNS, "words", "length"]),
    )
    cases = causes.examine(run, task)
    expected = ["no-known-words", "tie", "outranked-words", "outranked-length"]
    assert list(cases.table["cause"]) == [cause.key for cause in cases.causes] == expected
    assert (cases.heading, cases.working("3").header[0]) == ("Suomi", "English")
    assert "3.00" not in cases.working("3").detail and "4.00" in cases.working("3").detail


SHIPPED = [
    catalogue.RunKey(*p.parts[-4:-1])
    for p in sorted(store.SHIPPED.glob("runs/*/*/*/manifest.json"))
]


@pytest.mark.parametrize("key", SHIPPED, ids=lambda key: key.name)
def test_on_a_shipped_run_causes_add_up_and_its_rule_gives_its_result(key):
    if not catalogue.is_ready(key.subject, key.dataset):
        pytest.skip("needs the public data sets; set SHOWWORK_DATA")
    cases = catalogue.load(key)
    table, score = cases.table, cases.run.accuracy
    stages = slices.funnel(cases, table)
    assert sum(stage.lost for stage in stages) == score.total - score.right
    assert list(table["cause"] == "") == list(cases.run.items["correct"])
    for facet in cases.facets:
        parts = [each.accuracy for each in slices.by_facet(table, facet)]
        assert (sum(p.right for p in parts), sum(p.total for p in parts)) == (
            score.right,
            score.total,
        )
    judged = cases.replay.judge(cases.replay.recorded)
    assert list(judged.correct) == list(table["correct"])
    assert list(judged.prediction) == list(table["prediction"])
    assert (judged.reachable_at[:, -1] >= judged.correct).all()
    for id in table.drop_duplicates("cause").index:
        assert cases.working(id).answer


@pytest.mark.parametrize(
    "key",
    [
        ("stories", "examples", "base"),
        ("bitext", "test", "classic"),
        ("programs", "aqua-test", "combined"),
    ],
)
def test_a_run_of_predictions_alone_has_one_honest_cause(key):
    if not catalogue.is_ready(*key[:2]):
        pytest.skip("needs the public data sets; set SHOWWORK_DATA")
    whole = catalogue.load(catalogue.RunKey(*key))
    items = whole.run.items[list(ITEM_COLUMNS)].assign(confidence=np.nan)
    bare = pd.DataFrame(columns=CANDIDATE_COLUMNS)
    cases = catalogue.examine(Run(*key[:2], "elsewhere", store.Manifest(""), items, bare))
    (stage,) = slices.funnel(cases, cases.table)
    assert (stage.cause.key, stage.lost) == ("no-working", (~items["correct"]).sum())
    assert list(cases.table["prediction"]) == list(whole.table["prediction"])
    assert cases.replay is None and cases.working(items["id"][0]).rows == ()


def test_a_run_is_not_shown_beside_text_that_has_changed():
    from core.stories.datasets.public import examples

    run = catalogue.load(catalogue.RunKey("stories", "examples", "base")).run
    for changed in (examples()[1:], [replace(p, text=PEARS) for p in examples()]):
        with pytest.raises(ArtefactError, match="has changed since"):
            stories.examine(run, changed)


def test_the_flow_of_errors_loses_no_case():
    cases = catalogue.load_cases("stories", "examples", "tfidf")
    [sankey] = error_flow(slices.funnel(cases, cases.table)).data
    bands = list(zip(sankey.link.source, sankey.link.value, strict=True))
    assert sum(value for source, value in bands if source == 0) == len(cases.table)
    causes = cases.table.query("not correct")["cause"].value_counts()
    assert sorted(value for source, value in bands if source == 1) == sorted(causes)
