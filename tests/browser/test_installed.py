"""The package as pip installs it, away from the checkout. `.ci/package` sets this up."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from benchmarks.serving import serving
from pages.ui.navigation import ENTRIES

ENVIRONMENT = os.environ.get("INSTALLED_ENVIRONMENT")
pytestmark = pytest.mark.skipif(not ENVIRONMENT, reason="needs an installed copy; run .ci/package")


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The command. Whatever it does, it must leave its own files as they are."""
    for name in ("SHOWWORK_CACHE", "SHOWWORK_DATA", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(
        "HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))
    )
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    monkeypatch.chdir(tmp_path)
    (package,) = Path(ENVIRONMENT).glob("lib/*/site-packages/showwork")

    def contents():
        return {path for path in package.rglob("*") if "__pycache__" not in path.parts}

    before = contents()
    yield str(Path(ENVIRONMENT, "bin", "showwork"))
    assert contents() == before


def answer(*command):
    result = subprocess.run([*command, "--json"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_it_has_one_top_level_name_and_nothing_of_the_checkout():
    (record,) = Path(ENVIRONMENT).glob("lib/*/site-packages/showwork-*.dist-info/RECORD")
    files = [Path(line.partition(",")[0]) for line in record.read_text().splitlines()]
    assert {file.parts[0] for file in files} == {"..", "showwork", record.parent.name}
    inside = {file.parts[1] for file in files if file.parts[0] == "showwork"} - {"__pycache__"}
    assert inside == {"app.py", "pages", "core", "cache", "docs", ".streamlit"}  # docs: notebooks
    assert not [file for file in files if "local" in file.parts]


def test_solve_answers(flan_t5, installed):
    story = "Lena had 23 marbles and lost 8 of them. How many does she have now?"
    assert answer(installed, "solve", story)["answer"] == 15


def test_lexicon_answers(installed):
    assert answer(installed, "lexicon", "agua")["translations"][0]["word"] == "atl"


def test_the_app_serves_every_page_in_its_theme(visit, installed, tmp_path):
    with serving(tmp_path, [installed, "app"], {"PYTHONPATH": ""}) as server:
        for name, entry in reversed(ENTRIES.items()):
            page = visit("" if name == "home" else name, server=server.address).page
            assert page.locator("h1").inner_text() in (entry.title, "Show Your Work")
            assert page.get_by_test_id("stAlertContentError").count() == 0
            paper = page.get_by_test_id("stApp").evaluate(
                "a => getComputedStyle(a).backgroundColor"
            )
            assert paper == "rgb(253, 252, 249)"
            page.close()
