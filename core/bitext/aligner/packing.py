"""An aligner as files: its links, its jumps and a person's corrections, without its corpus."""

import numpy as np
from scipy import sparse

from ...storage import store
from .. import hmm
from ..corpus.pairs import Corpus, Side
from ..fast.arrays import bounds_of, for_cells
from ..fast.sentences import Sentences
from ..models import packing
from .model import CORRECTION_WEIGHT, Aligner, TrainingText


def pack(aligner: Aligner) -> dict[str, bytes]:
    """Return the files of an aligner, by their names."""
    links, (first, second) = aligner.links, aligner.text.sentences
    arrays = {
        "counts": links.data,
        "per_word": np.diff(links.indptr).astype(np.uint16),
        # Places within the sentence are small numbers, which compress well.
        "places": (links.indices - for_cells(links, second.bounds[first.owners])).astype(np.uint16),
        "jumps": np.array(aligner.jumps),
    }
    corrections = [[place, sorted(given)] for place, given in aligner.text.corrections.items()]
    about = {"words": _fingerprint(aligner.text), "corrections": corrections}
    return {"links.npz": store.pack_arrays(arrays), "aligner.json": store.pack_json(about)}


def unpack(artefact: store.Artefact, corpus: Corpus) -> Aligner:
    """The reverse of `pack`. Raises one of `packing.MALFORMED` if the files do not fit `corpus`."""
    about, arrays = artefact.json("aligner.json"), packing.arrays(artefact, "links.npz")
    corrections = {
        int(place): [(int(i), int(j)) for i, j in given] for place, given in about["corrections"]
    }
    text = TrainingText(corpus, corrections)
    packing.require(about["words"] == _fingerprint(text), "its words were cut in another way")

    # The compiled loops do not check their indices, so every link must lie within its own pair.
    counts, per_word, places = arrays["counts"], arrays["per_word"], arrays["places"]
    first, second = text.sentences
    packing.require(per_word.dtype == places.dtype == np.uint16, "its links are of a wrong type")
    packing.require(per_word.shape == first.ids.shape, "its links are for other words")
    packing.require(counts.shape == places.shape == (int(per_word.sum()),), "links are missing")
    pairs = np.repeat(first.owners, per_word)
    is_inside = (places < second.lengths[pairs]) & ~text.layout.too_long[pairs]
    packing.require(bool(is_inside.all()), "a link lies outside its pair")
    packing.require(bool((counts <= CORRECTION_WEIGHT).all()), "a link counts too much")
    parts = counts.astype(np.float32), second.bounds[pairs] + places, bounds_of(per_word)

    jumps = arrays["jumps"].astype(np.float64)
    packing.require(jumps.shape == (len(Side), *hmm.starting_jumps().shape), "wrong jumps")
    packing.require(bool(((jumps > 1e-12) & (jumps < packing.LARGEST)).all()), "wrong jumps")
    return Aligner(text, sparse.csr_array(parts, shape=text.shape), list(jumps))


def _fingerprint(text: TrainingText) -> str:
    """Links are stored by the places of words, so they are void if the cutting of words changes."""

    def lengths(sentences: Sentences) -> str:
        return ",".join(map(str, sentences.lengths.tolist()))

    return store.fingerprint(map(lengths, text.sentences))
