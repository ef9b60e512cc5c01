import csv
import json
import subprocess
import sys

import pytest

from core.programs.datasets import sets
from core.programs.datasets.problems import ProblemSplit
from core.programs.evaluation import check_language, summary
from core.programs.solution import ProgramModel
from core.programs.solver import Solver
from core.storage import runs, store

EXAMPLES = sets.problems(ProblemSplit.EXAMPLES)
MATHQA = ("mathqa/train.json", "mathqa/dev.json", "mathqa/test.json")


def test_run_prints_each_step(showwork):
    done = showwork(
        "program", "run", "add(n0,n1)|divide(#0,n2)", "--numbers", 3, -0.5, "1/2", "--json"
    )
    assert (json.loads(done.out)["steps"], json.loads(done.out)["value"]) == ([2.5, 5], 5)
    assert "the sum of 1 and 2" in showwork("program", "run", "--numbers", 1, 2, "add(n0,n1)").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "power(n0,n1)", "--numbers", 7, 99999999], "Step 1"),
        (["run", "factorial(n0)", "--numbers", "1e9"], "Step 1"),
        (["run", "add(n0,n1)", "--numbers", 7, "many"], "'many' is not a number"),
        (["solve", " "], "empty"),
        (["solve"], "TEXT"),
        (["solve", "Add 1 and 2.", "--model", "neighbours"], "data fetch mathqa"),
    ],
)
def test_bad_input_exits_with_one_line(showwork, no_datasets, arguments, cause):
    done = showwork("program", *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


def test_solve_shows_the_working(showwork, no_datasets):
    arguments = ("program", "solve", EXAMPLES[0].text, "--options", EXAMPLES[0].written_options)
    assert showwork(*arguments).out.endswith("Answer: b) 18 sec\n")
    found = json.loads(showwork(*arguments, "--json").out)
    assert (found["option"], found["category"], found["numbers"]) == ("b", "physics", [45, 54, 225])
    assert found["steps"][-1] == found["value"]


def test_solving_imports_no_torch(no_datasets):
    script = (
        "import sys, core.programs as p; p.solve('Add 1 and 2.'); print('torch' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=store.ROOT, capture_output=True, text=True
    )
    assert done.stdout == "False\n"


def test_a_file_gets_a_line_for_every_entry(showwork, no_datasets, tmp_path):
    text = EXAMPLES[0].text
    entries = [
        {"question": text, "options": ["A)9 sec", "B)40 sec", "C)18 sec"]},
        {"options": ["A)1"]},
        {"Problem": "word " * 600, "options": "a ) 1 , b ) 2"},
        {
            "Problem": text,
            "options": "a ) 18 , b ) 40",
            "correct": "b",
            "linear_formula": "add(40,0)",
        },
    ]
    (file := tmp_path / "mixed.jsonl").write_text("\n".join(map(json.dumps, entries)), "utf-8-sig")
    done = showwork("program", "solve", "--file", file)
    assert done.out == "c\n\na\na\n"
    assert "line 2: skipped" in done.err and "Problem 3 is a blind guess" in done.err


def test_merge_keeps_what_two_of_three_accept(showwork, tmp_path):
    records = json.loads(ProblemSplit.EXAMPLES.path.read_bytes())[:2]
    for k, votes in enumerate([(True, False), (True, True), (False, False)]):
        voted = [r | {"votes": {f"v{k}": vote}} for r, vote in zip(records, votes, strict=True)]
        (tmp_path / f"{k}.json").write_text(json.dumps(voted))
    done = showwork("program", "merge", *tmp_path.glob("*.json"), "--standing")
    assert [record["as_typed"] for record in json.loads(done.out)] == [EXAMPLES[0].text]


def test_evaluate_records_what_solve_answers(showwork, no_datasets):
    done = showwork("evaluate", "programs", "--split", "examples", "--model", "combined")
    run, solver = runs.load_run("programs", "examples", "combined"), Solver()
    assert str(run.accuracy) in done.out
    assert list(run.items["prediction"]) == [solver.solve(p).option.letter for p in EXAMPLES]


def test_all_stages_train_locally_and_are_then_used(showwork, cache, tmp_path, monkeypatch):
    (tmp_path / "mathqa").mkdir()
    records = json.loads(ProblemSplit.EXAMPLES.path.read_bytes())
    (tmp_path / "mathqa/train.json").write_text(json.dumps(records))
    (tmp_path / "mathqa/dev.json").write_text(json.dumps(records[:2]))
    monkeypatch.setenv("SHOWWORK_DATA", str(tmp_path))
    for stage in ("categories", "seq2prog --epochs 2", "seq2prog-cat --epochs 1", "ranker"):
        assert showwork("train", *stage.split()).code == 0
    assert Solver(local=True).fingerprint(ProgramModel.COMBINED) != Solver().fingerprint(
        ProgramModel.COMBINED
    )
    assert store.names("checkpoints") == []
    local = ("program", "solve", EXAMPLES[0].text, "--model", "seq2prog", "--json")
    assert showwork(*local, "--local").out not in ("", showwork(*local).out)


@pytest.mark.parametrize("model", ProgramModel)
def test_the_shipped_runs_are_those_of_the_shipped_models(model):
    run = runs.load_run("programs", "test", model)
    assert run.manifest.data["model"] == Solver().fingerprint(model)
    assert len(run.items) == 2985
    assert run.manifest.scores == pytest.approx(
        {k: s.value for k, s in summary(run.items).items()}, abs=1e-4
    )


@pytest.mark.datasets(*MATHQA)
def test_a_sample_of_the_shipped_runs_is_recomputed():
    if len(sets.problems(ProblemSplit.TRAIN)) != 29_660:
        pytest.skip("the runs were recorded with another copy of the training set")
    solver, sample = Solver(), sets.problems(ProblemSplit.TEST)[::300]
    for model in ProgramModel:
        recorded = runs.load_run("programs", "test", model).items.set_index("id")["prediction"]
        assert [solver.solve(p, model).option.letter for p in sample] == [
            recorded[p.id] for p in sample
        ]


@pytest.mark.datasets("mathqa/dev.json")
def test_the_language_agrees_with_dev():
    scores = check_language(Solver(), ProblemSplit.DEV)
    assert scores["gold value is nearest the correct option"].value >= 0.75
    assert scores["numbers agree with annotated_formula"].value >= 0.99


def test_a_files_table_keeps_warnings_and_is_safe_in_a_spreadsheet(showwork, no_datasets, tmp_path):
    rows = [
        ["ID", "problem"],
        ["=1+1", "Ana tiene 12 manzanas y regala 5. ¿Cuántas le quedan?"],
        ["nan", "How many pears are left?"],
        ["@x", EXAMPLES[1].text.replace(". ", ".\u2028")],
    ]
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    done = showwork("program", "solve", "--file", tmp_path / "t.csv", "--csv")
    spanish, no_number, plain = csv.DictReader(done.out.splitlines())
    assert [row["ID"] for row in (spanish, no_number, plain)] == ["'=1+1", "nan", "'@x"]
    assert "English only" in spanish["note"] and "no numbers" in no_number["note"]
    assert (plain["answer"], plain["note"]) == ("15", "")
    assert "with a warning, which the table's notes give: 2." in done.err


@pytest.mark.parametrize(
    ("command", "record", "cause"),
    [
        ("program solve --file", {"Problem": "word " * 600}, "600 words"),
        ("program solve --model neighbours --file", {"Problem": "How far?"}, "no program could"),
        ("program merge", {"Problem": "Add 1 and 2.", "votes": "yes"}, "'votes' must give"),
        ("evaluate programs --file", {"Problem": "Add 1 and 2."}, "nothing to score"),
    ],
)
def test_a_file_with_no_result_exits_with_the_cause(
    showwork, cache, tmp_path, monkeypatch, command, record, cause
):
    (tmp_path / "mathqa").mkdir()
    training = {"Problem": "add 1 and 2 .", "linear_formula": "add(n0,n1)"}
    (tmp_path / "mathqa/train.json").write_text(json.dumps([training]))
    monkeypatch.setenv("SHOWWORK_DATA", str(tmp_path))
    (tmp_path / "rows.json").write_text(json.dumps([record]))
    done = showwork(*command.split(), tmp_path / "rows.json")
    assert (done.code, done.out) == (2, "")
    assert cause in done.err.splitlines()[-1]
