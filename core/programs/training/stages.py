"""The four stages of training, in order. Each saves one artefact.

With `ship` a stage replaces the shipped part. Without it, it saves `PART.local` in the writable
cache, and builds on earlier local parts where there are any. A local part that came from other
settings or other data is replaced only with `replace`.
"""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...progress import Progress, silent
from ...scores import Accuracy
from ...storage import store
from ..datasets import sets
from ..datasets.problems import ProblemSplit, data_fingerprint
from ..models import catalogue
from ..models.beam_cache import proposals_for
from ..solution import ProgramModel
from ..solver import BEAMS, NETWORKS, Solver
from . import ngrams
from .ranker import RIDGE, fit_ranker


def train_categories(ship: bool, replace: bool = False) -> Path:
    """Choose each category's n-grams, and return the folder in which they are saved."""
    with _claimed("categories", ship) as name:
        plan = store.Manifest(_command("categories", ship), data=_data(ProblemSplit.TRAIN))
        _check_free(name, plan, ship or replace)
        dev = sets.problems(ProblemSplit.DEV)
        extractor = ngrams.fit_extractor(sets.problems(ProblemSplit.TRAIN))
        agreement = Accuracy.of(extractor.categorise(p.reading).category is p.category for p in dev)
        manifest = dataclasses.replace(
            plan,
            settings={"ngrams": len(extractor.lists), "min_wordings": ngrams.MIN_WORDINGS},
            scores={"dev": round(agreement.value, 4)},
        )
        return catalogue.STORE.save(name, manifest, extractor.pack(), ship=ship)


def train_network(
    model: ProgramModel,
    epochs: int,
    seed: int,
    ship: bool,
    restart: bool,
    replace: bool = False,
    progress: Progress = silent,
) -> Path:
    """Train `seq2prog` or `seq2prog-cat`, and return the folder in which it is saved.

    A stopped run goes on from its checkpoint, unless `restart` is set.
    """
    with _claimed(model, ship) as name:
        solver, data = Solver(local=not ship), _data(ProblemSplit.TRAIN)
        if model is ProgramModel.SEQ2PROG_CAT:
            data |= {part: solver.artefact(part).fingerprint for part in ("seq2prog", "categories")}
        command = _command(f"{model} --epochs {epochs} --seed {seed}", ship)
        plan = store.Manifest(command, seed=seed, data=data)
        _check_free(name, plan, ship or replace)

        from . import networks  # it imports torch, so a refusal comes first

        problems, extractor = sets.problems(ProblemSplit.TRAIN), None
        if model is ProgramModel.SEQ2PROG:
            network = networks.fresh_network(problems, seed)
        else:
            network = networks.with_categories(solver.network(ProgramModel.SEQ2PROG))
            extractor = solver.extractor
        examples = networks.make_examples(problems, network.vocabulary, extractor)
        checkpoint = networks.fit_network(network, examples, epochs, seed, restart, progress)
        settings = {"epochs": epochs, "problems": len(examples), **networks.SETTINGS}
        manifest = dataclasses.replace(plan, settings=settings)
        saved = catalogue.STORE.save(name, manifest, network.export().pack(), ship=ship)
        store.remove(checkpoint)
        return saved


def train_ranker(ship: bool, replace: bool = False, progress: Progress = silent) -> Path:
    """Fit the weights of `combined` on dev, and return the folder in which they are saved."""
    with _claimed("ranker", ship) as name:
        solver, dev = Solver(local=not ship), sets.problems(ProblemSplit.DEV)
        data = _data(ProblemSplit.TRAIN, ProblemSplit.DEV)
        data |= {model.value: solver.fingerprint(model) for model in NETWORKS}
        settings = {"beams": BEAMS, "ridge": RIDGE}
        manifest = store.Manifest(_command("ranker", ship), settings, data=data)
        _check_free(name, manifest, ship or replace)
        proposed = proposals_for(solver, dev, (*NETWORKS, ProgramModel.NEIGHBOURS), BEAMS, progress)
        ranker = fit_ranker(dev, proposed, progress)
        return catalogue.STORE.save(name, manifest, ranker.pack(), ship=ship)


@contextmanager
def _claimed(part: str, ship: bool) -> Iterator[str]:
    """The name to save a part under. No other training can take it inside the `with` block."""
    name = str(part) if ship else part + catalogue.LOCAL
    catalogue.STORE.check_writable(name, ship=ship)
    with catalogue.STORE.claim(name):
        yield name


def _check_free(name: str, plan: store.Manifest, may_replace: bool) -> None:
    """Refuse to replace a part unasked, unless it came from the same command and the same data."""
    stored = store.describe_if_readable(catalogue.STORE.path(name))
    is_repeat = stored is not None and (stored.command, stored.data) == (plan.command, plan.data)
    if not may_replace and not is_repeat:
        catalogue.STORE.check_free(name)


def _command(stage: str, ship: bool) -> str:
    return f"train {stage} --ship" if ship else f"train {stage}"


def _data(*splits: ProblemSplit) -> dict[str, str]:
    return {split.value: data_fingerprint(sets.problems(split)) for split in splits}
