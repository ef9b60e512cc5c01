"""`data`: see and download the public data sets."""

import click

from ..data.registry import DATA_SETS, DataSet
from ..errors import DataError, InputError
from .shared import emit_json, emit_table, json_option, note, progress_bars


@click.group()
def data() -> None:
    """See and download the public data sets."""


@data.command()
@json_option
def status(as_json: bool) -> None:
    """List the data sets, and which of them are on this machine."""
    if as_json:
        emit_json([_described(each) for each in DATA_SETS.values()])
        return
    rows = [
        (each.name, "ready" if each.available else "missing", each.licence, each.credit)
        for each in DATA_SETS.values()
    ]
    emit_table([("NAME", "STATUS", "LICENCE", "CREDIT"), *rows])


def _described(data_set: DataSet) -> dict[str, object]:
    places = {file.path: file.find() for file in data_set.files}
    return {
        "name": data_set.name,
        "title": data_set.title,
        "available": data_set.available,
        "licence": data_set.licence,
        "credit": data_set.credit,
        "files": {path: str(place) if place else None for path, place in places.items()},
    }


@data.command()
@click.argument("names", nargs=-1)
def fetch(names: tuple[str, ...]) -> None:
    """Download the data sets NAMES, or all of them, and verify their checksums."""
    for name in names:
        if name.lower() not in DATA_SETS:
            raise InputError(f"There is no data set {name!r}. Choose from {', '.join(DATA_SETS)}.")
    failures = {}
    for name in names or DATA_SETS:
        data_set = DATA_SETS[name.lower()]
        outcome = "is already here" if data_set.available else "was downloaded"
        try:
            with progress_bars() as progress:
                data_set.fetch(progress)
        except DataError as error:
            failures[name] = error
        else:
            note(f"{data_set.title} {outcome}. {data_set.credit}. Licence: {data_set.licence}.")
    if failures:
        raise DataError(f"Not fetched: {', '.join(failures)}. {next(iter(failures.values()))}")


COMMANDS = [data]
