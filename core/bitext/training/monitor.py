"""What long training reports to, and the checkpoint in which it keeps each finished table."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...errors import ArtefactError
from ...progress import Progress, silent
from ...storage import store
from ..fast.arrays import Arrays
from ..fast.em import OnRound


@dataclass(frozen=True)
class TrainingMonitor:
    """Where a training reports, what memory it may use, and where it keeps its work."""

    progress: Progress = silent
    curve: Callable[[Sequence[float]], None] = lambda losses: None  # the first table's, by round
    task: str = "Training"
    checkpoint: str = ""  # an artefact's name, if tables are to be kept
    links_in_memory: float = math.inf  # for `em.fit`

    def table(
        self, key: str, number: int, tables: int, rounds: int, fit: Callable[[OnRound], Arrays]
    ) -> Arrays:
        """Run `fit` and return its arrays, unless the checkpoint has them under `key` already.

        This is table `number`, from 0, of the `tables` that the training makes in `rounds` each.
        """
        steps, losses = rounds + 1, []

        def report(done: int, likelihood: float) -> None:
            if done > 0 and number == 0:
                losses.append(-likelihood)
                self.curve(losses)
            self.progress(self.task, number * steps + done + 1, tables * steps)

        self.progress(self.task, number * steps, tables * steps)
        if not self.checkpoint:
            return fit(report)
        file, kept = f"{key}-{number}.npz", self._kept()
        if file in kept.files:
            return kept.arrays(file)
        arrays = fit(report)
        store.save(self.checkpoint, kept.manifest, {**kept.files, file: store.pack_arrays(arrays)})
        return arrays

    def _kept(self) -> store.Artefact:
        try:
            return store.load(self.checkpoint, rebuild="train")
        except ArtefactError:  # there is none, or none to trust
            return store.Artefact(self.checkpoint, store.Manifest("train"), {})


UNMONITORED = TrainingMonitor()
