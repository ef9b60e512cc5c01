"""Links as text, in Pharaoh's form: `0-0 1-2` links word 0 to word 0, and word 1 to word 2."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..corpus.pairs import Pair, Side
from .words import Tokeniser

Link = tuple[int, int]  # a word of the first side and a word of the second, each counted from 0


def write(links: Iterable[Link]) -> str:
    """Return the links as one line, in order."""
    return " ".join(f"{i}-{j}" for i, j in sorted(links))


def between_spaces(text: str, tokeniser: Tokeniser) -> list[int]:
    """For each of the tokeniser's words, return which space-separated token of `text` it is in."""
    places = []
    for place, token in enumerate(text.split()):
        places += [place] * _count_words(token, tokeniser)
    return places


def between_words(links: Iterable[Link], pair: Pair, tokenisers: Sequence[Tokeniser]) -> set[Link]:
    """Return links between space-separated tokens as links between the aligner's own words.

    So gold links can be shown beside the aligner's, or be given to it as corrections. A token that
    is several words, as `house,` is, gives its links to those that are not punctuation.
    """
    members: list[dict[int, list[int]]] = [{}, {}]  # by `Side`, the words of each token
    for side in Side:
        count = 0
        for place, token in enumerate(pair.text(side).split()):
            words = list(enumerate(tokenisers[side].words(token), start=count))
            lettered = [number for number, word in words if not word.is_punctuation]
            members[side][place] = lettered or [number for number, _ in words]
            count += len(words)
    first, second = members
    return {(a, b) for i, j in links for a in first.get(i, []) for b in second.get(j, [])}


@lru_cache(maxsize=1 << 14)
def _count_words(token: str, tokeniser: Tokeniser) -> int:
    return len(tokeniser.words(token))
