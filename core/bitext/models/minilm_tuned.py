"""`minilm-tuned`: the encoder of `minilm`, after contrastive fine-tuning on the training pairs.

`training/contrastive.py` has the method. A stored model holds only the weights that it changed.
"""

from functools import cached_property
from typing import Any, Self

from ...errors import ArtefactError
from ...progress import Progress, silent
from ...storage import store
from ..corpus.pairs import Corpus, Side
from ..fast.arrays import Arrays
from ..training.monitor import TrainingMonitor
from . import packing
from .minilm import MiniLM

_FILE = "encoder.npz"


class TunedMiniLM(MiniLM):
    """The pretrained encoder, with the weights that `contrastive.fine_tune` returned."""

    learns_from_pairs = True
    can_ship = False  # its weights take about 20 MB

    def __init__(self, weights: Arrays, progress: Progress = silent) -> None:
        super().__init__(progress)
        self._weights = weights

    @classmethod
    def train(cls, corpus: Corpus, monitor: TrainingMonitor) -> Self:
        from ..training.contrastive import fine_tune

        pretrained = MiniLM(monitor.progress)
        queries, translations = (
            pretrained._tokenizer(corpus.texts(side), verbose=False).input_ids
            for side in (Side.QUERY, Side.CANDIDATE)
        )
        pairs = list(zip(queries, translations, strict=True))
        return cls(fine_tune(pretrained._encoder, pairs, monitor), monitor.progress)

    @classmethod
    def unpack(cls, artefact: store.Artefact, corpus: Corpus, progress: Progress) -> Self:
        return cls(packing.arrays(artefact, _FILE, signed=True), progress)

    def pack(self) -> dict[str, bytes]:
        return {_FILE: store.pack_arrays(self._weights)}

    @cached_property
    def _encoder(self) -> Any:
        import torch

        encoder = super()._encoder
        weights = {name: torch.tensor(values) for name, values in self._weights.items()}
        layers = {name.split(".")[2] for name in weights if name.startswith("encoder.layer.")}
        del encoder.encoder.layer[len(layers) :]
        try:
            with torch.no_grad():
                table = encoder.get_input_embeddings().weight
                table[weights["token_ids"]] = weights["token_vectors"].float()
                for name, parameter in encoder.encoder.named_parameters(prefix="encoder"):
                    parameter.copy_(weights[name])
        except packing.MALFORMED as error:
            raise ArtefactError(
                "The model's fine-tuned weights do not fit MiniLM. Get its file again, or train it "
                "anew."
            ) from error
        return encoder
