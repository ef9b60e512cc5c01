"""Making a model from start to end: fit it, calibrate its confidence, and store it."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ...errors import InputError
from ...progress import Progress, silent
from ...storage import store
from ..algebra.parsing import parse
from ..datasets import public
from ..grammar import RECIPE_LANGUAGE
from ..models import catalogue
from ..models.proposals import ModelProfile
from ..models.tfidf import TfidfModel, terms
from ..models.vocabulary import symbols_for
from . import sources
from .calibration import calibrate
from .curriculum import Course
from .examples import TrainingExample, examples_fingerprint

INVERSE_REGULARISATION = 10.0
MAX_WEIGHTS = 600_000  # terms × templates; the fit takes some 250 bytes for each


@dataclass(frozen=True)
class Destination:
    """Where a trained model goes, and the command that made it."""

    name: str
    command: str
    ship: bool = False

    def check(self) -> None:
        """Refuse a name or a place that cannot be written, before any time is spent."""
        store.check_writable(f"stories/{self.name}", ship=self.ship)
        if not self.ship:
            catalogue.STORE.check_name(self.name)

    def fill(self, manifest: store.Manifest, files: Mapping[str, bytes]) -> Path:
        """Store the model, and return its folder."""
        return catalogue.STORE.save(self.name, manifest, files, ship=self.ship)


def train_t5(
    course: Course, destination: Destination, device: str = "auto", progress: Progress = silent
) -> Path:
    """Train a course's stages in turn, calibrate the result, and return where it is stored."""
    from ..models.t5 import T5Model
    from .fine_tuning import fit

    destination.check()
    held_out, data, weights = course.calibration(), {}, None
    if course.start:
        earlier = catalogue.STORE.artefact(course.start)
        data["start"], weights = earlier.fingerprint, earlier.files["weights.safetensors"]
    stages, losses = [], []
    for number, stage in enumerate(course.stages, 1):
        recipe, examples, name = (
            stage.recipe,
            stage.examples(),
            f"{destination.name}/stage-{number}",
        )
        trained = fit(name, recipe, examples, start=weights, device=device, progress=progress)
        weights, data[f"stage {number}"] = trained.weights, examples_fingerprint(examples)
        stages.append({"recipe": asdict(recipe), "lessons": len(examples)})
        losses.append([round(loss, 3) for loss in trained.losses])
    profile = ModelProfile(destination.name, recipe.language)
    model = T5Model(profile, recipe, trained.weights, progress=progress)
    fitted, accuracy = calibrate(model, held_out, progress)
    settings = {"stages": stages, "symbols": symbols_for(recipe.language), **fitted}
    scores = {"calibration stories": str(accuracy)}
    manifest = store.Manifest(
        destination.command, settings, recipe.seed, data, recipe.base_model, scores
    )
    files = {"weights.safetensors": trained.weights, "losses.json": store.pack_json(losses)}
    folder = destination.fill(manifest, files)
    discard_checkpoints(destination.name)
    return folder


def discard_checkpoints(name: str) -> None:
    """Delete what an interrupted training of the model `name` could resume from."""
    for checkpoint in store.names(f"checkpoints/stories/{name}"):
        store.remove(checkpoint)


def train_tfidf_model(destination: Destination, progress: Progress = silent) -> Path:
    """Train the TF-IDF baseline on SVAMP's training answers, and return where it is stored."""
    destination.check()
    examples = sources.svamp(RECIPE_LANGUAGE)
    model = fit_tfidf(destination.name, examples)
    fitted, accuracy = calibrate(model, public.svamp("validation"), progress)
    scores = {"calibration stories": str(accuracy)}
    settings = {"C": INVERSE_REGULARISATION, "lessons": len(examples), **fitted}
    data = {"lessons": examples_fingerprint(examples)}
    manifest = store.Manifest(destination.command, settings, data=data, scores=scores)
    return destination.fill(manifest, model.pack())


def fit_tfidf(name: str, examples: Sequence[TrainingExample]) -> TfidfModel:
    """Classes are the simplest matches."""
    labels = [str(example.labels[0]) for example in examples]
    if len(set(labels)) < 2:
        raise InputError(
            "tfidf learns to choose between equations, so it needs training stories with at least "
            "two different ones. Bring more stories, or hold fewer out."
        )
    most = max(MAX_WEIGHTS // len(set(labels)), 100)
    vectoriser = TfidfVectorizer(analyzer=terms, dtype=np.float32, max_features=most)
    vectors = vectoriser.fit_transform([example.story for example in examples])
    classifier = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=1000)
    warnings.filterwarnings("ignore", "The number of unique classes")  # a worksheet has many
    classifier.fit(vectors, labels)
    weights, bias = classifier.coef_.T, classifier.intercept_
    if len(bias) == 1:  # of two classes, scikit-learn gives the second's odds alone
        weights, bias = np.hstack([0 * weights, weights]), np.hstack([0 * bias, bias])
    return TfidfModel(
        ModelProfile(name),
        {str(term): index for index, term in enumerate(vectoriser.get_feature_names_out())},
        [parse(label) for label in classifier.classes_],
        vectoriser.idf_,
        weights,
        bias,
    )
