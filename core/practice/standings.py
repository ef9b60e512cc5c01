"""The table of a contest: its baselines, and this person's submissions among them."""

from collections.abc import Mapping
from dataclasses import dataclass

from .. import model_names
from ..inspection import catalogue
from ..inspection.comparison import outcomes
from ..scores import Accuracy
from ..storage import store
from ..stories.datasets import sets as story_sets
from . import files, submissions
from .contests import WORD_PROBLEMS, PracticeContest
from .submissions import MarkedSubmission


@dataclass(frozen=True)
class Standing:
    """One row of the table."""

    title: str
    accuracy: Accuracy
    is_yours: bool = False
    is_current: bool = False  # it is the submission that was just marked


def standings(contest: PracticeContest, current: MarkedSubmission | None = None) -> list[Standing]:
    """The baselines, the submissions that were kept, and the `current` one, with the best first."""
    rows = [Standing(title, score) for title, score in _simple_baselines(contest).items()]
    for key in catalogue.runs(contest.task.subject):
        if key.dataset != contest.dataset:
            continue
        run = outcomes(key)
        is_current = current is not None and run.manifest.data == current.run.manifest.data
        if key.model in contest.models:
            rows.append(Standing(model_names.title(key.subject, key.model), run.accuracy))
        elif submissions.is_submission(run) and not is_current:
            rows.append(Standing(key.model, run.accuracy, is_yours=True))
    if current:
        score = current.run.accuracy
        rows.append(Standing(current.report.name, score, is_yours=True, is_current=True))
    return sorted(rows, key=lambda row: -row.accuracy.value)


def measure_baselines(contest: PracticeContest) -> dict[str, Accuracy]:
    """Score the sample submission, and the baselines that are quick to train, by their titles."""
    sample = contest.files()[files.SAMPLE]
    marked = submissions.mark(contest, (sample.name, sample.content()))
    scores = {"The sample submission": marked.run.accuracy}
    if contest.task is WORD_PROBLEMS:
        from ..stories.models.baselines import trained_on  # it imports scikit-learn, which is slow

        test = story_sets.problems(contest.dataset)
        for title, score in trained_on(files.training_stories(contest.dataset), test).items():
            scores[title[0].upper() + title[1:]] = score
    return scores


def ship_baselines(contest: PracticeContest, scores: Mapping[str, Accuracy]) -> None:
    """Record what `measure_baselines` gave, so that the page has no need to train anything."""
    counts = {title: (score.right, score.total) for title, score in scores.items()}
    manifest = store.Manifest("evaluate practice --ship", scores=counts)
    store.save(f"practice/{contest.name}", manifest, {}, ship=True)


def _simple_baselines(contest: PracticeContest) -> dict[str, Accuracy]:
    manifest = store.describe(f"practice/{contest.name}", rebuild="evaluate practice --ship")
    return {title: Accuracy(*counts) for title, counts in manifest.scores.items()}
