"""Commands on a person's own models and sets, and how other commands store theirs."""

from pathlib import Path
from typing import Any, TypeVar

import click

from .. import subjects
from ..storage import artefacts
from ..storage.artefacts import ArtefactKind, OwnArtefact
from ..storage.model_store import ModelStore
from ..storage.set_store import SetStore
from .data import data
from .shared import INPUT_FILE, emit_table, note, write_file

T = TypeVar("T")

replace_option = click.option(
    "--replace", is_flag=True, help="Replace a set or a model of yours that has the same name."
)
replace_model_option = click.option(
    "--replace", is_flag=True, help="Replace a model of yours that has the same name."
)


def claim_model(
    models: ModelStore[Any], name: str, replace: bool, command: str | None = None
) -> None:
    """Keep `name` for this command until it ends, and say what `--replace` will delete.

    Without `replace`, a name that is taken is refused, unless the same `command` made its model.
    """
    click.get_current_context().with_resource(models.claim(name))
    if not replace:
        models.check_free(name, command)
    elif models.exists(name):
        note(f"The model {name} will be replaced. {models.loss_on_replacing(name)}".strip())


def save_set(sets: SetStore[T], name: str, content: T, file: Path, replace: bool) -> None:
    """Store a set that was read from `file`. Only with `replace` may it take another's name."""
    if not replace:
        sets.check_free(name, content)
    elif sets.exists(name) and not sets.holds(name, content):
        note(f"The set {name} will be replaced. {sets.loss_on_replacing(name)}".strip())
    sets.save(name, content, file.name)


@click.group()
def model() -> None:
    """Keep, pass on and remove the models that you trained.

    NAME is as `model list` shows it; the subject before the slash may be left out.
    """


@model.command("list")
def list_models() -> None:
    """List your own models."""
    _list(ArtefactKind.MODEL)


@model.command()
@click.argument("name")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="[default: NAME.showwork]"
)
def export(name: str, out: Path | None) -> None:
    """Write one of your models to a file."""
    from .. import bundles

    found = _find(ArtefactKind.MODEL, name)
    out = out or Path(found.name + bundles.SUFFIX)
    write_file(out, bundles.export(found.subject, found.name))
    note(f"Wrote {out}")


@model.command("import")
@click.argument("file", type=INPUT_FILE)
@click.option("--name", help="What to call it here. [default: its own name]")
@replace_model_option
def import_model(file: Path, name: str | None, replace: bool) -> None:
    """Check a model file, and add it to your models."""
    from .. import bundles

    bundle = bundles.read(file)
    name = name or bundle.name
    models = subjects.get(bundle.subject).models
    models.check_name(name)
    claim_model(models, name, replace)
    bundles.install(bundle, name, replace=replace)
    note(f"Imported {bundle.subject}/{name}")


@model.command("remove")
@click.argument("name")
def remove_model(name: str) -> None:
    """Delete one of your models, and its runs."""
    _remove(_find(ArtefactKind.MODEL, name))


@data.command("list")
def list_sets() -> None:
    """List your own data sets and runs."""
    _list(ArtefactKind.DATA_SET, ArtefactKind.RUN)


@data.command("remove")
@click.argument("name")
def remove_set(name: str) -> None:
    """Delete a data set of yours with its runs, or one run. NAME is as `data list` shows it."""
    is_run = name.count("/") == 2  # SUBJECT/SET/RUN
    _remove(_find(ArtefactKind.RUN if is_run else ArtefactKind.DATA_SET, name))


def _find(kind: ArtefactKind, name: str) -> OwnArtefact:
    if "/" not in name:
        return artefacts.find(kind, None, name)
    subject, _, rest = name.partition("/")
    return artefacts.find(kind, subject, rest)


def _list(*kinds: ArtefactKind) -> None:
    order = sorted(subjects.REGISTRY, key=lambda name: name == "programs")  # MathQA is listed last
    rows = [
        (f"{each.subject}/{each.name}", each.kind, f"{each.size / 1e6:.2f} MB")
        for subject in order
        for each in artefacts.listing(subject)
        if each.kind in kinds
    ]
    if not rows:
        note(f"You have no {kinds[0]} of your own yet.")
    emit_table(rows)


def _remove(thing: OwnArtefact) -> None:
    runs = len(artefacts.runs_of(thing))
    artefacts.remove(thing)
    also = f", and its runs ({runs})" if runs else ""
    note(f"Removed {thing.subject}/{thing.name}{also}")


COMMANDS = [model]
