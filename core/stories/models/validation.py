"""Whether a word-problem model from a file works.

A TF-IDF model is asked to solve a story. A transformer is too large to load for this, so its
settings and the shapes of its weights are checked.
"""

import re
from dataclasses import asdict, fields

from safetensors.numpy import load

from ...storage import store
from ...storage.model_checks import are_finite, are_numbers, require, require_base_model
from ..confidence import BASIC_EVIDENCE, Evidence
from ..diagnosis.overlap import TAUGHT
from ..grammar import ARITHMETIC_LANGUAGE, RECIPE_LANGUAGE, SYLLABUS_LANGUAGE
from ..solver import solve
from . import catalogue
from .verifier import CHECKS
from .vocabulary import symbols_for

MAX_TEMPLATES = 10_000
_STORY = "Ana has 12 pens and 30 pencils, and gives 5 of them away. How many has she left?"
# Of each pretrained T5 that a model may name: layers, heads, and the three widths.
_T5 = {
    "google/flan-t5-small": (8, 6, 512, 384, 1024),
    "google/flan-t5-base": (12, 12, 768, 768, 2048),
}


def try_out(name: str) -> None:
    """Raise an error unless the stored model `name` can be used."""
    stored = catalogue.STORE.artefact(name)
    require_base_model(stored.manifest, (None, *_T5))
    calibration = stored.manifest.settings["calibration"]
    lengths = (0, BASIC_EVIDENCE + 1, len(fields(Evidence)) + 1)
    is_sound = len(calibration) in lengths and are_numbers(calibration, 20)
    require(is_sound, "its calibration is unsound")
    verifier = stored.manifest.settings.get("verifier", {})
    is_sound = set(verifier) <= set(CHECKS) and are_numbers(list(verifier.values()), 20)
    require(is_sound, "its verifier is unsound")
    if TAUGHT in stored.files:
        require(all(isinstance(digest, str) for digest in stored.json(TAUGHT)))
    if stored.manifest.base_model:
        _check_t5(stored, stored.manifest.base_model)
    else:
        _check_tfidf(stored)
        solve(_STORY, catalogue.build(name)).to_json()


def _check_tfidf(stored: store.Artefact) -> None:
    labels, arrays = stored.json("labels.json"), stored.arrays("weights.npz")
    terms, templates = len(labels["terms"]), len(labels["templates"])
    shapes = {"idf": (terms,), "weights": (terms, templates), "bias": (templates,)}
    require({key: array.shape for key, array in arrays.items()} == shapes)
    require(0 < templates <= MAX_TEMPLATES and are_finite(arrays.values()))


def _check_t5(stored: store.Artefact, base: str) -> None:
    recipe = catalogue.last_recipe(stored.manifest.settings)
    require(recipe.base_model == base, "it names two different base models")
    require(
        are_numbers(
            [v for k, v in asdict(recipe).items() if k not in ("base_model", "language")], 1e10
        )
    )
    symbols = symbols_for(recipe.language)
    is_known = recipe.language in (RECIPE_LANGUAGE, ARITHMETIC_LANGUAGE, SYLLABUS_LANGUAGE)
    listed = stored.manifest.settings.get("symbols", symbols)
    require(is_known and list(listed.items()) == list(symbols.items()), "its language is unknown")
    require(0 <= recipe.lora_scale <= 100)
    weights = load(stored.files["weights.safetensors"])
    require(are_finite(weights.values()), "some of its weights are not numbers")
    width = _T5[base][2]
    shapes = _t5_shapes(base, recipe.lora_rank)
    shapes |= {"head": (len(symbols), width), "embeddings": (len(symbols) + 1, width)}
    for key, weight in weights.items():
        partner = re.sub("lora_[AB]", "lora_B" if "lora_A" in key else "lora_A", key)
        fits = shapes.get(key) == weight.shape and partner in weights
        require(fits, f"its weights do not fit {base}")
    require("head" in weights, "it has no trained weights")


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
