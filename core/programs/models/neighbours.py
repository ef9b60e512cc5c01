"""The programs of the most similar training problems, to be run on new numbers.

Similarity is the cosine of TF-IDF vectors over the masked text's words and word pairs. Problems
that share a wording and a program count as one neighbour.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from ..datasets.problems import MathQAProblem
from ..language import Program
from ..text import Reading, without_numbers

_CHECKED = 8  # problems of a family whose answers are checked against its program


@dataclass(frozen=True)
class Family:
    """Training problems that differ in their numbers alone."""

    problems: tuple[MathQAProblem, ...]
    words: tuple[str, ...]

    @property
    def sound(self) -> float:
        """The share of them whose answer the program reaches."""
        return self._shares[0]

    @property
    def nearest(self) -> float:
        """The share of them whose answer is at least the nearest option to the program's value."""
        return self._shares[1]

    @cached_property
    def _shares(self) -> tuple[float, float]:
        checked = self.problems[:_CHECKED]
        matches = [(problem, problem.gold_match) for problem in checked]
        right = [match for problem, match in matches if match and problem.is_answer(match)]
        return sum(match.close for match in right) / len(checked), len(right) / len(checked)


@dataclass(frozen=True)
class Neighbour:
    """A family of training problems that is similar to a new problem."""

    family: Family
    similarity: float
    same_wording: bool
    program: Program  # over the numbers of the new problem

    @property
    def problem(self) -> MathQAProblem:
        """The problem that stands for the family."""
        return self.family.problems[0]


class NeighbourIndex:
    """The TF-IDF vectors of a set's problems, with one vector for each family."""

    def __init__(self, problems: Sequence[MathQAProblem]) -> None:
        from scipy.sparse import csc_array

        self.families = _families(problems)
        self.wordings = frozenset(family.words for family in self.families)
        words = dict.fromkeys(word for family in self.families for word in family.words)
        self._word_ids = {word: i for i, word in enumerate(words, start=1)}

        terms = [self._terms_of(family.words) for family in self.families]
        sizes = [len(each) for each in terms]
        self._terms, counts = np.unique(np.concatenate(terms), return_counts=True)
        # A term weighs more, the fewer families have it: its inverse document frequency.
        self._idf = np.log((1 + len(terms)) / (1 + counts)) + 1
        rows = np.concatenate([np.searchsorted(self._terms, t) for t in terms], dtype=np.int32)
        del terms  # the peak of memory is what limits a small host
        starts = np.cumsum([0, *sizes], dtype=np.int32)
        entries = self._idf[rows]
        lengths = np.sqrt(np.add.reduceat(entries**2, starts[:-1]))
        entries /= np.repeat(lengths, sizes)  # so that a dot product is a cosine
        self._vectors = csc_array((entries, rows, starts)).tocsr()  # (terms, families)

    def _terms_of(self, words: Sequence[str]) -> NDArray[np.int64]:
        """A number for each distinct word and pair of words."""
        ids = [self._word_ids.get(word, 0) for word in words]
        pairs = [(first + 1) * 2**32 + second for first, second in pairwise(ids)]
        return np.array(list({*ids, *pairs}))

    def within(self, wording: Sequence[str], edits: int) -> list[MathQAProblem]:
        """The problems whose wording is at most `edits` words of edit distance away."""
        return [
            problem
            for family in self.families
            if abs(len(family.words) - len(wording)) <= edits
            and Levenshtein.distance(family.words, wording, score_cutoff=edits) <= edits
            for problem in family.problems
        ]

    def search(self, reading: Reading, count: int) -> list[Neighbour]:
        """The `count` families that are most similar to a problem, the nearest first."""
        words, found = reading.wording, []
        terms = self._terms_of(words)
        rows = np.searchsorted(self._terms, terms).clip(max=len(self._terms) - 1)
        rows = rows[self._terms[rows] == terms]  # the terms that the index knows
        unseen = (len(terms) - len(rows)) * self._idf.max() ** 2  # they count as the rarest
        query = self._idf[rows] / np.sqrt((self._idf[rows] ** 2).sum() + unseen)
        similarity = query @ self._vectors[rows]
        for row in np.argsort(-similarity.round(5), kind="stable")[:count]:
            family = self.families[row]
            program = family.problems[0].program
            if program:
                program = carried_over(program, family.words, words)
                closeness = min(1.0, float(similarity[row]))
                found.append(Neighbour(family, closeness, family.words == words, program))
        return found


def _families(problems: Sequence[MathQAProblem]) -> list[Family]:
    """The largest first, so that ties go to it."""
    groups = defaultdict(list)
    for problem in problems:
        groups[without_numbers(problem.text), (problem.formula or "").rstrip("|")].append(problem)
    ordered = sorted(groups.values(), key=len, reverse=True)
    return [Family(tuple(group), group[0].reading.wording) for group in ordered]


def carried_over(program: Program, old: Sequence[str], new: Sequence[str]) -> Program:
    """A program for the wording `old`, made to name the numbers at the same places in `new`."""
    if old.count("N") == new.count("N"):
        return program
    names = {
        f"n{old[: block.a + i].count('N')}": f"n{new[: block.b + i].count('N')}"
        for block in Levenshtein.editops(old, new).as_matching_blocks()
        for i in range(block.size)
        if old[block.a + i] == "N"
    }
    placed = all(f"n{k}" in names for k in program.numbers_used)
    return program.renumbered(names) if placed else program
