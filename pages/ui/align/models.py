"""What the server keeps for the Align page: each corpus, and the models that are trained on it."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from core.bitext.aligner.links import LinkRule
from core.bitext.correcting import example
from core.bitext.correcting.corpora import GoldCorpus
from core.bitext.correcting.corrections import StoredCorrections
from core.bitext.correcting.study import LinkStudy, ModelLinks, train_hmm, train_model1
from core.bitext.datasets import limits, own_sets
from core.progress import Progress, silent
from core.serving import memory

from .. import loading

T = TypeVar("T")

EXAMPLE = "_example"  # no set can have this name
_CHARACTERS_PER_MEGABYTE = 60_000  # of text, for the memory that a trained model takes


def study(name: str, stored: StoredCorrections, rule: LinkRule) -> LinkStudy:
    """The models of the corpus `name`. Those that are not in memory are trained, with progress."""
    if name == EXAMPLE:
        identity, megabytes = name, 20.0
        model1, unsteered = _kept(identity, lambda progress: example.recorded(), 2)
    else:
        identity, own = own_sets.STORE.identity(name), own_sets.STORE.load(name)
        characters = sum(len(pair.query) + len(pair.translation) for pair in own.training.pairs)
        megabytes = 10 + characters / _CHARACTERS_PER_MEGABYTE
        model1, unsteered = _kept(identity, lambda bar: _train_both(own, bar), 2 * megabytes)
    text = unsteered.text
    steering = text.corrected(stored.in_training)
    if not steering:
        return LinkStudy(model1, unsteered, unsteered, steering, rule)

    def steer(progress: Progress) -> ModelLinks:
        return train_hmm(text, steering, example.more_pairs() if name == EXAMPLE else (), progress)

    steered = _kept((identity, *steering.items()), steer, megabytes)
    return LinkStudy(model1, unsteered, steered, steering, rule)


def _train_both(own: own_sets.PairSet, progress: Progress) -> tuple[ModelLinks, ModelLinks]:
    limits.check_corpus(own.training)
    text = GoldCorpus.of(own)
    hmm = train_hmm(text, {}, (), progress)
    return train_model1(text, (), progress, limits.links_in_memory()), hmm


def _kept(what: Hashable, make: Callable[[Progress], T], megabytes: float) -> T:
    key = "align", what

    def load(progress: Progress) -> T:
        return memory.keep(key, lambda: make(progress), megabytes)

    return load(silent) if memory.holds(key) else loading.wait_for(key, load)
