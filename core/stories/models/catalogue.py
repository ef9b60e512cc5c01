"""The word-problem models by name. Each is loaded once, however many ask for it at a time."""

import os
import platform

from ...errors import InputError, ModelUnavailableError
from ...progress import Progress, silent
from ...storage import workspace
from ...storage.model_store import ModelStore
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


class StoryModelStore(ModelStore[Model]):
    def build(self, name: str, progress: Progress = silent) -> Model:
        return build(name, progress=progress)

    def names(self) -> list[str]:
        return [name for name in super().names() if name not in STAGES]

    def megabytes(self, name: str) -> float:
        base = self.manifest(name).base_model
        if base is None:
            return 5
        in_int8 = _MEGABYTES.get(base.rpartition("/")[2], 330)
        has_int8 = platform.machine().lower() in ("x86_64", "amd64")
        return in_int8 if has_int8 else 3 * in_int8

    def check_allowed(self, name: str) -> None:
        if workspace.current().limits.heavy_models:
            return
        largest = default_model()
        if self.megabytes(name) > self.megabytes(largest):
            raise ModelUnavailableError(
                f"This shared app is set to run nothing larger than {largest}, to save memory. "
                f"For {name} it shows recorded examples only."
            )


STORE = StoryModelStore("stories", (*SHIPPED, *STAGES))


def default_model() -> str:
    """`$SHOWWORK_MODEL`, by which a tight host picks `small`, or else `base`."""
    name = os.environ.get("SHOWWORK_MODEL", "").strip() or DEFAULT
    if name not in SHIPPED:
        raise InputError(f"SHOWWORK_MODEL must be one of {', '.join(SHIPPED)}, not {name!r}.")
    return name


def load_model(name: str = DEFAULT, progress: Progress = silent) -> Model:
    """A model for `solve`. Its pretrained weights are downloaded on first use."""
    return STORE.load(name, progress)


def is_quick(name: str) -> bool:
    """Whether `load_model` answers at once: the model is in memory, or it is no transformer."""
    return STORE.is_loaded(name) or STORE.manifest(name).base_model is None


def build(name: str, *, quantise: bool = True, progress: Progress = silent) -> Model:
    """Read a stored model afresh. With `quantise`, a transformer runs in 8-bit integers."""
    stored = STORE.artefact(name)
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
