"""The MathQA commands: `program …`, and their stages under `train` and `evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from .shared import (
    INPUT_FILE,
    emit,
    emit_json,
    json_option,
    note,
    out_option,
    progress_bars,
    ship_option,
)

if TYPE_CHECKING:
    from ..programs import Model, Solver

MODELS = ("combined", "seq2prog", "seq2prog-cat", "neighbours")
SPLITS = ("dev", "test", "challenge", "aqua-dev", "aqua-test", "examples")

local_option = click.option(
    "--local", is_flag=True, help="Use the parts that you trained, in place of the shipped ones."
)


@click.group()
def program() -> None:
    """Run and predict MathQA's operation programs."""


class _ManyNumbers(click.Command):
    """Lets `--numbers` take all the values that follow it, negative ones too."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread, listing = [], False
        for arg in args:
            if listing and not arg.startswith("--") and arg != "-h" and "(" not in arg:
                spread += [f"--numbers={number}" for number in arg.split()]
                continue
            listing = arg.partition("=")[0] == "--numbers"
            if arg != "--numbers":
                spread.append(arg)
        return super().parse_args(ctx, spread)


@program.command(cls=_ManyNumbers)
@click.argument("text", metavar="PROGRAM")
@click.option("--numbers", multiple=True, metavar="N…", help="n0, n1, …, such as 12 -0.5 3/4.")
@json_option
@out_option
def run(text: str, numbers: tuple[str, ...], as_json: bool, out: Path | None) -> None:
    """Print the value of each step of a linear or nested PROGRAM."""
    from ..programs import parse, report, trace
    from ..programs.language import read_number

    working = trace(parse(text), [read_number(number) for number in numbers])
    if working.error:
        raise working.error
    if as_json:
        emit_json(report.trace_json(working), out)
    else:
        emit(report.trace_text(working), out)


@program.command()
@click.argument("text", required=False)
@click.option("--options", default="", help='Such as "a) 12, b) 15, c) 18" or "12; 15; 18".')
@click.option("--file", type=INPUT_FILE, help="A MathQA or AQuA file: print a letter a problem.")
@click.option("--model", type=click.Choice(MODELS), default=MODELS[0], show_default=True)
@click.option("--beams", type=click.IntRange(1, 1000), help="[default: 100; 200 for AQuA files]")
@click.option("--top", type=click.IntRange(1), default=5, help="How many programs to print.")
@local_option
@json_option
@out_option
def solve(
    text: str | None,
    options: str,
    file: Path | None,
    model: str,
    beams: int | None,
    top: int,
    local: bool,
    as_json: bool,
    out: Path | None,
) -> None:
    """Solve the problem TEXT and show the working, or answer a whole file."""
    from ..programs import Model, Problem, Solver, report
    from ..programs.solver import BEAMS

    if file and (text is not None or options or as_json):
        raise InputError("--file takes no TEXT, --options or --json: it prints a letter a line.")
    if file:
        emit(_answer_file(Solver(local), file, Model(model), beams), out)
        return
    if text is None:
        raise InputError("Give a problem as TEXT, or a file with --file.")
    solution = Solver(local).solve(Problem(text, options), Model(model), beams or BEAMS)
    if as_json:
        emit_json(report.solution_json(solution), out)
    else:
        emit(report.solution_text(solution, top), out)
    for line in solution.notes:
        note(line)


def _answer_file(solver: "Solver", file: Path, model: "Model", beams: int | None) -> str:
    from ..programs.batch import answer_file

    with progress_bars() as progress:
        answers = answer_file(solver, _read(file), file.name, model, beams, progress)
    for line in answers.notes:
        note(line)
    return "".join(f"{letter}\n" for letter in answers.letters)


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"Could not read {file}: {error.strerror}.") from error


@program.command("print")
@click.argument("text", metavar="PROGRAM")
@click.option("--nested", is_flag=True, help="Print the nested notation, not the linear one.")
def print_program(text: str, nested: bool) -> None:
    """Check a PROGRAM and print it in either notation."""
    from ..programs import parse

    emit(parse(text).nested() if nested else str(parse(text)))


@program.command()
@out_option
def operations(out: Path | None) -> None:
    """List every operation, as a Markdown table."""
    from ..programs.operations import operations_table

    emit(operations_table(), out)


@program.command()
@click.argument("files", nargs=-1, required=True, type=INPUT_FILE)
@click.option("--standing", is_flag=True, help="Keep only the programs that two of three accept.")
@out_option
def merge(files: tuple[Path, ...], standing: bool, out: Path | None) -> None:
    """Merge several people's Workbench FILES and their votes."""
    from ..programs.annotations import Status, Work

    work = Work()
    for file in files:
        for line in work.merge(_read(file), file.name):
            note(line)
    emit(work.export([Status.STANDS] if standing else Status), out)
    statuses = [annotation.status for annotation in work.annotations]
    note(
        "; ".join(f"{status}: {statuses.count(status)}" for status in Status if status in statuses)
    )


