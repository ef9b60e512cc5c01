"""A person's own parts: choosing them by name, and never losing them."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from core import bundles, jobs
from core.errors import ArtefactError, InputError
from core.programs import solve, tasks
from core.programs.datasets import sets
from core.programs.datasets.files import read_sheet
from core.programs.datasets.problems import ProblemSplit
from core.programs.evaluation import would_replace_own_run
from core.programs.models import catalogue
from core.programs.models.threads import in_parallel
from core.programs.solver import load
from core.programs.subject import SUBJECT
from core.programs.training import stages
from core.programs.workbench import storage
from core.serving import memory
from core.storage import runs, store, workspace
from tests.pages.driving import control, seen

pytestmark = pytest.mark.usefixtures("no_datasets")

TRAM = sets.problems(ProblemSplit.EXAMPLES)[0].text
SHIPPED = ["combined", "seq2prog", "seq2prog-cat", "neighbours"]


def import_own_categories():
    """An extractor that calls every problem about a tram geometry."""
    files = {"ngrams.json": store.pack_json({"geometry": ["tram"]})}
    manifest = store.Manifest("train categories")
    bundles.install(bundles.Bundle("programs", "categories.local", manifest, files))


def test_an_imported_part_can_be_chosen_on_the_programs_page(run_page):
    import_own_categories()
    page = control(run_page("programs", model="seq2prog"), "Model").set_value("seq2prog-cat.local")
    assert ":blue-badge[geometry]" in seen(page.run())


def test_an_imported_part_adds_the_models_that_use_it(showwork):
    assert catalogue.STORE.model_names() == SHIPPED
    with pytest.raises(InputError, match=r"no model 'combined\.local'; choose from combined, "):
        load("combined.local")
    import_own_categories()
    assert catalogue.STORE.model_names() == [*SHIPPED, "combined.local", "seq2prog-cat.local"]
    assert solve(TRAM, model="combined.local").categorisation.category == "geometry"
    assert solve(TRAM, model="combined").categorisation.category == "physics"
    done = showwork("program", "solve", TRAM, "--model", "seq2prog-cat.local", "--json")
    assert json.loads(done.out)["category"] == "geometry"


def test_a_visitors_model_solves_their_set_and_nobody_else_has_it():
    with workspace.using(workspace.of_visitor("1")):
        import_own_categories()
        sets.STORE.save("mine", read_sheet(("t.csv", f"problem,answer\n{TRAM},18".encode())))
        tasks.solve(jobs.JobContext(), dataset="mine", model="seq2prog-cat.local")
        run = runs.load_run("programs", "mine", "seq2prog-cat.local")
        assert list(run.items["predicted_category"]) == ["geometry"]
        link = SUBJECT.case_link(SUBJECT.examine(run), "mine-0")
        assert link.query["model"] == "seq2prog-cat.local"
        solver, _ = load("combined.local")
        assert list(in_parallel(lambda _: list(solver.extractor.lists), [0])) == [["tram"]]
        identity = solver.identity()
    assert catalogue.STORE.model_names() == SHIPPED
    assert solver.identity() != identity


def test_an_own_model_is_evaluated_beside_a_shipped_one(showwork):
    import_own_categories()
    models = ("--model", "seq2prog-cat.local", "--model", "seq2prog-cat")
    assert showwork("evaluate", "programs", "--set", "examples", *models).code == 0
    made = [runs.load_run("programs", "examples", model) for model in models[1::2]]
    assert [run.items["predicted_category"][0] for run in made] == ["geometry", "physics"]


def test_a_repeat_of_a_shipped_run_never_replaces_the_run_of_an_own_model():
    shipped = runs.load_run("programs", "aqua-test", "seq2prog")
    runs.save_run(shipped)
    assert not would_replace_own_run(shipped)
    manifest = replace(shipped.manifest, command=f"{shipped.manifest.command} --local")
    own = replace(shipped, model="seq2prog.local", manifest=manifest)
    runs.save_run(own)
    assert would_replace_own_run(shipped) and not would_replace_own_run(own)


@pytest.fixture
def tiny_mathqa(no_datasets, tmp_path, monkeypatch):
    """The examples stand in for MathQA's training set, and two of them for dev."""
    records = json.loads(ProblemSplit.EXAMPLES.path.read_bytes())
    (tmp_path / "mathqa").mkdir()
    (tmp_path / "mathqa/train.json").write_text(json.dumps(records))
    (tmp_path / "mathqa/dev.json").write_text(json.dumps(records[:2]))
    monkeypatch.setenv("SHOWWORK_DATA", str(tmp_path))


