"""Word problems as a `Subject`: all that the rest of the product knows of them."""

from ..inspection.cases import Cases
from ..inspection.marking import AnswerKey
from ..inspection.outside.readers import CandidateReader
from ..inspection.results import Published
from ..links import PageLink
from ..progress import Progress, silent
from ..storage.names import model_of
from ..storage.runs import Run
from ..subjects import REGISTRY, Subject
from . import evaluation
from .datasets import sets
from .diagnosis import causes, marking, outside, overlap
from .models import catalogue, validation

_CONTEST = "a solution to the 2025 Indonesian IOAI selection task"
_FOLDS = "folds of 148 SVAMP stories"
_STANDARD = "standard protocol, with no filter or generated stories"
_PUBLISHED = {
    "svamp-held-out": [
        Published("flan-t5-base with filter", "0.66 to 0.72", _CONTEST, _FOLDS, "base"),
        Published("flan-t5-small with filter", "0.588", _CONTEST, _FOLDS, "small"),
        Published("TF-IDF with filter", "0.268", _CONTEST, _FOLDS, "tfidf"),
        Published("Most frequent template", "0.124", _CONTEST, _FOLDS),
        Published("flan-t5-base asked for the number", "0.053", _CONTEST, _FOLDS),
    ],
    "svamp-all": [
        Published("ATHENA-large", "0.548", _STANDARD),
        Published("DeductReasoner", "0.473", _STANDARD),
        Published("Graph2Tree", "0.438", _STANDARD),
    ],
}


class StorySubject(Subject):
    """Word problems, as the rest of the product sees them."""

    name = "stories"
    sets = sets.STORE
    models = catalogue.STORE
    prediction_format = "a number"
    first_sets = ("examples", "yardstick", "svamp-held-out", "svamp-all")
    first_models = ("base", "small")

    def evaluate(self, model: str, dataset: str, progress: Progress = silent) -> Run:
        return evaluation.record(model, dataset, progress=progress)

    def examine(self, run: Run) -> Cases:
        return causes.examine(run, sets.problems(run.dataset))

    def answer_key(self, dataset: str) -> AnswerKey:
        return marking.answer_key(sets.problems(dataset))

    def candidate_reader(self, dataset: str) -> CandidateReader:
        return outside.EquationReader(dataset)

    def set_columns(self, dataset: str) -> dict[str, dict[str, str]]:
        return sets.slices(dataset)

    def try_out(self, model: str) -> None:
        validation.try_out(model)

    def trained_on(self, run: Run) -> int:
        return overlap.trained_on(run)

    def published(self, dataset: str) -> list[Published]:
        return _PUBLISHED.get(dataset, [])

    def case_link(self, cases: Cases, id: str) -> PageLink:
        query = {"story": cases.table.at[id, "text"]}
        model = model_of(cases.run.model)
        if model in self.models.names():
            query["solver_model"] = model
        if cases.replay:
            query["filter"] = cases.replay.recorded["filter"]
        return PageLink("solver", "Open in the Solver", query)

    def run_link(self, dataset: str, run: str) -> PageLink:
        if run.endswith(REGISTRY[self.name].other_runs["behaviour"]):
            query = {"set": dataset, "solver_model": model_of(run)}
            return PageLink("behaviour", "Behaviour", query)
        return super().run_link(dataset, run)


SUBJECT = StorySubject()
