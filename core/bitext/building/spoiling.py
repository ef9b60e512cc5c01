"""Faults that are made on purpose: to learn what they look like, and to test the check."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..corpus.pairs import Pair, Side
from .faults import Fault


def cut_short(pair: Pair, side: Side, share: float = 1 / 3) -> Pair:
    """Return the pair with only the first `share` of one side's words, or of its one word."""
    words = pair.text(side).split()
    if len(words) > 1:
        text = " ".join(words[: max(round(len(words) * share), 1)])
    else:
        text = words[0][: max(round(len(words[0]) * share), 1)]
    return replace(pair, query=text) if side is Side.QUERY else replace(pair, translation=text)


def mismatched(pairs: Sequence[Pair]) -> list[Pair]:
    """Return each of two or more pairs with another one's translation, of about the same length."""
    order = sorted(range(len(pairs)), key=lambda place: len(pairs[place].translation))
    result = list(pairs)
    for rank, place in enumerate(order):
        partner = rank + 1 if rank % 2 == 0 and rank + 1 < len(order) else rank - 1
        result[place] = replace(pairs[place], translation=pairs[order[partner]].translation)
    return result


def spoil(
    pairs: Sequence[Pair], counts: Mapping[Fault, int], seed: int = 0
) -> tuple[list[Pair], dict[int, Fault]]:
    """Return the pairs with so many faults of each kind, and the place of each fault.

    The slipped pairs form one run, in the middle.
    """
    result, middle = list(pairs), len(pairs) // 2
    run = range(middle, middle + counts.get(Fault.SLIPPED, 0))
    planted = dict.fromkeys(run, Fault.SLIPPED)
    for place in run:
        result[place] = replace(pairs[place], translation=pairs[place - 1].translation)

    kinds = [fault for fault in counts if fault is not Fault.SLIPPED for _ in range(counts[fault])]
    free = [place for place in range(1, len(pairs)) if place not in run]
    planted |= zip(random.Random(seed).sample(free, len(kinds)), kinds, strict=True)
    for place, fault in planted.items():
        pair = pairs[place]
        if fault is Fault.COPY:
            result[place] = replace(pair, translation=pair.query)
        elif fault is Fault.CUT_SHORT:
            result[place] = cut_short(pair, Side.CANDIDATE)
        elif fault is Fault.SWAPPED:
            result[place] = replace(pair, query=pair.translation, translation=pair.query)
        elif fault is Fault.DUPLICATE:
            earlier = next(k for k in range(place // 2, -1, -1) if k not in planted)
            result[place] = replace(pairs[earlier], line=pair.line)

    unrelated = [place for place, fault in planted.items() if fault is Fault.UNRELATED]
    for place, pair in zip(unrelated, mismatched([pairs[k] for k in unrelated]), strict=True):
        result[place] = pair
    return result, planted
