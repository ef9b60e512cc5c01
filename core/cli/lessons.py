"""`evaluate lessons`: the experiments behind the scores of the lessons."""

import click

from ..errors import InputError
from .shared import emit, emit_table, note, progress_bars, ship_option


@click.command("lessons")
@click.argument("names", nargs=-1)
@click.option("--list", "only_list", is_flag=True, help="Name the experiments, and run none.")
@ship_option
def evaluate_lessons(names: tuple[str, ...], only_list: bool, ship: bool) -> None:
    """Run the experiments behind the lessons, and print their scores.

    NAMES are experiments, or the starts of their names, such as `t5`. Without any, all are run.
    """
    from ..lessons.experiments import catalogue
    from ..lessons.records import record_name
    from ..storage import store

    for name in names:
        if not any(known.startswith(name) for known in catalogue.EXPERIMENTS):
            raise InputError(f"There is no experiment {name!r}. `--list` names them all.")
    chosen = [known for known in catalogue.EXPERIMENTS if not names or known.startswith(names)]
    for name in chosen:
        emit(name)
        if only_list:
            continue
        if ship:
            store.check_writable(record_name(name), ship=True)
        with progress_bars() as progress:
            outcome = catalogue.EXPERIMENTS[name](progress)
        emit_table([(f"  {label}", str(score)) for label, score in outcome.scores.items()])
        if ship:
            note(f"Stored in {catalogue.ship(name, outcome)}")


EVALUATE = [evaluate_lessons]