@click.command("categories")
@ship_option
def train_categories(ship: bool) -> None:
    """MathQA: choose each category's n-grams."""
    from ..programs.training import stages

    note(f"Saved {stages.train_categories(ship)}")


def _network_command(model: str, epochs: int, summary: str) -> click.Command:
    @click.command(model, help=summary)
    @click.option("--epochs", type=click.IntRange(1), default=epochs, show_default=True)
    @click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True)
    @click.option("--restart", is_flag=True, help="Ignore the checkpoint of a stopped run.")
    @ship_option
    def train(epochs: int, seed: int, restart: bool, ship: bool) -> None:
        from ..programs import Model
        from ..programs.training import stages

        with progress_bars() as progress:
            saved = stages.train_network(Model(model), epochs, seed, ship, restart, progress)
        note(f"Saved {saved}")

    return train


@click.command("ranker")
@ship_option
def train_ranker(ship: bool) -> None:
    """MathQA: fit the weights of `combined` on dev."""
    from ..programs.training import stages

    with progress_bars() as progress:
        saved = stages.train_ranker(ship, progress)
    note(f"Saved {saved}")


@click.command("programs")
@click.option("--split", type=click.Choice(SPLITS), default="test", show_default=True)
@click.option("--model", "models", type=click.Choice(MODELS), multiple=True, help="[default: all]")
@click.option(
    "--limit", type=click.IntRange(1), help="Score the first problems only; record nothing."
)
@local_option
@ship_option
@out_option
def evaluate_programs(
    split: str,
    models: tuple[str, ...],
    limit: int | None,
    local: bool,
    ship: bool,
    out: Path | None,
) -> None:
    """MathQA: score the models on a split, and record their runs."""
    from .. import runs, store
    from ..programs import Model, Solver, Split, evaluation, report
    from ..programs.solver import SHIPPED_ONLY

    if ship and (local or limit):
        raise InputError(
            "--ship records whole runs of the shipped models; drop --local and --limit."
        )
    store.check_writable("runs/programs", ship=ship)
    chosen = [Model(model) for model in dict.fromkeys(models or MODELS)]
    if not models and not Split.TRAIN.available:
        chosen.remove(Model.NEIGHBOURS)
        note(SHIPPED_ONLY)
    with progress_bars() as progress:
        made = evaluation.evaluate(Solver(local), Split(split), chosen, limit, progress)
    rows = []
    for model, recorded in zip(chosen, made, strict=True):
        rows += [[model, name, str(s)] for name, s in evaluation.summary(recorded.items).items()]
        if published := evaluation.PUBLISHED.get((Split(split), model)):
            rows.append([model, "published (Amini et al., 2019)", f"{published:.3f}"])
        if limit is None:
            note(f"Recorded {runs.save_run(recorded, ship=ship)}")
    emit(report.aligned(rows), out)


@click.command("gold")
@click.option(
    "--split", type=click.Choice(("train", *SPLITS[:3])), default="dev", show_default=True
)
@out_option
def evaluate_gold(split: str, out: Path | None) -> None:
    """MathQA: check the executor, the readers and the categories against the gold labels."""
    from ..programs import Solver, Split, evaluation, report

    scores = evaluation.check_language(Solver(), Split(split))
    emit(report.aligned([[name, str(score)] for name, score in scores.items()]), out)


COMMANDS = [program]
TRAIN = [
    train_categories,
    _network_command("seq2prog", 24, "MathQA: train the network from scratch."),
    _network_command("seq2prog-cat", 14, "MathQA: train a decoder for each category."),
    train_ranker,
]
EVALUATE = [evaluate_programs, evaluate_gold]
