"""Training a model: tables on the training pairs, then weights and confidence on held-out ones."""

from dataclasses import replace

from ...progress import Progress, silent
from ...scores import Accuracy
from ..corpus.pairs import Corpus
from ..datasets import benchmarks, limits
from ..datasets.benchmarks import Benchmark
from ..datasets.elotl import axolotl, is_axolotl
from ..decision import are_right
from ..models import kinds
from ..models.base import RetrievalModel, WeightFitting
from .monitor import TrainingMonitor
from .weights import fit_sharpness, fit_softmax, search_grid

FEWEST_HELD_OUT = 20
MOST_HELD_OUT = 1_000
_MOST_FOR_WEIGHTS = 10_000
_TRIAL = "A trial training"


def train(
    kind: str, corpus: Corpus, validation: Corpus | None = None, progress: Progress = silent
) -> RetrievalModel:
    """Return a model of `kind` that is trained on `corpus`, with weights from `validation`.

    Without `validation`, a fifth of the corpus is held out for the weights, and the tables are then
    trained again on all of it.
    """
    return fit(
        kind,
        corpus,
        benchmarks.one_of_ten(validation) if validation else None,
        TrainingMonitor(progress),
    )


def fit(
    kind: str, corpus: Corpus, validation: Benchmark | None, monitor: TrainingMonitor
) -> RetrievalModel:
    """`train`, where the validation queries come with their candidates."""
    scorer_class = kinds.get(kind)
    corpus.check_words()
    if not is_axolotl(corpus):
        limits.check_corpus(corpus)
    corpus = corpus.with_letter_signs()
    task = f"Training {kind} on {len(corpus):,} pairs"
    monitor = replace(monitor, task=task, links_in_memory=limits.links_in_memory())
    if validation:
        return _tuned(_untuned(kind, corpus, monitor), validation, monitor.progress)
    rest, held = _divided(corpus)
    if len(held) < FEWEST_HELD_OUT:
        return _untuned(kind, corpus, monitor)
    trial = _tuned(
        _untuned(kind, rest, replace(monitor, task=_TRIAL)),
        benchmarks.one_of_ten(held),
        monitor.progress,
    )
    weights, sharpness, held_out = trial.weights, trial.sharpness, trial.held_out
    del trial  # so that its tables are not in memory beside the final ones
    scorer = scorer_class.train(corpus, monitor)
    return RetrievalModel(kind, scorer, weights, sharpness, corpus, held_out=held_out)


def with_held_out(
    model: RetrievalModel, progress: Progress = silent
) -> tuple[RetrievalModel, Corpus] | None:
    """Return a model that scores as this one does, and pairs that it was not trained on.

    A person's model has seen all its pairs, so it is trained again without some of them. The result
    is None if it has too few.
    """
    if is_axolotl(model.corpus):
        return model, axolotl().validation
    rest, held = _divided(model.corpus)
    if len(held) < FEWEST_HELD_OUT:
        return None
    monitor = TrainingMonitor(progress, task=_TRIAL, links_in_memory=limits.links_in_memory())
    return replace(_untuned(model.kind, rest, monitor), weights=model.weights), held


def _divided(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """Pairs for a trial training, and the fifth of them that it does not see."""
    pairs = corpus.sample(MOST_HELD_OUT + _MOST_FOR_WEIGHTS)
    held = min(len(pairs) // 5, MOST_HELD_OUT)
    return corpus.with_pairs(pairs[held:]), corpus.with_pairs(pairs[:held])


def _untuned(kind: str, corpus: Corpus, monitor: TrainingMonitor) -> RetrievalModel:
    scorer = kinds.get(kind).train(corpus, monitor)
    return RetrievalModel(kind, scorer, scorer.starting_weights, 1.0, corpus)


def _tuned(model: RetrievalModel, task: Benchmark, progress: Progress) -> RetrievalModel:
    progress("Fitting the signal weights", 0, 1)
    read = benchmarks.reader(model.scorer)
    signals, answers = task.measure(model.scorer, read), task.answers
    if model.scorer.weight_fitting is WeightFitting.GRID_SEARCH:
        model = replace(model, weights=search_grid(signals, answers))
    elif model.scorer.weight_fitting is WeightFitting.SOFTMAX:
        # On the whole pool, where there are more mistakes to learn from.
        pool = benchmarks.pool(task.corpus.with_pairs(task.corpus.pairs[:MOST_HELD_OUT]))
        weights = fit_softmax(pool.measure(model.scorer, read), pool.answers, model.weights)
        model = replace(model, weights=weights)
    scores = model.score(signals)
    accuracy = Accuracy.of(are_right(scores, answers))
    return replace(model, sharpness=fit_sharpness(scores, answers), held_out=accuracy)
