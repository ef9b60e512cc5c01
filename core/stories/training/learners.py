"""The ways to learn from a person's own stories, behind one interface."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from ...data import hub
from ...errors import InputError
from ...jobs import JobContext
from ...storage import store
from ..masking import Story
from ..models import catalogue
from ..models.proposals import Model
from ..models.tfidf import TfidfModel
from .curriculum import COURSES
from .examples import Lesson, Recipe

if TYPE_CHECKING:
    from ..models.network import EquationNetwork

KINDS = ("tfidf", "small", "base")
PLAIN_EPOCHS, FURTHER_EPOCHS = 20, 4
FURTHER_RATE = 3e-4  # gentler than a first training, so that what the adapter knows is kept


@dataclass(frozen=True)
class Learnt:
    """What a model's artefact holds, but for its calibration."""

    files: dict[str, bytes]
    settings: dict[str, Any]


class TfidfLearner:
    extended = True
    base_model = None
    calibration: tuple[float, ...] = ()

    def check(self, story: Story, work: JobContext) -> None:
        """It reads any story."""

    def fit(self, label: str, lessons: Sequence[Lesson], work: JobContext) -> Learnt:
        from .pipeline import INVERSE_REGULARISATION, fit_tfidf

        work.progress(f"Training {label}", 0, 1)
        settings = {"C": INVERSE_REGULARISATION, "lessons": len(lessons)}
        return Learnt(fit_tfidf(label, lessons).pack(), settings)

    def model(self, name: str, learnt: Learnt, work: JobContext) -> Model:
        manifest = store.Manifest("", {"calibration": self.calibration})
        return TfidfModel.unpack(name, store.Artefact(name, manifest, learnt.files))


class T5Learner:
    """LoRA on the plain pretrained model, or on from the shipped adapter `kind`."""

    def __init__(self, kind: str, *, plain: bool, epochs: int | None, device: str) -> None:
        self.device, self.start, self.calibration = device, None, tuple[float, ...]()
        self._reader: EquationNetwork | None = None
        if plain:
            first = COURSES["small" if kind == "small" else "base-standard"].stages[0].recipe
            self.recipe = replace(first, epochs=epochs or PLAIN_EPOCHS)
        else:
            shipped = catalogue.STORE.artefact(kind)
            last = Recipe(**shipped.manifest.settings["stages"][-1]["recipe"])
            self.recipe = replace(last, epochs=epochs or FURTHER_EPOCHS, learning_rate=FURTHER_RATE)
            self.start = shipped.files["weights.safetensors"]
            self.calibration = tuple(shipped.manifest.settings["calibration"])
        self.extended, self.base_model = self.recipe.extended, self.recipe.base_model

    def check(self, story: Story, work: JobContext) -> None:
        """Refuse a story that is too long for the network, before it can stop the training."""
        if self._reader is None:
            work.progress(f"Loading {self.base_model}", 0, 1)
            from ..models.network import EquationNetwork

            self._reader = EquationNetwork(hub.fetch(self.base_model, work.progress))
        self._reader.tokenize(story)

    def fit(self, label: str, lessons: Sequence[Lesson], work: JobContext) -> Learnt:
        self._reader = None
        work.progress(f"Loading {self.base_model}", 0, 1)
        from .fine_tuning import fit

        trained = fit(
            label,
            self.recipe,
            lessons,
            start=self.start,
            device=self.device,
            progress=work.progress,
            curve=work.curve,
        )
        losses = store.pack_json([[round(loss, 3) for loss in trained.losses]])
        stages = [{"recipe": asdict(self.recipe), "lessons": len(lessons)}]
        return Learnt(
            {"weights.safetensors": trained.weights, "losses.json": losses}, {"stages": stages}
        )

    def model(self, name: str, learnt: Learnt, work: JobContext) -> Model:
        from ..models.t5 import T5Model

        weights = learnt.files["weights.safetensors"]
        return T5Model(name, self.recipe, weights, self.calibration, progress=work.progress)


Learner = TfidfLearner | T5Learner


def learner(kind: str, *, plain: bool, epochs: int | None, device: str) -> Learner:
    if kind not in KINDS:
        raise InputError(f"There is no kind of model {kind!r}. Choose from {', '.join(KINDS)}.")
    return (
        TfidfLearner()
        if kind == "tfidf"
        else T5Learner(kind, plain=plain, epochs=epochs, device=device)
    )
