"""The worked examples of the Corpus page. Their text is Axolotl's, so only their results ship."""

import random
from dataclasses import replace
from functools import cache

from ..corpus.pairs import Corpus, Pair
from ..datasets.elotl import axolotl
from .faults import Fault
from .mining import SentenceList
from .spoiling import spoil

PAIRS = 3_000
PLANTED = {
    Fault.UNRELATED: 40,
    Fault.COPY: 5,
    Fault.CUT_SHORT: 12,
    Fault.SWAPPED: 5,
    Fault.DUPLICATE: 5,
    Fault.SLIPPED: 6,
}
SENTENCES = 200  # in each list
TRANSLATED = 80  # of those
_READABLE = range(25, 161)  # characters


@cache
def spoiled_corpus() -> tuple[Corpus, dict[int, Fault]]:
    """Return training pairs with faults of every kind, and the place of each fault."""
    training = axolotl().training
    pairs, planted = spoil(_readable(training)[:PAIRS], PLANTED)
    numbered = (replace(pair, line=line) for line, pair in enumerate(pairs, start=1))
    return training.with_pairs(numbered), planted


@cache
def loose_lists() -> tuple[tuple[SentenceList, SentenceList], set[tuple[int, int]]]:
    """Return two lists of test sentences, and the lines that translate each other."""
    return deal(_readable(axolotl().test), SENTENCES, TRANSLATED)


def deal(
    pairs: list[Pair], size: int, translated: int, seed: int = 0
) -> tuple[tuple[SentenceList, SentenceList], set[tuple[int, int]]]:
    """Return two shuffled lists of `size` sentences, and the lines of the `translated` pairs.

    It takes `2 * size - translated` pairs, as each other sentence comes from a pair of its own.
    """
    draw = random.Random(seed)
    first = draw.sample(range(size), size)
    second = draw.sample([*range(translated), *range(size, 2 * size - translated)], size)
    lists = (
        SentenceList("The first list", [pairs[place].query for place in first]),
        SentenceList("The second list", [pairs[place].translation for place in second]),
    )
    lines = {place: line for line, place in enumerate(second)}
    return lists, {(line, lines[place]) for line, place in enumerate(first) if place in lines}


def _readable(corpus: Corpus) -> list[Pair]:
    return [
        p for p in corpus.pairs if len(p.query) in _READABLE and len(p.translation) in _READABLE
    ]
