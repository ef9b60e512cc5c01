"""Beam search under a grammar, keeping a record of the branches that it took or pruned.

Finished equations move to a separate list, so the beam keeps `width` unfinished ones. The search
stops when no unfinished branch is as likely as the last of the `width` best finished equations.
"""

import heapq
from collections.abc import Callable, Mapping, Sequence

from .algebra.parsing import parse
from .equations import Equation
from .grammar import END
from .models.proposals import Branch, Proposal, Search, merged

RECORDED_PRUNED_BRANCHES = 60  # at each step; the rest are too unlikely to be worth showing

NextSymbols = Callable[[Sequence[tuple[str, ...]]], Sequence[Mapping[str, float]]]
"""For each open branch, the probability of every symbol that may follow it."""


def beam_search(next_symbols: NextSymbols, width: int) -> Search:
    """The `width` likeliest distinct equations, and the branches on the way to them.

    Equivalent equations are merged. If that leaves too few, it searches again with a wider beam.
    """
    search = _search(next_symbols, width, beam_size=width)
    if len(search.proposals) < width:
        search = _search(next_symbols, width, beam_size=3 * width)
    return search


def _search(next_symbols: NextSymbols, width: int, beam_size: int) -> Search:
    beam = [Branch((), 1.0, pruned=False)]
    branches: list[Branch] = []
    finished: list[tuple[Equation, float]] = []
    best: list[Proposal] = []
    while beam:
        # 1. Grow every branch by every symbol that may follow it.
        grown = []
        all_choices = next_symbols([branch.symbols for branch in beam])
        for branch, choices in zip(beam, all_choices, strict=True):
            for symbol, chance in choices.items():
                symbols, probability = (*branch.symbols, symbol), branch.probability * chance
                if symbol == END:
                    finished.append((parse(" ".join(branch.symbols)), probability))
                    branches.append(Branch(symbols, probability, pruned=False))
                else:
                    grown.append((probability, symbols))

        # 2. A branch only loses probability as it grows, so it must beat the last finished one.
        best = merged(finished)[:width]
        floor = best[-1].probability if len(best) == width else 0.0

        # 3. Keep the likeliest branches, and prune the rest.
        likeliest = heapq.nlargest(beam_size + RECORDED_PRUNED_BRANCHES, grown)
        ranked = [
            Branch(symbols, probability, pruned=place >= beam_size or probability <= floor)
            for place, (probability, symbols) in enumerate(likeliest)
        ]
        branches += ranked
        beam = [branch for branch in ranked if not branch.pruned]
    return Search(tuple(best), tuple(branches))
