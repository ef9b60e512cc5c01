"""The accuracy of every recorded run, beside the figures that other people have published."""

from dataclasses import dataclass

from .. import subjects
from ..errors import ArtefactError
from ..scores import Accuracy
from . import catalogue
from .catalogue import RunKey
from .comparison import outcomes


@dataclass(frozen=True)
class Published:
    """Somebody else's figure. `model` is the one of ours that follows its method, if any does."""

    system: str
    figure: str  # as it was published, which may be a range
    source: str
    other_split: str = ""  # what it was measured on, where that is not our set
    model: str = ""

    @property
    def dagger(self) -> str:
        """The sign beside a figure that was measured on another split."""
        return "†" if self.other_split else ""

    @property
    def remark(self) -> str:
        """Whose figure it is, and what it was measured on."""
        where = f"another split: {self.other_split}" if self.other_split else "the same split"
        return f"{self.dagger} Published ({self.source}), on {where}.".strip()


@dataclass(frozen=True)
class LeaderboardRow:
    """One of our runs, a published figure, or the two side by side."""

    name: str
    accuracy: Accuracy | None = None
    published: Published | None = None
    note: str = ""


@dataclass(frozen=True)
class Leaderboard:
    """The runs on one set, best first, and then the published figures that match none."""

    dataset: str
    title: str
    lines: tuple[LeaderboardRow, ...]

    @property
    def remarks(self) -> list[str]:
        """Whose the published figures are, and what they were measured on."""
        return list(dict.fromkeys(line.published.remark for line in self.lines if line.published))


def boards(subject: str) -> list[Leaderboard]:
    """A board for each set that has runs. It needs none of their text."""
    by_set: dict[str, list[RunKey]] = {}
    for key in catalogue.runs(subject):
        by_set.setdefault(key.dataset, []).append(key)
    found = []
    for dataset, keys in by_set.items():
        theirs = subjects.get(subject).published(dataset)
        beside = {figure.model: figure for figure in theirs}
        ours = [_line(key, beside.get(key.model)) for key in keys]
        ours.sort(key=lambda line: -line.accuracy.value if line.accuracy else 0)
        alone = [
            LeaderboardRow(figure.system, None, figure) for figure in theirs if not figure.model
        ]
        found.append(Leaderboard(dataset, catalogue.set_title(subject, dataset), (*ours, *alone)))
    return found


def _line(key: RunKey, figure: Published | None) -> LeaderboardRow:
    try:
        run = outcomes(key)
    except ArtefactError as error:
        return LeaderboardRow(key.model, None, figure, str(error))
    note = "made elsewhere" if catalogue.is_imported(run) else ""
    seen = catalogue.trained_on(run)
    if seen:
        note = f"trained on {seen:,} of these"
    return LeaderboardRow(key.model, run.accuracy, figure, note)
