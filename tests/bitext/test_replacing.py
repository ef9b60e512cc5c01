"""No training replaces a model unasked, and a damaged one is told the command that repairs it."""

import re

import pytest

from core import bitext
from core.bitext import tasks
from core.bitext.datasets import own_sets
from core.bitext.models import catalogue
from core.errors import ArtefactError, InputError
from core.jobs import JobContext
from core.serving import memory
from core.storage import store


@pytest.fixture
def files(write, invented, cache):
    lines = [f"{pair.query} ||| {pair.translation}\n" for pair in invented.pairs]
    return write("first.txt", "".join(lines[:70])), write("second.txt", "".join(lines[70:140]))


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_another_model_is_replaced_only_when_asked_and_its_runs_go(kind, showwork, files):
    def train(file, *flags):
        return showwork("train", kind, "--pairs", file, "--name", "mine", *flags)

    assert (train(files[0]).code, train(files[0]).code) == (0, 0)  # the same data may come again
    before, refused = bitext.load("mine").fingerprint, train(files[1])
    assert refused.code == 2 and "--replace" in refused.err and "mine on first" in refused.err
    assert bitext.load("mine").fingerprint == before and own_sets.STORE.own_names() == ["first"]
    assert train(files[1], "--replace").code == 0 and bitext.load("mine").fingerprint != before
    assert [run for run in store.names("runs") if "mine" in run] == ["runs/bitext/second/mine"]


def test_another_kind_or_axolotl_or_other_data_in_the_set_does_not_take_the_name(showwork, files):
    named = "--set", "pairs", "--name", "mine"
    showwork("train", "classic", "--pairs", files[0], *named)
    refusals = [
        showwork("train", "subword", *named),
        showwork("train", "classic", "--name", "mine"),
    ]
    showwork("data", "remove", "pairs")
    refusals.append(showwork("train", "classic", "--pairs", files[1], *named))
    assert all(each.code == 2 and "--replace" in each.err for each in refusals)


@pytest.mark.parametrize("name", ["Subword", "mine.held-out", "con", "a/b"])
def test_a_name_is_checked_on_axolotl_too(name, showwork, cache):
    assert showwork("train", "classic", "--name", name).code == 2
    assert catalogue.STORE.own_names() == []


def test_a_job_leaves_a_model_that_came_after_it_was_ordered(small, unseen, cache):
    dataset = own_sets.save(own_sets.divide(unseen), "mine")
    name = tasks.model_name(dataset, "classic")
    bitext.save(small["subword"], name)
    with pytest.raises(InputError, match="already"):
        tasks.train_on_set(JobContext(), dataset=dataset, kind="classic", name=name)
    assert bitext.load(name).kind == "subword"


@pytest.mark.parametrize(
    ("damaged", "load"),
    [("bitext/mine/scales*", bitext.load), ("datasets/bitext/mine/training*", own_sets.STORE.load)],
)
def test_the_advised_commands_repair_the_damage(damaged, load, showwork, files, cache):
    flags = "--set", "mine", "--name", "mine", "--spelling", "accents", "--held-out", "12"
    showwork("train", "classic", "--pairs", files[0], "--languages", "Toy", "English", *flags)
    (file,) = cache.glob(damaged)
    file.write_bytes(b"")
    memory.clear()
    with pytest.raises(ArtefactError) as error:
        load("mine")
    for command in re.findall("`python -m core (.*?)`", str(error.value)):
        words = [files[0] if word == "PAIRS" else word for word in command.split()]
        assert showwork(*words).code == 0
    assert load("mine") and file.stat().st_size > 0


def test_a_model_saved_from_python_names_its_own_kind(small, cache):
    bitext.save(small["classic"], "mine")
    assert catalogue.STORE.manifest("mine").command.startswith("train classic --pairs PAIRS")


def test_the_link_to_errors_opens_the_run_that_was_recorded(showwork, files, monkeypatch):
    showwork("train", "classic", "--pairs", files[0])
    monkeypatch.setattr("core.storage.runs._has_another_author", lambda name, run: True)
    result = tasks.train_on_set(JobContext(), dataset="first", kind="classic", name="mine")
    assert "runs/bitext/first/mine.local" in store.names("runs")
    assert result.links[-1].query["run"] == "mine.local"
