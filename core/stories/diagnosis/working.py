"""A word problem's working, from its recorded beams."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from ...errors import InputError
from ...inspection.working import CandidateRow, Derivation, MarkedNumber, Working
from ..algebra.parsing import parse
from ..datasets.public import Problem
from ..decision import best_beam
from ..equations import Equation, placeholders
from ..filters import Verdict
from ..masking import Story, mask
from ..numbers.notation import percent, readable, signs_in, written
from ..wording.working import working_lines

Beams = Sequence[Mapping[str, Any]]


def story_working(
    problem: Problem, story: Story | None, beams: Beams, prediction: str, detail: str
) -> Working:
    """What the inspection pages show of one case. `story` is None if it could not be read."""
    chosen = chosen_beam(beams)
    numbers, quantities = (story.numbers, story.quantities) if story else ((), ())
    signs = signs_in(parse(beam["label"]) for beam in beams)
    sums = {
        "The model's equation": parse(chosen["label"]) if chosen else None,
        "The set's equation": problem.equation,
    }
    return Working(
        problem.text,
        readable(problem.answer),
        prediction,
        tuple(MarkedNumber(q.start, q.end, f"n{k}") for k, q in enumerate(quantities)),
        detail=detail,
        derivations=tuple(
            Derivation(title, tuple(_lines(equation, story)))
            for title, equation in sums.items()
            if equation
        ),
        header=("Equation", "With the numbers", "Value", "Probability", "Filter"),
        rows=tuple(
            CandidateRow(
                beam["rank"],
                (
                    written(parse(beam["label"])),
                    written(parse(beam["label"]), numbers),
                    shown(beam["value"]),
                    percent(beam["score"]),
                    "kept" if beam["verdict"] == Verdict.KEPT else f"dropped: {beam['verdict']}",
                ),
                beam is chosen,
                beam["correct"],
            )
            for beam in beams
        ),
        legend="The model's beams, likeliest first. The first that the filter keeps is chosen. "
        "A right one has the right value, perhaps by chance."
        + "".join(f" {sign} is {meaning}." for sign, meaning in signs.items()),
    )


def chosen_beam(beams: Beams) -> Mapping[str, Any] | None:
    """The recorded beam that gave the answer."""
    is_kept = [beam["verdict"] == Verdict.KEPT for beam in beams]
    rank = best_beam(is_kept, [beam["value"] != "" for beam in beams])
    return None if rank is None else beams[rank]


def _lines(equation: Equation, story: Story | None) -> list[str]:
    story = story or Story("", ())
    if any(index >= len(story.numbers) for index in placeholders(equation)):
        return [written(equation)]
    return working_lines(story, equation) or [written(equation, story.numbers)]


def story_of(problem: Problem, *, for_syllabus: bool = True) -> Story | None:
    """A problem's masked story, or None if it cannot be read."""
    try:
        return mask(problem.text, for_syllabus=for_syllabus)
    except InputError:
        return None


def shown(value: str) -> str:
    try:
        return readable(Fraction(value)) if re.fullmatch(r"[-\d./]+", value) else value or "none"
    except (ValueError, ZeroDivisionError):
        return value
