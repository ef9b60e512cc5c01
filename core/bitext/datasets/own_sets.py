"""A person's own parallel text, divided once and stored, so its models meet one benchmark."""

import re
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from ...errors import InputError
from ...storage import store
from ...storage.artefacts import check_name
from ..corpus.pairs import Corpus, Side
from ..models import packing
from ..spelling import Spelling
from ..tokens import plain_tokens
from . import benchmarks, limits
from .benchmarks import CHOICES, TITLES, Task

GROUP = "datasets/bitext"
REBUILD = "train subword --pairs PAIRS"
MOST_HELD_OUT = 1_000


@dataclass(frozen=True)
class Queries:
    """A row for each row of a file. One that could not be read has empty texts."""

    lines: tuple[int, ...]
    queries: tuple[str, ...]
    candidates: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class OwnSet:
    training: Corpus
    benchmark: Task | None = None  # no model is trained or tuned on it
    validation: Task | None = None  # for the weights; without it, some of `training` serves
    submission: Queries | None = None  # a contest's queries, to be answered
    left_out: int = 0  # pairs that repeat a side of a held-out one

    @property
    def summary(self) -> str:
        parts = [f"{len(self.training):,} pairs to train on"]
        if self.validation:
            parts.append(f"{len(self.validation.corpus):,} queries to fit the signal weights")
        held = f"{len(self.benchmark.corpus):,} held out as a benchmark" if self.benchmark else ""
        parts.append(held or "no benchmark")
        if self.left_out:
            parts.append(f"{self.left_out:,} left out for repeating a held-out sentence")
        if self.submission:
            parts.append(f"{len(self.submission.queries):,} queries to answer in the submission")
        return "; ".join(parts) + "."

    def described(self, languages: tuple[str, str], spelling: Spelling) -> "OwnSet":
        """The same for `save`, which takes both from the training pairs."""
        return replace(
            self, training=replace(self.training, languages=languages, spelling=spelling)
        )

    def check_size(self) -> None:
        """Refuse a shared app's visitor more than they may train on, or be scored on."""
        limits.check_corpus(self.training)
        for task in filter(None, (self.benchmark, self.validation)):
            limits.check_queries(len(task.options))
            limits.check_corpus(task.corpus)


def divide(corpus: Corpus, held_out: int | None = None) -> OwnSet:
    """Hold out a tenth of the pairs, from 10 to 1,000 of them, or none of fewer than 50."""
    sample = corpus.sample(max(10 * MOST_HELD_OUT, 2 * (held_out or 0)))
    if held_out is None:
        held_out = max(len(sample) // 10, CHOICES) if len(sample) >= 5 * CHOICES else 0
    if not held_out:
        return OwnSet(corpus)
    if not CHOICES <= held_out <= len(sample) // 2:
        raise InputError(
            f"Cannot hold out {held_out:,} pairs: a benchmark takes at least {CHOICES}, and at "
            f"most half of the {len(sample):,} distinct ones."
        )
    held = corpus.with_pairs(sample[:held_out])
    training = corpus.without(held.pairs)
    return OwnSet(
        training, benchmarks.one_of_ten(held), left_out=len(corpus) - held_out - len(training)
    )


def artefact_name(name: str) -> str:
    return f"{GROUP}/{name}"


def suggested_name(label: str) -> str:
    """A name for a set from that of a file, which is never a built-in benchmark's."""
    name = "-".join(re.findall("[a-z0-9]+", " ".join(plain_tokens(label))))[:30].strip("-")
    return f"my-{name or 'pairs'}" if name in (*TITLES, "") else name


def names() -> list[str]:
    return [name.removeprefix(f"{GROUP}/") for name in store.names(GROUP)]


def training_fingerprint(name: str) -> str | None:
    return _data(name).get("training") if name in names() else None


def trained_on(training: Corpus) -> list[str]:
    """The sets with these training pairs."""
    return [name for name in names() if _data(name).get("training") == training.fingerprint]


def save(own: OwnSet, name: str) -> str:
    """Store it and return its name: `name`, or `name-2` and so on if that holds other data."""
    check_name(GROUP, name, TITLES)
    contents = {
        "training.json": packing.pair_rows(own.training),
        "benchmark.json": own.benchmark and _task_record(own.benchmark),
        "validation.json": own.validation and _task_record(own.validation),
        "submission.json": own.submission and vars(own.submission),
    }
    files = {file: store.pack_json(content) for file, content in contents.items()}
    settings = packing.describe(own.training) | {
        "benchmark": len(own.benchmark.corpus) if own.benchmark else 0,
        "left_out": own.left_out,
    }
    everything = store.fingerprint([*files.values(), store.pack_json(settings)])
    data = {"training": own.training.fingerprint, "everything": everything}
    taken = {each.lower(): each for each in names()}
    for free in (f"{name}-{number}" if number > 1 else name for number in count(1)):
        if free.lower() not in taken or _data(taken[free.lower()]) == data:
            break
    name = taken.get(free.lower(), free)
    store.save(artefact_name(name), store.Manifest(REBUILD, settings, benchmarks.SEED, data), files)
    return name


def load(name: str) -> OwnSet:
    if name not in names():
        raise InputError(f"You have no set {name!r}. You have: {', '.join(names()) or 'none'}.")
    artefact = store.load(artefact_name(name), rebuild=REBUILD)
    settings, asked = artefact.manifest.settings, artefact.json("submission.json")
    return OwnSet(
        packing.corpus(artefact.json("training.json"), settings),
        _task(artefact, "benchmark.json"),
        _task(artefact, "validation.json"),
        asked and Queries(**{field: tuple(values) for field, values in asked.items()}),
        settings["left_out"],
    )


def load_benchmark(name: str) -> Task:
    if task := _task(store.load(artefact_name(name), rebuild=REBUILD), "benchmark.json"):
        return task
    raise InputError(f"The set {name!r} has no benchmark: none of its pairs were held out.")


def _data(name: str) -> dict[str, str]:
    return dict(store.describe(artefact_name(name), rebuild=REBUILD).data)


def _task_record(task: Task) -> dict[str, Any]:
    return {
        "pairs": packing.pair_rows(task.corpus),
        "distractors": task.sentences[len(task.corpus) :],
        "options": task.options.tolist(),
    }


def _task(artefact: store.Artefact, file: str) -> Task | None:
    if (record := artefact.json(file)) is None:
        return None
    corpus = packing.corpus(record["pairs"], artefact.manifest.settings)
    sentences = (*corpus.texts(Side.CANDIDATE), *record["distractors"])
    return Task(corpus, sentences, np.array(record["options"]))
