"""Scoring a model on the benchmarks, as recorded runs that can be judged again by other weights."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ..progress import Progress, silent
from ..scores import Accuracy
from ..storage import runs, store
from .corpus.pairs import Corpus, Side
from .datasets import benchmarks, sets
from .datasets.benchmarks import CHOICES, Benchmark
from .decision import are_right, margins
from .diagnosis.recorded import RecordedSignals
from .fast.arrays import Floats
from .models.base import Familiarity, RetrievalModel
from .ranking import decide, ordered
from .tokens import has_letters, plain_tokens

SUBJECT = "bitext"
MOST_SHOWN = 2 * CHOICES  # candidates; more are a pool
_DECIMALS = 3  # of a recorded signal


@dataclass(frozen=True)
class BenchmarkResult:
    """A model's run on one benchmark."""

    run: runs.Run
    alone: dict[str, Accuracy]  # each signal's accuracy by itself, by its title

    @property
    def one_word(self) -> Accuracy:
        """The accuracy on the queries of a single word."""
        items = self.run.items
        return Accuracy.of(items["correct"][items["words"] == 1])

    @property
    def mean_confidence(self) -> float:
        """The mean confidence in the winners. In a calibrated model it is near the accuracy."""
        return float(self.run.items["confidence"].mean())


def evaluate(
    model: RetrievalModel,
    name: str,
    tasks: Iterable[tuple[str, Benchmark]],
    progress: Progress = silent,
) -> Iterator[BenchmarkResult]:
    """Run the model called `name` on each named task. Tasks on the same sentences share work."""
    tasks, read = list(tasks), benchmarks.reader(model.scorer)
    for done, (dataset, task) in enumerate(tasks):
        progress(f"Evaluating {name}", done, len(tasks))
        signals = task.measure(model.scorer, read)
        alone = {
            signal.title: Accuracy.of(are_right(signals[:, :, k], task.answers))
            for k, signal in enumerate(model.signals)
        }
        yield BenchmarkResult(_record(model, name, dataset, task, signals), alone)


def recorded(model: RetrievalModel, name: str, dataset: str) -> runs.Run:
    """The stored run of a model on a benchmark, or a new one if that is not current."""
    task = sets.task(dataset)
    if store.exists(runs.run_name(SUBJECT, dataset, name)):
        run = runs.load_run(SUBJECT, dataset, name)
        if run.manifest.data == {"model": model.fingerprint, "pairs": task.corpus.fingerprint}:
            return run
    return next(evaluate(model, name, [(dataset, task)])).run


def contenders(run: runs.Run, task: Benchmark, query: int) -> list[int]:
    """A query's candidates, as places in the task's sentences. Of a pool, those in the run."""
    if task.options.shape[1] <= MOST_SHOWN:
        return list(task.options[query].tolist())
    return sorted(map(int, run.candidates["label"][run.candidates["id"] == str(query)]))


def rejudge(run: runs.Run, weights: Sequence[float], dropped: Iterable[int] = ()) -> pd.DataFrame:
    """A run's items, with `margin` and `correct` under other weights.

    `dropped` are places in the task's sentences that may not win. A query that is left with no
    rival is right, with a margin of NaN.
    """
    record = RecordedSignals(run)
    scores = record.scores(weights, dropped)
    margin = margins(scores, record.answers)
    margin[margin == np.inf] = np.nan
    return run.items.assign(margin=margin, correct=are_right(scores, record.answers))


@lru_cache(maxsize=1)
def known_distractors(task: Benchmark, training: Corpus) -> frozenset[int]:
    """The task's sentences that training saw as the translation of something else.

    Dropping these exploits a flaw in how a benchmark was made. It is a lesson, in no model.
    """
    seen = {pair.translation: pair.query for pair in training.pairs}
    queries = task.corpus.texts(Side.QUERY)
    return frozenset(
        place
        for place, text in enumerate(task.sentences)
        if text in seen and (place >= len(queries) or seen[text] != queries[place])
    )


def _record(
    model: RetrievalModel, name: str, dataset: str, task: Benchmark, signals: Floats
) -> runs.Run:
    keys = [signal.key for signal in model.signals]
    items, rows = [], []
    has_words = np.array([has_letters(sentence) for sentence in task.sentences])
    answers = task.answers
    all_scores = np.array([model.score(of_query) for of_query in signals])
    all_scores[~has_words[task.options]] = -np.inf
    margin, correct = margins(all_scores, answers), are_right(all_scores, answers)
    for i, (pair, answer) in enumerate(zip(task.corpus.pairs, answers, strict=True)):
        options, scores = task.options[i].tolist(), all_scores[i]
        texts = [task.sentences[place] for place in options]
        outcome, probabilities = decide(model, pair.query, texts, scores)
        order = ordered(scores)
        rows += [
            (str(i), rank, str(options[k]), scores[k], str(verdict), k == answer, *signals[i, k])
            for rank, (k, verdict) in enumerate(order)
            if rank < CHOICES or k == answer
        ]
        winner = order[0][0]
        words = model.scorer.content_words(pair.query, Side.QUERY)
        seen = [model.scorer.familiarity(word, Side.QUERY) is Familiarity.SEEN for word in words]
        items.append(
            {
                "id": str(i),
                "prediction": str(options[winner]),
                "correct": bool(correct[i]),
                "confidence": probabilities[winner],
                "margin": margin[i],
                "outcome": str(outcome),
                "words": len(plain_tokens(pair.query)),
                "unseen": seen.count(False) / max(len(seen), 1),
                "document": pair.document,
                "dialect": pair.dialect,
            }
        )
    item_table = _compact(pd.DataFrame(items))
    manifest = store.Manifest(
        f"evaluate bitext --model {name} --on {dataset}",
        {"weights": dict(zip(keys, model.weights, strict=True)), "sharpness": model.sharpness},
        benchmarks.SEED,
        {"model": model.fingerprint, "pairs": task.corpus.fingerprint},
        scores={"accuracy": str(Accuracy.of(item_table["correct"]))},
    )
    candidates = _compact(pd.DataFrame(rows, columns=[*runs.CANDIDATE_COLUMNS, *keys]))
    return runs.Run(SUBJECT, dataset, name, manifest, item_table, candidates)


def _compact(table: pd.DataFrame) -> pd.DataFrame:
    return table.round(_DECIMALS).astype(dict.fromkeys(table.select_dtypes("floating"), "float32"))
