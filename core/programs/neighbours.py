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

from .language import Program
from .problems import Problem
from .text import Reading, without_numbers

_CHECKED = 8  # problems of a family whose answers are checked against its program


@dataclass(frozen=True)
class Family:
    """Training problems that differ in their numbers alone."""

    problems: tuple[Problem, ...]

    @cached_property
    def sound(self) -> float:
        """The share of them whose answer the program reaches."""
        return float(np.mean([p.gold_is_sound for p in self.problems[:_CHECKED]]))

    @cached_property
    def nearest(self) -> float:
        """The share of them whose answer is at least the nearest option to the program's value."""
        return float(np.mean([p.gold_is_nearest for p in self.problems[:_CHECKED]]))

    @property
    def words(self) -> tuple[str, ...]:
        return self.problems[0].reading.wording


@dataclass(frozen=True)
class Neighbour:
    family: Family
    similarity: float
    same_wording: bool
    program: Program  # over the numbers of the new problem

    @property
    def problem(self) -> Problem:
        return self.family.problems[0]


class Index:
    def __init__(self, problems: Sequence[Problem]) -> None:
        from scipy.sparse import csr_array

        groups = defaultdict(list)
        for problem in problems:
            if problem.formula:
                groups[without_numbers(problem.text), problem.formula.rstrip("|")].append(problem)
        ordered = sorted(groups.values(), key=len, reverse=True)  # ties go to the larger family
        self.families = [Family(tuple(group)) for group in ordered]
        self.wordings = frozenset(family.words for family in self.families)
        words = dict.fromkeys(word for family in self.families for word in family.words)
        self._word_ids = {word: i for i, word in enumerate(words, start=1)}

        terms = [self._terms_of(family.words) for family in self.families]
        columns = np.repeat(np.arange(len(terms)), [len(t) for t in terms])
        self._terms, rows = np.unique(np.concatenate(terms), return_inverse=True)
        self._idf = np.log((1 + len(terms)) / (1 + np.bincount(rows))) + 1
        lengths = np.sqrt(np.bincount(columns, self._idf[rows] ** 2))
        entries = self._idf[rows] / lengths[columns]
        self._vectors = csr_array((entries, (rows, columns)))  # (terms, families)

    def _terms_of(self, words: Sequence[str]) -> NDArray[np.int64]:
        """A number for each distinct word and pair of words."""
        ids = [self._word_ids.get(word, 0) for word in words]
        return np.array([*{*ids, *((a + 1) << 32 | b for a, b in pairwise(ids))}])

    def within(self, wording: Sequence[str], edits: int) -> list[Problem]:
        """The problems whose wording is at most `edits` words of edit distance away."""
        return [
            problem
            for family in self.families
            if abs(len(family.words) - len(wording)) <= edits
            and Levenshtein.distance(family.words, wording, score_cutoff=edits) <= edits
            for problem in family.problems
        ]

    def search(self, reading: Reading, count: int) -> list[Neighbour]:
        words, found = reading.wording, []
        terms = self._terms_of(words)
        rows = np.searchsorted(self._terms, terms).clip(max=len(self._terms) - 1)
        rows = rows[self._terms[rows] == terms]
        unseen = (len(terms) - len(rows)) * self._idf.max() ** 2  # they count as the rarest
        query = self._idf[rows] / np.sqrt((self._idf[rows] ** 2).sum() + unseen)
        similarity = query @ self._vectors[rows]
        for row in np.argsort(-similarity.round(5), kind="stable")[:count]:
            family = self.families[row]
            if program := family.problems[0].program:
                program = carried_over(program, family.words, words)
                closeness = min(1.0, float(similarity[row]))
                found.append(Neighbour(family, closeness, family.words == words, program))
        return found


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
