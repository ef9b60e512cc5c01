import math

import pytest
from scipy.stats import binomtest

from core.scores import Accuracy


@pytest.mark.parametrize(("right", "total"), [(0, 1), (1, 1), (0, 20), (7, 20), (985, 1000)])
def test_the_interval_is_wilsons(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    assert Accuracy(right, total).interval == pytest.approx(tuple(expected), abs=1e-6)


def test_a_score_prints_with_its_interval_and_size():
    assert str(Accuracy.of(n < 7 for n in range(20))) == "0.350 [0.181, 0.567] n=20"


def test_no_items_is_no_score():
    empty = Accuracy.of([])
    assert math.isnan(empty.value)
    assert (empty.interval, str(empty)) == ((0, 1), "no items")
