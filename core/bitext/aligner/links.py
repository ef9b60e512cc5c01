"""From the posteriors of the two directions to one set of links."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from ..corpus.pairs import Pair, Side
from ..fast.arrays import Floats
from ..tokens import Word
from .pharaoh import Link, PairTokens, Recount, between_spaces, write
from .words import Tokeniser, tokens_of

LIKELY = 0.45  # the mean of its two posteriors from which a link is kept
COMPOUND = 1.8  # a word that is so many times as long as its translation may hold a second one

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


class LinkRule(StrEnum):
    """How to choose the links."""

    POSTERIOR = "posterior"  # the likely links, and then the words that belong with them
    FORWARD = "forward"  # each word of the first side picks one word, or none
    REVERSE = "reverse"  # each word of the second side does
    INTERSECTION = "intersection"
    UNION = "union"
    GROW_DIAG_FINAL_AND = "grow-diag-final-and"


@dataclass(frozen=True)
class WordRoles:
    """What training found out about each word of one sentence. `roles.py` explains how."""

    is_word: Sequence[bool]  # and not punctuation
    is_content: Sequence[bool]  # a word, and not a function word such as `the`
    leans: Sequence[int]  # +1 if it belongs with the next word, -1 with the one before, or else 0
    lengths: Sequence[int]  # in Latin letters


@dataclass(frozen=True, eq=False)
class PairAlignment:
    """What an aligner makes of one pair. A link is (word of the first side, word of the second).

    Every tuple of two goes by `Side`. A pair that is too long has empty `posteriors`, and no links.
    """

    pair: Pair
    tokenisers: Sequence[Tokeniser]
    posteriors: tuple[Floats, Floats]
    """Each is (first side's words, second side's words). In `posteriors[side]` every word of `side`
    shares at most 1 among the other side's words, and the rest is NULL's."""
    log_lifts: tuple[float, float] = (0.0, 0.0)
    """For each side: the log of how much likelier it is given the other side than by chance."""
    roles: tuple[WordRoles, WordRoles] | None = None
    corrected: frozenset[Link] | None = None  # a person's links, which every rule then gives
    is_too_long: bool = False

    @cached_property
    def words(self) -> tuple[list[Word], ...]:
        """The tokens of each side, which the links count. Punctuation signs are among them."""
        return tuple(self.tokenisers[side].words(self.pair.text(side)) for side in Side)

    @cached_property
    def tokens(self) -> PairTokens:
        """The texts of `words`."""
        return tokens_of(self.pair, self.tokenisers)

    @cached_property
    def strengths(self) -> Floats:
        """(first side's words, second side's words) the mean of the two directions' posteriors."""
        return (self.posteriors[0] + self.posteriors[1]) / 2

    def coverage(self, side: Side) -> Floats:
        """For each word of `side`, from 0 to 1: how far both directions agree that it is linked."""
        agreed = self.posteriors[0] * self.posteriors[1]
        return np.asarray(agreed.sum(axis=side.other))

    @property
    def score(self) -> float:
        """How much the pair looks like a translation: the mean of the sides' log lifts per word.

        Around 0 is chance, and higher is better. It is minus infinity if a side has no words or
        the pair is too long. A copy scores high, because its words are spelt alike.
        """
        if self.posteriors[0].size == 0:
            return -np.inf
        words = self.posteriors[0].shape
        return float(self.log_lifts[0] / words[0] + self.log_lifts[1] / words[1]) / 2

    def links(self, rule: LinkRule = LinkRule.POSTERIOR) -> set[Link]:
        """The links between `words` that a rule chooses."""
        if self.corrected is not None:
            return set(self.corrected)
        if self.posteriors[0].size == 0:
            return set()
        if rule is LinkRule.POSTERIOR:
            rows, columns = np.nonzero(self.strengths > LIKELY)
            likely = set(zip(rows.tolist(), columns.tolist(), strict=True))
            return attach(likely, *self.roles) if self.roles else likely
        return combine(rule, _picks(self.posteriors[0]), _swapped(_picks(self.posteriors[1].T)))

    def links_between(self, tokens: PairTokens, rule: LinkRule = LinkRule.POSTERIOR) -> set[Link]:
        """`links`, counting the `tokens` of another way to cut the same pair."""
        return Recount(self.pair, self.tokens, tokens).links(self.links(rule))

    def strengths_between(self, tokens: PairTokens) -> Floats:
        """`strengths` for those `tokens`. Two tokens get the strongest link between their words."""
        found = np.zeros((len(tokens[0]), len(tokens[1])), np.float32)
        cells = [(i, j) for i, j in np.argwhere(self.strengths > 0).tolist()]
        for old, new in Recount(self.pair, self.tokens, tokens).each(cells):
            found[new] = max(found[new], self.strengths[old])
        return found

    def spaced_links(
        self, rule: LinkRule = LinkRule.POSTERIOR, *, as_spaced: bool = False
    ) -> set[Link]:
        """`links`, counting the space-separated tokens of each text, as gold files do.

        With `as_spaced` it counts those of `pair.spaced()`, where a Chinese character is a token.
        """
        pair = self.pair.spaced() if as_spaced else self.pair
        return self.links_between(between_spaces(pair), rule)

    def pharaoh(self, rule: LinkRule = LinkRule.POSTERIOR, *, as_spaced: bool = False) -> str:
        """`spaced_links` as a line of `i-j`."""
        return write(self.spaced_links(rule, as_spaced=as_spaced))

    def swapped(self) -> "PairAlignment":
        """The same alignment with its two sides exchanged."""
        return PairAlignment(
            replace(self.pair, query=self.pair.translation, translation=self.pair.query),
            self.tokenisers[::-1],
            (self.posteriors[1].T, self.posteriors[0].T),
            self.log_lifts[::-1],
            self.roles[::-1] if self.roles else None,
            None if self.corrected is None else frozenset(_swapped(set(self.corrected))),
            self.is_too_long,
        )


