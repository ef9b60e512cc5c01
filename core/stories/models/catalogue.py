"""The word-problem models by name. Each is loaded once, however many ask for it at a time."""

import os
from collections.abc import Mapping
from typing import Any

from ...errors import InputError, ModelUnavailableError
from ...progress import Progress, silent
from ...storage import workspace
from ...storage.model_store import ModelStore
from ...storage.store import Artefact
from ..grammar import RECIPE_LANGUAGE
from ..training.examples import Recipe
from .proposals import Model, ModelProfile
from .tfidf import TfidfModel

DEFAULT = "base"
SHIPPED = {
    "base": "flan-t5-base, taught on thousands of stories",
    "small": "flan-t5-small, taught on the answers of 592 stories",
    "tfidf": "word counts and logistic regression; needs no download",
}
STAGES = ("base-standard",)  # shipped to be measured and trained on from, not for daily use
_MEGABYTES = {"flan-t5-base": 280, "flan-t5-small": 110}


class StoryModelStore(ModelStore[Model]):
    """The shipped word-problem models, and a person's own."""

    def build(self, name: str, progress: Progress = silent) -> Model:
        return build(name, progress=progress)

    def names(self) -> list[str]:
        return [name for name in super().names() if name not in STAGES]

    def megabytes(self, name: str) -> float:
        base = self.manifest(name).base_model
        if base is None:
            return 5
        return _MEGABYTES.get(base.rpartition("/")[2], max(_MEGABYTES.values()))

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


def profile(name: str) -> ModelProfile:
    """A model's language, verifier and calibration, read from its manifest alone."""
    return profile_from(name, STORE.manifest(name).settings)


def profile_from(name: str, settings: Mapping[str, Any]) -> ModelProfile:
    """The profile of a model whose manifest has these settings."""
    language = last_recipe(settings).language if "stages" in settings else RECIPE_LANGUAGE
    calibration = tuple(settings.get("calibration", ()))
    return ModelProfile(name, language, calibration, settings.get("verifier", {}))


def last_recipe(settings: Mapping[str, Any]) -> Recipe:
    """The recipe of a T5 model's last stage of training, from its manifest's settings."""
    return Recipe.from_json(settings["stages"][-1]["recipe"])


def build(name: str, *, quantise: bool = True, progress: Progress = silent) -> Model:
    """Read a stored model afresh. With `quantise`, a transformer runs in 8-bit integers."""
    return from_artefact(name, STORE.artefact(name), quantise=quantise, progress=progress)


def from_artefact(
    name: str, artefact: Artefact, *, quantise: bool = True, progress: Progress = silent
) -> Model:
    """The model in an artefact, which need not have been saved yet."""
    settings = artefact.manifest.settings
    if artefact.manifest.base_model is None:
        return TfidfModel.unpack(profile_from(name, settings), artefact)
    from .t5 import T5Model

    return T5Model(
        profile_from(name, settings),
        last_recipe(settings),
        artefact.files["weights.safetensors"],
        symbols=settings.get("symbols"),
        quantise=quantise,
        progress=progress,
    )
