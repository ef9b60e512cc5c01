"""Another rule over the record, against the subjects' own code for that rule."""

import numpy as np
import pandas as pd
import pytest

from core.bitext.evaluation import rejudge
from core.errors import InputError
from core.inspection import catalogue
from core.inspection.catalogue import RunKey
from core.inspection.settings import read_rule, write_rule
from core.programs.diagnosis.rules import ProgramReplay
from core.storage import store
from core.storage.runs import CANDIDATE_COLUMNS, Run
from core.stories.algebra.parsing import parse
from core.stories.datasets.public import examples
from core.stories.filters import Filter
from core.stories.labels import is_right
from core.stories.masking import mask
from core.stories.models.proposals import ModelProfile, Proposal, Search
from core.stories.solution import decide


@pytest.mark.parametrize(("choice", "beams"), list(zip(Filter, (1, 3, None, 5, None), strict=True)))
def test_another_filter_agrees_with_the_solver(choice, beams):
    cases = catalogue.load(RunKey("stories", "examples", "small"))
    labels = cases.run.candidates.groupby("id")["label"].agg(list)
    right, reachable = [], 0
    for problem in examples():
        search = Search(tuple(Proposal(parse(label), 0.1) for label in labels[problem.id][:beams]))
        solution = decide(
            mask(problem.text, for_syllabus=False), search, choice, ModelProfile("small")
        )
        right.append(is_right(solution.answer, problem.answer))
        reachable += any(is_right(beam.value, problem.answer) for beam in solution.beams)
    rule = {"beams": str(beams or 10), "filter": choice.value}
    judged = cases.replay.judge(rule)
    assert list(judged.correct) == right
    assert judged.scores(np.ones(len(right), bool))[1].right == reachable
    names = {(False, True): "fixed", (True, False): "broken"}
    changes = [names.get(pair, "") for pair in zip(cases.table["correct"], right, strict=True)]
    assert list(judged.applied(cases.table)["change"]) == changes


@pytest.mark.parametrize("weights", [(1, 0, 0, 0), (0.5, 1, 2, 0.1), (0, 0, 1, 0), (0, 0, 0, 0)])
def test_other_weights_agree_with_the_retrieval_code(weights):
    cases = catalogue.load(RunKey("bitext", "test", "classic"))
    rule = {"weights": weights}
    assert list(cases.replay.judge(rule).correct) == list(rejudge(cases.run, weights)["correct"])


def test_a_trimmed_pool_says_that_it_is_an_upper_bound():
    limits = {
        s: catalogue.load(RunKey("bitext", s, "classic")).replay.limits
        for s in ("test", "test-pool")
    }
    assert "upper bound" in limits["test-pool"] and "upper bound" not in limits["test"]


@pytest.mark.parametrize(
    ("key", "written", "bad"),
    [
        (("stories", "examples", "small"), {"filter": "none", "beams": "3"}, {"beams": "11"}),
        (("bitext", "test", "classic"), {"weights": "1,0,0.5,2"}, {"weights": "1,nan,0,0"}),
    ],
)
def test_a_rule_is_read_and_written_through_the_settings_alone(key, written, bad):
    replay = catalogue.load(RunKey(*key)).replay
    assert write_rule(replay.settings, read_rule(replay.settings, written)) == written
    assert write_rule(replay.settings, replay.recorded) == {}
    for wrong in (bad, {"tolerance": "1"}):
        with pytest.raises(InputError, match=next(iter(wrong))):
            read_rule(replay.settings, wrong)


def replay(model, prediction, programs):
    """One problem, with the options a) 100 and b) 200, of which a is correct."""
    item = {"id": "p", "prediction": prediction, "correct": prediction == "a", "confidence": 0.5}
    item |= {"guess": False, "option_a": 100.0, "option_b": 200.0}
    rows = [
        ("p", rank, "add(n0,n1)", score, verdict, value == 100, value, "ab"[value > 150])
        for rank, (score, value, verdict) in enumerate(programs)
    ]
    manifest = store.Manifest("", {"tolerance": 0.01, "recorded": 20})
    listed = pd.DataFrame(rows, columns=[*CANDIDATE_COLUMNS, "value", "option"])
    run = Run("programs", "mine", model, manifest, pd.DataFrame([item]), listed)
    return ProgramReplay(run, np.array([0]), np.array([["a", "b"]], object))


def test_a_wider_tolerance_lets_in_a_loose_match():
    made = replay("seq2prog", "b", [(-0.1, 103.0, "matches no option"), (-9.0, 200.0, "chosen")])
    rules = [
        {"tolerance": "1"},
        {"tolerance": "5"},
        {"tolerance": "any"},
        {"tolerance": "1", "beams": "1"},
    ]
    assert [made.judge(rule).prediction[0] for rule in rules] == ["b", "a", "a", "a"]


def test_fewer_programs_change_a_vote():
    made = replay(
        "combined", "b", [(1.0, 100.0, "outranked"), (0.9, 200.0, "chosen"), (0.8, 200.0, "agrees")]
    )
    judged = made.judge(made.recorded)
    assert list(judged.correct_at[0]) == [True, True, False, False]
    assert judged.reachable_at.all() and "head start" not in made.limits


def test_a_choice_that_rests_on_trimmed_programs_stands_and_is_owned_up_to():
    made = replay("combined", "b", [(1.0, 100.0, "outranked"), (0.9, 200.0, "chosen")])
    assert made.judge(made.recorded).prediction[0] == "b" and "For 1 of the" in made.limits
    assert made.judge({"tolerance": "any", "beams": "2"}).prediction[0] == "a"
