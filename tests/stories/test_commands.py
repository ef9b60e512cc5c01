import json

import pytest

from core.storage.runs import load_run
from core.stories.algebra.parsing import parse
from core.stories.models.proposals import Proposal, Search
from core.stories.models.tfidf import TfidfModel

STORY = "Lena had 23 marbles and lost 8 of them. How many does she have now?"


def test_json_has_the_whole_working(showwork):
    result = json.loads(showwork("solve", STORY, "--model", "tfidf", "--json").out)
    assert result["masked"].startswith("Lena had n0 marbles and lost n1")
    assert result["numbers"] == [23, 8]
    assert set(result["beams"][0]) == {"equation", "value", "probability", "verdict"}
    assert result["answer"] == next(b["value"] for b in result["beams"] if b["verdict"] == "kept")
    assert 0 < result["confidence"] < 1


def test_the_working_is_printed(showwork):
    lines = showwork("solve", STORY, "--model", "tfidf", "--filter", "integer").out.splitlines()
    assert lines[1:3] == ["Numbers  n0 = 23, n1 = 8", "Filter   a whole number above zero"]
    assert lines[-1].startswith("Answer")


@pytest.mark.parametrize(
    "arguments",
    [[""], ["No numbers here?"], [], [STORY, "--model", "huge"], [STORY, "--submission"]],
)
def test_bad_input_is_one_line_and_exit_two(showwork, arguments):
    result = showwork("solve", *arguments)
    assert (result.code, result.out, len(result.err.splitlines())) == (2, "", 1)


def test_a_file_gets_a_row_for_every_row(showwork, tmp_path, monkeypatch):
    monkeypatch.setattr(TfidfModel, "search", lambda *_: Search((Proposal(parse("n0"), 1.0),)))
    file = tmp_path / "stories.csv"
    file.write_text("ID,question\n007,What is 2.5?\nb,No numbers\n=c,What is 4?\n")
    plain = showwork("solve", "--file", file, "--model", "tfidf")
    assert plain.out.splitlines() == ["ID,answer", "007,2.5", "b,", "'=c,4"]
    assert "Line 3: no answer" in plain.err
    rounded = showwork("solve", "--file", file, "--model", "tfidf", "--submission")
    assert rounded.out.splitlines()[1:3] == ["007,3", "b,0"]


def test_evaluate_repeats_the_shipped_run(showwork, cache):
    result = showwork("evaluate", "stories", "--model", "tfidf")
    assert str(load_run("stories", "examples", "tfidf").accuracy) in result.out
    assert (cache / "runs/stories/examples/tfidf.local/manifest.json").is_file()


@pytest.mark.datasets("stories/SVAMP.json")
def test_a_short_training_gives_a_model_that_solves(showwork, cache, flan_t5):
    assert showwork("train", "small", "--limit", 4, "--epochs", 1, "--name", "trial").code == 0
    result = json.loads(showwork("solve", STORY, "--model", "trial", "--json").out)
    assert (result["model"], len(result["beams"])) == ("trial", 10)


def test_training_never_overwrites_a_shipped_model(showwork):
    result = showwork("train", "tfidf", "--name", "tfidf")
    assert result.code == 2
    assert "shipped" in result.err
