"""Running a trial of the word-problem lesson: train on SVAMP's answers, and solve the 408 held out.

The T5 trials share one short recipe, so that all of them together take half an hour of one core.
They can be compared with each other. The shipped `small` trains for longer, and scores more.
"""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from ...progress import Progress
from ...scores import Accuracy
from ...stories.datasets import public
from ...stories.datasets.public import Problem
from ...stories.equations import with_numbers
from ...stories.filters import Filter
from ...stories.grammar import RECIPE_LANGUAGE
from ...stories.labels import is_right
from ...stories.masking import Story
from ...stories.models.proposals import Model, ModelProfile
from ...stories.solver import solve
from ...stories.training.curriculum import SMALL
from ...stories.training.examples import (
    Recipe,
    TrainingExample,
    examples_fingerprint,
    training_examples,
)
from ...stories.training.pipeline import discard_checkpoints, fit_tfidf
from ..records import counts
from ..story_trials import StoryTrial, TrialModel
from .outcome import ExperimentOutcome

SEED = 0
SHORT_RECIPE = Recipe(SMALL, 2e-3, epochs=8, batch_size=12, decay=0.6, frozen_layers=2, seed=SEED)


@dataclass(frozen=True)
class UnmaskedStory(Story):
    """A story that a model reads as it was written, digits and all."""

    @cached_property
    def prompt(self) -> str:
        """What the model reads."""
        return self.text


def run_trial(trial: StoryTrial, progress: Progress) -> ExperimentOutcome:
    """Train a trial's model, and test it with the `integer` filter."""
    examples = trial_examples(trial, public.svamp("train"))
    settings: dict[str, object] = {"examples": examples_fingerprint(examples)}
    model: Model
    if trial.model is TrialModel.TFIDF:
        model = fit_tfidf(trial.name, examples)
    else:
        model = _fine_tuned(trial, examples, progress)
        settings["recipe"] = asdict(SHORT_RECIPE)
    problems, outcomes = public.svamp("held-out"), []
    for done, problem in enumerate(problems, 1):
        story = _as_read(model.profile.mask(problem.text), trial)
        outcomes.append(is_right(solve(story, model, Filter.INTEGER).answer, problem.answer))
        progress(f"Testing {trial.name}", done, len(problems))
    accuracy = Accuracy.of(outcomes)
    results = {"accuracy": counts(accuracy), "labels": len({x.labels[0] for x in examples})}
    return ExperimentOutcome({"the held-out stories": accuracy}, results, settings)


def trial_examples(trial: StoryTrial, problems: Sequence[Problem]) -> list[TrainingExample]:
    """The training examples of a trial, labelled from the answers of `problems` alone."""
    generator = random.Random(SEED)
    taught = public.answers_only(problems[: trial.stories])
    examples = []
    for example in training_examples(taught, RECIPE_LANGUAGE):
        labels = tuple(trial.tie_break.choose(example.labels, generator))
        # Without masking, TF-IDF's classes have digits too. T5's output layer has no digits, so
        # T5 reads the digits and still names each number by its place.
        if not trial.is_masked and trial.model is TrialModel.TFIDF:
            labels = tuple(with_numbers(label, example.story.numbers) for label in labels)
        examples.append(TrainingExample(_as_read(example.story, trial), example.answer, labels))
    return examples


def _as_read(story: Story, trial: StoryTrial) -> Story:
    if trial.is_masked:
        return story
    return UnmaskedStory(story.text, story.quantities, story.for_syllabus)


def _fine_tuned(trial: StoryTrial, examples: list[TrainingExample], progress: Progress) -> Model:
    from ...stories.models.t5 import T5Model
    from ...stories.training.fine_tuning import fit

    trained = fit(f"{trial.name}/stage-1", SHORT_RECIPE, examples, progress=progress)
    model = T5Model(ModelProfile(trial.name), SHORT_RECIPE, trained.weights, progress=progress)
    discard_checkpoints(trial.name)
    return model
