"""The word-problem models by name. Each is loaded once, however many ask for it at a time."""

import threading
from collections import defaultdict

from .. import store
from ..errors import InputError
from ..progress import Progress, silent
from .lessons import Recipe
from .proposals import Model
from .tfidf import TfidfModel

DEFAULT = "base"
SHIPPED = {
    "base": "flan-t5-base, taught on thousands of stories",
    "small": "flan-t5-small, taught on the answers of 592 stories",
    "tfidf": "word counts and logistic regression; needs no download",
}
STAGES = ("base-standard",)  # shipped to be measured and trained on from, not for daily use

_loaded: dict[str, Model] = {}
_loading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def model_names() -> list[str]:
    """The shipped models, then those trained on this machine."""
    stored = (name.removeprefix("stories/") for name in store.names("stories"))
    return [*SHIPPED, *(name for name in stored if name not in (*SHIPPED, *STAGES))]


def artefact(name: str) -> store.Artefact:
    if name not in (*SHIPPED, *STAGES) and not store.exists(f"stories/{name}"):
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(model_names())}.")
    return store.load(f"stories/{name}", rebuild=f"train {name}")


def load_model(name: str = DEFAULT, progress: Progress = silent) -> Model:
    """A model for `solve`. Its pretrained weights are downloaded on first use."""
    with _loading[name]:
        if name not in _loaded:
            _loaded[name] = build(name, progress=progress)
        return _loaded[name]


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
