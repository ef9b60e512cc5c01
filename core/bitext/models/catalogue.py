"""Saving and loading models. One trained on a person's own pairs carries those pairs with it."""

from contextlib import suppress
from dataclasses import dataclass

from ...errors import ArtefactError, InputError, ModelUnavailableError
from ...progress import Progress, silent
from ...storage import store, workspace
from ...storage.model_store import ModelStore
from ..corpus.pairs import Corpus
from ..datasets import limits
from ..datasets.benchmarks import SEED
from ..datasets.elotl import axolotl, is_axolotl
from . import kinds, packing
from .base import RetrievalModel

MODELS = ("subword", "classic", "minilm")
"""The names of the shipped models, the default first. Each is named after its kind."""

_SHIPPED_BYTES = 6_000_000  # of a model like those, stored with its pairs
_SHIPPED_MEGABYTES = 45  # of memory, once it is loaded


@dataclass(frozen=True)
class ModelSummary:
    """What can be told of a model without loading it."""

    name: str
    kind: str
    languages: tuple[str, str]
    pairs: str  # the fingerprint of what it was trained on


class RetrievalModelStore(ModelStore[RetrievalModel]):
    """The retrieval models by name."""

    def build(self, name: str, progress: Progress = silent) -> RetrievalModel:
        return load(name, progress)

    def megabytes(self, name: str) -> float:
        return self._base_megabytes(name) or _SHIPPED_MEGABYTES * relative_size(name)

    def check_known(self, name: str) -> None:
        for pretrained, fine_tuned in kinds.FINE_TUNED.items():
            if name == fine_tuned and not self.exists(name):
                raise InputError(
                    f"The weights of {name} do not come with the project. Make them with "
                    f"`showwork train {pretrained} --fine-tune`."
                )
        super().check_known(name)

    def check_allowed(self, name: str) -> None:
        if not workspace.current().limits.heavy_models and self._base_megabytes(name) > 0:
            raise ModelUnavailableError(
                f"{name} is off on a shared app, since it would take as much memory as all the "
                "rest. Its recorded runs are on the Errors and Compare pages."
            )

    def _base_megabytes(self, name: str) -> float:
        found = summary(name)
        return kinds.get(found.kind).base_megabytes if found else 0

    def rebuild_command(self, name: str) -> str:
        return f"train {name}" if name in MODELS else ""


STORE = RetrievalModelStore("bitext", MODELS)


def summary(name: str) -> ModelSummary | None:
    """What the manifest tells of a stored model, or None if it cannot be read."""
    with suppress(ArtefactError, *packing.MALFORMED):
        manifest = STORE.manifest(name)
        kind, languages = manifest.settings["kind"], packing.languages(manifest.settings)
        if kind in kinds.REGISTRY:
            return ModelSummary(name, kind, languages, str(manifest.data["pairs"]))
    return None


def listing() -> list[ModelSummary]:
    """The shipped models, then this person's own, but for any whose manifest cannot be read."""
    return [found for found in map(summary, STORE.names()) if found is not None]


def repeated(name: str, command: str, corpus: Corpus) -> str | None:
    """`command`, if running it on `corpus` would only make the stored model `name` once more.

    A set can be removed and its name used again, so the same command need not mean the same data.
    """
    with suppress(ArtefactError, InputError, *packing.MALFORMED):
        manifest = STORE.manifest(name)
        stored = manifest.command, manifest.data["pairs"], manifest.settings["spelling"]
        if stored == (command, corpus.fingerprint, corpus.spelling):
            return command
    return None


def relative_size(name: str) -> float:
    """About how many times the memory of a shipped model this one takes."""
    folder = workspace.current().folder / STORE.path(name)
    size = sum(path.stat().st_size for path in folder.glob("*"))
    if size == 0:  # it is shipped
        return 1.0
    return max(size / _SHIPPED_BYTES, 0.05)


def save(model: RetrievalModel, name: str, command: str = "", *, ship: bool = False) -> str:
    """Store `model`, and return where. `command` is the one that would make it again."""
    corpus = model.corpus
    if not command:
        data = "" if is_axolotl(corpus) else f" --pairs PAIRS --spelling {corpus.spelling}"
        command = f"train {model.kind}{data} --name {name}"
    settings = {"kind": model.kind, "built_in": is_axolotl(corpus), **packing.describe(corpus)}
    weights = dict(zip((signal.key for signal in model.signals), model.weights, strict=True))
    files = {"weights.json": store.pack_json({"weights": weights, "sharpness": model.sharpness})}
    if not is_axolotl(corpus):
        files["pairs.json"] = store.pack_json(packing.pair_rows(corpus))
    files |= model.scorer.pack()
    manifest = store.Manifest(
        command,
        {**settings, **model.scorer.settings},
        SEED,
        {"pairs": corpus.fingerprint},
        model.scorer.base_model,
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
    packing.require(settings["kind"] in kinds.REGISTRY, "it is of no known kind")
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

    scorer = kinds.get(settings["kind"]).unpack(artefact, corpus, progress)
    fitted = artefact.json("weights.json")
    weights = tuple(packing.number(fitted["weights"][signal.key]) for signal in scorer.signals)
    sharpness = packing.number(fitted["sharpness"], least=1e-3)
    return RetrievalModel(
        settings["kind"], scorer, weights, sharpness, corpus, artefact.fingerprint
    )
