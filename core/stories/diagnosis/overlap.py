"""Which stories of a set a model was trained on. A score on those is no test of the model.

A person's model stores digests of its training stories. A shipped model does not, so its sources
are read again: the written stories, and the public sets as far as they are downloaded. The few that
training left out for want of a label count too. Generated stories are not looked for.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from ...data.registry import locate
from ...errors import DataError
from ...serving import memory
from ...storage.names import model_of
from ...storage.runs import Run
from ..datasets import public, sets, written
from ..datasets.gsm8k import gsm8k
from ..datasets.mathqa import mathqa_stories
from ..datasets.public import Problem
from ..models import catalogue
from ..training.folds import wording
from ..training.sources import MAX_MATHQA_WORDS

TAUGHT = "taught.json"  # in a person's model: digests of the wordings that it was trained on


def _svamp() -> Iterable[str]:
    return (problem.text for problem in public.svamp("train"))


def _school() -> Iterable[str]:
    return (problem.text for problem in public.school_problems())


def _gsm8k() -> Iterable[str]:
    lines = locate("stories/gsm8k-train.jsonl").read_text(encoding="utf-8").splitlines()
    held_out = {problem.text for problem in gsm8k("held-out")}
    return {json.loads(line)["question"] for line in lines} - held_out


def _mathqa() -> Iterable[str]:
    texts = (problem.text for problem in mathqa_stories())
    return (text for text in texts if len(text.split()) <= MAX_MATHQA_WORDS)


def _written() -> Iterable[str]:
    for file in (written.FOLDER / "training").glob("*.txt"):
        lines = file.read_text(encoding="utf-8").splitlines()
        yield from (line.partition("|")[0] for line in lines if "|" in line)


_SOURCES = {
    "base": (_svamp, _school, _gsm8k, _mathqa, _written),
    "base-standard": (_school, _gsm8k, _mathqa, _written),
    "small": (_svamp,),
    "tfidf": (_svamp,),
}


def trained_on(run: Run) -> int:
    """How many of the run's stories its model was trained on."""
    model = model_of(run.model)
    if model in _SOURCES and run.dataset in sets.SETS:
        # Of the built-in sets, only this one holds training stories. That needs no download.
        has_seen_some = run.dataset == "svamp-all" and _svamp in _SOURCES[model]
        return public.SVAMP_SPLITS["train"].stop if has_seen_some else 0
    ids = set(run.items["id"])
    problems = [problem for problem in sets.problems(run.dataset) if problem.id in ids]
    was_held_out = run.model.endswith((".held-out", ".out-of-fold"))
    return count_seen(model, problems, own_stories=not was_held_out)


def count_seen(model: str, problems: Sequence[Problem], *, own_stories: bool = True) -> int:
    """How many of these stories a model was trained on, perhaps with other numbers in them.

    A person's model has also seen the stories of the shipped model that it went on from. Without
    `own_stories`, only those count.
    """
    taught: set[str] = set()
    shipped = model
    if model not in _SOURCES:
        artefact = catalogue.STORE.artefact(model)
        if own_stories and TAUGHT in artefact.files:
            taught = set(artefact.json(TAUGHT))
        shipped = _went_on_from(artefact.manifest.command)
    inherited: set[str] = set()
    for source in _SOURCES.get(shipped, ()):
        with suppress(DataError):  # it is not downloaded
            inherited |= _letters_in(source)
    return sum(
        _letters(problem.text) in inherited or (bool(taught) and wording(problem.text) in taught)
        for problem in problems
    )


def _went_on_from(command: str) -> str:
    """The shipped transformer that a `train stories` command started from, or ""."""
    kind = re.search(r"--model (base|small)\b", command)
    return kind[1] if kind and "--plain" not in command else ""


def _letters_in(source: Callable[[], Iterable[str]]) -> frozenset[str]:
    key = "training stories", source.__name__
    return memory.keep(key, lambda: frozenset(map(_letters, source())), megabytes=6)


def _letters(text: str) -> str:
    """A story without its numbers, spaces and punctuation, in which its copies differ."""
    return re.sub("[^a-z]", "", text.lower())
