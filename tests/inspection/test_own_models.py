"""The runs of a model that a person trained: they open, and say when the test is not fair."""

import pytest

from core.data.exports import to_csv
from core.stories.datasets.public import examples


@pytest.fixture
def counts(showwork, cache, tmp_path):
    """The model `counts`, trained on 32 of the 40 stories of the set `mine`."""
    file = tmp_path / "mine.csv"
    rows = [(problem.text, problem.answer) for problem in examples()[:40]]
    file.write_text(to_csv(("question", "answer"), rows), encoding="utf-8")
    trained = showwork("train", "stories", "--file", file, "--model", "tfidf", "--name", "counts")
    assert trained.code == 0, trained.err


def test_the_run_on_the_held_out_part_opens(showwork, counts):
    result = showwork("inspect", "stories", "mine", "counts.held-out")
    assert result.code == 0 and "n=8" in result.out and "Causes of the" in result.out