def advice(error):
    """The arguments of each command that an error message advises."""
    return [text.split() for text in re.findall(r"`(?:python -m core|showwork) (.*?)`", error)]


def test_training_replaces_a_part_only_when_asked_and_names_its_runs(showwork, tiny_mathqa):
    import_own_categories()
    showwork("evaluate", "programs", "--set", "examples", "--model", "seq2prog-cat.local")
    before = catalogue.STORE.identity("categories.local")
    refused = showwork("train", "categories")
    assert refused.code == 2 and "--replace" in refused.err and "--name" not in refused.err
    assert "seq2prog-cat.local on examples" in refused.err
    assert catalogue.STORE.identity("categories.local") == before
    replaced = showwork("train", "categories", "--replace")
    assert replaced.code == 0 and "seq2prog-cat.local on examples" in replaced.err
    assert store.names("runs/programs/examples") == []
    assert showwork("train", "categories").code == 0  # the same command on the same data


@pytest.mark.parametrize("part", ["seq2prog", "seq2prog-cat", "ranker"])
def test_no_stage_replaces_an_imported_part(showwork, tiny_mathqa, part):
    shipped = catalogue.STORE.artefact(part)
    catalogue.STORE.save(f"{part}.local", shipped.manifest, shipped.files)
    refused = showwork("train", part)
    assert refused.code == 2 and f"'{part}.local' already" in refused.err


def test_a_part_is_trained_by_one_command_at_a_time(tiny_mathqa):
    with catalogue.STORE.claim("categories.local"), ThreadPoolExecutor(1) as thread:
        second = thread.submit(stages.train_categories, ship=False)
        assert "is being trained" in str(second.exception())


@pytest.mark.parametrize("file", ["manifest.json", "ngrams.*"])
def test_the_advised_command_repairs_a_damaged_part(showwork, tiny_mathqa, cache, file):
    import_own_categories()
    next((cache / "programs/categories.local").glob(file)).write_text("{")
    command = ("program", "solve", TRAM, "--model", "seq2prog-cat.local", "--beams", 2)
    assert [showwork(*step).code for step in advice(showwork(*command).err)] == [0, 0]
    assert showwork(*command).code == 0


def test_a_damaged_network_or_checkpoint_is_rebuilt_with_its_settings(
    showwork, tiny_mathqa, cache, monkeypatch
):
    command = ["train", "seq2prog-cat", "--epochs", "1", "--seed", "3"]
    monkeypatch.setattr(store, "remove", lambda name: None)  # the checkpoint stays
    assert showwork(*command).code == 0
    for weights in cache.rglob("*.safetensors"):
        weights.write_bytes(b"cut")
    assert f"Delete the folder {cache / 'checkpoints'}" in showwork(*command).err
    refused = showwork("program", "solve", TRAM, "--model", "seq2prog-cat.local")
    assert advice(refused.err)[-1] == command


def test_the_advised_command_repairs_a_damaged_set(showwork, cache, tmp_path):
    file = tmp_path / "t.csv"
    file.write_text(f"problem,answer\n{TRAM},18")
    sets.STORE.save("mine", read_sheet(file))
    (cache / "datasets/programs/mine/manifest.json").write_text("{")
    removal, advised = advice(showwork("evaluate", "programs", "--set", "mine").err)
    assert showwork(*removal).code == 0
    command = [file if word == "FILE" else word for word in advised]
    assert showwork(*command, "--model", "seq2prog").code == 0


def test_damaged_workbench_work_is_not_sent_to_a_command(cache):
    with storage.changing():
        pass
    next((cache / storage.ARTEFACT).glob("work.*")).write_text("{")
    memory.clear()
    with pytest.raises(ArtefactError, match=r"work\..* is damaged.*\)\. No command can make it"):
        storage.load()
