"""The model-written stories of the syllabus. Each is checked by executing its equation.

A file has one story a line, as `story | equation | answer`, under headings `## topic`. The equation
uses the story's own numbers. A mixed number is written `(2_1/2)`, and a time of day `6:45pm`.

The files in `written/training/` are trained on. Two more were written apart from them and are never
trained on: `calibration.txt` fits the verifier and the confidence, and `yardstick.txt` is a test.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path

from ...errors import InputError
from ..algebra.parsing import parse
from ..equations import evaluate
from ..labels import is_right
from ..masking import Story, mask
from ..numbers.clock import DAY, HALF_DAY, find_clock_times
from .public import Problem

FOLDER = Path(__file__).with_name("written")
_CLOCK_TIME = re.compile(r"\d\d?:\d\d ?(?:[ap]m)?")


def training_stories(name: str) -> list[Problem]:
    """The stories of one file that `base` is trained on."""
    return list(read_file(FOLDER / "training" / f"{name}.txt"))


def calibration_stories() -> list[Problem]:
    """Stories for fitting the verifier and the confidence."""
    return list(read_file(FOLDER / "calibration.txt"))


@cache
def yardstick() -> list[Problem]:
    """300 stories across the syllabus. Nothing is trained or tuned on them."""
    return list(read_file(FOLDER / "yardstick.txt"))


def read_file(file: Path) -> Iterator[Problem]:
    """The stories of one file. A line that fails its check raises `InputError`."""
    topic, count = "", 0
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("##"):
            topic = line.removeprefix("##").strip()
        elif line.strip():
            count += 1
            yield read_line(line, f"{file.stem}-{count}", topic)


def read_line(line: str, story_id: str, topic: str) -> Problem:
    """One story, once its equation is seen to give its answer."""
    fields = [field.strip() for field in line.split("|")]
    if len(fields) != 3:
        raise InputError(f"{story_id} is not written as `story | equation | answer`.")
    text, written_equation, written_answer = fields
    story = mask(text)
    equation = parse(_in_plain_numbers(written_equation, story))
    value = evaluate(equation, ())
    stated = evaluate(parse(_in_plain_numbers(written_answer, story)), ())
    if value is None or stated is None:
        raise InputError(f"The equation or the answer of {story_id} has no value.")

    answer = story.rounding.apply(value) if story.rounding else value
    if _CLOCK_TIME.fullmatch(written_answer):
        agrees = (value - stated) % HALF_DAY == 0
        answer = value % DAY
    else:
        agrees = stated == answer or is_right(value, stated) or round(value, 2) == stated
    if not agrees:
        raise InputError(f"The equation of {story_id} gives {float(value):.6g}, not its answer.")
    return Problem(story_id, text, answer, equation, topic)


def _in_plain_numbers(written: str, story: Story) -> str:
    def improper_fraction(mixed: re.Match[str]) -> str:
        return str(int(mixed[1]) + Fraction(mixed[2]))

    def minutes(time: re.Match[str]) -> str:
        """As the story's reader counted them, since a bare 3:15 may be morning or afternoon."""
        found = find_clock_times(time[0])
        if not found:
            return time[0]
        own = [q.value for q in story.quantities if q.is_clock_time]
        alike = [value for value in own if (value - found[0].minutes) % HALF_DAY == 0]
        return str(min(alike, key=lambda v: abs(v - found[0].minutes), default=found[0].minutes))

    return _CLOCK_TIME.sub(minutes, re.sub(r"(\d+)_(\d+/\d+)", improper_fraction, written))
