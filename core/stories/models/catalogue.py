"""The word-problem models by name. Each is loaded once, however many ask for it at a time."""

import os
import platform

from ...errors import InputError, ModelUnavailableError
from ...progress import Progress, silent
from ...serving import memory
from ...storage import store, workspace
from ..training.examples import Recipe
from .proposals import Model
from .tfidf import TfidfModel

DEFAULT = "base"
SHIPPED = {
    "base": "flan-t5-base, taught on thousands of stories",
    "small": "flan-t5-small, taught on the answers of 592 stories",
    "tfidf": "word counts and logistic regression; needs no download",
}
STAGES = ("base-standard",)  # shipped to be measured and trained on from, not for daily use
_MEGABYTES = {"flan-t5-base": 330, "flan-t5-small": 130}  # in int8; float32 takes three times that


def default_model() -> str:
    """`$SHOWWORK_MODEL`, by which a tight host picks `small`, or else `base`."""
    name = os.environ.get("SHOWWORK_MODEL", "").strip() or DEFAULT
    if name not in SHIPPED:
        raise InputError(f"SHOWWORK_MODEL must be one of {', '.join(SHIPPED)}, not {name!r}.")
    return name


def model_names() -> list[str]:
    """The shipped models, then those trained on this machine."""
    stored = (name.removeprefix("stories/") for name in store.names("stories"))
    return [*SHIPPED, *(name for name in stored if name not in (*SHIPPED, *STAGES))]


def artefact(name: str) -> store.Artefact:
    return store.load(_stored(name), rebuild=f"train {name}")


def load_model(name: str = DEFAULT, progress: Progress = silent) -> Model:
    """A model for `solve`. Its pretrained weights are downloaded on first use."""
    megabytes = _megabytes(name)
    if not workspace.current().limits.heavy_models and megabytes > _megabytes(default_model()):
        raise ModelUnavailableError(
            f"This shared app is set to run nothing larger than {default_model()}, to save memory. "
            f"For {name} it shows recorded examples only."
        )
    return memory.keep(identity(name), lambda: build(name, progress=progress), megabytes)


def is_quick(name: str) -> bool:
    """Whether `load_model` answers at once: the model is in memory, or it is no transformer."""
    return memory.holds(identity(name)) or _base_model(name) is None


def build(name: str, *, quantise: bool = True, progress: Progress = silent) -> Model:
    stored = artefact(name)
    if stored.manifest.base_model is None:
        return TfidfModel.unpack(name, stored)
    from .t5 import T5Model

    settings = stored.manifest.settings
    return T5Model(
        name,
        Recipe(**settings["stages"][-1]["recipe"]),
        stored.files["weights.safetensors"],
        tuple(settings["calibration"]),
        quantise=quantise,
        progress=progress,
    )


def _stored(name: str) -> str:
    if name not in (*SHIPPED, *STAGES) and not store.exists(f"stories/{name}"):
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(model_names())}.")
    return f"stories/{name}"


def identity(name: str) -> str:
    return store.identity(_stored(name))


def _base_model(name: str) -> str | None:
    return store.describe(_stored(name), rebuild=f"train {name}").base_model


def _megabytes(name: str) -> int:
    if (base := _base_model(name)) is None:
        return 5
    has_int8 = platform.machine().lower() in ("x86_64", "amd64")
    return _MEGABYTES.get(base.rpartition("/")[2], 330) * (1 if has_int8 else 3)
