"""The signals that a run recorded, from which any weights give new scores without the model."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...inspection.rules import CandidateGrid
from ...storage.runs import Run
from ..fast.arrays import Scores
from ..ranking import SentenceVerdict


class RecordedSignals:
    """A run's candidates as arrays. Each query's candidates stand in their recorded order."""

    def __init__(self, run: Run) -> None:
        grid = CandidateGrid(run)
        self.grid = grid
        rows, keys = run.candidates, list(run.manifest.settings["weights"])
        self.signals = grid.of(rows[keys].to_numpy(np.float32), 0)  # (queries, candidates, signals)
        self.places = grid.of(rows["label"].astype(int), 0)  # in the benchmark's sentences
        self.answers = grid.of(rows["correct"], False).argmax(axis=1)  # (queries,)
        self._may_win = grid.of(rows["verdict"] != SentenceVerdict.DROPPED, False)

    def scores(self, weights: Sequence[float], dropped: Iterable[int] = ()) -> Scores:
        """(queries, candidates) under these weights. No sentence in `dropped` may win."""
        may_win = self._may_win & ~np.isin(self.places, list(dropped))
        return np.where(may_win, self.signals @ np.array(weights, float), -np.inf)
