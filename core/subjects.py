"""The `Subject` interface, and the registry of subjects.

A subject is one kind of problem, with its data sets and its models. The rest of the product knows a
subject only through `Subject`. To add one, write a package whose `subject.py` defines `SUBJECT`,
and give it a line in `REGISTRY`. `tests/toy/` is a small example.

The registry is lazy: a subject's code is imported only when somebody asks for that subject.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import links
from .errors import InputError
from .links import PageLink
from .progress import Progress, silent

if TYPE_CHECKING:
    from .inspection.cases import Cases
    from .inspection.marking import AnswerKey
    from .inspection.outside.readers import CandidateReader
    from .inspection.results import Published
    from .storage.artefacts import OwnArtefact
    from .storage.model_store import ModelStore
    from .storage.runs import Run
    from .storage.set_store import SetStore


@dataclass(frozen=True)
class Registration:
    """What is known of a subject without importing it, which can take a second."""

    package: str  # a leading dot means that it lies in `core`
    title: str  # on the Errors and Compare pages
    data_title: str  # what a person brings to it, on the Your data page
    other_runs: Mapping[str, str] = field(default_factory=dict)
    """Results other than runs that belong to a set and a model, and are listed and deleted with the
    runs. For each folder of the store that holds them, the ending that marks their names."""
    set_option: str = "--set"  # how its `evaluate` command is told the set


REGISTRY = {
    "stories": Registration(
        ".stories", "Word problems", "Word problems", {"behaviour": ".behaviour"}
    ),
    "programs": Registration(".programs", "MathQA", "MathQA problems"),
    "bitext": Registration(
        ".bitext", "Translations", "Parallel text", {"corpora": ".corpus"}, set_option="--on"
    ),
}


class Subject(ABC):
    """What the store, the jobs, the commands and the inspection pages need from a subject."""

    name: str  # its key in `REGISTRY`. Stored things and page addresses use it, so it never changes
    sets: "SetStore[Any]"
    models: "ModelStore[Any]"
    prediction_format: str  # what a model from elsewhere must answer with, such as "a number"

    first_sets: Sequence[str] = ()  # listed before the other sets, in this order
    first_models: Sequence[str] = ()  # listed before the other models, in this order
    answers_are_sentences = False  # they then need more room on a page than numbers do
    cases_megabytes = 5  # about how much memory an examined run takes

    @abstractmethod
    def evaluate(self, model: str, dataset: str, progress: Progress = silent) -> "Run":
        """Run a model on a set, both given by name. The run is returned, and not stored."""

    @abstractmethod
    def examine(self, run: "Run") -> "Cases":
        """Join a run to its set's text, and find the cause of each wrong answer."""

    @abstractmethod
    def answer_key(self, dataset: str) -> "AnswerKey":
        """The questions of a set, and a way to mark predictions that were made elsewhere."""

    def candidate_reader(self, dataset: str) -> "CandidateReader | None":
        """A reader of an outside model's candidates. Without one, only answers can be imported."""
        return None

    def set_columns(self, dataset: str) -> Mapping[str, Mapping[str, str]]:
        """The further columns of a person's set, by name: for each, the slice of every id.

        `inspection.columns.slice_columns` makes slices of a file's cells.
        """
        return {}

    def try_out(self, model: str) -> None:
        """Raise an error unless a stored model works. Its files may come from a stranger."""
        self.models.build(model)

    def fingerprint_key(self, dataset: str) -> str:
        """Where the manifest of a run keeps the fingerprint of its set, in `data`."""
        return dataset

    def trained_on(self, run: "Run") -> int:
        """How many of a run's items its model was trained on. The run may lack its candidates."""
        return 0

    def published(self, dataset: str) -> "list[Published]":
        """Figures that other people have published for a set."""
        return []

    def case_link(self, cases: "Cases", id: str) -> PageLink | None:
        """A link to one case on the subject's own page, where the model can be questioned."""
        return None

    def run_link(self, dataset: str, run: str) -> PageLink:
        """A link to the page that shows one of a person's runs."""
        return links.to_errors(self.name, dataset, run, "Errors")

    def worksheet_topic(self, cases: "Cases") -> str:
        """The words that head a worksheet of these cases."""
        return REGISTRY[self.name].title

    def is_made_with(self, run: "OwnArtefact", model: str) -> bool:
        """Whether a run came from a person's own `model`, so that it must go when that does."""
        return model in (run.label, run.model)


def get(name: str) -> Subject:
    """The subject called `name`. Raises `InputError` if there is none."""
    subject: Subject = import_part(name, "subject").SUBJECT
    return subject


def import_part(name: str, module: str) -> ModuleType:
    """Import one module, such as "tasks", from the package of the subject called `name`."""
    if name not in REGISTRY:
        raise InputError(f"There is no subject {name!r}. Choose from {', '.join(REGISTRY)}.")
    return import_module(f"{REGISTRY[name].package}.{module}", __package__)


def titles() -> dict[str, str]:
    """The title of each subject, by its name."""
    return {name: registration.title for name, registration in REGISTRY.items()}
