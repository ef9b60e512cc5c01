"""The ways to learn from a person's own stories, behind one interface."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ...data import hub
from ...errors import InputError
from ...jobs import JobContext
from ...storage import store
from ..grammar import ARITHMETIC_LANGUAGE
from ..masking import Story
from ..models import catalogue
from ..models.proposals import Model
from ..models.vocabulary import StoryTokeniser, symbols_for
from .curriculum import COURSES
from .examples import TrainingExample

KINDS = ("tfidf", "small", "base")
PLAIN_EPOCHS, FURTHER_EPOCHS = 20, 4
PLAIN_DECAY = {"small": 1.0, "base": 0.6}
_INHERITED = ("calibration", "verifier")  # until a test on the person's stories refits the first
FURTHER_RATE = 3e-4  # gentler than a first training, so that what the adapter knows is kept


@dataclass(frozen=True)
class Learnt:
    """A model that has been trained and not yet stored."""

    files: dict[str, bytes]
    settings: dict[str, Any]
    base_model: str | None = None

    def model(self, name: str, work: JobContext) -> Model:
        """The model, ready to answer."""
        manifest = store.Manifest("", self.settings, base_model=self.base_model)
        artefact = store.Artefact(name, manifest, self.files)
        return catalogue.from_artefact(name, artefact, progress=work.progress)


class TfidfLearner:
    """TF-IDF with logistic regression over the equations' templates."""

    language = ARITHMETIC_LANGUAGE
    base_model = None

    def check(self, story: Story, work: JobContext) -> None:
        """It reads any story."""

    def fit(self, label: str, examples: Sequence[TrainingExample], work: JobContext) -> Learnt:
        """Train on `examples`. `label` names the training in its progress."""
        from .pipeline import INVERSE_REGULARISATION, fit_tfidf

        work.progress(f"Training {label}", 0, 1)
        settings = {"C": INVERSE_REGULARISATION, "lessons": len(examples), "calibration": []}
        return Learnt(fit_tfidf(label, examples).pack(), settings)


class T5Learner:
    """LoRA on the plain pretrained model, or on from the shipped adapter `kind`."""

    def __init__(self, kind: str, *, plain: bool, epochs: int | None, device: str) -> None:
        self.device = device
        self.start: bytes | None = None
        self.inherited: dict[str, Any] = {"calibration": []}
        self._tokeniser: StoryTokeniser | None = None
        if plain:
            first = COURSES["small" if kind == "small" else "base-standard"].stages[0].recipe
            self.recipe = replace(first, epochs=epochs or PLAIN_EPOCHS, decay=PLAIN_DECAY[kind])
        else:
            shipped = catalogue.STORE.artefact(kind)
            settings = shipped.manifest.settings
            last = catalogue.last_recipe(settings)
            self.recipe = replace(last, epochs=epochs or FURTHER_EPOCHS, learning_rate=FURTHER_RATE)
            self.start = shipped.files["weights.safetensors"]
            self.inherited = {key: settings[key] for key in _INHERITED if key in settings}
        self.language, self.base_model = self.recipe.language, self.recipe.base_model

    def check(self, story: Story, work: JobContext) -> None:
        """Refuse a story that is too long for the network, before it can stop the training."""
        if self._tokeniser is None:
            folder = hub.fetch(self.base_model, work.progress)
            self._tokeniser = StoryTokeniser(folder, symbols_for(self.language))
        self._tokeniser.tokenise(story)

    def fit(self, label: str, examples: Sequence[TrainingExample], work: JobContext) -> Learnt:
        """Train on `examples`. `label` names the training in its progress and its checkpoint."""
        work.progress(f"Loading {self.base_model}", 0, 1)
        from .fine_tuning import fit

        trained = fit(
            label,
            self.recipe,
            examples,
            start=self.start,
            device=self.device,
            progress=work.progress,
            curve=work.curve,
        )
        losses = store.pack_json([[round(loss, 3) for loss in trained.losses]])
        stages = [{"recipe": asdict(self.recipe), "lessons": len(examples)}]
        settings = {"stages": stages, "symbols": symbols_for(self.language), **self.inherited}
        files = {"weights.safetensors": trained.weights, "losses.json": losses}
        return Learnt(files, settings, self.base_model)


Learner = TfidfLearner | T5Learner


def learner_for(kind: str, *, plain: bool, epochs: int | None, device: str) -> Learner:
    """The way to train a model of one of the `KINDS`. `plain` starts from the pretrained T5."""
    if kind not in KINDS:
        raise InputError(f"There is no kind of model {kind!r}. Choose from {', '.join(KINDS)}.")
    return (
        TfidfLearner()
        if kind == "tfidf"
        else T5Learner(kind, plain=plain, epochs=epochs, device=device)
    )
