"""Saving and loading models. One trained on a person's own pairs carries those pairs with it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...errors import ArtefactError, ModelUnavailableError
from ...progress import Progress, silent
from ...storage import store, workspace
from ...storage.model_store import ModelStore
from ..datasets import limits
from ..datasets.benchmarks import SEED
from ..datasets.elotl import axolotl, is_axolotl
from ..training import subword_tables
from . import classic, packing, pieces
from .base import RetrievalModel, Scorer
from .classic import Classic
from .minilm import REPOSITORY, MiniLM
from .subword import Subword

MODELS = ("subword", "classic", "minilm")
"""The shipped models, the default first. Every model is of one of these kinds."""

_SHIPPED_BYTES = 6_000_000  # of a model like those, stored with its pairs
_SETTINGS: dict[str, dict[str, Any]] = {
    "classic": {"rounds": classic.ROUNDS},
    "subword": {
        "rounds": subword_tables.ROUNDS,
        "piece_size": subword_tables.PIECE_SIZE,
        "window": subword_tables.WINDOW,
        "smallest": subword_tables.SMALLEST,
        "tension": pieces.TENSION,
    },
    "minilm": {},
}


@dataclass(frozen=True)
class ModelSummary:
    """What can be told of a model without loading it."""

    name: str
    kind: str
    languages: tuple[str, str]
    pairs: str  # the fingerprint of what it was trained on


class RetrievalModelStore(ModelStore[RetrievalModel]):
    def build(self, name: str, progress: Progress = silent) -> RetrievalModel:
        return load(name, progress)

    def megabytes(self, name: str) -> float:
        return 600 if name == "minilm" else 45 * relative_size(name)

    def check_allowed(self, name: str) -> None:
        if name == "minilm" and not workspace.current().limits.heavy_models:
            raise ModelUnavailableError(
                "minilm is off on a shared app, since it would take as much memory as all the "
                "rest. Its recorded runs are on the Errors and Compare pages."
            )

    def rebuild_command(self, name: str) -> str:
        return f"train {name}" if name in MODELS else f"train subword --pairs PAIRS --name {name}"


STORE = RetrievalModelStore("bitext", MODELS)


def listing() -> list[ModelSummary]:
    """The shipped models, then this person's own, but for any whose manifest cannot be read."""
    found = []
    for name in STORE.names():
        with suppress(ArtefactError, *packing.MALFORMED):
            manifest = STORE.manifest(name)
            kind, pairs = MODELS[MODELS.index(manifest.settings["kind"])], manifest.data["pairs"]
            found.append(ModelSummary(name, kind, packing.languages(manifest.settings), str(pairs)))
    return found


def relative_size(name: str) -> float:
    """About how many times the memory of a shipped model this one takes."""
    size = sum(
        path.stat().st_size for path in (workspace.current().folder / STORE.path(name)).glob("*")
    )
    return max(size / _SHIPPED_BYTES, 0.05) if size else 1.0


def save(model: RetrievalModel, name: str, command: str = "", *, ship: bool = False) -> str:
    """Store `model`, and return where. `command` is the one that would make it again."""
    corpus = model.corpus
    settings = {"kind": model.kind, "built_in": is_axolotl(corpus), **packing.describe(corpus)}
    weights = dict(zip((signal.key for signal in model.signals), model.weights, strict=True))
    files = {"weights.json": store.pack_json({"weights": weights, "sharpness": model.sharpness})}
    if not is_axolotl(corpus):
        files["pairs.json"] = store.pack_json(packing.pair_rows(corpus))
    if isinstance(model.scorer, Classic | Subword):
        files |= packing.pack(model.scorer)
    manifest = store.Manifest(
        command or STORE.rebuild_command(name),
        settings | _SETTINGS[model.kind],
        SEED,
        {"pairs": corpus.fingerprint},
        REPOSITORY if model.kind == "minilm" else None,
        {"weights' own pairs, 1 of 10": str(model.held_out)} if model.held_out else {},
    )
    return str(STORE.save(name, manifest, files, ship=ship))


def load(name: str = MODELS[0], progress: Progress = silent) -> RetrievalModel:
    """A shipped model, or one that was stored under this name."""
    try:
        return _load(name, progress)
    except packing.MALFORMED as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise ArtefactError(
            f"The model {name!r} is malformed ({problem[:120]}). Get its file again, or train it "
            "anew."
        ) from error


def _load(name: str, progress: Progress) -> RetrievalModel:
    stored, rebuild = STORE.path(name), STORE.rebuild_command(name)
    settings = STORE.manifest(name).settings
    packing.require(settings["kind"] in MODELS, "it is of no known kind")
    if settings["built_in"]:
        corpus = axolotl().training
        artefact = store.load(stored, rebuild=rebuild, data={"pairs": corpus.fingerprint})
    else:
        artefact = store.load(stored, rebuild=rebuild)
        corpus = packing.corpus(artefact.json("pairs.json"), settings)
        packing.require(corpus.fingerprint == artefact.manifest.data["pairs"], "its pairs changed")
        corpus.check_words()
        limits.check_corpus(corpus)
    packing.require(corpus.languages == packing.languages(settings), "its languages are wrong")

    scorer: Scorer
    if settings["kind"] == "subword":
        scorer = packing.unpack_subword(artefact, corpus.spelling)
    elif settings["kind"] == "classic":
        scorer = packing.unpack_classic(artefact, corpus)
    else:
        scorer = MiniLM(progress)
    fitted = artefact.json("weights.json")
    weights = tuple(packing.number(fitted["weights"][signal.key]) for signal in scorer.signals)
    sharpness = packing.number(fitted["sharpness"], least=1e-3)
    return RetrievalModel(
        settings["kind"], scorer, weights, sharpness, corpus, artefact.fingerprint
    )
