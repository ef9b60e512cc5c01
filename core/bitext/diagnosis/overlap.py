"""Which pairs of a benchmark a model was trained on. A score on those is no test of the model."""

from ...storage.names import model_of
from ...storage.runs import Run
from ..datasets import sets
from ..datasets.benchmarks import TITLES
from ..datasets.elotl import axolotl
from ..models import catalogue, kinds, packing


def trained_on(run: Run) -> int:
    """How many of the run's queries its model was trained on, with the same translation."""
    model = model_of(run.model)
    manifest = catalogue.STORE.manifest(model)
    if not kinds.get(manifest.settings["kind"]).learns_from_pairs:
        return 0
    if not manifest.settings["built_in"]:
        rows = catalogue.STORE.artefact(model).json("pairs.json")
        training = packing.corpus(rows, manifest.settings)
    elif run.dataset in TITLES:  # these were held out from the built-in pairs
        return 0
    else:
        training = axolotl().training
    seen = {(pair.query, pair.translation) for pair in training.pairs}
    pairs = sets.task(run.dataset).corpus.pairs
    return sum((pair.query, pair.translation) in seen for pair in pairs)
