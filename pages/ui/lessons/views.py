"""The address of the Lessons page."""

from dataclasses import dataclass

from ..address import View, belongs_to


@dataclass(frozen=True)
class LessonView(View):
    """A step, its switches and the answer to its exercise. Another step starts afresh."""

    lesson: str | None = None
    step: str | None = belongs_to("lesson")
    answer: str | None = belongs_to("step")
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
