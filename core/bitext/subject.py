"""Retrieval in parallel text as a `Subject`: all that the rest of the product knows of it."""

from ..inspection.cases import Cases
from ..inspection.columns import slice_columns
from ..inspection.marking import AnswerKey
from ..inspection.outside.readers import CandidateReader
from ..inspection.results import Published
from ..links import PageLink
from ..progress import Progress, silent
from ..storage.names import model_of
from ..storage.runs import Run
from ..subjects import REGISTRY, Subject
from . import evaluation
from .datasets import own_sets, sets
from .diagnosis import causes, marking, outside, overlap
from .models import catalogue, validation

_CONTEST = "a solution to task 2 of Bulgaria's 2026 national AI final"
_ITS_SPLIT = "the contest's own, which adds Bible verses"
_PUBLISHED = {
    "test": [
        Published("IBM Model 1 with four signals", "0.924", _CONTEST, _ITS_SPLIT, "classic"),
        Published("MiniLM, cosine", "0.346", _CONTEST, _ITS_SPLIT, "minilm"),
    ],
}


class BitextSubject(Subject):
    """Parallel text, for the store, the jobs and the inspection pages."""

    name = "bitext"
    sets = sets.STORE
    models = catalogue.STORE
    prediction_format = "a candidate's number (from 0) or its text"
    first_sets = ("test-pool", "test", "test-hard")
    first_models = ("subword", "classic")
    answers_are_sentences = True

    def evaluate(self, model: str, dataset: str, progress: Progress = silent) -> Run:
        tasks = [(dataset, sets.task(dataset))]
        [result] = evaluation.evaluate(self.models.load(model, progress), model, tasks, progress)
        return result.run

    def examine(self, run: Run) -> Cases:
        return causes.examine(run, sets.task(run.dataset))

    def answer_key(self, dataset: str) -> AnswerKey:
        return marking.answer_key(sets.task(dataset))

    def candidate_reader(self, dataset: str) -> CandidateReader:
        return outside.RankingReader(sets.task(dataset))

    def set_columns(self, dataset: str) -> dict[str, dict[str, str]]:
        columns, _ = slice_columns(own_sets.further_columns(dataset))
        return {
            name: {str(place): value for place, value in enumerate(values)}
            for name, values in columns.items()
        }

    def try_out(self, model: str) -> None:
        validation.try_out(model)

    def fingerprint_key(self, dataset: str) -> str:
        return "pairs"

    def trained_on(self, run: Run) -> int:
        return overlap.trained_on(run)

    def published(self, dataset: str) -> list[Published]:
        return _PUBLISHED.get(dataset, [])

    def case_link(self, cases: Cases, id: str) -> PageLink | None:
        model = model_of(cases.run.model)
        if model not in self.models.names():  # its run is here, and its weights are not
            return None
        query = {"model": model, "benchmark": cases.run.dataset, "query": id}
        return PageLink("retrieval", "Open in Retrieval", query)

    def run_link(self, dataset: str, run: str) -> PageLink:
        if run.endswith(REGISTRY[self.name].other_runs["corpora"]):
            tool = "dictionary" if run.startswith("dictionary") else "check"
            return PageLink("corpus", "Corpus", {"tool": tool, "corpus": dataset})
        return super().run_link(dataset, run)

    def worksheet_topic(self, cases: Cases) -> str:
        return cases.heading  # the language of the queries


SUBJECT = BitextSubject()
