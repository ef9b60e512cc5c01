"""`evaluate lessons` makes the records that the lessons read."""

from fractions import Fraction

import pytest

from core.bitext.datasets.elotl import axolotl
from core.lessons import nahuatl
from core.lessons.bitext_trials import BitextTrial, TableDirection, TokenRule
from core.lessons.experiments import bitext_training, catalogue, story_training
from core.lessons.records import record
from core.lessons.story_trials import StoryTrial, TieBreak, TrialModel
from core.progress import silent
from core.storage import store
from core.stories.datasets.public import Problem

SHELLS = Problem("a", "Ana has 10 shells, finds 4 and loses 8. How many now?", Fraction(6))


def test_every_record_is_that_of_an_experiment(no_datasets):
    assert set(store.names("lessons")) <= {f"lessons/{name}" for name in catalogue.EXPERIMENTS}


def test_the_command_lists_the_experiments_and_refuses_another(showwork):
    listed = showwork("evaluate", "lessons", "ibm1", "--list").out.split()
    assert listed == ["ibm1-words", "ibm1-prefixes", "ibm1-pieces"]
    refused = showwork("evaluate", "lessons", "poems")
    assert refused.code == 2 and "no experiment 'poems'" in refused.err


@pytest.mark.datasets("stories/SVAMP.json")
def test_the_command_measures_what_is_shipped(showwork):
    name = "tfidf-masked-simplest-148"
    (score,) = record(name).manifest.scores.values()
    printed = showwork("evaluate", "lessons", name).out.split()
    assert float(printed[-4]) == pytest.approx(float(score.split()[0]), abs=0.01)


def test_a_small_trial_of_ibm_model_1_gives_its_recorded_score():
    split, trial = axolotl(), BitextTrial(TokenRule.PREFIXES, 100, direction=TableDirection.BOTH)
    training = split.training.with_pairs(split.training.pairs[:100])
    scores = bitext_training.ibm1_scores(trial.tokens, training, split.validation, silent)
    assert scores[trial.key].right == pytest.approx(nahuatl.trial_accuracy(trial).right, abs=3)


@pytest.mark.parametrize(
    ("trial", "start", "label"),
    [
        (StoryTrial(TrialModel.T5), "Ana has n0", "n0 - n1"),
        (StoryTrial(TrialModel.T5, is_masked=False), "Ana has 10", "n0 - n1"),
        (StoryTrial(TrialModel.TFIDF, is_masked=False), "Ana has 10", "10 - 4"),
    ],
)
def test_what_a_trial_reads_and_learns(trial, start, label):
    (example,) = story_training.trial_examples(trial, [SHELLS])
    assert example.story.prompt.startswith(start) and list(map(str, example.labels)) == [label]


def test_a_trial_can_keep_every_match():
    trial = StoryTrial(TrialModel.T5, tie_break=TieBreak.ALL)
    (example,) = story_training.trial_examples(trial, [SHELLS])
    assert {"n0 - n1", "n0 + n1 - n2"} <= set(map(str, example.labels))
