"""Exporting a person's model, and taking one in. It is tried out before anything is replaced."""

import dataclasses
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import subjects
from ..errors import InputError, ShowWorkError
from ..storage import artefacts, store, workspace
from ..storage.model_checks import MISFIT, UnfitError
from .archive import Bundle, pack


def export(subject: str, name: str) -> bytes:
    """The file of one of the person's own models."""
    model = artefacts.find(artefacts.ArtefactKind.MODEL, subject, name)
    stored = store.load(model.path)
    return pack(Bundle(subject, name, stored.manifest, stored.files))


def install(bundle: Bundle, name: str | None = None, *, replace: bool = False) -> str:
    """Store the model under `name`, or else its own, and return that name."""
    models = subjects.get(bundle.subject).models
    name = name or bundle.name
    models.check_name(name)
    if name != bundle.name and not models.can_rename:
        raise InputError(f"This model keeps its own name, {bundle.name[:60]!r}.")
    with models.claim(name):
        if not replace:
            models.check_free(name)
        with _staged(bundle, name):
            _try_out(bundle, name)
        models.save(name, bundle.manifest, bundle.files)
    return name


@contextmanager
def _staged(bundle: Bundle, name: str) -> Iterator[None]:
    """Store the model for a moment in a folder of its own, under the person's usual limits."""
    scratch = workspace.writable_cache() / "trials"
    with workspace.writing(scratch):
        scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            trial = dataclasses.replace(workspace.current(), folder=Path(folder))
            with workspace.using(trial):
                store.save(f"{bundle.subject}/{name}", bundle.manifest, bundle.files)
                yield


def _try_out(bundle: Bundle, name: str) -> None:
    try:
        subjects.get(bundle.subject).try_out(name)
    except UnfitError as error:
        raise InputError(f"This model cannot be used: {error}.") from error
    except InputError as error:
        raise InputError(f"This model cannot be used. {error}") from error
    except Exception as error:  # a stranger's numbers and lists can fail in any way
        is_stale = isinstance(error, ShowWorkError) and "is stale" in str(error)
        cause = "it was made from another version of its corpus" if is_stale else MISFIT
        raise InputError(
            f"This model cannot be used: {cause}. Train or export it again."
        ) from error
