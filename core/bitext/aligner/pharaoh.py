"""Links in Pharaoh's form: `0-0 1-2` links token 0 to token 0, and token 1 to token 2.

The numbers depend on how a sentence is cut. Files count what stands between spaces, so `house,` is
one token there. The aligner counts the comma apart. `Recount` turns one count into the other.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from ..corpus.pairs import Pair, Side
from ..tokens import has_letters

Link = tuple[int, int]  # a token of the first side and a token of the second, each counted from 0
PairTokens = tuple[Sequence[str], Sequence[str]]  # by `Side`


def write(links: Iterable[Link]) -> str:
    """Return the links as one line, in order."""
    return " ".join(f"{i}-{j}" for i, j in sorted(links))


def between_spaces(pair: Pair) -> PairTokens:
    """Return the tokens that files count."""
    return pair.query.split(), pair.translation.split()


def without_spaces(pair: Pair) -> tuple[str, str]:
    """Return the two texts in a form that is the same however they were cut into tokens."""
    return "".join(pair.query.split()), "".join(pair.translation.split())


class Recount:
    """Turns links between the `old` tokens of a pair into links between its `new` ones."""

    def __init__(self, pair: Pair, old: PairTokens, new: PairTokens) -> None:
        self._pair, self._old, self._new = pair, old, new

    def links(self, links: Iterable[Link]) -> set[Link]:
        """The same links, in the new numbers."""
        return {new for _, new in self.each(links)}

    def each(self, links: Iterable[Link]) -> Iterator[tuple[Link, Link]]:
        """Yield (old link, new link). An old link may become several new ones, or none."""
        if self._old == self._new:
            yield from ((link, link) for link in links)
            return
        texts = without_spaces(self._pair)
        first, second = (_new_places(texts[s], self._old[s], self._new[s]) for s in Side)
        old_words, new_words = (
            [[has_letters(token) for token in side] for side in tokens]
            for tokens in (self._old, self._new)
        )
        for i, j in links:
            for a, b in product(first.get(i, ()), second.get(j, ())):
                # A link between two commas must not become one between the words that they touch.
                was_between_words = old_words[0][i] and old_words[1][j]
                is_between_words = new_words[0][a] and new_words[1][b]
                if was_between_words or not is_between_words:
                    yield (i, j), (a, b)


def _new_places(text: str, old: Sequence[str], new: Sequence[str]) -> dict[int, list[int]]:
    """For each old token, the new ones that overlap it. Of `house` and `,` only the word counts."""
    owners = {letter: place for place, span in enumerate(_spans(text, new)) for letter in span}
    found = {}
    for place, span in enumerate(_spans(text, old)):
        overlapping = sorted({owners[letter] for letter in span if letter in owners})
        found[place] = [each for each in overlapping if has_letters(new[each])] or overlapping
    return found


def _spans(text: str, tokens: Sequence[str]) -> Iterator[range]:
    end = 0
    for token in tokens:
        start = text.index(token, end)
        end = start + len(token)
        yield range(start, end)
