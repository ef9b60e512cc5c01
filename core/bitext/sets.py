"""The benchmarks by name: those built in, and a person's own."""

from ..errors import InputError
from . import tasks


def task(name: str) -> tasks.Task:
    """The text behind a run's `dataset`. An item's id is its query's place in the task."""
    return tasks.built_in(name)


def title(name: str) -> str:
    if name not in tasks.TITLES:
        raise InputError(f"There is no benchmark {name!r}.")
    return tasks.TITLES[name]


def download(name: str) -> str | None:
    """The key in `DATA_SETS` of what must be downloaded first, if anything."""
    return name if name == "americasnlp" else None
