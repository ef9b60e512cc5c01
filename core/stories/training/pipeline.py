"""Making a model from start to end: fit it, calibrate its confidence, and store it."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ...errors import InputError
from ...progress import Progress, silent
from ...scores import Accuracy
from ...storage import store
from ..datasets import public
from ..datasets.public import Problem
from ..equations import parse
from ..labels import is_right
from ..models import catalogue
from ..models.proposals import Model
from ..models.tfidf import TfidfModel, terms
from ..solution import Solution
from ..solver import solve_each
from .curriculum import Course, svamp_lessons
from .examples import Lesson, lessons_fingerprint

INVERSE_REGULARISATION = 10.0
MAX_WEIGHTS = 600_000  # terms × templates; the fit takes some 250 bytes for each


@dataclass(frozen=True)
class Order:
    """Where a trained model goes, and the command that made it."""

    name: str
    command: str
    ship: bool = False

    def check(self) -> None:
        store.check_writable(f"stories/{self.name}", ship=self.ship)
        if not self.ship:
            catalogue.STORE.check_name(self.name)

    def fill(self, manifest: store.Manifest, files: Mapping[str, bytes]) -> Path:
        return catalogue.STORE.save(self.name, manifest, files, ship=self.ship)


def teach_t5(
    course: Course, order: Order, device: str = "auto", progress: Progress = silent
) -> Path:
    from ..models.t5 import T5Model
    from .fine_tuning import fit

    order.check()
    held_out, data, weights = course.calibration(), {}, None
    if course.start:
        earlier = catalogue.STORE.artefact(course.start)
        data["start"], weights = earlier.fingerprint, earlier.files["weights.safetensors"]
    stages, losses = [], []
    for number, stage in enumerate(course.stages, 1):
        recipe, lessons, name = stage.recipe, stage.lessons(), f"{order.name}/stage-{number}"
        trained = fit(name, recipe, lessons, start=weights, device=device, progress=progress)
        weights, data[f"stage {number}"] = trained.weights, lessons_fingerprint(lessons)
        stages.append({"recipe": asdict(recipe), "lessons": len(lessons)})
        losses.append([round(loss, 3) for loss in trained.losses])
    model = T5Model(order.name, recipe, trained.weights, progress=progress)
    calibration, scores = _calibrate(model, held_out, progress)
    settings = {"stages": stages, "calibration": calibration}
    manifest = store.Manifest(order.command, settings, recipe.seed, data, recipe.base_model, scores)
    files = {"weights.safetensors": trained.weights, "losses.json": store.pack_json(losses)}
    folder = order.fill(manifest, files)
    discard_checkpoints(order.name)
    return folder


def discard_checkpoints(name: str) -> None:
    for checkpoint in store.names(f"checkpoints/stories/{name}"):
        store.remove(checkpoint)


def teach_tfidf(order: Order, progress: Progress = silent) -> Path:
    order.check()
    lessons = svamp_lessons(extended=False)
    model = fit_tfidf(order.name, lessons)
    calibration, scores = _calibrate(model, public.svamp("validation"), progress)
    settings = {"C": INVERSE_REGULARISATION, "lessons": len(lessons), "calibration": calibration}
    data = {"lessons": lessons_fingerprint(lessons)}
    manifest = store.Manifest(order.command, settings, data=data, scores=scores)
    return order.fill(manifest, model.pack())


def fit_tfidf(name: str, lessons: Sequence[Lesson]) -> TfidfModel:
    """Classes are the simplest matches."""
    labels = [str(lesson.labels[0]) for lesson in lessons]
    if len(set(labels)) < 2:
        raise InputError(
            "tfidf learns to choose between equations, so it needs training stories with at least "
            "two different ones. Bring more stories, or hold fewer out."
        )
    most = max(MAX_WEIGHTS // len(set(labels)), 100)
    vectoriser = TfidfVectorizer(analyzer=terms, dtype=np.float32, max_features=most)
    vectors = vectoriser.fit_transform([lesson.story for lesson in lessons])
    classifier = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=1000)
    warnings.filterwarnings("ignore", "The number of unique classes")  # a worksheet has many
    classifier.fit(vectors, labels)
    weights, bias = classifier.coef_.T, classifier.intercept_
    if len(bias) == 1:  # of two classes, scikit-learn gives the second's odds alone
        weights, bias = np.hstack([0 * weights, weights]), np.hstack([0 * bias, bias])
    return TfidfModel(
        name,
        {str(term): index for index, term in enumerate(vectoriser.get_feature_names_out())},
        [parse(label) for label in classifier.classes_],
        vectoriser.idf_,
        weights,
        bias,
    )


def _calibrate(
    model: Model, problems: Sequence[Problem], progress: Progress
) -> tuple[list[float], dict[str, Any]]:
    evidence, outcomes = [], []
    results = solve_each((problem.text for problem in problems), model, "auto")
    for done, (problem, result) in enumerate(zip(problems, results, strict=True), 1):
        if isinstance(result, Solution) and result.evidence:
            evidence.append(astuple(result.evidence))
            outcomes.append(is_right(result.answer, problem.answer))
        progress("Calibrating confidence", done, len(problems))
    scores = {"calibration stories": str(Accuracy(sum(outcomes), len(problems)))}
    return calibration_from(evidence, outcomes), scores


def calibration_from(evidence: Sequence[Sequence[float]], outcomes: Sequence[bool]) -> list[float]:
    if len(set(outcomes)) < 2:
        return []
    fitted = LogisticRegression().fit(evidence, outcomes)
    return [round(float(weight), 4) for weight in (*fitted.coef_[0], *fitted.intercept_)]
