"""The category extractor (Amini et al., 2019).

Each category has a list of n-grams that are frequent in it and rare elsewhere. A problem goes to
the category with the most hits, the earlier category on a tie, and to `other` with none.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...storage import store
from ..operations import Category
from ..text import Reading

LONGEST = 3


@dataclass(frozen=True)
class Categorisation:
    """A problem's category, and the n-grams that decided it."""

    category: Category
    hits: Mapping[Category, tuple[str, ...]]  # only the categories that have any, most first


@dataclass(frozen=True)
class CategoryExtractor:
    """The n-grams that are listed for each category."""

    lists: Mapping[str, Category]  # by n-gram

    @classmethod
    def unpack(cls, artefact: store.Artefact) -> "CategoryExtractor":
        """The reverse of `pack`."""
        lists = artefact.json("ngrams.json")
        return cls({ngram: Category(name) for name, listed in lists.items() for ngram in listed})

    def pack(self) -> dict[str, bytes]:
        """The lists as files, by their names."""
        lists = {c: [ngram for ngram in self.lists if self.lists[ngram] is c] for c in Category}
        return {"ngrams.json": store.pack_json(lists)}

    def categorise(self, reading: Reading) -> Categorisation:
        """Count each category's n-grams in a problem, and pick the category with most."""
        found = [ngram for ngram in ngrams(reading.wording) if ngram in self.lists]
        hits = {c: tuple(ngram for ngram in found if self.lists[ngram] is c) for c in Category}
        ranked = sorted((c for c in Category if hits[c]), key=lambda c: -len(hits[c]))
        return Categorisation(ranked[0] if ranked else Category.OTHER, {c: hits[c] for c in ranked})


def ngrams(words: Sequence[str]) -> list[str]:
    """The distinct runs of up to three words, the shortest first."""
    runs = (words[i : i + n] for n in range(1, LONGEST + 1) for i in range(len(words) - n + 1))
    return list(dict.fromkeys(map(" ".join, runs)))
