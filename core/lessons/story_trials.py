"""The word-problem lesson's trials. Each trains a model with one thing changed from the recipe."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from ..stories.equations import Equation

TRAINING_SIZES = (148, 296, 592)  # a quarter, a half and all of SVAMP's training stories


class TrialModel(StrEnum):
    """What a trial trains."""

    TFIDF = "tfidf"
    T5 = "t5"


class TieBreak(StrEnum):
    """Which label a story gets when several equations reach its answer."""

    SIMPLEST = "simplest"
    RANDOM = "random"
    ALL = "all"  # T5 only: the model weighs them itself

    def choose(self, matches: Sequence[Equation], generator: random.Random) -> list[Equation]:
        """The labels that this rule keeps of some matches, which come with the simplest first."""
        if self is TieBreak.SIMPLEST:
            return [matches[0]]
        if self is TieBreak.RANDOM:
            return [generator.choice(matches)]
        return list(matches)


@dataclass(frozen=True)
class StoryTrial:
    """One training run. The defaults are the recipe's."""

    model: TrialModel
    is_masked: bool = True
    tie_break: TieBreak = TieBreak.SIMPLEST
    stories: int = TRAINING_SIZES[-1]

    @property
    def name(self) -> str:
        """Its name in `evaluate lessons` and in the store, such as "t5-masked-simplest-592"."""
        masking = "masked" if self.is_masked else "unmasked"
        return f"{self.model}-{masking}-{self.tie_break}-{self.stories}"


def trials_of(model: TrialModel) -> list[StoryTrial]:
    """The recipe, and then each trial that differs from it in one way."""
    recipe = StoryTrial(model)
    trials = [recipe, replace(recipe, is_masked=False), replace(recipe, tie_break=TieBreak.RANDOM)]
    trials += [replace(recipe, stories=size) for size in TRAINING_SIZES[:-1]]
    if model is TrialModel.T5:
        trials.append(replace(recipe, tie_break=TieBreak.ALL))
    return trials
