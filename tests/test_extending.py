"""The examples of `docs/extending.md`, run as they are written there."""

import ast
import re
import runpy
import tomllib
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core import bitext, subjects
from core.bitext import models
from core.bitext.models import kinds
from core.data import registry
from core.stories.datasets import sets
from tests.pages.driving import control, seen

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.usefixtures("cache")


def blocks(heading):
    text = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    section = text.split(f"## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


def saved(path, code):
    path.write_text(code, encoding="utf-8")
    return str(path)


def test_a_model(tmp_path, monkeypatch):
    module, line = blocks("Add a model")
    saved(tmp_path / "overlap.py", module)
    monkeypatch.setattr(models, "__path__", [*models.__path__, str(tmp_path)])
    monkeypatch.setitem(kinds.REGISTRY, *ast.literal_eval("{" + line + "}").popitem())
    corpus, _ = bitext.read_corpus(ROOT / "tests/data/files/pairs.tsv")
    bitext.save(bitext.train("overlap", corpus), "mine")
    ranking = bitext.rank(bitext.load("mine"), "Ana in Lima", ["La casa", "Ana en Lima"])
    assert ranking.winner.text == "Ana en Lima"


def test_a_data_set(tmp_path, monkeypatch):
    source, code = blocks("Add a data set")
    declared = registry.declared_in(tomllib.loads(source))
    monkeypatch.setitem(registry.DATA_SETS, "riddles", declared["riddles"])
    for table in (sets.SETS, sets.READERS):  # so that the example's entries are removed again
        monkeypatch.setitem(table, "riddles", None)
    monkeypatch.setenv("SHOWWORK_DATA", str(tmp_path))
    (tmp_path / "stories").mkdir()
    saved(tmp_path / "stories/riddles.csv", "question,answer\nI had 9 and lost 2. What is left?,7")
    runpy.run_path(saved(tmp_path / "example.py", code), vars(sets))  # as if in that module
    assert subjects.get("stories").evaluate("tfidf", "riddles").accuracy.total == 1


def test_a_subject(tmp_path, monkeypatch):
    monkeypatch.setitem(subjects.REGISTRY, "toy", None)
    names = runpy.run_path(saved(tmp_path / "example.py", *blocks("Add a subject")))
    assert names["causes"]["mouse"] == "irregular"


def test_a_page(tmp_path):
    app = AppTest.from_file(
        saved(tmp_path / "masking.py", *blocks("Add a page")), default_timeout=300
    )
    app.session_state["navigation.done"] = True  # as after `app.py`
    assert "Ana had n0 pears and ate n1." in seen(app.run())
    assert "Bo has n0." in seen(control(app, "Story").set_value("Bo has 4.").run())
