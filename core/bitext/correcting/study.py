"""IBM Model 1 beside the HMM on one corpus: their links, their scores, and which pairs to see."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ...progress import Progress, silent
from ..aligner.gold import GoldLinks, LinkScores
from ..aligner.links import LinkRule, PairAlignment
from ..aligner.pharaoh import Link, between_spaces
from ..corpus.pairs import Pair, Side
from . import corrections
from .corpora import GoldCorpus


@dataclass(frozen=True, eq=False)
class ModelLinks:
    """What one trained model makes of a corpus."""

    text: GoldCorpus
    kept: Mapping[int, PairAlignment]  # by place
    align: Callable[[range], Iterable[PairAlignment]]  # for any places
    jumps: Sequence[float] = ()  # of an HMM: each jump's share, from far back to far ahead
    _links: dict[tuple[int, LinkRule], set[Link]] = field(default_factory=dict, init=False)

    def at(self, place: int) -> PairAlignment:
        """The alignment of one pair."""
        if place in self.kept:
            return self.kept[place]
        (alignment,) = self.align(range(place, place + 1))
        return alignment

    def links(self, place: int, rule: LinkRule) -> set[Link]:
        """One pair's links, between the tokens that are shown."""
        if (place, rule) not in self._links:
            tokens = between_spaces(self.text.shown(place))
            self._links[place, rule] = self.at(place).links_between(tokens, rule)
        return self._links[place, rule]

    def scores(self, places: Iterable[int], rule: LinkRule) -> LinkScores:
        """How well its links agree with the gold links of these pairs."""
        return LinkScores.of((self.links(place, rule), self.text.gold[place]) for place in places)


def train_hmm(
    text: GoldCorpus,
    steering: Mapping[int, GoldLinks],
    more: Sequence[Pair] = (),
    progress: Progress = silent,
) -> ModelLinks:
    """Train the HMM on a corpus and on `more` pairs, with the corrections `steering`."""
    from ..aligner.model import Aligner

    corpus = text.corpus.with_pairs([*text.corpus.pairs, *more])
    aligner = Aligner.train(corpus, corrections.for_aligner(corpus, steering), progress)
    wanted, span = set(text.surveyed), range(text.surveyed[-1] + 1)
    aligned = enumerate(aligner.align_training(span, progress))
    kept = {place: alignment for place, alignment in aligned if place in wanted}
    jumps = aligner.jumps[Side.CANDIDATE].sum(axis=0)
    return ModelLinks(text, kept, aligner.align_training, (jumps / jumps.sum()).tolist())


def train_model1(
    text: GoldCorpus,
    more: Sequence[Pair] = (),
    progress: Progress = silent,
    links_in_memory: float = np.inf,
) -> ModelLinks:
    """Train IBM Model 1 on the same words. `links_in_memory` is for `em.fit`."""
    from ..aligner.model import TrainingText
    from ..aligner.model1 import Model1Aligner

    pairs = text.corpus.pairs
    words = TrainingText(text.corpus.with_pairs([*pairs, *more]), {})
    model = Model1Aligner(words, progress, links_in_memory)
    kept = dict(zip(text.gold, model.align([pairs[place] for place in text.gold]), strict=True))
    return ModelLinks(text, kept, lambda places: model.align(pairs[places.start : places.stop]))


class PairOrder(StrEnum):
    """Which pairs to list, and in what order."""

    WORST = "worst"  # those with gold links, from the HMM's highest error rate down
    ALL = "all"
    CORRECTED = "corrected"
    CHANGED = "changed"  # by training with the corrections of other pairs


@dataclass(frozen=True, eq=False)
class LinkStudy:
    """The models of one corpus, and the rule by which their links are chosen."""

    model1: ModelLinks
    unsteered: ModelLinks  # the HMM without corrections
    hmm: ModelLinks  # with those of the pairs `steering`
    steering: Mapping[int, GoldLinks]
    rule: LinkRule

    @property
    def text(self) -> GoldCorpus:
        """The corpus."""
        return self.hmm.text

    @property
    def scored(self) -> list[int]:
        """The pairs with gold links, but for those whose links the HMM was told."""
        return [place for place in self.text.gold if place not in self.steering]

    @property
    def changed(self) -> list[int]:
        """The surveyed pairs whose links were changed by the corrections of others."""
        if not self.steering:
            return []
        return [
            place
            for place in self.text.surveyed
            if place not in self.steering
            and self.hmm.links(place, self.rule) != self.unsteered.links(place, self.rule)
        ]

    def listing(self, order: PairOrder, corrected: Collection[int], find: str = "") -> list[int]:
        """The places of the pairs in `order` that contain the text `find`, in any case."""
        places: Iterable[int] = range(len(self.text.corpus))
        if order is PairOrder.WORST:
            places = sorted(self.text.gold, key=self._badness, reverse=True)
        elif order is PairOrder.CORRECTED:
            places = corrected
        elif order is PairOrder.CHANGED:
            places = self.changed
        pairs, wanted = self.text.corpus.pairs, find.strip().casefold()
        if not wanted:
            return list(places)
        return [p for p in places if any(wanted in pairs[p].text(s).casefold() for s in Side)]

    def every_link(self, corrected: Mapping[int, GoldLinks]) -> Iterable[GoldLinks]:
        """For each pair in turn, the person's links if it is `corrected`, and else the HMM's."""
        for place, alignment in enumerate(self.hmm.align(range(len(self.text.corpus)))):
            pair = self.text.shown(place)
            if place in corrected:
                yield corrected[place].counted_in(pair)
            else:
                links = frozenset(alignment.links_between(between_spaces(pair), self.rule))
                yield GoldLinks(pair, links, links)

    def _badness(self, place: int) -> tuple[float, int]:
        scores = self.hmm.scores([place], self.rule)
        return scores.error_rate, scores.missed + scores.extra
