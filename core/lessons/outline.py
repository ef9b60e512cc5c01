"""The lessons and their steps. Their words are in `text/`, a TOML file for each lesson."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..links import PageLink

LESSONS = ("word-problems", "nahuatl", "mathqa")
_HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class LessonStep:
    """One idea. Its texts are Markdown, in which `[[term]]` marks a term of the glossary."""

    key: str  # in the page's address, so it never changes
    name: str  # a word or two, for the list of steps
    title: str
    idea: str
    task: str  # what to change, and what to look for
    takeaway: str
    link: PageLink  # the page on which to go further
    source: str  # the file that does it, as a path in the repository

    @property
    def code(self) -> str:
        """The text of its source file."""
        return (_HERE.parents[1] / self.source).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Lesson:
    """The way from a task's first baseline to its final score."""

    key: str
    title: str
    steps: dict[str, LessonStep]  # by their keys, in order


@cache
def lesson(key: str) -> Lesson:
    """One of the `LESSONS`."""
    written = tomllib.loads((_HERE / "text" / f"{key}.toml").read_text(encoding="utf-8"))
    steps = {
        name: LessonStep(name, **fields | {"link": PageLink(**fields["link"])})
        for name, fields in written["steps"].items()
    }
    return Lesson(key, written["title"], steps)
