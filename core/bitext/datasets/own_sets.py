"""A person's own parallel text, divided once and stored, so its models meet one benchmark."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...errors import InputError
from ...storage import store
from ...storage.names import numbered
from ...storage.set_store import BuiltInSet, SetStore
from ..aligner.gold import GoldLinks
from ..corpus.pairs import CREDIT, UNNAMED, Corpus, Side
from ..models import packing
from ..spelling import Spelling
from . import benchmarks, elotl, limits
from .benchmarks import CHOICES, TITLES, Benchmark

MOST_HELD_OUT = 1_000
_GOLD = "gold.json"  # only in a set that has gold links
_COLUMNS = "columns.json"  # only in a set whose file has further columns


@dataclass(frozen=True)
class Queries:
    """A row for each row of a file. One that could not be read has empty texts."""

    lines: tuple[int, ...]
    queries: tuple[str, ...]
    candidates: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class PairSet:
    """A person's pairs, divided into their parts."""

    training: Corpus
    benchmark: Benchmark | None = None  # no model is trained or tuned on it
    validation: Benchmark | None = None  # for the weights; without it, some of `training` serves
    submission: Queries | None = None  # a contest's queries, to be answered
    left_out: int = 0  # pairs that repeat a side of a held-out one
    gold: Mapping[int, GoldLinks] = field(default_factory=dict)  # by the places of training pairs

    @property
    def summary(self) -> str:
        """The size of each part, in one sentence."""
        parts = [f"{len(self.training):,} pairs to train on"]
        if self.validation:
            parts.append(f"{len(self.validation.corpus):,} queries to fit the signal weights")
        if self.benchmark:
            parts.append(f"{len(self.benchmark.corpus):,} held out as a benchmark")
        else:
            parts.append("no benchmark")
        if self.left_out:
            parts.append(f"{self.left_out:,} left out for repeating a held-out sentence")
        if self.submission:
            parts.append(f"{len(self.submission.queries):,} queries to answer in the submission")
        return "; ".join(parts) + "."

    def described(self, languages: tuple[str, str], spelling: Spelling) -> "PairSet":
        """The set with these languages and this spelling, which `save` gives to all its parts."""
        return replace(
            self, training=replace(self.training, languages=languages, spelling=spelling)
        )

    def check_size(self) -> None:
        """Refuse a shared app's visitor more than they may train on, or be scored on."""
        limits.check_corpus(self.training)
        for task in filter(None, (self.benchmark, self.validation)):
            limits.check_queries(len(task.options))
            limits.check_corpus(task.corpus)


