"""The accuracy of every recorded run, beside the figures that other people have published."""

from dataclasses import dataclass

from ..errors import ArtefactError
from ..scores import Accuracy
from . import catalogue
from .catalogue import RunKey
from .comparison import outcomes
from .predictions import is_imported

_WORD_SOLVER = "a solution to the 2025 Indonesian IOAI selection task"
_RETRIEVAL = "a solution to task 2 of Bulgaria's 2026 national AI final"
_FOLDS = "folds of 148 SVAMP stories"
_CONTEST = "the contest's own, which adds Bible verses"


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
        return "†" * bool(self.other_split)

    @property
    def remark(self) -> str:
        where = f"another split: {self.other_split}" if self.other_split else "the same split"
        return f"{self.dagger} Published ({self.source}), on {where}.".strip()


@dataclass(frozen=True)
class Line:
    """One of our runs, a published figure, or the two side by side."""

    name: str
    accuracy: Accuracy | None = None
    published: Published | None = None
    note: str = ""


@dataclass(frozen=True)
class Board:
    dataset: str
    title: str
    lines: tuple[Line, ...]

    @property
    def remarks(self) -> list[str]:
        """Whose the published figures are, and what they were measured on."""
        return list(dict.fromkeys(line.published.remark for line in self.lines if line.published))


def published(subject: str, dataset: str) -> list[Published]:
    if subject == "programs":
        from ..programs.evaluation import PUBLISHED

        return [
            Published(str(model), f"{figure:.3f}", "Amini et al., 2019", model=str(model))
            for (split, model), figure in PUBLISHED.items()
            if split == dataset
        ]
    return _PUBLISHED.get((subject, dataset), [])


_PUBLISHED = {
    ("stories", "svamp-held-out"): [
        Published("flan-t5-base with filter", "0.66 to 0.72", _WORD_SOLVER, _FOLDS, "base"),
        Published("flan-t5-small with filter", "0.588", _WORD_SOLVER, _FOLDS, "small"),
        Published("TF-IDF with filter", "0.268", _WORD_SOLVER, _FOLDS, "tfidf"),
        Published("Most frequent template", "0.124", _WORD_SOLVER, _FOLDS),
        Published("flan-t5-base asked for the number", "0.053", _WORD_SOLVER, _FOLDS),
    ],
    ("stories", "svamp-all"): [
        Published(system, figure, "standard protocol, with no filter or generated stories")
        for system, figure in (
            ("ATHENA-large", "0.548"),
            ("DeductReasoner", "0.473"),
            ("Graph2Tree", "0.438"),
        )
    ],
    ("bitext", "test"): [
        Published("IBM Model 1 with four signals", "0.924", _RETRIEVAL, _CONTEST, "classic"),
        Published("MiniLM, cosine", "0.346", _RETRIEVAL, _CONTEST, "minilm"),
    ],
}


def boards(subject: str) -> list[Board]:
    """A board for each set that has runs. It needs none of their text."""
    by_set: dict[str, list[RunKey]] = {}
    for key in catalogue.runs(subject):
        by_set.setdefault(key.dataset, []).append(key)
    found = []
    for dataset, keys in by_set.items():
        theirs = published(subject, dataset)
        beside = {figure.model: figure for figure in theirs}
        ours = [_line(key, beside.get(key.model)) for key in keys]
        ours.sort(key=lambda line: -line.accuracy.value if line.accuracy else 0)
        alone = [Line(figure.system, None, figure) for figure in theirs if not figure.model]
        found.append(Board(dataset, catalogue.set_title(subject, dataset), (*ours, *alone)))
    return found


def _line(key: RunKey, figure: Published | None) -> Line:
    try:
        run = outcomes(key)
    except ArtefactError as error:
        return Line(key.model, None, figure, str(error))
    return Line(key.model, run.accuracy, figure, "made elsewhere" * is_imported(run))
