"""The recorded runs that this person can inspect, shipped and their own, and opening one."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import subjects
from ..data.registry import DATA_SETS
from ..errors import InputError, ShowWorkError
from ..serving import memory
from ..storage import store
from ..storage.runs import Run, load_run, run_name
from .cases import Cases
from .columns import with_slices
from .outside import examining

_CANDIDATES_A_MEGABYTE = 1500  # of an examined run, with its items


@dataclass(frozen=True)
class RunKey:
    """The three names by which a run is found."""

    subject: str
    dataset: str
    model: str

    @property
    def name(self) -> str:
        """The run's full name in the store."""
        return run_name(self.subject, self.dataset, self.model)


def runs(subject: str) -> list[RunKey]:
    """A subject's runs. The best one to open on comes first, in each set and among the sets."""
    known = subjects.get(subject)

    def order(key: RunKey) -> tuple[tuple[int, str], tuple[int, str]]:
        return _place(key.dataset, known.first_sets), _place(key.model, known.first_models)

    parts = (name.split("/")[1:] for name in store.names(f"runs/{subject}"))
    return sorted((RunKey(*each) for each in parts if len(each) == 3), key=order)


def sets(subject: str) -> list[str]:
    """The names of a subject's sets, built in and the person's own, in the order of `runs`."""
    known = subjects.get(subject)
    names = {*known.sets.built_in, *known.sets.own_names()}
    return sorted(names, key=lambda name: _place(name, known.first_sets))


def shipped_model_run(subject: str, dataset: str) -> RunKey | None:
    """The run on a set of the best model that comes with the app, if there is one."""
    models = subjects.get(subject).first_models
    return next((k for k in runs(subject) if k.dataset == dataset and k.model in models), None)


def _place(name: str, first: Sequence[str]) -> tuple[int, str]:
    return first.index(name) if name in first else len(first), name


def set_title(subject: str, dataset: str) -> str:
    """What a person sees a set called."""
    try:
        return subjects.get(subject).sets.title(dataset)
    except InputError:  # a run can outlive its set
        return dataset


def download(subject: str, dataset: str) -> str | None:
    """The key in `DATA_SETS` of the public set that holds the text, if it is in one."""
    return subjects.get(subject).sets.download(dataset)


def is_ready(subject: str, dataset: str) -> bool:
    """Whether the set's text is on this machine."""
    key = download(subject, dataset)
    return key is None or DATA_SETS[key].available


def credit(subject: str, dataset: str) -> str:
    """Whose text a set holds. It is usually empty for a person's own."""
    key = download(subject, dataset)
    if key is None:
        return subjects.get(subject).sets.credit(dataset)
    source = DATA_SETS[key]
    return f"{source.title}: {source.credit}. Licence: {source.licence}."


def check_stored(key: RunKey) -> None:
    """Refuse a run that is not there, and name those that are."""
    if key.subject not in subjects.REGISTRY or not store.exists(key.name):
        known = runs(key.subject)
        same_set = [each.model for each in known if each.dataset == key.dataset]
        choices = same_set or dict.fromkeys(each.dataset for each in known)
        raise InputError(
            f"There is no run of {key.model!r} on {key.dataset!r}. "
            f"{'That set has runs of' if same_set else 'There are runs on'} {', '.join(choices)}."
        )


def is_imported(run: Run) -> bool:
    """Whether a run was made elsewhere, by a model that is not stored here."""
    return "imported" in run.manifest.settings


def trained_on(run: Run) -> int:
    """How many of a run's cases its model is known to have been trained on."""
    if is_imported(run):
        return 0
    subject = subjects.get(run.subject)
    key = "trained on", store.identity(run_name(run.subject, run.dataset, run.model))
    try:
        return memory.keep(key, lambda: subject.trained_on(run), megabytes=0)
    except ShowWorkError:  # the model, or the data that it learnt from, is not on this machine
        return 0


def training_warning(run: Run) -> str:
    """A sentence that warns if a run's model was trained on some of its cases; or else ""."""
    seen = trained_on(run)
    if not seen:
        return ""
    return (
        f"{run.model} was trained on {seen:,} of the {len(run.items):,} cases of its run, so its "
        "score is too high. This is no fair test of it."
    )


def load_cases(subject: str, dataset: str, model: str) -> Cases:
    """A stored run with its text, read afresh. Raises `DataError` if that is not downloaded."""
    check_stored(RunKey(subject, dataset, model))
    return examine(load_run(subject, dataset, model))


def load(key: RunKey) -> Cases:
    """As `load_cases`, but read once and shared between visitors, so never change it."""
    check_stored(key)
    subject = subjects.get(key.subject)
    text = subject.sets.identity(key.dataset), is_ready(key.subject, key.dataset)
    manifest = store.describe(key.name, rebuild=f"evaluate {key.subject}")
    imported_candidates = manifest.settings.get("candidates", 0)
    return memory.keep(
        ("cases", store.identity(key.name), text),
        lambda: load_cases(key.subject, key.dataset, key.model),
        subject.cases_megabytes + imported_candidates / _CANDIDATES_A_MEGABYTE,
    )


def examine(run: Run) -> Cases:
    """Any run, stored or not, with its text, and with the slices from a person's own columns."""
    subject = subjects.get(run.subject)
    has_faults = "fault" in run.items  # an imported run of the first release has only predictions
    cases = examining.examine(run) if has_faults else subject.examine(run)
    ids = run.items["id"].tolist()
    of_set = {
        name: [values.get(id, "") for id in ids]
        for name, values in subject.set_columns(run.dataset).items()
    }
    return with_slices(with_slices(cases, of_set, "set"), examining.file_columns(run), "run")
