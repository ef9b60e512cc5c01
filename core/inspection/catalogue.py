"""The recorded runs that this person can inspect, shipped and their own, and opening one."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from ..data.registry import DATA_SETS
from ..errors import InputError
from ..serving import memory
from ..storage import store
from ..storage.runs import Run, load_run, run_name
from .cases import Cases

SUBJECTS = {"stories": "Word problems", "programs": "MathQA", "bitext": "Nahuatl"}
_FIRST_SETS = (
    "examples",
    "test-pool",
    "test",
    "test-hard",
    "svamp-held-out",
    "svamp-all",
    "challenge",
)
_FIRST_MODELS = ("base", "combined", "subword", "small", "seq2prog-cat", "seq2prog", "classic")


@dataclass(frozen=True)
class RunKey:
    subject: str
    dataset: str
    model: str

    @property
    def name(self) -> str:
        return run_name(self.subject, self.dataset, self.model)


def runs(subject: str) -> list[RunKey]:
    """A subject's runs. The best one to open on comes first, in each set and among the sets."""
    if subject not in SUBJECTS:
        raise InputError(f"There is no subject {subject!r}. Choose from {', '.join(SUBJECTS)}.")

    def place(name: str, first: tuple[str, ...]) -> tuple[int, str]:
        return first.index(name) if name in first else len(first), name

    parts = (name.split("/")[1:] for name in store.names(f"runs/{subject}"))
    keys = [RunKey(*each) for each in parts if len(each) == 3]
    return sorted(
        keys, key=lambda k: (place(k.dataset, _FIRST_SETS), place(k.model, _FIRST_MODELS))
    )


def set_title(subject: str, dataset: str) -> str:
    try:
        return str(_sets(subject).title(dataset))
    except InputError:  # a run can outlive its set
        return dataset


def download(subject: str, dataset: str) -> str | None:
    """The key in `DATA_SETS` of the public set that holds the text, if it is in one."""
    key: str | None = _sets(subject).download(dataset)
    return key


def is_ready(subject: str, dataset: str) -> bool:
    key = download(subject, dataset)
    return key is None or DATA_SETS[key].available


def credit(subject: str, dataset: str) -> str:
    """Whose text a set holds; nothing for a person's own."""
    if key := download(subject, dataset):
        source = DATA_SETS[key]
        return f"{source.title}: {source.credit}. Licence: {source.licence}."
    if subject == "bitext":
        return str(_sets(subject).credit(dataset))
    return "Model-written examples, with model-written answers." * (dataset == "examples")


def check_stored(key: RunKey) -> None:
    """Refuse a run that is not there, and name those that are."""
    if key.subject not in SUBJECTS or not store.exists(key.name):
        known = runs(key.subject)
        same_set = [each.model for each in known if each.dataset == key.dataset]
        choices = same_set or dict.fromkeys(each.dataset for each in known)
        raise InputError(
            f"There is no run of {key.model!r} on {key.dataset!r}. "
            f"{'That set has runs of' if same_set else 'There are runs on'} {', '.join(choices)}."
        )


def load_cases(subject: str, dataset: str, model: str) -> Cases:
    """A stored run with its text, read afresh. Raises `DataError` if that is not downloaded."""
    check_stored(RunKey(subject, dataset, model))
    return examine(load_run(subject, dataset, model))


def load(key: RunKey) -> Cases:
    """As `load_cases`, but read once and shared between visitors, so never change it."""
    check_stored(key)
    own_set = f"datasets/{key.subject}/{key.dataset}"
    own = store.identity(own_set) if store.exists(own_set) else ""
    return memory.keep(
        ("cases", store.identity(key.name), own, is_ready(key.subject, key.dataset)),
        lambda: load_cases(key.subject, key.dataset, key.model),
        20 if key.subject == "programs" else 5,
    )


def examine(run: Run) -> Cases:
    """Any run, stored or not, with its text."""
    sets = _sets(run.subject)
    text = sets.task(run.dataset) if run.subject == "bitext" else sets.problems(run.dataset)
    causes = import_module(f"..{run.subject}.diagnosis.causes", __package__)
    cases: Cases = causes.examine(run, text)
    return cases


def _sets(subject: str) -> ModuleType:
    """A subject is imported only when it is asked for."""
    return import_module(f"..{subject}.datasets.sets", __package__)
