"""Solving a person's own set of stories, and training on it, as a job or as a command."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .. import jobs
from ..data.exports import for_download
from ..errors import InputError
from ..jobs import JobContext, JobResult
from ..links import PageLink, to_errors
from ..storage import artefacts, store
from ..storage.runs import Run, save_run
from .datasets import sets
from .datasets.batches import answer_to, answers_csv, worked_answers_csv
from .datasets.public import Problem
from .diagnosis.overlap import TAUGHT, count_seen
from .evaluation import Recorder, summary
from .filters import Filter
from .masking import mask
from .models import catalogue
from .models.proposals import Model
from .solution import Solution
from .solver import solve_each
from .training.examples import TrainingExample, examples_fingerprint, training_example
from .training.folds import tested_parts, wording
from .training.learners import Learner, learner_for

HELD_OUT = 0.2
WORKED_ANSWERS = "working.csv"  # the file of a solved set that the page also shows
MIN_CALIBRATION = 50  # with fewer tested stories, five weights would be fitted to noise


@jobs.task("stories.tasks:solve")
def solve(work: JobContext, *, dataset: str, model: str, filter: str = "auto") -> JobResult:
    """Answer every row, and record a run on those whose answers are known."""
    check_inputs = artefacts.watch(sets.STORE.path(dataset), catalogue.STORE.path(model))
    rows, known = sets.STORE.load(dataset), {p.id: p for p in sets.problems(dataset)}
    loaded, recorder = catalogue.load_model(model, work.progress), Recorder(dataset, Filter(filter))
    answers = []
    for row, result in zip(rows, solve_each((r.text for r in rows), loaded, filter), strict=True):
        answers.append(answer_to(row, result))
        if row.key in known:
            recorder.add(known[row.key], result)
        work.progress("Solving", len(answers), len(rows))
    files = {
        "submission.csv": answers_csv(answers, submission=True).encode(),
        "answers.csv": answers_csv(answers, submission=False).encode(),
        WORKED_ANSWERS: for_download(worked_answers_csv(rows, answers)),
    }
    notes = [answer.remark for answer in answers if answer.remark]
    values = [answer.value for answer in answers if answer.value is not None]
    message = [f"Answered {len(values):,} of {len(rows):,} rows."]
    changed = len(rows) - sum(value.denominator == 1 for value in values)
    if changed:
        message.append(
            f"submission.csv has whole numbers, and 0 for no answer, which changes {changed:,} of "
            "its rows; answers.csv has them as they are."
        )
    if not known:
        return JobResult(" ".join(message), notes=notes, files=files)
    command = f"evaluate stories --model {model} --set {dataset} --filter {filter}"
    check_inputs()
    run = recorder.run(model, model, command, loaded.profile)
    label = save_run(run).name
    message.append(contamination(model, list(known.values())))
    return JobResult(
        " ".join(message).strip(),
        _scores(run),
        notes,
        files,
        [to_errors(run.subject, dataset, label)],
    )


@jobs.task("stories.tasks:train")
def train(
    work: JobContext,
    *,
    dataset: str,
    name: str,
    kind: str = "tfidf",
    plain: bool = False,
    held_out: float = HELD_OUT,
    folds: int = 0,
    epochs: int | None = None,
    filter: str = "auto",
    device: str = "auto",
    replaces: str | None = None,
) -> JobResult:
    """Train the model `name`, and record a run on stories that it had not seen.

    With `folds`, each story is solved by a model of the other folds, and the model that is kept
    learns from them all. Otherwise it is the one that was tested on the `held_out` share.
    `replaces` is the `store.identity` of the name when its owner agreed to replace what it held.
    """
    from .training.calibration import fit_confidence
    from .training.pipeline import discard_checkpoints

    catalogue.STORE.check_name(name)
    with catalogue.STORE.claim(name, replaces):
        check_set, problems = artefacts.watch(sets.STORE.path(dataset)), sets.problems(dataset)
        learner = learner_for(kind, plain=plain, epochs=epochs, device=device)
        parts = tested_parts(problems, held_out, folds)
        examples, notes = _training_examples(dataset, learner, work)
        test = _Test(Recorder(dataset, Filter(filter)))
        for number, part in enumerate(parts if folds else (), 1):
            learnt = learner.fit(f"{name}/fold-{number}-of-{folds}", _without(examples, part), work)
            test.solve(learnt.model(name, work), part, f"Testing fold {number} of {folds}", work)
        taught = _without(examples, parts[0] if parts and not folds else ())
        learnt = learner.fit(name, taught, work)
        if parts and not folds:
            test.solve(learnt.model(name, work), parts[0], "Testing on the held-out part", work)

        calibration = fit_confidence(test.solved) if len(test.solved) >= MIN_CALIBRATION else []
        flags = _flags(held_out, folds, epochs, plain=plain)
        command = f"train stories --set {dataset} --model {kind} --name {name} {flags}"
        command += f" --filter {filter}"
        label = "out-of-fold" if folds else "held-out"
        manifest = store.Manifest(
            command,
            learnt.settings | {"calibration": calibration or learnt.settings["calibration"]},
            data={"lessons": examples_fingerprint(taught)},
            base_model=learner.base_model,
            scores={label: str(test.recorder.accuracy)} if parts else {},
        )
        wordings = store.pack_json(sorted({wording(example.story.text) for example in taught}))
        catalogue.STORE.save(name, manifest, learnt.files | {TAUGHT: wordings})

        message = [f"{name} has learnt from {len(taught):,} stories."]
        if notes:
            message.append(
                f"Not learnt from, for want of an equation: {len(notes):,} (see the notes)."
            )
        links, scores = [PageLink("solver", "Try it in the Solver", {"solver_model": name})], {}
        if parts:
            profile = catalogue.profile_from(name, learnt.settings)
            run = test.recorder.run(name, f"{name}.{label}", command, profile)
            scores = _scores(run)
            message.append(
                "For the scores, each story was solved by a model that had not seen its fold."
                if folds
                else f"The scores are on {len(parts[0]):,} others, which were held out."
            )
            try:
                check_set()
            except InputError:  # the model is still worth its hours of training
                message.append(f"{dataset} has since been replaced or deleted, so no run is kept.")
            else:
                save_run(run)
                links.insert(0, to_errors(run.subject, dataset, run.model))
        discard_checkpoints(name)
        return JobResult(" ".join(message), scores, notes, links=links)


def _flags(held_out: float, folds: int, epochs: int | None, *, plain: bool) -> str:
    flags = f"--folds {folds}" if folds else f"--held-out {held_out:g}"
    if plain:
        flags += " --plain"
    if epochs:
        flags += f" --epochs {epochs}"
    return flags


def contamination(model: str, problems: Sequence[Problem]) -> str:
    """A warning if the model was trained on some of these stories, or else ""."""
    seen = count_seen(model, problems)
    if not seen:
        return ""
    return f"{model} was trained on {seen:,} of these stories, so the scores flatter it."


@dataclass
class _Test:
    recorder: Recorder
    solved: list[tuple[Problem, Solution]] = field(default_factory=list)

    def solve(self, model: Model, problems: Sequence[Problem], step: str, work: JobContext) -> None:
        results = solve_each((problem.text for problem in problems), model, self.recorder.choice)
        for done, (problem, result) in enumerate(zip(problems, results, strict=True), 1):
            self.recorder.add(problem, result)
            if isinstance(result, Solution) and result.evidence:
                self.solved.append((problem, result))
            work.progress(step, done, len(problems))


def _training_examples(
    dataset: str, learner: Learner, work: JobContext
) -> tuple[dict[str, TrainingExample], list[str]]:
    """The training examples by story id, and a note on each story that gives none."""
    problems = sets.problems(dataset)
    lines = {row.key: row.line for row in sets.STORE.load(dataset)}
    examples, notes = {}, []
    for done, problem in enumerate(problems, 1):
        bare = Problem(problem.id, problem.text, problem.answer)
        example = training_example(problem, learner.language) if problem.equation else None
        example = example or training_example(bare, learner.language)
        try:
            learner.check(mask(problem.text, for_syllabus=learner.language.covers_syllabus), work)
            if not example:
                raise InputError("No equation that the model can write reaches its answer.")
            examples[problem.id] = example
        except InputError as error:
            notes.append(f"Line {lines[problem.id]}: not learnt from. {error}")
        work.progress("Finding equations", done, len(problems))
    if not examples:
        cause = notes[0] if notes else "It needs a column of answers."
        raise InputError(f"No story of {dataset} can be learnt from. {cause}")
    return examples, notes


def _without(
    examples: dict[str, TrainingExample], tested: Sequence[Problem]
) -> list[TrainingExample]:
    ids = {problem.id for problem in tested}
    rest = [example for story_id, example in examples.items() if story_id not in ids]
    if not rest:
        raise InputError("No story is left to learn from. Bring more, or hold fewer out.")
    return rest


def _scores(run: Run) -> dict[str, str]:
    labels = (
        f"Right, with the {run.manifest.settings['filter']} filter",
        "Right by the first equation",
        "Right by any equation proposed",
    )
    return dict(zip(labels, map(str, summary(run).values()), strict=False))
