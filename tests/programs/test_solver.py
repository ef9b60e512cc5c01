import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.errors import ArtefactError, DataError
from core.programs import parse, solve
from core.programs.datasets import sets
from core.programs.datasets.problems import MathQAProblem, ProblemSplit
from core.programs.models.categories import CategoryExtractor
from core.programs.models.neighbours import NeighbourIndex
from core.programs.models.signals import NAMES
from core.programs.operations import Category
from core.programs.solution import ProgramModel, ProgramVerdict, ProposedProgram
from core.programs.solver import Solver
from core.programs.text import read
from core.programs.training.ngrams import fit_extractor
from core.programs.training.ranker import RankingData, fit_weights
from core.serving import memory
from core.storage import store

EXAMPLES = sets.problems(ProblemSplit.EXAMPLES)
TRAM = EXAMPLES[0]


def decided(options, *programs):
    proposals = [ProposedProgram(parse(text), -0.5 * k) for k, text in enumerate(programs)]
    problem = MathQAProblem("Use 6 and 3.", options)
    return Solver().decide(problem, ProgramModel.SEQ2PROG, {ProgramModel.SEQ2PROG: proposals})


def test_the_most_hits_decide_the_category():
    extractor = CategoryExtractor(
        {"N %": Category.GAIN, "speed": Category.PHYSICS, "km": Category.PHYSICS}
    )
    found = extractor.categorise(read("Its speed rose 5% in 3 km."))
    assert found.category is Category.PHYSICS
    assert found.hits == {Category.PHYSICS: ("speed", "km"), Category.GAIN: ("N %",)}
    assert extractor.categorise(read("Nothing here.")).category is Category.OTHER


def test_the_chosen_ngrams_are_the_telling_ones():
    problems = [
        MathQAProblem(f"{name} {word}", category=category)
        for word, category in (("profit", Category.GAIN), ("radius", Category.GEOMETRY))
        for name in ("our", "your", "her", "his")
    ]
    assert fit_extractor(problems).lists == {"profit": Category.GAIN, "radius": Category.GEOMETRY}


def test_neighbours_rank_by_wording_whatever_the_numbers():
    found = NeighbourIndex(EXAMPLES).search(read(TRAM.text.replace("45", "70")), 4)
    assert (found[0].problem, found[0].same_wording) == (TRAM, True)
    assert found[0].similarity == pytest.approx(1)
    assert {n.problem.id for n in found[1:]} == {"examples-12", "examples-13", "examples-14"}


def test_every_candidate_gets_its_verdict():
    solution = decided(
        "2; 18; 50",
        *("add(n0,n1)", "add(n1,n0)", "divide(n0,n1)", "multiply(n0,n1)"),
        *("subtract(n1,const_1)", "inverse(subtract(n0,n0))"),
    )
    assert [c.verdict for c in solution.candidates] == [
        *(
            ProgramVerdict.NO_MATCH,
            ProgramVerdict.CHOSEN,
            ProgramVerdict.OUTRANKED,
            ProgramVerdict.AGREES,
            ProgramVerdict.FAILED,
        )
    ]
    assert (solution.option.letter, solution.guess) == ("a", False)


def test_a_close_and_unambiguous_match_is_preferred():
    assert decided("9.05; 18", "add(n0,n1)", "multiply(n0,n1)").option.letter == "b"
    assert decided("9; 9.01; 18", "add(n0,n1)", "multiply(n0,n1)").option.letter == "c"


def test_without_a_match_the_pick_is_called_a_guess():
    for solution in (decided("10; 70", "add(n0,n1)"), solve(TRAM.text, "987654.3; 876543.2")):
        assert solution.guess and solution.option and "guess" in solution.notes[-1]
    assert decided("north; none of these", "add(n0,n1)").option.letter == "b"
    assert decided("1; 2", "inverse(subtract(n0,n0))").guess


def test_the_ranker_learns_the_signal_that_tells():
    rng, lists = np.random.default_rng(0), RankingData()
    for _ in range(200):
        rows = rng.normal(size=(5, len(NAMES))).astype(np.float32)
        lists.signals.append(rows)
        lists.right.append(rows[:, 3] == rows[:, 3].max())
    assert np.abs(fit_weights(lists)).argmax() == 3


@pytest.mark.parametrize("model", ["combined", "seq2prog", "seq2prog-cat"])
def test_the_shipped_models_solve_typed_english(no_datasets, model):
    assert solve(TRAM.text, TRAM.written_options, model).option.letter == "b"
    assert solve(EXAMPLES[1].text, model=model).value == 15


def test_without_the_training_set(no_datasets):
    solution = solve(TRAM.text)
    assert "only the shipped models" in solution.notes[0]
    assert sum(solution.chosen.signals.values()) == pytest.approx(solution.chosen.score)
    with pytest.raises(DataError, match="data fetch mathqa"):
        solve(TRAM.text, model="neighbours")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("How many pears are left?", "no numbers"),
        ("Ana tiene 12 manzanas y regala 5. ¿Cuántas le quedan?", "English only"),
        ("Round 7.46 to the nearest tenth.", "Low confidence"),
    ],
)
def test_a_problem_outside_the_models_gets_a_warning(no_datasets, text, warning):
    assert any(warning in note for note in solve(text).notes)


def test_visitors_at_once_get_their_own_answers_from_one_model(no_datasets, monkeypatch):
    loads, load = [], store.load
    monkeypatch.setattr(store, "load", lambda name, **k: loads.append(name) or load(name, **k))
    memory.clear()
    solver = Solver()
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(solver.solve, EXAMPLES[:4]))
    assert len(loads) == len(set(loads)) == 4
    assert together == [solver.solve(problem) for problem in EXAMPLES[:4]]


@pytest.mark.parametrize("content", [b"\0" * 99, b"version https://git-lfs.github.com/spec/v1\n"])
def test_damaged_weights_are_named_with_their_cure(tmp_path, monkeypatch, content):
    shutil.copytree(store.SHIPPED / "programs" / "seq2prog", tmp_path / "programs" / "seq2prog")
    monkeypatch.setattr(store, "SHIPPED", tmp_path)
    next(tmp_path.rglob("*.safetensors")).write_bytes(content)
    with pytest.raises(ArtefactError, match=r"weights\..*safetensors.*train seq2prog"):
        Solver().solve(TRAM, ProgramModel.SEQ2PROG)


def test_equal_options_are_called_a_tie():
    assert "tie: options a, c are" in decided("9; 18; 9.0", "add(n0,n1)").notes[0]
    assert decided("9; 18; 18", "add(n0,n1)").notes == ()
