"""The contrastive fine-tune of MiniLM. `tests/hub/test_models.py` trains a tiny encoder with it."""

import math
import random

import pytest
import torch

from core import inspection
from core.bitext.datasets.benchmarks import TITLES
from core.bitext.subject import SUBJECT
from core.bitext.training import contrastive
from core.storage.runs import load_run


def test_the_loss_is_the_cross_entropy_of_picking_ones_own_translation():
    queries = torch.tensor([[1.0, 0.0], [0.0, 1.0]])
    translations = torch.tensor([[0.6, 0.8], [0.0, 1.0]])
    # Each term is log(1 + exp(20 × (the wrong cosine − the right one))): two rows, two columns.
    gaps = [0 - 0.6, 0.8 - 1, 0.8 - 0.6, 0 - 1]
    expected = sum(math.log1p(math.exp(20 * gap)) for gap in gaps) / 4
    assert contrastive.in_batch_loss(queries, translations).item() == pytest.approx(expected, 1e-4)


def test_a_long_pair_keeps_the_same_share_of_both_sides_and_their_end_tokens():
    query, translation = contrastive.cut((list(range(128)), list(range(64))))
    assert query == [*range(31), 127] and translation == [*range(15), 63]
    assert contrastive.cut(([0, 5, 2], [0, 6, 7, 2])) == ([0, 5, 2], [0, 6, 7, 2])


def test_an_epoch_has_every_pair_once_in_batches_of_like_length():
    pairs = [([number] * (3 + number % 2 * 20), [number] * 5) for number in range(128)]
    batches = contrastive.shuffled_batches(pairs, random.Random(0))
    assert sorted(pair for batch in batches for pair in batch) == sorted(pairs)
    assert [len({len(query) for query, _ in batch}) for batch in batches] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "atl", "--model", "minilm-tuned"], "train minilm --fine-tune"),
        (["evaluate", "bitext", "--model", "minilm-tuned"], "train minilm --fine-tune"),
        (["train", "minilm", "--fine-tune", "--ship"], "too large to ship"),
        (["train", "classic", "--fine-tune"], "No such option"),
    ],
)
def test_what_cannot_be_done_without_the_weights_is_explained(arguments, message, showwork, cache):
    outcome = showwork(*arguments)
    assert outcome.code == 2 and message in outcome.err


def test_fine_tuning_helps_on_every_recorded_benchmark():
    for dataset in TITLES:
        before, after = (load_run("bitext", dataset, name) for name in ("minilm", "minilm-tuned"))
        assert after.manifest.data["pairs"] == before.manifest.data["pairs"]
        assert after.accuracy.interval[0] > before.accuracy.interval[1]


def test_the_recorded_runs_open_without_the_weights(run_page, cache):
    cases = inspection.load_cases("bitext", "test", "minilm-tuned")
    assert cases.working("0").rows and SUBJECT.case_link(cases, "0") is None
    run = {"subject": "bitext", "set": "test", "run": "minilm-tuned", "case": "0"}
    for app in (run_page("errors", **run), run_page("compare", against="classic", **run)):
        assert not app.exception and not app.error and not app.warning
