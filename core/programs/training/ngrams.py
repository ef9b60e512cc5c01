"""Choosing each category's n-grams.

The paper picks frequent n-grams by hand. Here an n-gram is a candidate for the category that
holds most of its problems, and is listed when that puts more training wordings right.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..datasets.problems import MathQAProblem
from ..models.categories import CategoryExtractor, ngrams
from ..operations import Category

MIN_WORDINGS = 4
MIN_SHARE = 0.55  # of an n-gram's wordings, that lie in its category
MIN_GAIN = 2  # wordings put right
PASSES = 4


def fit_extractor(problems: Sequence[MathQAProblem]) -> CategoryExtractor:
    """Choose the n-grams from problems whose category is known. Each wording counts once."""
    categories = list(Category)
    wordings = {p.reading.wording: p.category.position for p in problems if p.category}
    labels = np.array(list(wordings.values()))
    containing = defaultdict(list)  # for each n-gram, the rows of the wordings that have it
    for row, words in enumerate(wordings):
        for ngram in ngrams(words):
            containing[ngram].append(row)

    # 1. Find the candidates, and put the most frequent and the purest first.
    candidates = []
    for ngram, found in containing.items():
        if len(found) >= MIN_WORDINGS and any(c.islower() or c == "%" for c in ngram):
            counts = np.bincount(labels[found])
            share = counts.max() / len(found)
            if share >= MIN_SHARE:
                merit = counts.max() * share**8
                candidates.append((-merit, ngram, int(counts.argmax()), np.array(found)))
    candidates.sort(key=lambda candidate: candidate[:2])

    def count_right(hits: NDArray[np.int64], rows: NDArray[np.int64]) -> int:
        chosen = np.where(hits.any(axis=1), hits.argmax(axis=1), Category.OTHER.position)
        return int((chosen == labels[rows]).sum())

    # 2. List each candidate that helps. Later passes take an n-gram off, and try it again.
    hits = np.zeros((len(labels), len(categories)), dtype=np.int64)
    lists: dict[str, Category] = {}
    for _ in range(PASSES):
        for _, ngram, category, rows in candidates:
            if ngram in lists:
                del lists[ngram]
                hits[rows, category] -= 1
            trial = hits[rows]
            without = count_right(trial, rows)
            trial[:, category] += 1
            if count_right(trial, rows) - without >= MIN_GAIN:
                hits[rows] = trial
                lists[ngram] = categories[category]
    return CategoryExtractor(lists)
