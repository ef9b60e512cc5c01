"""Solving a person's own set, as a job."""

from .. import jobs
from ..data.exports import for_download
from ..links import PageLink, to_errors
from ..storage import artefacts
from ..storage.runs import save_run
from .datasets import sets
from .datasets.batches import ProblemAnswer, answer_sheet
from .datasets.problems import MathQAProblem
from .evaluation import evaluate, summary
from .models import catalogue
from .solution import ProgramSolution
from .solver import load

_SHOWN = ("right option", "right answer", "seen wording", "new wording")


@jobs.task("programs.tasks:solve")
def solve(work: jobs.JobContext, *, dataset: str, model: str) -> jobs.JobResult:
    """Answer every row, and record a run on the problems that have an answer."""
    solver, chosen = load(model)
    own_parts = catalogue.STORE.own_parts(chosen) if solver.local else []
    check_unchanged = artefacts.watch(
        sets.STORE.path(dataset), *map(catalogue.STORE.path, own_parts)
    )
    sheet = sets.STORE.load(dataset)
    problems = sheet.problems
    known: dict[str, ProblemAnswer] = {}
    scores = {}
    first = {"problem": problems[0].id}
    links = [
        PageLink("programs", "Step through them", first | {"model": model}),
        PageLink("workbench", "Annotate them", first),
    ]

    def keep(problem: MathQAProblem, solution: ProgramSolution) -> None:
        known[problem.id] = ProblemAnswer.of(problem, solution)
        work.progress("Solving", len(known), len(problems))

    if any(problem.answer for problem in problems):
        [run] = evaluate(solver, dataset, [chosen], observe=keep)
        check_unchanged()
        save_run(run)
        found = summary(run.items)
        scores = {name.capitalize(): str(found[name]) for name in _SHOWN if name in found}
        links.insert(0, to_errors(run.subject, dataset, model))
    answers = answer_sheet(solver, sheet, chosen, progress=work.progress, known=known)
    files = {"answers.csv": for_download(answers.csv()), "answers.txt": answers.lines().encode()}
    return jobs.JobResult(answers.summary, scores, answers.notes, files, links)
