"""How long work reports to whoever waits for it: a terminal bar, a page or nobody."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is in all."""


def silent(task: str, done: int, total: int) -> None:
    """Report to nobody."""
