"""What a link means when it names a set, such as `dev`, or one problem, such as `dev-17`."""

from . import sets
from .problems import ProblemSplit


def set_named(wanted: str) -> str | None:
    """The set that `wanted` is or is in, or None if there is no such set.

    A set can be called `quiz-2`, like problem 2 of the set `quiz`. Where both exist, the problem
    is meant. So a link to a person's set should be made with `opening`.
    """
    known = [*sets.STORE.names(), sets.TYPED]
    name, _, number = wanted.rpartition("-")
    is_id = name in known and name != sets.TYPED and number.isdecimal()
    if wanted in known and not (is_id and _holds(name, wanted)):
        return wanted
    return name if is_id else None


def opening(name: str) -> str:
    """What a link says to open the set `name` at its start, and never another set."""
    if name in sets.STORE.own_names():
        return next((problem.id for problem in sets.problems(name)), name)
    return name


def _holds(name: str, id: str) -> bool:
    if name in sets.STORE.built_in and not ProblemSplit(name).available:
        return False
    return any(problem.id == id for problem in sets.problems(name))
