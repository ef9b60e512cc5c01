import json
import shutil
from dataclasses import replace

import pytest

from core.errors import InputError
from core.programs import ProgramError, execute, parse
from core.programs.datasets import sets
from core.programs.datasets.problems import MathQAProblem, ProblemSplit
from core.programs.language import ProgramStep
from core.programs.models.neighbours import NeighbourIndex
from core.programs.operations import Category
from core.programs.workbench import storage
from core.programs.workbench.annotations import AnnotationStatus, UnsolvableReason
from core.programs.workbench.drafts import Draft, known_problems, operations_for
from core.programs.workbench.work import AnnotationWork
from core.serving import memory
from core.storage import store

EXAMPLES = sets.problems(ProblemSplit.EXAMPLES)
TRAM = EXAMPLES[0]
SOLVED = Draft(TRAM, TRAM.program)


def submitted():
    work = AnnotationWork()
    work.submit(SOLVED, "first", Category.PHYSICS)
    return work


def test_a_category_offers_its_own_operations_and_constants():
    names = {operation.name for operation in operations_for(Category.GEOMETRY)}
    assert {"add", "circle_area"} <= names and "speed" not in names
    assert "const_pi" in Draft(TRAM).arguments(Category.GEOMETRY)
    assert "const_pi" not in Draft(TRAM).arguments(Category.PHYSICS)


def test_results_become_arguments_and_undo_takes_them_back():
    draft = Draft(TRAM).extended(ProgramStep("add", ("n0", "n2")))
    assert draft.arguments(Category.PHYSICS)["#0"] == 270
    assert draft.undone() == Draft(TRAM)
    with pytest.raises(ProgramError, match="larger than"):
        draft.extended(ProgramStep("power", ("#0", "#0")))


@pytest.mark.parametrize(
    ("formula", "passed"),
    [
        (TRAM.formula, [True, True]),
        ("add(n0,n2)", [True, False]),
        ("add(n0,n2)|add(const_12,const_6)", [False, True]),  # the number feeds nothing
    ],
)
def test_the_acceptance_checks(formula, passed):
    draft = Draft(TRAM, parse(formula))
    assert [check.passed for check in draft.checks] == passed
    if not all(passed):
        with pytest.raises(InputError, match="not accepted"):
            AnnotationWork().submit(draft, "", Category.PHYSICS)


def test_a_program_extends_only_to_near_duplicates_that_accept_it():
    found = {d.problem.id: d.accepted for d in SOLVED.near_duplicates(NeighbourIndex(EXAMPLES))}
    assert found == {"examples-12": True, "examples-13": True, "examples-14": False}


def test_extension_follows_the_numbers_to_their_new_places():
    other = MathQAProblem("On day 9 a crate holds 6 pears and 7 figs.", "13", "a", "add(n1,n2)")
    draft = Draft(MathQAProblem("A crate holds 2 pears and 3 figs."), parse("add(n0,n1)"))
    assert [str(d.program) for d in draft.near_duplicates(NeighbourIndex([other]))] == [
        "add(n1,n2)"
    ]


def test_practice_counts_first_attempts_and_requeues_poor_work():
    work = AnnotationWork()
    assert not work.practise(Draft(TRAM, parse("add(n0,n1)")))
    assert not work.practise(SOLVED)
    work.submit(SOLVED, "", Category.PHYSICS)
    assert work.annotations[0].status is AnnotationStatus.QUEUED
    for problem in EXAMPLES[1:5]:
        work.practise(Draft(problem, problem.program))
    work.submit(SOLVED, "", Category.PHYSICS)
    assert (work.score.value, [a.status for a in work.annotations]) == (
        0.8,
        [AnnotationStatus.AWAITING_VOTES],
    )


def test_only_the_example_that_says_so_has_a_wrong_gold_program():
    wrong = set(EXAMPLES) - set(known_problems(lambda id: id.startswith("examples")))
    assert wrong == {p for p in EXAMPLES if "wrong on purpose" in p.rationale} != set()


@pytest.mark.parametrize(
    ("votes", "status"),
    [
        ([True], AnnotationStatus.AWAITING_VOTES),
        ([False], AnnotationStatus.AWAITING_VOTES),
        ([True, False], AnnotationStatus.AWAITING_VOTES),
        ([True, True], AnnotationStatus.STANDS),
        ([True, False, True], AnnotationStatus.STANDS),
        ([False, False], AnnotationStatus.REJECTED),
        ([True, False, False], AnnotationStatus.REJECTED),
        ([True, True, False, False, False], AnnotationStatus.REJECTED),
    ],
)
def test_votes_from_several_files_merge_by_two_of_three(votes, status):
    merged = AnnotationWork()
    for k, vote in enumerate(votes):
        own = submitted()
        own.vote(own.annotations[0], f"validator {k}", vote)
        for _ in range(2):  # the same file twice is still one vote
            assert merged.merge(("votes.json", own.export().encode())).messages() == []
    assert [annotation.status for annotation in merged.annotations] == [status]


def test_the_export_is_mathqa_json_and_comes_back_whole():
    work = submitted()
    work.set_aside(
        MathQAProblem("=2*3*4 <b>next</b>: 1, 4, 9?", "16; 25"), UnsolvableReason.SEQUENCE, "first"
    )
    record, aside = json.loads(work.export())
    assert record["Problem"].startswith("a tram 45 m long is running at 54 km / hr .")
    assert record["options"].startswith("a ) 15 sec , b ) 18 sec")
    assert execute(parse(record["annotated_formula"]), []) == SOLVED.value
    assert (aside["unsolvable"], aside["as_typed"]) == ("sequence", "=2*3*4 <b>next</b>: 1, 4, 9?")
    again = AnnotationWork()
    again.merge(("work.json", work.export().encode()))
    assert again.export() == work.export()


