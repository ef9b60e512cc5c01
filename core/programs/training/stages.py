"""The four stages of training, in order. Each saves one artefact.

With `ship` a stage replaces the shipped part. Without it, it saves `PART.local` in the writable
cache, and builds on earlier local parts where there are any.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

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


def train_categories(ship: bool) -> Path:
    _check("categories", ship)
    dev = sets.problems(ProblemSplit.DEV)
    extractor = ngrams.fit_extractor(sets.problems(ProblemSplit.TRAIN))
    agreement = Accuracy.of(extractor.categorise(p.reading).category is p.category for p in dev)
    manifest = store.Manifest(
        _command("categories", ship),
        {"ngrams": len(extractor.lists), "min_wordings": ngrams.MIN_WORDINGS},
        data=_data(ProblemSplit.TRAIN),
        scores={"dev": round(agreement.value, 4)},
    )
    return _save("categories", manifest, extractor.pack(), ship)


def train_network(
    model: ProgramModel,
    epochs: int,
    seed: int,
    ship: bool,
    restart: bool,
    progress: Progress = silent,
) -> Path:
    from . import networks

    _check(model, ship)
    solver, problems, data = (
        Solver(local=not ship),
        sets.problems(ProblemSplit.TRAIN),
        _data(ProblemSplit.TRAIN),
    )
    if model is ProgramModel.SEQ2PROG:
        network, extractor = networks.fresh_network(problems, seed), None
    else:
        network, extractor = (
            networks.with_categories(solver.network(ProgramModel.SEQ2PROG)),
            solver.extractor,
        )
        data |= {part: solver.artefact(part).fingerprint for part in ("seq2prog", "categories")}
    examples = networks.make_examples(problems, network.vocabulary, extractor)
    checkpoint = networks.fit_network(network, examples, epochs, seed, restart, progress)
    settings: dict[str, Any] = {"epochs": epochs, "problems": len(examples), **networks.SETTINGS}
    command = _command(f"{model} --epochs {epochs} --seed {seed}", ship)
    saved = _save(
        model, store.Manifest(command, settings, seed, data), network.export().pack(), ship
    )
    store.remove(checkpoint)
    return saved


def train_ranker(ship: bool, progress: Progress = silent) -> Path:
    _check("ranker", ship)
    solver, dev = Solver(local=not ship), sets.problems(ProblemSplit.DEV)
    data = _data(ProblemSplit.TRAIN, ProblemSplit.DEV) | {
        m.value: solver.fingerprint(m) for m in NETWORKS
    }
    proposed = proposals_for(solver, dev, (*NETWORKS, ProgramModel.NEIGHBOURS), BEAMS, progress)
    ranker = fit_ranker(dev, proposed, progress)
    settings = {"beams": BEAMS, "ridge": RIDGE}
    return _save(
        "ranker", store.Manifest(_command("ranker", ship), settings, data=data), ranker.pack(), ship
    )


def _name(part: str, ship: bool) -> str:
    return part if ship else f"{part}.local"


def _command(stage: str, ship: bool) -> str:
    return f"train {stage}{' --ship' if ship else ''}"


def _check(part: str, ship: bool) -> None:
    catalogue.STORE.check_writable(_name(part, ship), ship=ship)


def _data(*splits: ProblemSplit) -> dict[str, str]:
    return {split.value: data_fingerprint(sets.problems(split)) for split in splits}


def _save(part: str, manifest: store.Manifest, files: Mapping[str, bytes], ship: bool) -> Path:
    return catalogue.STORE.save(_name(part, ship), manifest, files, ship=ship)
