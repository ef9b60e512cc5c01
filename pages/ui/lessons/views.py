"""The address of the Lessons page."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..address import View, belongs_to


def answer_parameter(lesson: str, step: str) -> str:
    """The parameter that holds the answer to a step's exercise, such as `answer.nahuatl.ibm1`."""
    return f"answer.{lesson}.{step}"


@dataclass(frozen=True)
class LessonView(View):
    """A step and its switches, which another step resets, and the answers to all the lessons."""

    lesson: str | None = None
    step: str | None = belongs_to("lesson")
    answers: Mapping[str, str] = field(default_factory=dict)  # see `answer_parameter`
    homework: bool = False  # the links for a teacher are shown
    # Switches of several lessons
    text: str | None = belongs_to("step", "example")  # a story, a query, pairs or a program
    example: str | None = belongs_to("step")
    model: str | None = belongs_to("step")
    size: int | None = belongs_to("step")  # of the training set
    beams: str | None = belongs_to("step")
    harder: bool = belongs_to("step", default=False)
    # Word problems
    ask: str | None = belongs_to("step")
    masking: str | None = belongs_to("step")
    target: str | None = belongs_to("step")  # the answer that the search must reach
    tie_break: str | None = belongs_to("step")
    template: str | None = belongs_to("step")
    filter: str | None = belongs_to("step")
    # Nahuatl
    signal: str | None = belongs_to("step")
    language: str | None = belongs_to("step")
    word: str | None = belongs_to("text")
    candidate: str | None = belongs_to("text")
    rounds: int | None = belongs_to("step")
    direction: str | None = belongs_to("step")
    reverse: str | None = belongs_to("step")  # this and the next two are weights
    shared: str | None = belongs_to("step")
    length: str | None = belongs_to("step")
    test: str | None = belongs_to("step")
    cheat: bool = belongs_to("step", default=False)
    forms: str | None = belongs_to("step")
    joined: bool = belongs_to("step", default=False)
    tokens: str | None = belongs_to("step")
    # MathQA
    wording: str | None = belongs_to("step")
