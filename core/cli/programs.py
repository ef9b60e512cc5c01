"""The MathQA commands: `program …`."""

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
    note_all,
    out_option,
    progress_bars,
    protect,
)

if TYPE_CHECKING:
    from ..programs.datasets.batches import ProblemAnswers
    from ..programs.datasets.files import ProblemFile
    from ..programs.solution import ProgramModel
    from ..programs.solver import Solver

MODELS = ("combined", "seq2prog", "seq2prog-cat", "neighbours")
OWN_MODELS = ("combined.local", "seq2prog.local", "seq2prog-cat.local")
model_choice = click.Choice((*MODELS, *OWN_MODELS))

local_option = click.option(
    "--local", is_flag=True, help="Use the parts that you trained, in place of the shipped ones."
)


@click.group()
def program() -> None:
    """Run and predict MathQA's operation programs."""


class _ManyNumbers(click.Command):
    """Lets `--numbers` take all the values that follow it, negative ones too."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread = []  # the arguments, with a --numbers of its own for each number
        listing = False  # whether a list of numbers has begun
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
    from ..programs import parse, report
    from ..programs.executor import trace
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
@click.option("--file", type=INPUT_FILE, help="MathQA, AQuA or a table: print an answer a row.")
@click.option("--csv", "as_csv", is_flag=True, help="With --file: print a table, with programs.")
@click.option("--model", type=model_choice, default=MODELS[0], show_default=True)
@click.option("--beams", type=click.IntRange(1, 1000), help="[default: 100; 200 for AQuA files]")
@click.option("--top", type=click.IntRange(1), default=5, help="How many programs to print.")
@local_option
@json_option
@out_option
def solve(
    text: str | None,
    options: str,
    file: Path | None,
    as_csv: bool,
    model: str,
    beams: int | None,
    top: int,
    local: bool,
    as_json: bool,
    out: Path | None,
) -> None:
    """Solve the problem TEXT and show the working, or answer a whole file."""
    from ..programs import report
    from ..programs.datasets.problems import MathQAProblem

    protect([file], [out])
    solver, chosen = load_model(model, local)
    if file and (text is not None or options or as_json):
        raise InputError("--file takes no TEXT, --options or --json: it prints an answer a line.")
    if file:
        answers = _answer_file(solver, file, chosen, beams)
        emit(answers.csv() if as_csv else answers.lines(), out)
        return
    if as_csv:
        raise InputError("--csv goes with --file. For one problem there is --json.")
    if text is None:
        raise InputError("Give a problem as TEXT, or a file with --file.")
    solution = solver.solve(MathQAProblem(text, options), chosen, beams)
    if as_json:
        emit_json(report.solution_json(solution), out)
    else:
        emit(report.solution_text(solution, top), out)
    note_all(solution.notes)


def load_model(name: str, local: bool) -> "tuple[Solver, ProgramModel]":
    """The solver and the model that `--model` and `--local` ask for."""
    from ..programs.solver import Solver, load

    solver, model = load(name)
    return Solver(local or solver.local), model


def read_file(file: Path) -> "ProblemFile":
    """A file's problems, with its import report on standard error."""
    from ..programs.datasets.files import read_sheet

    sheet = read_sheet(file)
    note_all(sheet.report.messages(limit=None))
    return sheet


def _answer_file(
    solver: "Solver", file: Path, model: "ProgramModel", beams: int | None
) -> "ProblemAnswers":
    from ..programs.datasets.batches import answer_sheet

    sheet = read_file(file)
    with progress_bars() as progress:
        answers = answer_sheet(solver, sheet, model, beams, progress)
    note_all((*answers.notes, answers.summary))
    return answers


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
    from ..programs.workbench.annotations import AnnotationStatus
    from ..programs.workbench.work import AnnotationWork

    work = AnnotationWork()
    messages = [line for file in files for line in work.merge(file).messages()]
    if not work.annotations:
        raise InputError(f"No row could be merged. {messages[0]}")
    note_all(messages)
    emit(work.export([AnnotationStatus.STANDS] if standing else AnnotationStatus), out)
    note("; ".join(work.tally))


COMMANDS = [program]
