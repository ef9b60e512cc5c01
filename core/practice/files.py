"""The files that a contestant is given, with the names and columns that the olympiads used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..bitext.datasets import sets as sentence_sets
from ..bitext.datasets.benchmarks import CHOICES, Benchmark
from ..bitext.datasets.elotl import axolotl
from ..data.exports import to_csv
from ..stories.datasets import public
from ..stories.datasets import sets as story_sets
from ..stories.datasets.practice import practice_stories
from ..stories.datasets.public import Problem

SAMPLE = "sample_submission.csv"


@dataclass(frozen=True)
class ContestFile:
    """One table of a contest."""

    name: str
    purpose: str  # what it holds, as a sentence
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    has_header: bool = True  # whether the file itself starts with its header

    def content(self) -> bytes:
        """The file as CSV in UTF-8. It has no byte order mark, which would trip simple programs."""
        text = to_csv(self.header, self.rows)
        if not self.has_header:
            text = text.partition("\n")[2]
        return text.encode()


def training_stories(dataset: str) -> list[Problem]:
    """The training stories, without equations, of the contest that tests on `dataset`."""
    if dataset == "svamp-held-out":
        return public.answers_only(public.svamp("train"))
    return public.answers_only(practice_stories("train"))


def story_files(dataset: str) -> list[ContestFile]:
    """The files of the word-problem contest that tests on `dataset`."""
    training, test = training_stories(dataset), story_sets.problems(dataset)
    return [
        ContestFile(
            "train.csv",
            f"{len(training):,} stories with their answers, to learn from.",
            ("ID", "question", "answer"),
            [(story.id, story.text, story.answer) for story in training],
        ),
        ContestFile(
            "test_ready.csv",
            f"{len(test):,} stories for you to answer.",
            ("ID", "question"),
            [(story.id, story.text) for story in test],
        ),
        ContestFile(
            SAMPLE,
            "A submission in the right form. It answers 0 every time.",
            ("ID", "answer"),
            [(story.id, 0) for story in test],
        ),
    ]


def nahuatl_files() -> list[ContestFile]:
    """The files of the Nahuatl contest."""
    training = axolotl().training.pairs
    validation, test = _queries("validation", _sorted_candidates), _queries("test", _candidates)
    header = ("id", "nahuatl", *(f"spanish_{position}" for position in range(CHOICES)))
    return [
        ContestFile(
            "training_set.csv",
            f"{len(training):,} sentences with their translations, to learn from.",
            ("nahuatl", "spanish"),
            [(pair.query, pair.translation) for pair in training],
        ),
        ContestFile(
            "validation_set.csv",
            f"{len(validation):,} questions on which to try your ideas.",
            header,
            validation,
        ),
        ContestFile(
            "ground_truth_validation.csv",
            "The answers to the validation questions.",
            ("id", "correct_position"),
            list(enumerate(validation_positions())),
        ),
        ContestFile("test_set.csv", f"{len(test):,} questions for you to answer.", header, test),
        ContestFile(
            SAMPLE,
            "A submission in the right form. It picks position 0 every time.",
            ("position",),
            [(0,)] * len(test),
            has_header=False,
        ),
    ]


def validation_positions() -> list[int]:
    """The right position for each row of `validation_set.csv`."""
    task = sentence_sets.task("validation")
    return [
        _sorted_candidates(task, id).index(task.sentences[id]) for id in range(len(task.options))
    ]


def _candidates(task: Benchmark, id: int) -> list[str]:
    return [task.sentences[place] for place in task.options[id]]


def _sorted_candidates(task: Benchmark, id: int) -> list[str]:
    """A validation query's candidates, in alphabetical order.

    The validation and test benchmarks are shuffled alike, so their right positions are the same.
    In the benchmark's own order, the file of validation answers would give the test's away.
    """
    return sorted(_candidates(task, id))


def _queries(
    dataset: str, candidates: Callable[[Benchmark, int], list[str]]
) -> list[tuple[object, ...]]:
    """A row for each query of a benchmark: its id, its text and its candidates."""
    task = sentence_sets.task(dataset)
    return [(id, pair.query, *candidates(task, id)) for id, pair in enumerate(task.corpus.pairs)]
