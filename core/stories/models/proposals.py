"""What any word-problem model gives: equations with probabilities, and how it came by them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Protocol

from ..algebra.equivalence import identity
from ..equations import Equation
from ..grammar import RECIPE_LANGUAGE, EquationLanguage
from ..masking import Story, mask

WIDTH = 10


@dataclass(frozen=True)
class Proposal:
    """An equation, with the probability that the model gives it."""

    equation: Equation
    probability: float  # of all its spellings together
    also: tuple[Equation, ...] = ()  # the other spellings, such as n1 + n0 for n0 + n1


@dataclass(frozen=True)
class Branch:
    """A place that beam search reached: the symbols so far, and their probability."""

    symbols: tuple[str, ...]
    probability: float
    pruned: bool


@dataclass(frozen=True)
class Search:
    """What a model found for a story."""

    proposals: tuple[Proposal, ...]  # best first
    branches: tuple[Branch, ...] = ()  # none where the model does not search


@dataclass(frozen=True)
class Attention:
    """How much each written symbol looked at each word of the story."""

    words: tuple[str, ...]  # of the prompt
    symbols: tuple[str, ...]
    weights: tuple[tuple[float, ...], ...]  # (symbols, words); each row sums to 1


@dataclass(frozen=True)
class ModelProfile:
    """What must be known of a model to turn its proposals into an answer. It needs no weights."""

    name: str
    language: EquationLanguage = RECIPE_LANGUAGE
    calibration: tuple[float, ...] = ()  # see `confidence`
    verifier: Mapping[str, float] = field(default_factory=dict)  # a weight for each check

    def mask(self, text: str, corrections: Mapping[int, Fraction | None] | None = None) -> Story:
        """Read a story in the way that this model was trained on."""
        return mask(text, corrections, for_syllabus=self.language.covers_syllabus)


class Model(Protocol):
    """What the solver needs of a word-problem model."""

    profile: ModelProfile

    def search(self, story: Story, width: int = WIDTH) -> Search:
        """The `width` likeliest distinct equations."""

    def probabilities(self, story: Story, equations: Sequence[Equation]) -> list[float]:
        """Of each equation as it is spelled; 0 where the model cannot write it."""

    def attention(self, story: Story, equation: Equation) -> Attention | None:
        """Which words each symbol of an equation looked at, if the model can tell."""


def merged(scored: Iterable[tuple[Equation, float]]) -> list[Proposal]:
    """One proposal for each set of equivalent equations, under its likeliest spelling."""
    groups: dict[Fraction | None, list[tuple[Equation, float]]] = {}
    for equation, probability in sorted(scored, key=lambda pair: -pair[1]):
        groups.setdefault(identity(equation), []).append((equation, probability))
    proposals = [
        Proposal(group[0][0], min(1.0, sum(p for _, p in group)), tuple(e for e, _ in group[1:]))
        for group in groups.values()
    ]
    return sorted(proposals, key=lambda proposal: -proposal.probability)
