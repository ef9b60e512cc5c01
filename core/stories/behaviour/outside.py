"""The behaviour tests of a model that is a Python object, in a person's own process."""

from collections.abc import Mapping
from fractions import Fraction
from math import nan

from ...data.rows import TableRow
from ...errors import InputError
from ...inspection import predictions
from ...inspection.catalogue import RunKey
from ...inspection.outside.own_models import OutsideModel, Prompt, Reply, ask
from ...inspection.outside.prose import final_number
from ...inspection.outside.readers import Submission, WrittenCandidate, mark_texts
from ...inspection.settings import DecisionRule
from ...progress import Progress, silent
from ...storage import store
from ...storage.runs import CANDIDATE_COLUMNS
from ..algebra.parsing import parse
from ..datasets import sets
from ..datasets.public import Problem
from ..diagnosis.marking import answer_key
from ..diagnosis.outside import EquationReader
from ..diagnosis.working import chosen_beam, story_of
from ..masking import Story
from . import recordings
from .checks import Attempt, run_checks
from .recordings import Recording


def check_behaviour(
    model: OutsideModel,
    dataset: str,
    name: str,
    *,
    limit: int | None = None,
    rule: Mapping[str, str] | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> Recording:
    """Put a set's stories, or the first `limit`, through the five changes with your own model.

    The recording is kept as `name`. `rule` and `replace` are as in `inspection.import_run`.
    """
    problems, reader = sets.problems(dataset)[:limit], EquationReader(dataset)
    settings = predictions.read_import_rule(reader, rule or {})
    predictions.check_name(RunKey("stories", dataset, name), replace=True)
    if store.exists(recordings.artefact_name(dataset, name)) and not replace:
        raise InputError(f"You have behaviour tests {name!r} already. Add replace=True.")

    stories, unread = {}, {}
    for done, problem in enumerate(problems, 1):

        def attempt(story: Story, id: str = problem.id) -> Attempt:
            asked = Problem(id, story.text, Fraction(0))  # only the model's own answer matters
            return _attempt(asked, ask(model, Prompt(id, story.text)), reader, settings)

        story = story_of(problem)
        if story:
            stories[problem.id] = run_checks(story, attempt, problem.answer, problem.equation)
        else:
            unread[problem.id] = "The story is too long, or has no numbers."
        progress(f"Testing {name} on {dataset}", done, len(problems))
    details = {"filter": settings["filter"], "unread": unread, "imported": type(model).__name__}
    details["for_syllabus"] = True  # as `story_of` reads a story
    recording = Recording(dataset, name, store.Manifest("evaluate behaviour", details), stories)
    recordings.save(recording)
    return recording


def _attempt(problem: Problem, reply: Reply, reader: EquationReader, rule: DecisionRule) -> Attempt:
    """A reply's answer, found as in an imported run, with the equation that gives it."""
    written = [WrittenCandidate(str(each), nan, TableRow(0, {})) for each in reply.candidates]
    worked = reader.work_out_for(problem, Submission(problem.id, written), rule)
    columns = (*CANDIDATE_COLUMNS, *reader.candidate_columns)
    chosen = chosen_beam([dict(zip(columns, row, strict=True)) for row in worked.rows])

    stated = "" if reply.answer is None else str(reply.answer)
    if not stated and not written:
        stated = final_number(reply.output).text
    [mark] = mark_texts(answer_key([problem]), [problem.id], [stated])
    final = mark or worked.prediction
    answer = Fraction(final.label) if final else None
    equation = parse(chosen["label"]) if chosen and Fraction(chosen["value"]) == answer else None
    confidence = nan if reply.confidence is None else reply.confidence
    return Attempt(problem.text, equation, answer, confidence)