def test_bad_entries_and_changed_votes_are_reported():
    good = json.loads(submitted().export())[0]
    entries = [
        good | {"votes": {"v": True}},
        good | {"linear_formula": "add(n0"},
        7,
        good | {"votes": {"v": False}},
        good | {"linear_formula": "add(n0,n1)"},
    ]
    work = AnnotationWork()
    report = work.merge(("f.json", json.dumps(entries).encode()))
    assert [skipped.line for skipped in report.skipped] == [3]
    assert [note[:20] for note in report.notes] == ["record 2: the progra", "record 4: v voted bo"]
    assert [a.status for a in work.annotations] == [
        AnnotationStatus.AWAITING_VOTES,
        AnnotationStatus.FAILS_CHECKS,
    ]
    with pytest.raises(InputError, match="not valid JSON"):
        work.merge(("cut.json", b"[{"))


def test_importing_problems_again_does_not_queue_those_that_are_done():
    file, work = ("p.csv", b"problem,answer\nAdd 2 and 5.,7\n"), AnnotationWork()
    work.merge(file)
    work.submit(Draft(work.queue[0], parse("add(n0,n1)")), "", Category.GENERAL)
    work.merge(file)
    assert [annotation.status for annotation in work.annotations] == [
        AnnotationStatus.AWAITING_VOTES
    ]


def test_the_desk_keeps_every_change_and_none_that_failed(cache):
    with storage.changing() as work:
        work.practise(SOLVED)
        work.submit(SOLVED, "first", Category.PHYSICS)
    with storage.changing() as work:
        work.vote(work.annotations[0], "second", False)
        work.set_aside(
            MathQAProblem("Next: 1, 4, 9?", ("16", "25")), UnsolvableReason.SEQUENCE, "first"
        )
    with pytest.raises(InputError), storage.changing() as failing:
        failing.clear()
        failing.merge(("cut.json", b"[{"))
    assert len(storage.load().annotations) == 2
    memory.clear()
    assert (storage.load().annotations, storage.load().marks) == (work.annotations, {TRAM.id: True})


def test_a_desk_of_format_1_is_read(cache):
    shutil.copytree(store.ROOT / "tests/formats/programs-desk", cache / storage.ARTEFACT)
    assert storage.load().tally == ["unsolvable: 1", "awaiting votes: 1"]
    assert storage.load().annotations[0].votes == {"second": True}


def below_the_pass_mark():
    work = AnnotationWork(marks={"examples-1": False})
    work.submit(SOLVED, "Bo", Category.PHYSICS)
    return work


@pytest.mark.parametrize("marks", [{}, {"examples-1": False}])
def test_submitting_the_same_work_again_leaves_it_with_its_author(marks):
    work = submitted()
    work.set_aside(EXAMPLES[1], UnsolvableReason.DUPLICATE, "first")
    for name in ("a", "b"):
        work.vote(work.annotations[0], name, True)
    before = work.export()
    work.marks = marks
    work.submit(SOLVED, "second", Category.OTHER)
    work.set_aside(EXAMPLES[1], UnsolvableReason.DUPLICATE, "second")
    assert work.export() == before


def test_a_name_votes_once_however_it_is_typed():
    work = submitted()
    for name in ("José Lee", "josé  lee", " JOSE\u0301 LEE"):
        work.vote(work.annotations[0], name, True)
    assert (work.annotations[0].counted_votes, work.tally) == ([True], ["awaiting votes: 1"])
    other = submitted()
    other.vote(other.annotations[0], "josé lee", False)
    assert "voted both ways" in work.merge(("f.json", other.export().encode())).notes[0]
    assert work.annotations[0].votes == {"josé lee": False}


def test_stored_votes_by_ann_and_ann_are_both_kept_and_count_once(cache):
    twice = replace(submitted().annotations[0], votes={"Ann": True, "ann": True})
    with storage.changing() as work:
        work.merge(("f.json", AnnotationWork([twice]).export().encode()))
    memory.clear()
    assert storage.load().annotations[0].votes == twice.votes
    assert storage.load().tally == ["awaiting votes: 1"]


def test_the_queue_clears_when_its_problem_is_done_in_another_way():
    other = Draft(TRAM, parse("divide(add(n2,n0),multiply(n1,const_0_2778))"))
    work = below_the_pass_mark()
    work.submit(other, "Bo", Category.PHYSICS)
    assert (len(work.annotations), len(work.queue)) == (2, 1)
    work.restart_practice()
    work.submit(other, "Bo", Category.PHYSICS)
    assert (work.queue, work.tally) == ([], ["done again: 1", "awaiting votes: 1"])
    work = AnnotationWork(work.annotations)
    work.remove(work.annotations[1])
    assert work.tally == ["in the queue: 1"]
    work.set_aside(TRAM, UnsolvableReason.DUPLICATE, "Bo")
    assert work.queue == []


def test_the_queue_clears_when_a_file_brings_the_work():
    done = json.loads(submitted().export())[0]
    blank = done | {"linear_formula": "", "annotated_formula": ""}
    work = below_the_pass_mark()
    work.merge(("f.json", json.dumps([done, blank]).encode()))
    assert (work.tally, work.annotations[0].annotator) == (["awaiting votes: 1"], "first")


def test_a_long_name_is_refused():
    work = submitted()
    with pytest.raises(InputError, match="61 characters; 60 fit"):
        work.vote(work.annotations[0], "a" * 61, True)
    with pytest.raises(InputError, match="61 characters; 60 fit"):
        work.submit(SOLVED, "a" * 61, Category.PHYSICS)
