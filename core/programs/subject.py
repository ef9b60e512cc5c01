"""MathQA as a `Subject`: all that the rest of the product knows of it."""

from ..inspection.cases import Cases
from ..inspection.marking import AnswerKey
from ..inspection.outside.readers import CandidateReader
from ..inspection.results import Published
from ..links import PageLink
from ..progress import Progress, silent
from ..storage import store
from ..storage.artefacts import OwnArtefact
from ..storage.names import model_of
from ..storage.runs import Run
from ..subjects import Subject
from . import evaluation
from .datasets import sets
from .diagnosis import causes, marking, outside, overlap
from .models import catalogue, validation
from .solution import ProgramModel
from .solver import load


class ProgramSubject(Subject):
    """Multiple-choice problems that are solved with operation programs."""

    name = "programs"
    sets = sets.STORE
    models: catalogue.PartStore = catalogue.STORE
    prediction_format = "an option's letter, or a number where there are no options"
    first_sets = ("examples", "test", "challenge")
    first_models = ("combined", "seq2prog-cat", "seq2prog")
    cases_megabytes = 20

    def evaluate(self, model: str, dataset: str, progress: Progress = silent) -> Run:
        solver, chosen = load(model)
        [run] = evaluation.evaluate(solver, dataset, [chosen], progress=progress)
        return run

    def examine(self, run: Run) -> Cases:
        return causes.examine(run, sets.problems(run.dataset))

    def answer_key(self, dataset: str) -> AnswerKey:
        return marking.answer_key(sets.problems(dataset))

    def candidate_reader(self, dataset: str) -> CandidateReader:
        return outside.ProgramReader(dataset)

    def set_columns(self, dataset: str) -> dict[str, dict[str, str]]:
        return sets.slices(dataset)

    def try_out(self, model: str) -> None:
        validation.try_out(model)

    def trained_on(self, run: Run) -> int:
        return overlap.trained_on(run)

    def published(self, dataset: str) -> list[Published]:
        return [
            Published(str(model), f"{figure:.3f}", "Amini et al., 2019", model=str(model))
            for (split, model), figure in evaluation.PUBLISHED.items()
            if split == dataset
        ]

    def case_link(self, cases: Cases, id: str) -> PageLink:
        query = {"problem": id}  # a problem's id names its set
        model = model_of(cases.run.model)
        if model in list(ProgramModel):
            is_own = evaluation.uses_own_parts(cases.run.manifest) and self.models.own_parts(
                ProgramModel(model)
            )
            query["model"] = model + catalogue.LOCAL if is_own else model
        return PageLink("programs", "Open in Programs", query)

    def is_made_with(self, run: OwnArtefact, model: str) -> bool:
        """A person's own model is one part of the solver, and every `--local` run may use it."""
        manifest = store.describe_if_readable(run.path)
        return manifest is not None and evaluation.uses_own_parts(manifest)


SUBJECT = ProgramSubject()
