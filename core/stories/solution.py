"""From a model's proposals to an answer: compute each, filter, and take the best that is left."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from . import confidence, scope
from .decision import best_beam
from .equations import Equation, Placeholder, evaluate, operands
from .filters import Filter, Rule, Verdict, rule_for
from .masking import Story
from .models.proposals import Branch, Search
from .numbers.notation import json_number


@dataclass(frozen=True)
class Beam:
    equation: Equation
    probability: float
    value: Fraction | None
    verdict: Verdict
    also: tuple[Equation, ...] = ()  # equivalent beams that were merged into this one


@dataclass(frozen=True)
class Solution:
    story: Story
    model: str
    rule: Rule
    beams: tuple[Beam, ...]  # best first
    calibration: Sequence[float] = ()
    branches: tuple[Branch, ...] = ()

    @property
    def rank(self) -> int | None:
        """Of the beam that answers: the first kept or, failing that, the first with a value."""
        is_kept = [beam.verdict is Verdict.KEPT for beam in self.beams]
        return best_beam(is_kept, [beam.value is not None for beam in self.beams])

    @property
    def chosen(self) -> Beam | None:
        return None if self.rank is None else self.beams[self.rank]

    @property
    def answer(self) -> Fraction | None:
        return self.chosen.value if self.chosen else None

    @property
    def evidence(self) -> confidence.Evidence | None:
        if not (chosen := self.chosen):
            return None
        agreeing = sum(beam.probability for beam in self.beams if beam.value == chosen.value)
        dropped = sum(beam.probability for beam in self.beams if beam.verdict is not Verdict.KEPT)
        share = (
            agreeing / max(1 - dropped, agreeing, 1e-12) if chosen.verdict is Verdict.KEPT else 0
        )
        used = operands(chosen.equation)
        return confidence.Evidence(
            confidence.log_odds(agreeing),
            confidence.log_odds(share),
            len({o for o in used if isinstance(o, Placeholder)}) < len(self.story.quantities),
            len(used) >= 3,
        )

    @property
    def confidence(self) -> float:
        """The chance that the answer is right; 0 for a story outside the model's scope."""
        if self.evidence is None or scope.outside_scope(self.story):
            return 0.0
        return confidence.confidence(self.evidence, self.calibration)

    @property
    def filter_note(self) -> str | None:
        """What the filter did, if it did more than agree."""
        if not self.chosen:
            return "The model has no equation with a value for this story."
        if self.chosen.verdict is not Verdict.KEPT:
            return f"No beam is {self.rule}, so the best beam's value stands."
        if not self.rank:
            return None
        verdict = self.beams[0].verdict
        fault = verdict if verdict is Verdict.DIVIDES_BY_ZERO else f"is {verdict}"
        return (
            f"The filter overruled the top beam, which {fault}. "
            f"Beam {self.rank + 1} is the first that is {self.rule}."
        )

    @property
    def warnings(self) -> list[str]:
        if outside := scope.outside_scope(self.story):
            return [outside]
        unsure = self.chosen and self.confidence < confidence.LOW
        low = ["Low confidence: the model is unsure, so check the working."] if unsure else []
        return low + scope.doubts(self.story)

    def to_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "filter": self.rule.filter.value,
            "masked": self.story.masked,
            "numbers": [json_number(number) for number in self.story.numbers],
            "beams": [
                {
                    "equation": str(beam.equation),
                    "value": json_number(beam.value),
                    "probability": beam.probability,
                    "verdict": beam.verdict.value,
                }
                for beam in self.beams
            ],
            "answer": json_number(self.answer),
            "confidence": self.confidence,
            "warnings": self.warnings,
            "notes": [*self.story.notes, *filter(None, [self.filter_note])],
        }


def decide(
    story: Story, search: Search, choice: Filter, model: str, calibration: Sequence[float] = ()
) -> Solution:
    rule = rule_for(story, choice)
    beams = []
    for proposal in search.proposals:
        value = evaluate(proposal.equation, story.numbers)
        verdict = rule.judge(proposal.equation, value)
        beams.append(Beam(proposal.equation, proposal.probability, value, verdict, proposal.also))
    return Solution(story, model, rule, tuple(beams), calibration, search.branches)
