"""The benchmarks by name: those built in, and a person's own."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from ...data.pairs import read_pairs
from ...data.registry import locate
from ...errors import InputError
from ...serving import memory
from ...storage import store
from ..corpus.pairs import CREDIT, Corpus, Pair
from . import benchmarks, own_sets
from .benchmarks import TITLES, Task
from .elotl import axolotl, is_axolotl


def task(name: str) -> Task:
    """The text behind a run's `dataset`. An item's id is its query's place in the task."""
    if name in TITLES:
        return _built_in(name)
    key = "benchmark", store.identity(_own(name))
    return memory.keep(key, lambda: own_sets.load_benchmark(name), megabytes=2)


def title(name: str) -> str:
    return TITLES.get(name) or f"{name} ({'–'.join(_settings(name)['languages'])})"


def download(name: str) -> str | None:
    """The key in `DATA_SETS` of what must be downloaded first, if anything."""
    return name if name == "americasnlp" else None


def credit(name: str) -> str:
    """Whose text it is, unless it is a download's or a person's own."""
    return CREDIT * (not download(name)) if name in TITLES else str(_settings(name)["credit"])


def held_out_from(training: Corpus, model: str = "") -> list[str]:
    """The benchmarks that were made for models trained on these pairs.

    The set that `model` is named after comes first: another's queries may have fitted its weights.
    """
    if is_axolotl(training):
        return list(TITLES)
    names = [name for name in own_sets.trained_on(training) if _settings(name)["benchmark"]]
    return sorted(names, key=lambda name: -len(name) * model.startswith(f"{name}-"))


def whole(training: Corpus) -> Corpus:
    """These pairs, and those that were held out from them."""
    if is_axolotl(training):
        return axolotl().whole
    names = held_out_from(training)
    return training.with_pairs([*training.pairs, *(task(names[0]).corpus.pairs if names else ())])


@cache
def _built_in(name: str) -> Task:
    split = axolotl()
    if name == "leak":
        return benchmarks.leaky(split.validation, split.training)
    if name == "americasnlp":
        files = (locate(f"nahuatl/americasnlp-dev.{language}") for language in ("nah", "es"))
        rows = read_pairs(next(files), next(files)).pairs
        pairs = (Pair(row.source, row.target, "AmericasNLP 2021") for row in rows)
        return benchmarks.one_of_ten(split.test.with_pairs(pairs))
    part, _, kind = name.partition("-")
    build = {"": benchmarks.one_of_ten, "hard": benchmarks.hard, "pool": benchmarks.pool}[kind]
    return build(split.test if part == "test" else split.validation)


def _own(name: str) -> str:
    if name not in (own := own_sets.names()):
        known = ", ".join([*TITLES, *own])
        raise InputError(f"There is no benchmark {name[:60]!r}. Choose from {known}.")
    return own_sets.artefact_name(name)


def _settings(name: str) -> Mapping[str, Any]:
    return store.describe(_own(name), rebuild=own_sets.REBUILD).settings
