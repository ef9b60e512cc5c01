"""Saving and loading models. One trained on a person's own pairs carries those pairs with it."""

from dataclasses import asdict, astuple
from typing import Any

from .. import store
from ..errors import InputError
from ..progress import Progress, silent
from . import piece_training, pieces, tables
from .classic import ROUNDS, Classic
from .corpus import Corpus, Pair, Side, axolotl
from .ibm1 import Table
from .minilm import REPOSITORY, MiniLM
from .model import Model, Scorer
from .pieces import Direction, Vocabulary
from .spelling import Spelling
from .subword import Subword, View
from .surface import Lengths, Letters, Shapes
from .tasks import SEED

MODELS = ("subword", "classic", "minilm")
"""The shipped models, the default first."""

_VIEWS = ("pieces", "words")
_SETTINGS: dict[str, dict[str, Any]] = {
    "classic": {"rounds": ROUNDS},
    "subword": {
        "rounds": piece_training.ROUNDS,
        "piece_size": piece_training.PIECE_SIZE,
        "window": piece_training.WINDOW,
        "smallest": piece_training.SMALLEST,
        "tension": pieces.TENSION,
    },
    "minilm": {},
}


def artefact_name(name: str) -> str:
    return f"bitext/{name}"


def save(model: Model, name: str, command: str, *, ship: bool = False) -> str:
    """Store `model`, and return where."""
    corpus = model.corpus
    built_in = corpus is axolotl().training
    settings = {
        "kind": model.kind,
        "built_in": built_in,
        "languages": corpus.languages,
        "spelling": corpus.spelling,
        **_SETTINGS[model.kind],
    }
    weights = dict(zip((signal.key for signal in model.signals), model.weights, strict=True))
    files = {"weights.json": store.pack_json({"weights": weights, "sharpness": model.sharpness})}
    if not built_in:
        files["pairs.json"] = store.pack_json([astuple(pair) for pair in corpus.pairs])
    if isinstance(model.scorer, Subword):
        files |= _pack(model.scorer)
    base = REPOSITORY if model.kind == "minilm" else None
    scores = {"held out, 1 of 10": str(model.held_out)} if model.held_out else {}
    manifest = store.Manifest(command, settings, SEED, {"pairs": corpus.fingerprint}, base, scores)
    return str(store.save(artefact_name(name), manifest, files, ship=ship))


def load(name: str = MODELS[0], progress: Progress = silent) -> Model:
    """A shipped model, or one that `train` stored under this name."""
    stored = artefact_name(name)
    if name not in MODELS and not store.exists(stored):
        known = dict.fromkeys([*MODELS, *(n.partition("/")[2] for n in store.names("bitext"))])
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(known)}.")
    rebuild = f"train {name}" if name in MODELS else f"train subword --pairs PAIRS --name {name}"
    settings = store.describe(stored, rebuild=rebuild).settings
    if settings["built_in"]:
        corpus = axolotl().training
        artefact = store.load(stored, rebuild=rebuild, data={"pairs": corpus.fingerprint})
    else:
        artefact = store.load(stored, rebuild=rebuild)
        pairs = tuple(Pair(*row) for row in artefact.json("pairs.json"))
        corpus = Corpus(pairs, tuple(settings["languages"]), Spelling(settings["spelling"]))

    scorer: Scorer
    if settings["kind"] == "subword":
        scorer = _unpack(artefact, corpus.spelling)
    else:
        scorer = Classic(corpus) if settings["kind"] == "classic" else MiniLM(progress)
    fitted = artefact.json("weights.json")
    weights = tuple(fitted["weights"][signal.key] for signal in scorer.signals)
    sharpness = fitted["sharpness"]
    return Model(settings["kind"], scorer, weights, sharpness, corpus, artefact.fingerprint)


def _pack(scorer: Subword) -> dict[str, bytes]:
    surface = {
        "letters": [scorer.letters.sentences, scorer.letters.frequencies],
        "lengths": asdict(scorer.lengths),
        "shapes": scorer.shapes.counts,
    }
    files = {"surface.json": store.pack_json(surface)}
    for label, view in zip(_VIEWS, scorer.views, strict=True):
        files[f"{label}.json"] = store.pack_json([[v.pieces, v.size] for v in view.vocabularies])
        for side, direction in zip(Side, view.directions, strict=True):
            table = direction.table
            arrays = tables.encode(table.probabilities) | {
                "counts": table.counts,
                "likelihood": table.likelihood,
                "frequencies": direction.frequencies,
            }
            files[_table_file(label, side)] = store.pack_arrays(arrays)
    return files


def _unpack(artefact: store.Artefact, spelling: Spelling) -> Subword:
    views = []
    for label in _VIEWS:
        vocabularies = tuple(Vocabulary(*each) for each in artefact.json(f"{label}.json"))
        directions = []
        for side in Side:
            arrays = artefact.arrays(_table_file(label, side))
            shape = len(vocabularies[side.other]), len(vocabularies[side])
            table = Table(tables.decode(arrays, shape), arrays["counts"], arrays["likelihood"])
            directions.append(Direction(table, arrays["frequencies"]))
        views.append(View(vocabularies, tuple(directions)))
    surface = artefact.json("surface.json")
    letters, lengths = Letters(spelling, *surface["letters"]), Lengths(**surface["lengths"])
    return Subword(views[0], views[1], letters, lengths, Shapes(surface["shapes"]))


def _table_file(label: str, side: Side) -> str:
    return f"{label}-{'reverse' if side else 'forward'}.npz"
