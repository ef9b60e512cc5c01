"""A new kind of retrieval model is its own file and one line of the registry."""

import ast
from pathlib import Path

import pytest

from core import bitext, bundles, inspection
from core.bitext.models import kinds
from core.cli import bitext_training
from core.cli.main import train
from core.data.exports import to_csv

ROOT = Path(__file__).parents[2]


@pytest.fixture
def toy(monkeypatch, showwork, write, invented, cache):
    """The kind `together`, and a model `toy` of it that the command line trained."""
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.setitem(kinds.REGISTRY, "together", ("toy_model", "Together", "A toy."))
    # The command line made its commands from the registry before the line above was added.
    monkeypatch.setitem(train.commands, "together", bitext_training.train_command("together"))
    rows = [(pair.query, pair.translation) for pair in invented.pairs]
    pairs = write("pairs.csv", to_csv(["invented", "english"], rows))
    return showwork("train", "together", "--pairs", pairs, "--name", "toy")


def test_a_new_kind_is_trained_stored_scored_and_passed_on(toy, showwork):
    assert toy.code == 0 and "Signal weights: together" in toy.out
    assert bitext.rank(bitext.load("toy"), "mikalu", ["house", "water"]).winner.text == "water"
    assert "water" in showwork("search", "mikalu", "--model", "toy", "--top", "1").out
    cases = inspection.load_cases("bitext", "pairs", "toy")
    assert "Outranked: together" in [cause.title for cause in cases.causes]
    assert bundles.install(bundles.read(("toy", bundles.export("bitext", "toy"))), "copy") == "copy"


def test_what_a_kind_cannot_do_is_refused_with_the_kinds_that_can(toy, showwork, write):
    looked_up = showwork("lexicon", "water", "--model", "toy")
    assert "together has no lexicon. Use subword, classic or hmm." in looked_up.err
    aligned = showwork("align", write("a.txt", "mikalu ||| water"), "--model", "toy")
    assert "together has no word alignment" in aligned.err
    assert (looked_up.code, aligned.code) == (2, 2)


def test_the_retrieval_page_shows_what_a_new_kind_can_do(toy, run_page):
    page = run_page("retrieval", model="toy", look="A or B?")
    headers = [header.value for header in page.subheader]
    assert not page.exception and not page.error[1:]
    assert "Why A and not B?" in headers and len(page.get("vega_lite_chart")) == 2  # no heatmap


def test_every_kind_has_its_train_command():
    assert set(kinds.REGISTRY) <= set(train.commands)


def test_no_code_asks_which_kind_a_model_is():
    classes = {name for _, name, _ in kinds.REGISTRY.values()}
    found = []
    for path in [*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Compare):
                named = {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}
            elif isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance":
                named = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            else:
                continue
            if named & {*kinds.REGISTRY, *classes}:
                found.append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert found == []
