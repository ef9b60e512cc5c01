"""Whether a model from a file works: each is loaded and asked something, as a page would ask it.

A transformer is not loaded for this: its settings and the shapes of its weights are checked.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
from safetensors.numpy import load

from ..errors import InputError
from .archive import Bundle

MISFIT = "its files do not fit together"
PARTS = ("seq2prog", "seq2prog-cat", "categories", "ranker")
MAX_TEMPLATES = 10_000
_STORY = "Ana has 12 pens and 30 pencils, and gives 5 of them away. How many has she left?"
# Of each pretrained T5 that a model may name: layers, heads, and the three widths.
_T5 = {
    "google/flan-t5-small": (8, 6, 512, 384, 1024),
    "google/flan-t5-base": (12, 12, 768, 768, 2048),
}


class UnfitError(Exception):
    """Why a model cannot be used, as a clause."""


def check_part(bundle: Bundle, name: str) -> None:
    if name != bundle.name or name not in [f"{part}.local" for part in PARTS]:
        raise InputError(
            f"A MathQA model is one of the parts {', '.join(PARTS)}, followed by '.local', and "
            "keeps that name."
        )


def _stories(bundle: Bundle, name: str) -> None:
    from ..stories import solve
    from ..stories.models import catalogue
    from ..stories.tasks import TAUGHT

    stored, base = catalogue.artefact(name), _base_model(bundle, (None, *_T5))
    calibration = bundle.manifest.settings["calibration"]
    _require(
        len(calibration) in (0, 5) and _are_numbers(calibration, 20), "its calibration is unsound"
    )
    if TAUGHT in stored.files:
        _require(all(isinstance(digest, str) for digest in stored.json(TAUGHT)))
    if base:
        _t5(bundle, base)
        return
    labels, arrays = stored.json("labels.json"), stored.arrays("weights.npz")
    terms, templates = len(labels["terms"]), len(labels["templates"])
    shapes = {"idf": (terms,), "weights": (terms, templates), "bias": (templates,)}
    _require({key: array.shape for key, array in arrays.items()} == shapes)
    _require(0 < templates <= MAX_TEMPLATES and _are_finite(arrays.values()))
    solve(_STORY, catalogue.build(name)).to_json()


def _t5(bundle: Bundle, base: str) -> None:
    from ..stories.grammar import SYMBOLS
    from ..stories.training.examples import Recipe

    recipe = Recipe(**bundle.manifest.settings["stages"][-1]["recipe"])
    _require(recipe.base_model == base, "it names two different base models")
    _require(_are_numbers([v for k, v in asdict(recipe).items() if k != "base_model"], 1e10))
    _require(0 <= recipe.lora_scale <= 100)
    weights = load(bundle.files["weights.safetensors"])
    _require(_are_finite(weights.values()), "some of its weights are not numbers")
    shapes = {"head": (len(SYMBOLS), _T5[base][2])} | _t5_shapes(base, recipe.lora_rank)
    for key, weight in weights.items():
        partner = re.sub("lora_[AB]", "lora_B" if "lora_A" in key else "lora_A", key)
        fits = shapes.get(key) == weight.shape and partner in weights
        _require(fits, f"its weights do not fit {base}")
    _require("head" in weights, "it has no trained weights")


def _t5_shapes(base: str, rank: int) -> dict[str, tuple[int, ...]]:
    layers, heads, model, inner, wide = _T5[base]
    attention = dict.fromkeys("qkv", (inner, model)) | {"o": (model, inner)}
    matrices = {
        "SelfAttention": attention,
        "EncDecAttention": attention,
        "DenseReluDense": {"wi_0": (wide, model), "wi_1": (wide, model), "wo": (model, wide)},
    }
    shapes: dict[str, tuple[int, ...]] = {}
    for side in ("encoder", "decoder"):
        parts = [part for part in matrices if side == "decoder" or part != "EncDecAttention"]
        shapes[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"] = (32, heads)
        for depth in range(layers):
            for place, part in enumerate(parts):
                layer = f"{side}.block.{depth}.layer.{place}"
                shapes[f"{layer}.layer_norm.weight"] = (model,)
                for matrix, (rows, columns) in matrices[part].items():
                    shapes[f"{layer}.{part}.{matrix}.weight"] = (rows, columns)
                    shapes[f"{layer}.{part}.{matrix}.lora_A.default.weight"] = (rank, columns)
                    shapes[f"{layer}.{part}.{matrix}.lora_B.default.weight"] = (rows, rank)
    return shapes


def _bitext(bundle: Bundle, name: str) -> None:
    from ..bitext.lexicon.lookup import Lexicon
    from ..bitext.models import catalogue
    from ..bitext.models.minilm import REPOSITORY
    from ..bitext.ranking import rank

    settings = bundle.manifest.settings
    _require(
        settings["kind"] in catalogue.MODELS, "it is of a kind that this release does not know"
    )
    _base_model(bundle, [REPOSITORY if settings["kind"] == "minilm" else None])
    model = catalogue.load(name)  # which checks every file
    pairs = model.corpus.pairs
    if model.kind != "minilm":
        rank(model, pairs[0].query, [pairs[0].translation, pairs[-1].translation])
        Lexicon(model)


def _programs(bundle: Bundle, name: str) -> None:
    from ..programs.datasets.problems import Problem
    from ..programs.models.categories import Extractor
    from ..programs.models.ranking import Ranker
    from ..programs.models.seq2prog import Seq2Prog
    from ..programs.solution import Model
    from ..programs.solver import NETWORKS, Solver

    _base_model(bundle, [None])
    part, solver = name.removesuffix(".local"), Solver(local=True)
    stored, shipped = solver.artefact(part), Solver().artefact(part)
    if part == "ranker":
        weights = Ranker.unpack(stored).weights
        _require(weights.keys() == Ranker.unpack(shipped).weights.keys())
        _require(_are_finite(weights.values()))
    elif part == "categories":
        Extractor.unpack(stored)
    else:
        ours, theirs = Seq2Prog.unpack(stored), Seq2Prog.unpack(shipped)
        _require(
            ours.weights.keys() == theirs.weights.keys() and _are_finite(ours.weights.values())
        )
        _require(len(ours.weights["encoder.embedding.weight"]) == len(ours.vocabulary.words))
        _require(ours.vocabulary.operations.items() <= theirs.vocabulary.operations.items())
    problem = Problem(_STORY, ("7", "25", "37", "42", "47"))
    solver.decide(problem, Model.COMBINED, solver.propose(problem.reading, NETWORKS, 5))


def _base_model(bundle: Bundle, allowed: Iterable[str | None]) -> str | None:
    """It would be downloaded, or read from this machine, so it is never the file's to choose."""
    base = bundle.manifest.base_model
    _require(base in allowed, f"it builds on {str(base)[:80]!r}, which this app does not load")
    return base


def _are_numbers(values: Iterable[Any], most: float) -> bool:
    return all(isinstance(v, int | float) and math.isfinite(v) and abs(v) <= most for v in values)


def _are_finite(arrays: Iterable[Any]) -> bool:
    return all(np.isfinite(array).all() for array in arrays)


def _require(condition: bool, problem: str = MISFIT) -> None:
    if not condition:
        raise UnfitError(problem)


TRIALS = {"stories": _stories, "bitext": _bitext, "programs": _programs}
