"""Whether a retrieval model from a file works: it is loaded, and asked what a page would ask."""

from ...storage.model_checks import require, require_base_model
from ..lexicon.lookup import Lexicon
from ..ranking import rank
from . import catalogue, kinds
from .kinds import Capability


def try_out(name: str) -> None:
    """Raise an error unless the stored model `name` can rank sentences and give a lexicon."""
    manifest = catalogue.STORE.manifest(name)
    kind = manifest.settings["kind"]
    require(kind in kinds.REGISTRY, "it is of a kind that this release does not know")
    base_model = kinds.get(kind).base_model
    require_base_model(manifest, [base_model])
    model = catalogue.load(name)  # which checks every file
    if base_model is None:  # asking any other would download its base model
        pairs = model.corpus.pairs
        rank(model, pairs[0].query, [pairs[0].translation, pairs[-1].translation])
    if model.can(Capability.LEXICON):
        Lexicon(model)
