"""Commands for word problems."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from ..scores import Accuracy
from ..text_tables import aligned
from .artefacts import claim_model, replace_option
from .inspection import causes_and_slices
from .shared import (
    INPUT_FILE,
    emit,
    emit_json,
    json_option,
    note,
    note_all,
    out_option,
    progress_bars,
    protect,
    ship_option,
)
from .story_sets import (
    FILTERS,
    decimal_option,
    device_option,
    file_option,
    filter_option,
    keep_set,
    restart_option,
    train_stories,
)

if TYPE_CHECKING:
    from ..data.decimals import Mark
    from ..stories import Solution
    from ..stories.training.pipeline import Destination

model_option = click.option(
    "--model",
    default="base",
    show_default=True,
    help="base, small, tfidf, or one that you trained.",
)
name_option = click.option("--name", help="What to call the new model. [default: MODEL-local]")


@click.command()
@click.argument("text", required=False)
@click.option("--file", type=INPUT_FILE, help="A table with a `question` column, and maybe `ID`.")
@model_option
@filter_option
@click.option("--submission", is_flag=True, help="With --file: round to integers, and 0 for none.")
@click.option(
    "--details", is_flag=True, help="With --file: add each equation, confidence and warning."
)
@json_option
@out_option
def solve(
    text: str | None,
    file: Path | None,
    model: str,
    choice: str,
    submission: bool,
    details: bool,
    as_json: bool,
    out: Path | None,
) -> None:
    """Solve a word problem and show the working, or solve a file of them."""
    from .. import stories

    if (text is None) == (file is None):
        raise click.UsageError("Give either a story in quotes, or --file.")
    if (file and as_json) or (submission and not file):
        raise click.UsageError("--json goes with one story, and --submission with --file.")
    if details and (submission or not file):
        raise click.UsageError("--details goes with --file, and not with --submission.")
    if file:
        protect([file], [out])
        emit(_solve_file(file, model, choice, submission, details), out)
        return
    story = stories.mask(text or "")
    with progress_bars() as progress:
        solution = stories.solve(story, stories.load_model(model, progress), choice)
    if as_json:
        emit_json(solution.to_json(), out)
    else:
        emit(_working(solution), out)
    for warning in solution.warnings:
        note(f"Warning: {warning}")


def _solve_file(file: Path, name: str, choice: str, submission: bool, details: bool) -> str:
    from ..stories import load_model
    from ..stories.datasets.batches import answers_csv, details_csv, read_questions, solve_questions

    questions = read_questions(file)
    note_all(questions.report.messages(limit=None))
    with progress_bars() as progress:
        answers = solve_questions(questions.rows, load_model(name, progress), choice, progress)
    for answer in answers:
        if answer.remark:
            note(answer.remark)
    if all(answer.value is None for answer in answers):
        cause = answers[0].remark if answers else "It has no rows."
        raise InputError(f"No row of {file.name} could be solved. {cause}")
    if details:
        return details_csv(answers)
    return answers_csv(answers, submission=submission)


def _working(solution: "Solution") -> str:
    from ..stories.numbers.notation import exact, percent, readable, written
    from ..stories.wording.legend import legend

    story, rule = solution.story, solution.rule
    rows = [
        (
            f"{'>' if rank == solution.rank else ' '} {rank + 1:>2}",
            percent(beam.probability).rjust(8),
            written(beam.equation),
            written(beam.equation, story.numbers),
            readable(beam.value),
            beam.verdict.value,
        )
        for rank, beam in enumerate(solution.beams)
    ]
    equations = [beam.equation for beam in solution.beams]
    lines = [
        f"Masked   {story.masked}",
        f"Numbers  {', '.join(f'n{i} = {exact(n)}' for i, n in enumerate(story.numbers))}",
        *(f"         {reading}" for reading in story.notes),
        f"Filter   {rule}" + (f", since {rule.reason}" if rule.reason else ""),
        "",
        *aligned(rows).splitlines(),
        *(f"      {sign} is {means}" for sign, means in legend(story, equations).items()),
        "",
        *filter(None, [solution.filter_note]),
    ]
    worked = list(solution.working)
    if solution.answer_text != readable(solution.answer):  # it has a unit, or is a fraction
        worked.append(solution.answer_text)
    if worked:
        lines += [f"Working  {worked[0]}", *(f"         {line}" for line in worked[1:])]
    lines.append(
        f"Answer   {readable(solution.answer)}  (confidence {percent(solution.confidence)})"
    )
    return "\n".join(lines)


def _order(model: str, name: str | None, replace: bool, ship: bool) -> "Destination":
    from ..stories.models import catalogue
    from ..stories.training.pipeline import Destination

    name = name or (model if ship else f"{model}-local")
    # These two flags change nothing in the model, so a command is the same without them.
    command = " ".join(word for word in sys.argv[1:] if word not in ("--replace", "--restart"))
    claim_model(catalogue.STORE, name, replace or ship, command)
    return Destination(name, command, ship)


def _t5_trainer(model: str, summary: str) -> click.Command:
    @click.command(model, help=f"{summary} Run it again to resume after an interruption.")
    @name_option
    @click.option("--epochs", type=click.IntRange(1), help="Passes over the training examples.")
    @click.option(
        "--limit", type=click.IntRange(1), help="Use about this many stories, as a trial."
    )
    @click.option("--full", is_flag=True, help="Fine-tune every layer, with no LoRA.")
    @click.option("--simplest", is_flag=True, help="Learn from the simplest match alone.")
    @device_option
    @restart_option
    @replace_option
    @ship_option
    def command(
        name: str | None,
        epochs: int | None,
        limit: int | None,
        full: bool,
        simplest: bool,
        device: str,
        restart: bool,
        replace: bool,
        ship: bool,
    ) -> None:
        from ..stories.training.curriculum import COURSES, CourseChanges
        from ..stories.training.pipeline import discard_checkpoints, train_t5

        course = CourseChanges(epochs, limit, full, simplest).applied_to(COURSES[model])
        order = _order(model, name, replace, ship)
        if restart:
            discard_checkpoints(order.name)
        with progress_bars() as progress:
            note(f"Saved {order.name} in {train_t5(course, order, device, progress)}")

    return command


@click.command("tfidf")
@name_option
@replace_option
@ship_option
def train_tfidf(name: str | None, replace: bool, ship: bool) -> None:
    """Word problems: the TF-IDF template classifier."""
    from ..stories.training.pipeline import train_tfidf_model

    order = _order("tfidf", name, replace, ship)
    with progress_bars() as progress:
        note(f"Saved {order.name} in {train_tfidf_model(order, progress)}")


@click.command("stories")
@model_option
@click.option(
    "--set",
    "dataset",
    help="examples (the default), yardstick, gsm8k-held-out, "
    "svamp-validation, svamp-held-out, svamp-all or a set of yours. "
    "With --file, the name to keep it under.",
)
@file_option
@click.option("--filter", "choice", type=FILTERS, help="[default: auto; integer on SVAMP]")
@decimal_option
@replace_option
@click.option("--float32", is_flag=True, help="Do not quantise the weights.")
@ship_option
def evaluate_stories(
    model: str,
    dataset: str | None,
    file: Path | None,
    choice: str | None,
    decimal: "Mark | None",
    replace: bool,
    float32: bool,
    ship: bool,
) -> None:
    """Score a word-problem model, and record its run."""
    from ..inspection.calibration import calibrate
    from ..storage.runs import save_run
    from ..stories.datasets.sets import SETS, problems
    from ..stories.evaluation import record, summary
    from ..stories.filters import Filter
    from ..stories.tasks import contamination

    if ship and (file or dataset not in (None, *SETS)):
        raise click.UsageError("Only a run on a built-in set can be shipped.")
    dataset = keep_set(file, dataset, decimal, replace) if file else dataset or "examples"
    if dataset == "svamp-all" and not model.startswith("base-standard"):
        note("Only base-standard has seen none of SVAMP; for other models this is no test.")
    with progress_bars() as progress:
        rule = Filter(choice) if choice else None
        run = record(model, dataset, choice=rule, quantise=not float32, progress=progress)
    warning = contamination(model, problems(dataset))
    if warning:
        note(warning)
    note(f"Recorded in {save_run(run, ship=ship)}")
    _report(f"{run.model} ({run.manifest.data['model']}) on {dataset}", summary(run))
    calibration = calibrate(run)
    if calibration:
        emit(f"  {'calibration error':32}{calibration.error:.3f}")
    emit(causes_and_slices(run))


@click.command("baselines")
@click.option("--direct/--no-direct", default=True, help="Ask flan-t5-base for the number too.")
def evaluate_baselines(direct: bool) -> None:
    """Score the word-problem baselines on SVAMP."""
    from ..stories.datasets.public import svamp
    from ..stories.models import baselines

    with progress_bars() as progress:
        folds = baselines.cross_validated(svamp("train") + svamp("validation"), progress)
        _report("Five folds of the training and validation stories", folds)
        if direct:
            score = baselines.asked_directly(svamp("validation"), progress)
            _report("The validation stories", {"flan-t5-base asked directly": score})


@click.command("labels")
@model_option
def evaluate_labels(model: str) -> None:
    """Compare labels found from answers alone with SVAMP's true equations."""
    from ..stories import load_model
    from ..stories.datasets.public import svamp
    from ..stories.training import ambiguity

    with progress_bars() as progress:
        labelled = ambiguity.label_all(svamp("train"), progress)
        weighed = ambiguity.model_accuracy(labelled, load_model(model, progress), progress)
    scores = {"simplest match": ambiguity.rule_accuracy(labelled), f"weighed by {model}": weighed}
    _report("The label is the true equation, on the training stories", scores)


@click.command("language")
def evaluate_language() -> None:
    """Count the training solutions of GSM8K that the language of base can write."""
    from ..stories.training.sources import gsm8k_reach

    with progress_bars() as progress:
        _report("GSM8K's training solutions", gsm8k_reach(progress))


def _report(title: str, scores: Mapping[str, Accuracy]) -> None:
    emit("\n".join([title, *(f"  {label:32}{score}" for label, score in scores.items())]))


COMMANDS = [solve]
TRAIN = [
    _t5_trainer("small", "Word problems: flan-t5-small, from SVAMP's training answers."),
    _t5_trainer("base-standard", "Word problems: flan-t5-base, with no SVAMP."),
    _t5_trainer("base", "Word problems: base-standard, taught on with SVAMP's training answers."),
    train_tfidf,
    train_stories,
]
EVALUATE = [evaluate_stories, evaluate_baselines, evaluate_labels, evaluate_language]
