"""A word problem's working, from its recorded beams."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import isnan
from typing import Any

from ...errors import InputError
from ...inspection.working import CandidateRow, MarkedNumber, WorkedSteps, Working
from ..algebra.binding import bind
from ..algebra.parsing import parse
from ..datasets.public import Problem
from ..decision import best_beam
from ..equations import Equation, placeholders
from ..filters import Verdict
from ..masking import Story, mask
from ..numbers.clock import clock_face
from ..numbers.notation import percent, readable, signs_in, written
from ..wording.working import working_lines

RecordedBeam = Mapping[str, Any]  # a row of a run's candidates
Beams = Sequence[RecordedBeam]


def story_working(
    problem: Problem, story: Story | None, beams: Beams, prediction: str, detail: str
) -> Working:
    """What the inspection pages show of one case. `story` is None if it could not be read."""
    chosen = chosen_beam(beams)
    numbers, quantities = (story.numbers, story.quantities) if story else ((), ())
    proposed = parse(chosen["label"]) if chosen else None
    gold = _with_placeholders(problem.equation, story)
    worked_out = {"The model's equation": proposed, "The set's equation": gold}
    legend = (
        "The model's beams, likeliest first. The first that the filter keeps is chosen. "
        "A right one has the right value, perhaps by chance."
    )
    for sign, meaning in signs_in(parse(beam["label"]) for beam in beams).items():
        legend += f" {sign} is {meaning}."
    score = "Score" if any(map(_is_outside, beams)) else "Probability"
    return Working(
        problem.text,
        _with_clock_face(readable(problem.answer), gold, story),
        _with_clock_face(prediction, proposed, story),
        marks=tuple(
            MarkedNumber(quantity.start, quantity.end, f"n{index}")
            for index, quantity in enumerate(quantities)
        ),
        detail=detail,
        derivations=tuple(
            WorkedSteps(title, tuple(_lines(equation, story)))
            for title, equation in worked_out.items()
            if equation
        ),
        header=("Equation", "With the numbers", "Value", score, "Filter"),
        rows=tuple(
            CandidateRow(beam["rank"], _cells(beam, numbers), beam is chosen, beam["correct"])
            for beam in beams
        ),
        legend=legend,
    )


def _with_placeholders(equation: Equation | None, story: Story | None) -> Equation | None:
    """A set's equation with the story's numbers, so that its working knows percents and times."""
    if equation is None or story is None or placeholders(equation):
        return equation
    try:
        return bind(equation, story.numbers)
    except InputError:  # its numbers are too long
        return equation


def _with_clock_face(value: str, equation: Equation | None, story: Story | None) -> str:
    """A time of day is recorded in minutes after midnight: 1220 becomes `1220 (8:20 pm)`."""
    if equation is None or story is None or not value.isdecimal():
        return value
    if story.clock_weight(equation) != 1:
        return value
    return f"{value} ({clock_face(Fraction(value), story.text)})"


def _cells(beam: RecordedBeam, numbers: Sequence[Fraction]) -> tuple[str, ...]:
    equation = parse(beam["label"])
    verdict = "kept" if beam["verdict"] == Verdict.KEPT else f"dropped: {beam['verdict']}"
    value = shown(beam["value"])
    return written(equation), written(equation, numbers), value, score_text(beam), verdict


def score_text(beam: RecordedBeam) -> str:
    """A beam's score for people. Ours is a probability; an outside model's may be anything."""
    if not _is_outside(beam):
        return percent(beam["score"])
    return "" if isnan(beam["score"]) else f"{beam['score']:.4g}"


def _is_outside(beam: RecordedBeam) -> bool:
    return "as_written" in beam


def chosen_beam(beams: Beams) -> RecordedBeam | None:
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
    return _masked(problem.text, for_syllabus)


@lru_cache(maxsize=4)  # a diagnosis asks for the same story several times in a row
def _masked(text: str, for_syllabus: bool) -> Story | None:
    try:
        return mask(text, for_syllabus=for_syllabus)
    except InputError:
        return None


def shown(value: str) -> str:
    """A recorded value as people read it: "7/2" is 3.5, and an empty one is "none"."""
    try:
        return readable(Fraction(value)) if re.fullmatch(r"[-\d./]+", value) else value or "none"
    except (ValueError, ZeroDivisionError):
        return value
