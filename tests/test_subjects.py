"""A new subject is a package and one line in the registry. All else that is tested here is free."""

import subprocess
import sys

import pytest

from core import bundles, inspection, subjects
from core.errors import InputError
from core.storage import artefacts, store, workspace
from core.storage.runs import load_run, save_run

TOY = subjects.Registration("tests.toy", "Plurals", "Lists of nouns")
NOUNS = {"cat": "cats", "dog": "dogs", "hen": "hens", "fox": "foxes", "mouse": "mice"}


@pytest.fixture
def toy(cache, monkeypatch):
    """The toy subject with one set, two models, and a run of each."""
    monkeypatch.setitem(subjects.REGISTRY, "toy", TOY)
    subject = subjects.get("toy")
    subject.sets.save("animals", NOUNS)
    for ending in ("s", "es"):
        save_model(subject, f"add-{ending}", ending)
        save_run(subject.evaluate(f"add-{ending}", "animals"))
    return subject


def save_model(subject, name, ending):
    subject.models.save(name, store.Manifest("toy"), {"ending.json": store.pack_json(ending)})


def runs():
    return [thing.name for thing in artefacts.listing("toy") if thing.kind == "run"]


def text_of(app):
    assert not app.exception and not app.error
    parts = (*app.markdown, *app.caption, *app.subheader, *app.info)
    return " ".join([*(part.value for part in parts), *(h.proto.body for h in app.get("html"))])


def test_its_sets_are_named_saved_cached_and_private(toy):
    assert toy.sets.names() == ["animals"] and toy.sets.load("animals") == NOUNS
    assert toy.sets.load("animals") is toy.sets.load("animals")
    with pytest.raises(InputError, match="cannot be a name"):
        toy.sets.save("../animals", NOUNS)
    with pytest.raises(InputError, match="Choose from animals"):
        toy.sets.load("plants")
    with workspace.using(workspace.of_visitor("ann")):
        assert toy.sets.names() == toy.models.names() == []


def test_runs_go_only_when_their_set_or_model_really_changes(toy):
    toy.sets.save("animals", NOUNS)
    save_model(toy, "add-s", "s")
    assert runs() == ["animals/add-es", "animals/add-s"]
    save_model(toy, "add-s", "z")
    assert runs() == ["animals/add-es"] and toy.models.load("add-s") == "z"
    with pytest.raises(InputError, match="--replace"):
        toy.sets.check_free("animals", {"ox": "oxen"})
    toy.sets.save("animals", {"ox": "oxen"})
    assert runs() == [] and toy.sets.load("animals") == {"ox": "oxen"}


def test_its_models_are_listed_exported_and_tried_out_on_import(toy, showwork, tmp_path):
    file = tmp_path / "m.showwork"
    assert showwork("model", "export", "add-s", "--out", file).code == 0
    assert "--replace" in showwork("model", "import", file).err
    assert showwork("model", "import", file, "--name", "copy").code == 0
    assert "toy/copy" in showwork("model", "list").out and toy.models.load("copy") == "s"
    with pytest.raises(InputError, match="cannot be used"):
        bundles.install(bundles.Bundle("toy", "empty", store.Manifest("toy"), {}))


def test_its_runs_are_inspected_and_compared_by_the_commands(toy, tmp_path):
    causes = inspection.load_cases("toy", "animals", "add-s").table["cause"]
    assert list(causes) == ["", "", "", "ending", "irregular"]
    (file := tmp_path / "mine.csv").write_text("id,prediction\nmouse,mice\ncat,cats\n")
    script = (
        "from core.subjects import REGISTRY, Registration;"
        f"REGISTRY['toy'] = {TOY!r}; from core.cli.main import main; main()"
    )
    command = [sys.executable, "-c", script, "compare", "toy", "animals", "add-s", file]
    result = subprocess.run(command, cwd=store.ROOT, capture_output=True, text=True)
    assert "0.600" in result.stdout and "0.400" in result.stdout, result.stderr


def test_it_has_the_errors_compare_and_saved_pages(toy, run_page):
    errors = text_of(run_page("errors", subject="toy", run="add-s", cause="irregular"))
    assert "Irregular noun" in errors and "mice" in errors
    compared = text_of(run_page("compare", subject="toy"))
    assert "add-s" in compared.replace("\\", "") and "add-es" in compared.replace("\\", "")
    assert "0.600" in text_of(run_page("compare", subject="toy", view="results"))
    assert "Lists of nouns" in text_of(run_page("your_data", subject="saved"))
    artefacts.remove(artefacts.find(artefacts.ArtefactKind.DATA_SET, "toy", "animals"))
    assert "no recorded run" in text_of(run_page("errors", subject="toy"))


@pytest.mark.parametrize(
    ("name", "dataset", "model"),
    [("stories", "examples", "tfidf"), ("bitext", "validation", "classic")],
)
def test_a_subject_evaluates_to_its_shipped_run(name, dataset, model):
    run = subjects.get(name).evaluate(model, dataset)
    assert run.accuracy == load_run(name, dataset, model).accuracy


def test_mathqa_evaluates_and_examines_its_examples(no_datasets):
    subject = subjects.get("programs")
    cases = subject.examine(subject.evaluate("seq2prog", "examples"))
    assert len(cases.table) == len(subject.answer_key("examples").questions)


@pytest.mark.parametrize("name", ["stories", "programs", "bitext"])
def test_visitors_share_what_is_cached_for_a_built_in_set(name, cache):
    subject = subjects.get(name)
    dataset = subject.first_sets[0]
    with workspace.using(workspace.of_visitor("ann")):
        visitors = subject.sets.identity(dataset)
    assert subject.name == name and visitors == subject.sets.identity(dataset)
