"""The benchmarks by name: those built in, and a person's own."""

from functools import cache

from ...data.pairs import read_pairs
from ...data.registry import locate
from ...serving import memory
from ..corpus.pairs import Corpus, Pair
from . import benchmarks, own_sets
from .benchmarks import TITLES, Benchmark
from .elotl import axolotl, is_axolotl
from .own_sets import STORE as STORE


def task(name: str) -> Benchmark:
    """The text behind a run's `dataset`. An item's id is its query's place in the task."""
    if name in TITLES:
        return _built_in(name)
    STORE.check_known(name)
    key = "benchmark", STORE.identity(name)
    return memory.keep(key, lambda: own_sets.load_benchmark(name), megabytes=2)


def held_out_from(training: Corpus, model: str = "") -> list[str]:
    """The benchmarks that were made for models trained on these pairs.

    The set that `model` is named after comes first: another's queries may have fitted its weights.
    """
    if is_axolotl(training):
        return list(TITLES)
    same_pairs = own_sets.trained_on(training)
    names = [name for name in same_pairs if STORE.manifest(name).settings["benchmark"]]
    namesakes = [name for name in names if model.startswith(f"{name}-")]
    others = [name for name in names if name not in namesakes]
    return sorted(namesakes, key=len, reverse=True) + others


def whole(training: Corpus) -> Corpus:
    """These pairs, and those that were held out from them."""
    if is_axolotl(training):
        return axolotl().whole
    names = held_out_from(training)
    if not names:
        return training
    return training.with_pairs([*training.pairs, *task(names[0]).corpus.pairs])


@cache
def _built_in(name: str) -> Benchmark:
    split = axolotl()
    if name == "leak":
        return benchmarks.leaky(split.validation, split.training)
    if name == "americasnlp":
        stem = "nahuatl/americasnlp-dev"
        rows = read_pairs(locate(f"{stem}.nah"), locate(f"{stem}.es")).pairs
        pairs = (Pair(row.source, row.target, "AmericasNLP 2021") for row in rows)
        return benchmarks.one_of_ten(split.test.with_pairs(pairs))
    part, _, kind = name.partition("-")
    build = {"": benchmarks.one_of_ten, "hard": benchmarks.hard, "pool": benchmarks.pool}[kind]
    return build(split.test if part == "test" else split.validation)
