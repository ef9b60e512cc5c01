"""From a model's proposals to an answer: compute each, filter, and take the best that is left."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from . import confidence, scope
from .decision import best_beam
from .equations import Equation, compute, operands, placeholders
from .filters import Filter, FilterRule, Verdict, rule_for
from .masking import Story
from .models.proposals import Branch, ModelProfile, Proposal, Search
from .models.verifier import CHECKS, Verifier
from .numbers.notation import json_number, percent
from .wording.answers import answer_text
from .wording.working import working_lines


@dataclass(frozen=True)
class Beam:
    """An equation that the model proposed, with its value and the filter's verdict."""

    equation: Equation
    probability: float  # after the verifier, if the model has one
    value: Fraction | None  # rounded, if the story asks for that
    verdict: Verdict
    also: tuple[Equation, ...] = ()  # equivalent beams that were merged into this one
    model_probability: float = 0.0  # before the verifier


@dataclass(frozen=True)
class Solution:
    """A solved story: its beams, the answer that they give, and how far to trust it."""

    story: Story
    profile: ModelProfile
    rule: FilterRule
    beams: tuple[Beam, ...]  # best first
    branches: tuple[Branch, ...] = ()

    @property
    def model(self) -> str:
        """The name of the model."""
        return self.profile.name

    @property
    def rank(self) -> int | None:
        """Of the beam that answers: the first kept or, failing that, the first with a value."""
        is_kept = [beam.verdict is Verdict.KEPT for beam in self.beams]
        return best_beam(is_kept, [beam.value is not None for beam in self.beams])

    @property
    def chosen(self) -> Beam | None:
        """The beam that answers."""
        return None if self.rank is None else self.beams[self.rank]

    @property
    def answer(self) -> Fraction | None:
        """The answer as a number. A time of day is counted in minutes after midnight."""
        return self.chosen.value if self.chosen else None

    @property
    def is_time_of_day(self) -> bool:
        """Whether the answer is a time on the clock."""
        return self.chosen is not None and self.story.clock_weight(self.chosen.equation) == 1

    @property
    def answer_text(self) -> str:
        """The answer as a pupil would write it: `$54.40`, `3/4 of a pizza` or `8:20 pm`."""
        if self.chosen is None or self.chosen.value is None:
            return "none"
        return answer_text(self.story, self.chosen.equation, self.chosen.value)

    @property
    def working(self) -> list[str]:
        """The calculation of the answer, a step a line."""
        return working_lines(self.story, self.chosen.equation) if self.chosen else []

    @cached_property
    def evidence(self) -> confidence.Evidence | None:
        """What the confidence is computed from. None if there is no answer."""
        chosen = self.chosen
        if chosen is None:
            return None
        alike = [beam for beam in self.beams if beam.value == chosen.value]
        agreeing = sum(beam.probability for beam in alike)
        dropped = sum(beam.probability for beam in self.beams if beam.verdict is not Verdict.KEPT)
        among_kept = 0.0
        if chosen.verdict is Verdict.KEPT:
            among_kept = agreeing / max(1 - dropped, agreeing, 1e-12)
        verifier, size = Verifier(self.story), len(operands(chosen.equation))
        checks = verifier.checks(chosen.equation)
        return confidence.Evidence(
            odds=confidence.log_odds(agreeing),
            odds_among_kept=confidence.log_odds(among_kept),
            leaves_numbers=len(placeholders(chosen.equation)) < len(self.story.quantities),
            is_long=size >= 3,
            odds_before_checks=confidence.log_odds(sum(beam.model_probability for beam in alike)),
            verifier_score=verifier.score(chosen.equation, self.profile.verifier),
            log_operands=math.log(size),
            log_numbers=math.log(len(self.story.quantities)),
            log_words=math.log(len(self.story.prompt.split())),
            repeats_numbers="repeated numbers" in checks,
            has_unexplained_constants="unexplained constants" in checks,
        )

    @cached_property
    def reason_to_decline(self) -> str | None:
        """Why the story is outside what the model solves, if it is."""
        return scope.outside_scope(self.story)

    @property
    def confidence(self) -> float:
        """The chance that the answer is right; 0 for a story outside the model's scope."""
        if self.evidence is None or self.reason_to_decline:
            return 0.0
        return confidence.confidence(self.evidence, self.profile.calibration)

    @property
    def verifier_note(self) -> str | None:
        """What the verifier did, if it put another beam first."""
        favourite = max(self.beams, key=lambda beam: beam.model_probability, default=None)
        if favourite is None or favourite is self.beams[0]:
            return None
        verifier, weights = Verifier(self.story), self.profile.verifier
        its, others = verifier.checks(favourite.equation), verifier.checks(self.beams[0].equation)
        worst = min(
            weights, key=lambda name: weights[name] * (its.get(name, 0) - others.get(name, 0))
        )
        effect = "for" if weights[worst] > 0 else "against"
        return (
            f"The model liked beam {self.beams.index(favourite) + 1} best, at "
            f"{percent(favourite.model_probability)}. The verifier moved it down, mainly by this "
            f"check: does an equation {CHECKS[worst]}? A yes counts {effect} it."
        )

    @property
    def filter_note(self) -> str | None:
        """What the filter did, if it did more than agree."""
        if not self.chosen:
            return "The model has no equation with a value for this story."
        if self.chosen.verdict is not Verdict.KEPT:
            return f"No beam is {self.rule}, so the best beam's value stands."
        if not self.rank:
            return None
        return (
            f"The filter overruled the top beam, which {self.beams[0].verdict.predicate}. "
            f"Beam {self.rank + 1} is the first that is {self.rule}."
        )

    @property
    def warnings(self) -> list[str]:
        """Reasons not to trust the answer, the gravest first."""
        if self.reason_to_decline:
            return [self.reason_to_decline]
        warnings = scope.doubts(self.story)
        if self.chosen and self.confidence < confidence.LOW:
            low = "Low confidence: the model is unsure, so check the working."
            warnings.insert(0, " ".join([low, *self._reasons_for_doubt(self.chosen)]))
        return warnings

    def _reasons_for_doubt(self, chosen: Beam) -> list[str]:
        reasons = []
        unused = set(range(len(self.story.quantities))) - placeholders(chosen.equation)
        if unused:
            numbers = ", ".join(self.story.as_typed(index) for index in sorted(unused))
            reasons.append(f"Its equation does not use {numbers}.")
        rivals = (b for b in self.beams if b.verdict is Verdict.KEPT and b.value != chosen.value)
        rival = next(rivals, None)
        if rival and rival.value is not None and rival.probability > chosen.probability / 4:
            other = answer_text(self.story, rival.equation, rival.value)
            reasons.append(f"Another likely equation gives {other}.")
        return reasons or ["Answers with beams like these were often wrong."]

    def to_json(self) -> dict[str, Any]:
        """The solution as `solve --json` prints it."""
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


def decide(story: Story, search: Search, choice: Filter, profile: ModelProfile) -> Solution:
    """Turn the equations that a model proposed for a story into a solution."""
    rule = rule_for(story, choice)
    probabilities = [proposal.probability for proposal in search.proposals]
    if profile.verifier:
        equations = [proposal.equation for proposal in search.proposals]
        probabilities = Verifier(story).reweighed(equations, probabilities, profile.verifier)
    beams = [
        judged_beam(proposal, probability, story, rule)
        for proposal, probability in zip(search.proposals, probabilities, strict=True)
    ]
    beams.sort(key=lambda beam: beam.probability, reverse=True)
    return Solution(story, profile, rule, tuple(beams), search.branches)


def judged_beam(proposal: Proposal, probability: float, story: Story, rule: FilterRule) -> Beam:
    """A proposal with its value and the filter's verdict."""
    equation, value = proposal.equation, None
    try:
        value = story.finish(equation, compute(equation, story.numbers))
        verdict = rule.judge(equation, value)
    except ZeroDivisionError:
        verdict = Verdict.DIVIDES_BY_ZERO
    except ArithmeticError:
        verdict = Verdict.NO_VALUE
    return Beam(equation, probability, value, verdict, proposal.also, proposal.probability)
