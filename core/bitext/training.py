"""Training a model: tables on the training pairs, then weights and confidence on held-out ones."""

from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..progress import Progress, silent
from ..scores import Accuracy
from . import tasks
from .classic import Classic
from .corpus import Corpus, Side, digest, distinct
from .minilm import MiniLM
from .model import Model, Scorer
from .piece_training import fit_subword
from .tokens import has_letters
from .weights import TIE, fit_sharpness, fit_softmax, margins, search_grid

# Where fitting starts, and what a corpus too small to hold pairs out is left with.
STARTING_WEIGHTS = {
    "classic": (1.0, 0.3, 1.0, 0.3),
    "subword": (0.6, 0.4, 0.2, 0.3, 6.0, 0.6, 0.5),
    "minilm": (1.0,),
}
FEWEST_HELD_OUT = 20
MOST_HELD_OUT = 1_000
_MOST_FOR_WEIGHTS = 10_000


def train(
    kind: str, corpus: Corpus, validation: Corpus | None = None, progress: Progress = silent
) -> Model:
    """Train `kind` on `corpus`, with weights fitted on `validation`.

    Without `validation`, a fifth of the corpus is held out for the weights, and the tables are then
    trained again on all of it.
    """
    if kind not in STARTING_WEIGHTS:
        raise InputError(f"There is no model {kind!r}. Choose from {', '.join(STARTING_WEIGHTS)}.")
    for side in Side:
        if not any(has_letters(pair.text(side)) for pair in corpus.pairs):
            raise InputError(f"The training pairs have no {corpus.languages[side]} words.")
    if validation is not None:
        return _tuned(_untuned(kind, corpus, progress), validation)
    pairs = distinct(sorted(corpus.pairs, key=digest))
    held = min(len(pairs) // 5, MOST_HELD_OUT)
    if held < FEWEST_HELD_OUT:
        return _untuned(kind, corpus, progress)
    rest = corpus.with_pairs(pairs[held : held + _MOST_FOR_WEIGHTS])
    trial = _tuned(_untuned(kind, rest, progress), corpus.with_pairs(pairs[:held]))
    return replace(trial, scorer=_scorer(kind, corpus, progress), corpus=corpus)


def _scorer(kind: str, corpus: Corpus, progress: Progress) -> Scorer:
    if kind == "minilm":
        return MiniLM(progress)
    return fit_subword(corpus, progress) if kind == "subword" else Classic(corpus)


def _untuned(kind: str, corpus: Corpus, progress: Progress) -> Model:
    return Model(kind, _scorer(kind, corpus, progress), STARTING_WEIGHTS[kind], 1.0, corpus)


def _tuned(model: Model, held_out: Corpus) -> Model:
    signals = model.measure(held_out.texts(Side.QUERY), held_out.texts(Side.CANDIDATE))
    task = tasks.one_of_ten(held_out)
    of_ten = np.take_along_axis(signals, task.options[..., None], axis=1)
    if model.kind == "classic":
        model = replace(model, weights=search_grid(of_ten, task.answers))
    elif model.kind == "subword":  # on the whole pool, where there are more mistakes to learn from
        weights = fit_softmax(signals, np.arange(len(held_out)), model.weights)
        model = replace(model, weights=weights)
    scores = model.score(of_ten)
    accuracy = Accuracy.of(margins(scores, task.answers) > TIE)
    return replace(model, sharpness=fit_sharpness(scores, task.answers), held_out=accuracy)
