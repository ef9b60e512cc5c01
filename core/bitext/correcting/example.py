"""The example of the Align page: short Axolotl pairs, some with model-labelled gold links.

Both models' alignments of it are shipped, so that the page opens without training or compiling.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from functools import cache
from itertools import accumulate, islice
from pathlib import Path

import numpy as np

from ...progress import Progress, silent
from ...storage import store
from ..aligner.gold import GoldLinks
from ..aligner.links import PairAlignment, WordRoles
from ..aligner.words import tokenisers_of
from ..corpus.pairs import Pair, Side
from ..datasets.elotl import axolotl
from ..tokens import written_tokens
from .corpora import GoldCorpus
from .study import ModelLinks, train_hmm, train_model1

ARTEFACT = "alignments/example"
COMMAND = "evaluate aligner --ship"
SHOWN_PAIRS, TRAINING_PAIRS = 100, 5_000
OPENING = 62  # the place of a pair with repeated words, which only word order can tell apart


@cache
def text() -> GoldCorpus:
    """Return the pairs that are shown: the first of the training pairs with 5 to 12 tokens."""
    pairs = tuple(islice(_tokenised(5, 12), SHOWN_PAIRS))
    written = json.loads(Path(__file__).with_name("example_gold.json").read_bytes())
    gold = {int(k): GoldLinks.parse(pairs[int(k)], links) for k, links in written.items()}
    return GoldCorpus(axolotl().training.with_pairs(pairs), gold)


def more_pairs() -> list[Pair]:
    """Return the further pairs that the models learn from. They have up to 25 tokens."""
    shown = set(text().corpus.pairs)
    others = (pair for pair in _tokenised(1, 25) if pair not in shown)
    return list(islice(others, TRAINING_PAIRS - SHOWN_PAIRS))


def train(progress: Progress = silent) -> tuple[ModelLinks, ModelLinks]:
    """Return IBM Model 1 and the HMM, trained anew."""
    more = more_pairs()
    return train_model1(text(), more, progress), train_hmm(text(), {}, more, progress)


def ship(model1: ModelLinks, hmm: ModelLinks) -> None:
    """Record what `train` returned, for `recorded`."""
    places = range(SHOWN_PAIRS)
    by_model = {"model1": list(model1.align(places)), "hmm": list(hmm.align(places))}
    arrays = {
        name: np.hstack([np.reshape(each.posteriors, (2, -1)) for each in alignments])
        for name, alignments in by_model.items()
    }
    roles = [[astuple(side) for side in each.roles or ()] for each in by_model["hmm"]]
    files = {
        "posteriors.npz": store.pack_arrays(arrays),
        "hmm.json": store.pack_json({"roles": roles, "jumps": hmm.jumps}),
    }
    manifest = store.Manifest(COMMAND, data={"pairs": text().corpus.fingerprint})
    store.save(ARTEFACT, manifest, files, ship=True)


def recorded() -> tuple[ModelLinks, ModelLinks]:
    """Return what `train` would, from the shipped record."""
    artefact = store.load(ARTEFACT, rebuild=COMMAND, data={"pairs": text().corpus.fingerprint})
    arrays, about = artefact.arrays("posteriors.npz"), artefact.json("hmm.json")
    model1, hmm = (_alignments(arrays[name]) for name in ("model1", "hmm"))
    for place, (first, second) in enumerate(about["roles"]):
        hmm[place] = replace(hmm[place], roles=(WordRoles(*first), WordRoles(*second)))
    return _model(model1), _model(hmm, about["jumps"])


def _tokenised(fewest: int, most: int) -> Iterator[Pair]:
    """The training pairs with so many tokens on each side, with spaces around their signs."""
    for pair in axolotl().training.pairs:
        first, second = written_tokens(pair.query), written_tokens(pair.translation)
        if fewest <= len(first) <= most and fewest <= len(second) <= most:
            yield replace(pair, query=" ".join(first), translation=" ".join(second))


def _alignments(posteriors: np.ndarray) -> dict[int, PairAlignment]:
    """Cut (sides, the cells of all the pairs) into each pair's alignment."""
    corpus = text().corpus
    tokenisers = tokenisers_of(corpus)
    ends = list(accumulate(pair.word_pairs for pair in corpus.pairs))
    found = {}
    for place, cells in enumerate(np.hsplit(posteriors, ends[:-1])):
        pair = corpus.pairs[place]
        forward, reverse = cells.reshape(len(Side), len(pair.query.split()), -1)
        found[place] = PairAlignment(pair, tokenisers, (forward, reverse))
    return found


def _model(alignments: Mapping[int, PairAlignment], jumps: Sequence[float] = ()) -> ModelLinks:
    return ModelLinks(text(), alignments, lambda places: map(alignments.__getitem__, places), jumps)
