"""A person's own parts: choosing them by name, and never losing them."""

import json
from dataclasses import replace

import pytest

from core import bundles, jobs
from core.errors import InputError
from core.programs import solve, tasks
from core.programs.datasets import sets
from core.programs.datasets.files import read_sheet
from core.programs.datasets.problems import ProblemSplit
from core.programs.evaluation import would_replace_own_run
from core.programs.models import catalogue
from core.programs.models.threads import in_parallel
from core.programs.solver import load
from core.programs.subject import SUBJECT
from core.storage import runs, store, workspace

pytestmark = pytest.mark.usefixtures("no_datasets")

TRAM = sets.problems(ProblemSplit.EXAMPLES)[0].text
SHIPPED = ["combined", "seq2prog", "seq2prog-cat", "neighbours"]


def import_own_categories():
    """An extractor that calls every problem about a tram geometry."""
    files = {"ngrams.json": store.pack_json({"geometry": ["tram"]})}
    manifest = store.Manifest("train categories")
    bundles.install(bundles.Bundle("programs", "categories.local", manifest, files))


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