def divide(corpus: Corpus, held_out: int | None = None) -> PairSet:
    """Hold out a tenth of the pairs, from 10 to 1,000 of them, or none of fewer than 50."""
    sample = corpus.sample(max(10 * MOST_HELD_OUT, 2 * (held_out or 0)))
    if held_out is None:
        held_out = max(len(sample) // 10, CHOICES) if len(sample) >= 5 * CHOICES else 0
    if not held_out:
        return PairSet(corpus)
    if not CHOICES <= held_out <= len(sample) // 2:
        raise InputError(
            f"Cannot hold out {held_out:,} pairs: a benchmark takes at least {CHOICES}, and at "
            f"most half of the {len(sample):,} distinct ones."
        )
    held = corpus.with_pairs(sample[:held_out])
    training = corpus.without(held.pairs)
    return PairSet(
        training, benchmarks.one_of_ten(held), left_out=len(corpus) - held_out - len(training)
    )


class PairSetStore(SetStore[PairSet]):
    """A person's own set is their training pairs, with the benchmark that was held out."""

    noun = "benchmark"
    fallback_name = "my-pairs"

    def describe(self, name: str, data: PairSet, file: str) -> store.Manifest:
        settings = packing.describe(data.training) | {
            "benchmark": len(data.benchmark.corpus) if data.benchmark else 0,
            "left_out": data.left_out,
        }
        parts = [content for name, content in self.pack(data).items() if name != _COLUMNS]
        everything = store.fingerprint([*parts, store.pack_json(settings)])
        fingerprints = {"training": data.training.fingerprint, "everything": everything}
        return store.Manifest(_command(name, data), settings, benchmarks.SEED, fingerprints)

    def pack(self, data: PairSet) -> dict[str, bytes]:
        contents: dict[str, object] = {
            "training.json": packing.pair_rows(data.training),
            "benchmark.json": _task_record(data.benchmark) if data.benchmark else None,
            "validation.json": _task_record(data.validation) if data.validation else None,
            "submission.json": vars(data.submission) if data.submission else None,
        }
        if data.benchmark and data.benchmark.corpus.further_columns:
            held_out = data.benchmark.corpus
            contents[_COLUMNS] = {
                name: [cells[pair.line] for pair in held_out.pairs]
                for name, cells in held_out.further_columns.items()
            }
        if data.gold:
            contents[_GOLD] = [[place, links.row] for place, links in data.gold.items()]
        return {file: store.pack_json(content) for file, content in contents.items()}

    def unpack(self, name: str, artefact: store.Artefact) -> PairSet:
        settings, asked = artefact.manifest.settings, artefact.json("submission.json")
        submission = None
        if asked:
            submission = Queries(**{part: tuple(values) for part, values in asked.items()})
        gold = artefact.json(_GOLD) if _GOLD in artefact.files else []
        return PairSet(
            packing.corpus(artefact.json("training.json"), settings),
            _task(artefact, "benchmark.json"),
            _task(artefact, "validation.json"),
            submission,
            settings["left_out"],
            {place: GoldLinks.from_row(row) for place, row in gold},
        )

    def load(self, name: str) -> PairSet:
        own = self.own_names()
        if name not in own:  # a built-in benchmark has no training pairs, so none is offered
            raise InputError(f"You have no set {name!r}. You have: {', '.join(own) or 'none'}.")
        return super().load(name)

    def megabytes(self, manifest: store.Manifest) -> float:
        return 20

    def title(self, name: str) -> str:
        if name in self.built_in:
            return super().title(name)
        return f"{name} ({'–'.join(self.manifest(name).settings['languages'])})"

    def credit(self, name: str) -> str:
        if name in self.built_in:
            return super().credit(name)
        return str(self.manifest(name).settings["credit"])


_BUILT_IN = {name: BuiltInSet(title, credit=CREDIT) for name, title in TITLES.items()}
_BUILT_IN["americasnlp"] = BuiltInSet(TITLES["americasnlp"], download="americasnlp")
STORE = PairSetStore("bitext", _BUILT_IN)


def free_name(own: PairSet, name: str) -> str:
    """`name`, or `name-2` and so on if that holds other data."""
    STORE.check_name(name)
    taken = {each.lower(): each for each in STORE.own_names()}  # some file systems ignore case
    names = (taken.get(each.lower(), each) for each in numbered(name))
    return next(each for each in names if each.lower() not in taken or STORE.holds(each, own))


def save(own: PairSet, name: str) -> str:
    """Store a set under its `free_name`, and return that."""
    name = free_name(own, name)
    STORE.save(name, own)
    return name


def trained_on(training: Corpus) -> list[str]:
    """The names of the person's sets that have these training pairs."""
    names = STORE.own_names()
    return [n for n in names if STORE.manifest(n).data.get("training") == training.fingerprint]


def load_benchmark(name: str) -> Benchmark:
    """The benchmark of a person's set, without its training pairs."""
    task = _task(STORE.artefact(name), "benchmark.json")
    if task is None:
        raise InputError(f"The set {name!r} has no benchmark: none of its pairs were held out.")
    return task


def further_columns(name: str) -> dict[str, list[str]]:
    """The further columns of a person's set, each with a cell for every query of its benchmark."""
    if name in _BUILT_IN:
        return {}
    artefact = STORE.artefact(name)
    return artefact.json(_COLUMNS) if _COLUMNS in artefact.files else {}


def _command(name: str, own: PairSet) -> str:
    """The command that stores this set again. PAIRS and FOLDER stand for the person's files."""
    training, held_out = own.training, len(own.benchmark.corpus) if own.benchmark else 0
    public = [key for key, (_, title) in elotl.OTHERS.items() if title in training.credit]
    if own.validation or own.submission:
        data = "--contest FOLDER"
    elif public:
        data = f"--corpus {public[0]} --held-out {held_out}"
    else:
        data = f"--pairs PAIRS --held-out {held_out}"
        if training.languages != UNNAMED and all(map(str.isalpha, training.languages)):
            data += f" --languages {' '.join(training.languages)}"
    return f"train subword {data} --spelling {training.spelling} --set {name}"


def _task_record(task: Benchmark) -> dict[str, Any]:
    return {
        "pairs": packing.pair_rows(task.corpus),
        "distractors": task.sentences[len(task.corpus) :],
        "options": task.options.tolist(),
    }


def _task(artefact: store.Artefact, file: str) -> Benchmark | None:
    record = artefact.json(file)
    if record is None:
        return None
    corpus = packing.corpus(record["pairs"], artefact.manifest.settings)
    if file == "benchmark.json" and _COLUMNS in artefact.files:
        lines, columns = [pair.line for pair in corpus.pairs], artefact.json(_COLUMNS)
        by_line = {name: dict(zip(lines, cells, strict=True)) for name, cells in columns.items()}
        corpus = replace(corpus, further_columns=by_line)
    sentences = (*corpus.texts(Side.CANDIDATE), *record["distractors"])
    return Benchmark(corpus, sentences, np.array(record["options"]))
