"""Beam search under a grammar, keeping a record of every branch that it took or pruned.

An equation that ends costs no place in the beam. The search stops when no open branch is as likely
as the last of the `width` distinct equations that it has.
"""

from collections.abc import Callable, Mapping, Sequence

from .equations import Equation, parse
from .grammar import END
from .models.proposals import Branch, Proposal, Search, merged

Step = Callable[[Sequence[tuple[str, ...]]], Sequence[Mapping[str, float]]]
"""For each open branch, the probability of every symbol that may follow it."""


def beam_search(step: Step, width: int) -> Search:
    """Where merging leaves fewer than `width` equations, search again with more branches open."""
    for breadth in (width, 3 * width):
        search = _search(step, width, breadth)
        if len(search.proposals) == width:
            break
    return search


def _search(step: Step, width: int, breadth: int) -> Search:
    beam = [Branch((), 1.0, pruned=False)]
    branches: list[Branch] = []
    finished: list[tuple[Equation, float]] = []
    best: list[Proposal] = []
    while beam:
        grown = []
        for branch, choices in zip(beam, step([b.symbols for b in beam]), strict=True):
            for symbol, chance in choices.items():
                symbols, probability = (*branch.symbols, symbol), branch.probability * chance
                if symbol == END:
                    finished.append((parse(" ".join(branch.symbols)), probability))
                    branches.append(Branch(symbols, probability, pruned=False))
                else:
                    grown.append((probability, symbols))
        best = merged(finished)[:width]
        floor = best[-1].probability if len(best) == width else 0.0
        ranked = [
            Branch(symbols, probability, pruned=place >= breadth or probability <= floor)
            for place, (probability, symbols) in enumerate(sorted(grown, reverse=True))
        ]
        branches += ranked
        beam = [branch for branch in ranked if not branch.pruned]
    return Search(tuple(best), tuple(branches))
