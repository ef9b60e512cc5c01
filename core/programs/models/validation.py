"""Whether a MathQA part from a file works: it is compared with the shipped one, and then used."""

from ...storage.model_checks import are_finite, require, require_base_model
from ..datasets.problems import MathQAProblem
from ..solution import ProgramModel
from ..solver import NETWORKS, Solver
from . import catalogue
from .ranking import Ranker
from .seq2prog import Seq2Prog

_PROBLEM = MathQAProblem(
    "Ana has 12 pens and 30 pencils, and gives 5 of them away. How many has she left?",
    ("7", "25", "37", "42", "47"),
)


def try_out(name: str) -> None:
    """Raise an error unless the stored part `name`, such as `ranker.local`, can solve a problem."""
    require_base_model(catalogue.STORE.manifest(name), [None])
    part = catalogue.STORE.build(name)
    shipped = catalogue.STORE.load(name.removesuffix(catalogue.LOCAL))
    if isinstance(part, Ranker | Seq2Prog) and isinstance(shipped, Ranker | Seq2Prog):
        require(part.weights.keys() == shipped.weights.keys())
        require(are_finite(part.weights.values()))
    if isinstance(part, Seq2Prog) and isinstance(shipped, Seq2Prog):
        require(len(part.weights["encoder.embedding.weight"]) == len(part.vocabulary.words))
        require(part.vocabulary.operations.items() <= shipped.vocabulary.operations.items())
    solver = Solver(local=True)
    solver.decide(
        _PROBLEM, ProgramModel.COMBINED, solver.propose(_PROBLEM.reading, NETWORKS, beams=5)
    )
