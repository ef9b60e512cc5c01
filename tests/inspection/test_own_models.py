"""The runs of a model that a person trained: they open, and say when the test is not fair."""

from dataclasses import replace

import pytest

from core import bitext, subjects
from core.bitext.datasets import own_sets
from core.bitext.datasets.elotl import axolotl
from core.data.exports import to_csv
from core.inspection import catalogue
from core.inspection.catalogue import RunKey
from core.inspection.comparison import compare, outcomes
from core.stories.datasets import public, written
from core.stories.datasets.mathqa import mathqa_stories
from core.stories.datasets.public import examples
from core.stories.diagnosis.overlap import count_seen


@pytest.fixture
def counts(showwork, cache, tmp_path):
    """The model `counts`, trained on 32 of the 40 stories of the set `mine`."""
    file = tmp_path / "mine.csv"
    rows = [(problem.text, problem.answer) for problem in examples()[:40]]
    file.write_text(to_csv(("question", "answer"), rows), encoding="utf-8")
    trained = showwork("train", "stories", "--file", file, "--model", "tfidf", "--name", "counts")
    assert trained.code == 0, trained.err


def test_the_run_on_the_held_out_part_opens(showwork, counts):
    result = showwork("inspect", "stories", "mine", "counts.held-out")
    assert result.code == 0 and "n=8" in result.out and "Causes of the" in result.out


def test_a_model_is_not_called_better_on_its_training_stories(showwork, counts):
    for model in ("counts", "tfidf"):
        showwork("evaluate", "stories", "--set", "mine", "--model", model)
    unfair = showwork("compare", "stories", "mine", "counts", "tfidf")
    assert "counts was trained on 32 of the 40" in unfair.err and "tfidf was" not in unfair.err
    assert unfair.out.startswith("This set cannot show whether counts or tfidf is better.")
    assert "counts (trained on 32 of these)" in showwork("results", "stories").out
    fair = showwork("compare", "stories", "mine", "counts.held-out", "tfidf")
    assert fair.code == 0 and "trained on" not in fair.err


@pytest.mark.parametrize(
    ("key", "moved", "seen"),
    [
        (("stories", "svamp-all", "base-standard"), {}, 0),
        (("stories", "svamp-all", "base-standard"), {"model": "small.local"}, 592),
        (("stories", "svamp-held-out", "base"), {}, 0),
        (("programs", "test", "combined"), {}, 0),
        (("programs", "test", "combined"), {"dataset": "dev"}, 2985),
        (("programs", "test", "seq2prog"), {"dataset": "dev"}, 0),
        (("programs", "test", "seq2prog"), {"dataset": "train"}, 2985),
        (("bitext", "test", "classic"), {}, 0),
    ],
)
def test_a_shipped_model_knows_the_built_in_sets_that_it_saw(key, moved, seen, no_datasets):
    run = replace(outcomes(RunKey(*key)), **moved)
    assert catalogue.trained_on(run) == seen
    assert bool(compare(run, run).warnings) == bool(seen)


@pytest.mark.datasets("stories/SVAMP.json", "stories/ASDiv.xml", "stories/mawps-asdiv-a.csv")
def test_a_shipped_model_knows_its_stories_in_a_set_of_your_own():
    mixed = [*public.svamp("train")[:5], *public.school_problems()[:3], *examples()[:4]]
    assert [count_seen(model, mixed) for model in ("base", "base-standard", "small")] == [8, 3, 5]


@pytest.mark.datasets("mathqa/train.json")
def test_base_knows_mathqa_and_the_written_stories():
    short = min(mathqa_stories(), key=lambda problem: len(problem.text))
    taught = next(written.read_file(written.FOLDER / "training" / "percent.txt"))
    kept_apart = next(written.read_file(written.FOLDER / "calibration.txt"))
    assert [count_seen(model, [short, taught, kept_apart]) for model in ("base", "small")] == [2, 0]


def test_a_retrieval_model_knows_its_pairs(cache):
    training = axolotl().training
    own = own_sets.divide(training.with_pairs(training.sample(120)), held_out=20)
    own_sets.save(own, "mine")
    bitext.save(bitext.train("classic", own.training), "fair")
    bitext.save(bitext.train("classic", training.with_pairs(training.sample(120))), "unfair")
    run = subjects.get("bitext").evaluate("fair", "mine")
    seen = [catalogue.trained_on(replace(run, model=m)) for m in ("fair", "unfair", "classic")]
    assert seen == [0, len(run.items), len(run.items)] and len(run.items) > 0
