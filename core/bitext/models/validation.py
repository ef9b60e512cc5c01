"""Whether a retrieval model from a file works: it is loaded, and asked what a page would ask."""

from ...storage.model_checks import require, require_base_model
from ..lexicon.lookup import Lexicon
from ..ranking import rank
from . import catalogue
from .minilm import REPOSITORY


def try_out(name: str) -> None:
    """Raise an error unless the stored model `name` can rank sentences and give a lexicon."""
    manifest = catalogue.STORE.manifest(name)
    kind = manifest.settings["kind"]
    require(kind in catalogue.MODELS, "it is of a kind that this release does not know")
    require_base_model(manifest, [REPOSITORY if kind == "minilm" else None])
    model = catalogue.load(name)  # which checks every file
    if kind != "minilm":  # asking that one would download the encoder
        pairs = model.corpus.pairs
        rank(model, pairs[0].query, [pairs[0].translation, pairs[-1].translation])
        Lexicon(model)
