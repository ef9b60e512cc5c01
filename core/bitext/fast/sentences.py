"""Many sentences as arrays of numbers, which is how the tuned code reads them."""

from array import array
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from .arrays import Floats, Indices, Ints, bounds_of


class Sentences:
    """Many token lists as arrays. A *type* is a distinct token."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        index: dict[str, int] = {}
        ids, bounds = array("i"), array("i", [0])
        for tokens in sentences:
            ids.extend([index.setdefault(token, len(index)) for token in tokens])
            bounds.append(len(ids))
        self.types = list(index)
        self.ids: Ints = np.array(ids, np.int32)  # (tokens,) the type of each
        self.bounds: Ints = np.array(bounds, np.int32)  # (sentences + 1,)
        self.lengths: Ints = np.diff(self.bounds)  # (sentences,)

    def __len__(self) -> int:
        return len(self.lengths)

    def span(self, sentence: int) -> slice:
        """Where one sentence's tokens lie in `ids`."""
        return slice(self.bounds[sentence], self.bounds[sentence + 1])

    def words(self, sentence: int) -> Ints:
        """The type of each token of one sentence."""
        return self.ids[self.span(sentence)]

    def tokens(self, sentence: int) -> list[str]:
        """One sentence as the list that was given."""
        return [self.types[word] for word in self.words(sentence).tolist()]

    def part(self, sentences: Sequence[int]) -> tuple["Sentences", Ints]:
        """Some of the sentences, and the number here of each of their types."""
        words = np.concatenate([self.words(sentence) for sentence in sentences])
        used, ids = np.unique(words, return_inverse=True)
        part = Sentences(())
        part.types, part.ids = [self.types[word] for word in used.tolist()], ids.astype(np.int32)
        part.lengths = self.lengths[list(sentences)]
        part.bounds = bounds_of(part.lengths)
        return part, used

    @cached_property
    def index(self) -> dict[str, int]:
        """The number of each type."""
        return {token: number for number, token in enumerate(self.types)}

    def find(self, tokens: Container[str]) -> Indices:
        """The sentence of each occurrence of these tokens."""
        wanted = np.array([token in tokens for token in self.types], bool)
        return np.searchsorted(self.bounds, np.flatnonzero(wanted.take(self.ids)), side="right") - 1

    def common(self, other: "Sentences") -> tuple[Ints, Ints]:
        """The numbers, here and there, of the types in both. The larger needs no `index`."""
        if len(self.types) < len(other.types):
            there, here = other.common(self)
            return here, there
        index = other.index
        both = [(i, index[token]) for i, token in enumerate(self.types) if token in index]
        here, there = np.array(both, np.int32).reshape(-1, 2).T
        return here, there

    def matrix(self, weights: Floats | None = None) -> sparse.csr_array:
        """(sentences, types) with one entry for each token, in order: its weight, or else 1."""
        data = np.ones(len(self.ids), np.float32) if weights is None else weights
        return sparse.csr_array((data, self.ids, self.bounds), shape=(len(self), len(self.types)))

    def counts(self) -> sparse.csr_array:
        """(sentences, types) how often each sentence has each type."""
        counts = self.matrix().copy()
        counts.sum_duplicates()
        return counts

    @property
    def owners(self) -> Ints:
        """(tokens,) the sentence that each token is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def positions(self) -> Floats:
        """(tokens,) how far along its sentence each token's middle is, in letters, from 0 to 1."""
        widths = np.array([len(each) + 1 for each in self.types], np.int32)[self.ids]
        ends = bounds_of(widths)
        starts, totals = ends[self.bounds[:-1]], np.diff(ends[self.bounds])
        middles = 2 * (ends[1:] - np.repeat(starts, self.lengths)) - widths
        return np.asarray(middles / np.repeat(2 * totals, self.lengths), np.float32)