def attach(links: set[Link], first: WordRoles, second: WordRoles) -> set[Link]:
    """Return the links, with more for the unlinked words that belong with a linked neighbour.

    Agreement gives each word one link at most, but one word often translates several. Russian has
    no `the`, so `the house` is one word there. And Hungarian joins `blood products` into one word.
    """
    from_second = _attached(_swapped(links), second, first)
    return links | _attached(links, first, second) | _swapped(from_second)


def _attached(links: set[Link], mine: WordRoles, theirs: WordRoles) -> set[Link]:
    """The new links for the unlinked words of the side that comes first in `links`."""
    my_linked, their_linked = {i for i, _ in links}, {j for _, j in links}

    def is_free(place: int, roles: WordRoles, linked: set[int]) -> bool:
        return place not in linked and 0 <= place < len(roles.is_word) and roles.is_word[place]

    added = set()
    for i, j in links:
        if not mine.is_content[i]:
            continue
        for step in (-1, 1):
            neighbour = i + step
            if not is_free(neighbour, mine, my_linked):
                continue
            if mine.is_content[neighbour]:
                belongs = theirs.lengths[j] > COMPOUND * mine.lengths[i]
            else:
                # A free word in the same place on the other side may be its real translation.
                has_rival = is_free(j + step, theirs, their_linked)
                belongs = mine.leans[neighbour] == -step and not has_rival
            if belongs:
                added.add((neighbour, j))
    return added


def combine(rule: LinkRule, forward: set[Link], reverse: set[Link]) -> set[Link]:
    """Return what a rule makes of the two directions' links. It is any rule but `POSTERIOR`."""
    if rule is LinkRule.GROW_DIAG_FINAL_AND:
        return grow_diag_final_and(forward, reverse)
    return {
        LinkRule.FORWARD: forward,
        LinkRule.REVERSE: reverse,
        LinkRule.INTERSECTION: forward & reverse,
        LinkRule.UNION: forward | reverse,
    }[rule]


def grow_diag_final_and(forward: set[Link], reverse: set[Link]) -> set[Link]:
    """Return the links that both directions have, grown into their union (Koehn et al., 2005)."""
    links, union = forward & reverse, forward | reverse
    rows, columns = {i for i, _ in links}, {j for _, j in links}

    def add(i: int, j: int) -> None:
        links.add((i, j))
        rows.add(i)
        columns.add(j)

    # Grow: add a link that touches one already kept, if either of its words has no link yet.
    newest = sorted(links)
    while newest:
        around = [(i + down, j + across) for i, j in newest for down, across in _NEIGHBOURS]
        newest = []
        for i, j in around:
            if (i, j) in union and (i not in rows or j not in columns):
                add(i, j)
                newest.append((i, j))
    # Final-and: add any other link whose two words both have none.
    for i, j in [*sorted(forward), *sorted(reverse)]:
        if i not in rows and j not in columns:
            add(i, j)
    return links


def _picks(posteriors: Floats) -> set[Link]:
    """(row, its likeliest column), for the rows where that is likelier than NULL."""
    rows = np.flatnonzero(posteriors.max(axis=1) > 1 - posteriors.sum(axis=1))
    return set(zip(rows.tolist(), posteriors.argmax(axis=1)[rows].tolist(), strict=True))


def _swapped(links: set[Link]) -> set[Link]:
    return {(j, i) for i, j in links}
