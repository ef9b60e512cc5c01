"""`practice files`, `practice score` and `evaluate practice`: the practice contests."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import InputError
from .shared import INPUT_FILE, emit, emit_table, note, note_all, ship_option, write_file

if TYPE_CHECKING:
    from ..practice.contests import PracticeContest


@click.group()
def practice() -> None:
    """Enter a practice contest: word-problems, svamp or nahuatl."""


@practice.command("files")
@click.argument("name", metavar="CONTEST")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def write_files(name: str, folder: Path) -> None:
    """Write a contest's training and test files, and a sample submission, into FOLDER."""
    contents = {folder / file.name: file.content() for file in _contest(name).files().values()}
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"Another {path} is there already. Choose a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        write_file(path, content)
        emit(str(path))


@practice.command()
@click.argument("name", metavar="CONTEST")
@click.argument("file", type=INPUT_FILE)
@click.option("--keep", is_flag=True, help="Keep it as a run, for `inspect` and the pages.")
def score(name: str, file: Path, keep: bool) -> None:
    """Score the submission FILE, beside the contest's baselines."""
    from ..practice import standings, submissions

    contest = _contest(name)
    submission = submissions.mark(contest, file)
    note_all(submission.report.messages(limit=None))
    if submission.warning:
        note(submission.warning)
    rows = standings.standings(contest, submission)
    emit_table([("→" if row.is_current else "", row.title, str(row.accuracy)) for row in rows])
    if keep:
        key = submissions.keep(submission)
        note(f"See its errors with `showwork inspect {key.subject} {key.dataset} {key.model}`.")


@click.command("practice")
@ship_option
def evaluate(ship: bool) -> None:
    """Score the simple baselines of each practice contest, trained on its training file."""
    from ..inspection import catalogue
    from ..practice import standings
    from ..practice.contests import CONTESTS

    for contest in CONTESTS.values():
        if not catalogue.is_ready(contest.task.subject, contest.dataset):
            download = catalogue.download(contest.task.subject, contest.dataset)
            note(f"{contest.name} is left out; `data fetch {download}` gets its data.")
            continue
        scores = standings.measure_baselines(contest)
        emit_table([(contest.name, title, str(score)) for title, score in scores.items()])
        if ship:
            standings.ship_baselines(contest, scores)


def _contest(name: str) -> "PracticeContest":
    from ..practice.contests import CONTESTS

    if name not in CONTESTS:
        raise InputError(f"There is no contest {name!r}. Choose from {', '.join(CONTESTS)}.")
    return CONTESTS[name]


COMMANDS = [practice]
EVALUATE = [evaluate]
