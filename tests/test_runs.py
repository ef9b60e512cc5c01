from dataclasses import replace

import pandas as pd
import pytest

from core.errors import ArtefactError
from core.scores import Accuracy
from core.storage import store
from core.storage.runs import CANDIDATE_COLUMNS, ITEM_COLUMNS, Run, load_run, save_run


@pytest.fixture
def run(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "SHIPPED", tmp_path / "shipped")
    items = pd.DataFrame([("007", "5", True, 0.9), ("nan", "", False, 0.1)], columns=ITEM_COLUMNS)
    candidates = pd.DataFrame(
        [("007", 0, "n0 + n1", -0.1, "kept", True)], columns=CANDIDATE_COLUMNS
    )
    manifest = store.Manifest("evaluate stories", data={"model": "abc"})
    return Run("stories", "tiny", "tfidf", manifest, items.assign(operands=2), candidates)


def test_a_run_is_read_back_with_its_own_columns(run):
    save_run(run)
    loaded = load_run("stories", "tiny", "tfidf")
    pd.testing.assert_frame_equal(loaded.items, run.items)
    pd.testing.assert_frame_equal(loaded.candidates, run.candidates)
    assert (loaded.manifest, loaded.accuracy) == (run.manifest, Accuracy(1, 2))


def test_repeating_a_shipped_run_keeps_both(run):
    save_run(run, ship=True)
    save_run(replace(run, items=run.items.assign(correct=True)))
    assert load_run("stories", "tiny", "tfidf").accuracy.right == 1
    assert load_run("stories", "tiny", "tfidf.local").accuracy.right == 2


def test_a_run_needs_the_shared_columns(run):
    with pytest.raises(ValueError, match="verdict"):
        replace(run, candidates=run.candidates.drop(columns="verdict"))


def test_a_missing_run_names_the_command_that_records_it(run):
    with pytest.raises(ArtefactError, match="evaluate stories"):
        load_run("stories", "tiny", "base")
