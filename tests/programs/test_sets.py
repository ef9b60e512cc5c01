import csv
import json
import shutil

import pytest

from core import jobs
from core.errors import InputError
from core.programs import tasks
from core.programs.datasets import sets
from core.programs.datasets.files import read_sheet
from core.programs.datasets.problems import ProblemSplit
from core.programs.workbench.annotations import AnnotationStatus
from core.programs.workbench.work import AnnotationWork
from core.storage import runs, store, workspace

pytestmark = pytest.mark.usefixtures("no_datasets")

FORMATS = store.ROOT / "tests" / "formats"
TRAM, KILN = (problem.text for problem in sets.problems(ProblemSplit.EXAMPLES)[:2])
TABLE = f"""ID,problem,options,answer
w,{TRAM},9; 18; 40,b
x,,1; 2,a
y,{KILN},,99
z,{KILN},15; 20,
"""


def sheet(content=TABLE):
    return read_sheet(("t.csv", content.encode()))


def test_the_job_answers_every_row_and_records_those_with_answers():
    sets.STORE.save("mine", sheet())
    outcome = tasks.solve(jobs.JobContext(), dataset="mine", model="combined")
    assert outcome.files["answers.txt"] == b"b\n\n15\na\n"
    rows = csv.DictReader(outcome.files["answers.csv"].decode("utf-8-sig").splitlines())
    assert [row["ID"] + row["right"] for row in rows] == ["wyes", "x", "yno", "z"]
    items = runs.load_run("programs", "mine", "combined").items
    assert items[["id", "answer", "prediction", "correct"]].to_numpy().tolist() == [
        ["mine-0", "b", "b", True],
        ["mine-2", "99", "15", False],
    ]


def test_the_command_line_gives_the_same(showwork, tmp_path):
    (file := tmp_path / "t.csv").write_text(TABLE)
    done = showwork("program", "solve", "--file", file)
    assert done.out == "b\n\n15\na\n" and "line 3: skipped" in done.err
    done = showwork("evaluate", "programs", "--file", file, "--set", "mine", "--model", "combined")
    assert done.code == 0 and runs.load_run("programs", "mine", "combined").accuracy.right == 1


def test_a_changed_set_loses_its_runs_and_an_unchanged_one_keeps_them():
    sets.STORE.save("mine", sheet())
    tasks.solve(jobs.JobContext(), dataset="mine", model="seq2prog")
    sets.STORE.save("mine", sheet())
    assert store.names("runs/programs/mine") == ["runs/programs/mine/seq2prog"]
    sets.STORE.save("mine", sheet("problem\nAdd 1 and 2."))
    assert store.names("runs/programs/mine") == []
    assert [problem.text for problem in sets.problems("mine")] == ["Add 1 and 2."]


def test_two_owners_of_one_name_see_their_own(tmp_path):
    for owner in ("1", "2"):
        with workspace.using(workspace.of_visitor(owner)):
            sets.STORE.save("mine", sheet(f"problem\nAdd 7 and {owner}."))
            assert sets.problems("mine")[0].text == f"Add 7 and {owner}."
    with pytest.raises(InputError, match="no set of problems called 'mine'"):
        sets.problems("mine")


@pytest.mark.parametrize("name", ["test", "Typed", "../x", "a/b", ""])
def test_a_set_cannot_take_a_built_in_or_unsafe_name(name):
    with pytest.raises(InputError, match="name"):
        sets.STORE.save(name, sheet())


def test_a_long_list_read_in_pieces_is_the_same(monkeypatch, tmp_path):
    records = json.loads(ProblemSplit.EXAMPLES.path.read_bytes())
    records[3]["Problem"] += ' }, {"Problem": 4'
    (tmp_path / "mathqa").mkdir()
    (tmp_path / "mathqa/dev.json").write_text(json.dumps(records))
    monkeypatch.setenv("SHOWWORK_DATA", str(tmp_path))
    monkeypatch.setattr(sets, "_PIECE", 100)
    assert [(p.id, p.text) for p in sets.problems("dev")] == [
        (f"dev-{k}", record["Problem"]) for k, record in enumerate(records)
    ]


def test_a_set_of_format_1_opens(cache):
    shutil.copytree(FORMATS / "programs-set", cache / "datasets/programs/kept")
    assert [item.label for item in sets.STORE.load("kept").items] == list("wxyz")
    assert [p.answer and p.answer.value for p in sets.problems("kept")] == [18, 99, None]
    assert sets.STORE.holds("kept", sheet())  # so bringing its file again replaces nothing


def test_work_of_format_1_opens_and_a_newer_format_is_refused():
    work, content = AnnotationWork(), (FORMATS / "programs-work.json").read_bytes()
    assert work.merge(("work.json", content)).messages() == []
    assert [a.status for a in work.annotations] == [
        AnnotationStatus.STANDS,
        AnnotationStatus.AWAITING_VOTES,
    ]
    assert json.loads(work.export()) == json.loads(content)
    with pytest.raises(InputError, match="has format 2"):
        work.merge(("work.json", content.replace(b'"format_version": 1', b'"format_version": 2')))


def test_a_wrong_answer_without_options_gets_a_true_cause():
    from core.programs.diagnosis.causes import examine

    sets.STORE.save("mine", sheet(f"problem,answer\n{KILN},126\n{KILN},7654321\n{KILN},15"))
    tasks.solve(jobs.JobContext(), dataset="mine", model="combined")
    cases = examine(runs.load_run("programs", "mine", "combined"), sets.problems("mine"))
    assert list(cases.table["answer"]) == ["126", "7654321", "15"]
    assert list(cases.table["cause"]) == ["wrong-operation", "not-proposed", ""]
