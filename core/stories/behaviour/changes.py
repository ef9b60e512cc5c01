"""The five changes, and what each should do to an answer."""

import re
from difflib import SequenceMatcher
from enum import StrEnum


class Change(StrEnum):
    """A change to a story. Its value names it in addresses and recordings."""

    NAMES = "names"
    NUMBERS = "numbers"
    ASIDE = "irrelevant"
    QUESTION_FIRST = "question-first"
    NO_QUESTION = "no-question"

    @property
    def label(self) -> str:
        """The change as people read it."""
        return _WORDS[self][0]

    @property
    def expectation(self) -> str:
        """What the change should do to the answer."""
        return _WORDS[self][1]


_WORDS = {
    Change.NAMES: ("Change the names", "The answer should stay."),
    Change.NUMBERS: (
        "Change the numbers",
        "The answer should follow: the same equation, on the new numbers.",
    ),
    Change.ASIDE: ("Add an irrelevant sentence", "The answer should stay."),
    Change.QUESTION_FIRST: ("Move the question to the front", "The answer should stay."),
    Change.NO_QUESTION: (
        "Remove the question",
        "Nothing is asked, so the answer should not stay. If it stays, the model guessed the "
        "question from the story. A reader can often do that too.",
    ),
}


class NotApplicableError(Exception):
    """A change that cannot be made to a story without spoiling it. The message says why."""


def edits(text: str, other: str) -> list[tuple[int, int]]:
    """The stretches of `text`, as (start, end), whose words `other` lacks in that place."""
    ours, theirs = (list(re.finditer(r"\d[\d,.]*\d|\w+|\S", each)) for each in (text, other))
    matcher = SequenceMatcher(None, [m[0] for m in ours], [m[0] for m in theirs], autojunk=False)
    return [
        (ours[first].start(), ours[last - 1].end())
        for kind, first, last, _, _ in matcher.get_opcodes()
        if kind != "equal" and first < last
    ]
