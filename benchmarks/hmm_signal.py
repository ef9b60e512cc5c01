"""Does the HMM's score help retrieval? `python -m benchmarks.hmm_signal` tries it on validation.

The score is added to a model's own, for that model's ten best candidates in the whole pool. Its
weight is fitted on one half of the queries and tried on the other, both ways round.
"""

import click
import numpy as np
from scipy.stats import binomtest

from core import bitext
from core.bitext import Pair
from core.bitext.aligner.model import Aligner
from core.bitext.datasets import sets
from core.bitext.datasets.elotl import axolotl
from core.bitext.decision import are_right
from core.bitext.fast.arrays import Floats
from core.bitext.models.base import RetrievalModel
from core.bitext.training.weights import fit_softmax

from .timing import print_table

BEST = 10


def compare(model: RetrievalModel, aligner: Aligner) -> list[object]:
    """A row for the table: the accuracy without and with the HMM's score, and the sign test."""
    task = sets.task("validation-pool")
    scores = model.score(task.measure(model.scorer))
    best = np.argsort(-scores, axis=1)[:, :BEST]
    pairs = [
        Pair(pair.query, task.sentences[candidate])
        for pair, row in zip(task.corpus.pairs, best.tolist(), strict=True)
        for candidate in row
    ]
    # Like the models' own signals, it grows with the square root of the number of words.
    aligned = [each.score * each.posteriors[0].size ** 0.25 for each in aligner.align(pairs)]
    both = np.take_along_axis(scores, best, axis=1), np.reshape(aligned, best.shape)
    signals: Floats = np.stack(both, axis=-1, dtype=np.float32)

    is_answer = best == task.answers[:, None]
    answers, is_reachable = is_answer.argmax(axis=1), is_answer.any(axis=1)
    before, after = are_right(scores, task.answers), np.zeros(len(best), bool)
    for half in (0, 1):
        is_tried = np.arange(len(best)) % 2 == half
        fitting, trying = is_reachable & ~is_tried, is_reachable & is_tried
        weights = fit_softmax(signals[fitting], answers[fitting], (1.0, 1.0))
        after[trying] = are_right(signals[trying] @ np.array(weights), answers[trying])
    gained, lost = int((after & ~before).sum()), int((before & ~after).sum())
    chance = binomtest(gained, max(gained + lost, 1)).pvalue
    return [model.kind, before.mean(), after.mean(), gained, lost, chance]


@click.command(help=__doc__)
def main() -> None:
    hmm = bitext.train("hmm", axolotl().training, axolotl().validation)
    rows = [compare(model, hmm.scorer.word_aligner()) for model in (bitext.load("subword"), hmm)]
    print_table(["Model", "Accuracy", "With the HMM's score", "Gained", "Lost", "p"], rows)


if __name__ == "__main__":
    main()
