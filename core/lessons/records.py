"""Where the lessons' scores come from: the records of their experiments, and recorded runs."""

from dataclasses import dataclass

from ..scores import Accuracy
from ..serving import memory
from ..storage import runs, store


@dataclass(frozen=True)
class LessonScore:
    """One bar of a step's chart."""

    label: str
    accuracy: Accuracy
    is_chosen: bool = False  # it is the score that the step's switches lead to


def record_name(experiment: str) -> str:
    """The name in the store of what an experiment measured."""
    return f"lessons/{experiment}"


def record(experiment: str) -> store.Artefact:
    """What `evaluate lessons` stored for an experiment."""
    name = record_name(experiment)

    def load() -> store.Artefact:
        return store.load(name, rebuild=f"evaluate lessons {experiment} --ship")

    return memory.keep(("lessons", store.identity(name)), load, megabytes=0.1)


def recorded_run(subject: str, dataset: str, model: str) -> runs.Run:
    """A model's recorded run on a set. It has no text, so it needs no download."""
    key = "lessons", store.identity(runs.run_name(subject, dataset, model))
    return memory.keep(key, lambda: runs.load_run(subject, dataset, model), megabytes=3)


def counts(accuracy: Accuracy) -> tuple[int, int]:
    """An accuracy as a record holds it. `Accuracy(*counts)` reads it again."""
    return accuracy.right, accuracy.total


def has_run(subject: str, dataset: str, model: str) -> bool:
    """Whether a model's run on a set is recorded."""
    return store.exists(runs.run_name(subject, dataset, model))
