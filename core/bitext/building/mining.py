"""Mining: finding the translations between two lists of sentences, where most may have none.

1. A retrieval model scores every sentence of one list with every sentence of the other.
2. Two sentences are matched if each is the other's best choice by margin (`margins.py`).
3. A match is accepted if its margin reaches a threshold (`thresholds.py`).
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...data.files import Report, Source
from ...data.lines import read_lines
from ...data.parallel.markup import without_markup
from ...errors import InputError
from ...progress import Progress, silent
from ..corpus.pairs import Corpus, Pair, Side
from ..fast.arrays import Floats, batches
from ..models.base import RetrievalModel
from ..models.coverage import FEW_KNOWN, TO_JUDGE_BY, known_share, spread_sample
from ..training.pipeline import with_held_out
from . import margins, thresholds
from .faults import gist
from .margins import NEAREST, NO_SCORE, Neighbours

_TILE = 2_000  # sentences of each list that are compared at a time, which bounds the memory


@dataclass(frozen=True)
class SentenceList:
    """The lines of a file. An empty one keeps its place, so that line numbers stay true."""

    name: str
    texts: Sequence[str]

    @property
    def size(self) -> int:
        """How many of its lines have text."""
        return sum(1 for text in self.texts if text)


@dataclass(frozen=True)
class MinedPair:
    """Two sentences that chose each other. Lines count from 0, and tuples go by list."""

    lines: tuple[int, int]
    margin: float
    score: float  # the model's own
    rivals: tuple[Sequence[tuple[int, float]], ...]
    """For each sentence, its next best matches: their lines in the other list, and their scores."""


@dataclass(frozen=True)
class Mined:
    """All the matches between two lists, accepted or not, in the order of the first list."""

    lists: tuple[SentenceList, SentenceList]
    model: str  # the fingerprint of the model, if it is a stored one
    languages: tuple[str, str]  # of the lists
    is_turned: bool  # whether the first list is in the model's second language
    matches: Sequence[MinedPair]
    fitted: float  # the threshold that suits lists in which half the sentences have a translation
    threshold: float  # the one that suits these lists
    spread: float  # the unit of the margins
    notes: Sequence[str]

    def accepted(self, threshold: float | None = None) -> list[MinedPair]:
        """The matches whose margin reaches a threshold, by default the fitted one."""
        least = self.threshold if threshold is None else threshold
        return [each for each in self.matches if each.margin >= least]

    def by_margin(self, threshold: float, *, accepted: bool) -> list[MinedPair]:
        """The matches on one side of a threshold, the widest margin first."""
        wanted = [each for each in self.matches if (each.margin >= threshold) == accepted]
        return sorted(wanted, key=lambda each: -each.margin)

    def scores(
        self, truth: Collection[tuple[int, int]], threshold: float | None = None
    ) -> tuple[float, float, float]:
        """Precision, recall and F1, given the lines that truly translate each other."""
        accepted = self.accepted(threshold)
        right = sum(each.lines in truth for each in accepted)
        f1 = 2 * right / max(len(accepted) + len(truth), 1)
        return right / max(len(accepted), 1), right / max(len(truth), 1), f1

    @property
    def notes_on_threshold(self) -> list[str]:
        """Why the threshold is not the fitted one, if it is not."""
        if self.threshold == self.fitted:
            return []
        return [
            "Few of these sentences seem to have a translation. So the threshold rose from "
            f"{self.fitted:.2f} to {self.threshold:.2f}, to keep out pairs that match by luck."
        ]

    def pair(self, match: MinedPair) -> Pair:
        """The two sentences of a match, the first list's first."""
        return Pair(self.lists[0].texts[match.lines[0]], self.lists[1].texts[match.lines[1]])


def read_list(source: Source) -> tuple[SentenceList, Report]:
    """Return the lines of a plain text file, and the report on reading it."""
    lines = read_lines(source)
    report, texts = lines.report, [without_markup(text) for text in lines.texts]
    if 2 * sum("\t" in text or "|||" in text for text in texts) > len(texts):
        report = report.with_note("it seems to have columns, but each whole line is one sentence.")
    if texts != list(lines.texts):
        report = report.with_note("markup was removed, and entities were decoded.")
    # Empty lines part paragraphs, and are no loss.
    skipped = tuple(each for each in report.skipped if each.reason != "it is empty")
    return SentenceList(report.name, texts), replace(report, skipped=skipped)


def mine(
    model: RetrievalModel, first: SentenceList, second: SentenceList, progress: Progress = silent
) -> Mined:
    """Return the matches between two lists, which may come in either order.

    Raises `InputError` if a list has no words.
    """
    lists, notes = (first, second), list[str]()
    lines = [_distinct_lines(each, notes) for each in lists]
    texts = [[lists[k].texts[line] for line in lines[k].values()] for k in range(2)]

    is_turned = _fit(model, texts[::-1]) > _fit(model, texts)
    sides = (Side.CANDIDATE, Side.QUERY) if is_turned else (Side.QUERY, Side.CANDIDATE)
    languages = model.corpus.languages[sides[0]], model.corpus.languages[sides[1]]
    for k, side in enumerate(sides):
        notes += _doubts_on_language(model, lists[k].name, texts[k], side)

    # A sentence that stands in both lists would be its own best match.
    places = {wording: place for place, wording in enumerate(lines[1])}
    copies = [(place, places[w]) for place, w in enumerate(lines[0]) if w in places]
    if copies:
        notes.append(f"Sentences in both lists are not matched with themselves: {len(copies):,}.")

    scale = _scale(model, (len(texts[sides[0]]), len(texts[sides[1]])), notes, progress)
    if is_turned:
        found = _neighbours(model, texts[::-1], [each[::-1] for each in copies], progress)[::-1]
    else:
        found = _neighbours(model, texts, copies, progress)
    matching = margins.match(found[0], found[1], scale.rivals)

    matches = _matches(matching, found, [list(each.values()) for each in lines])
    fitted, threshold = scale.threshold, scale.threshold_for(matching.margins)
    return Mined(
        lists,
        model.fingerprint,
        languages,
        is_turned,
        matches,
        fitted,
        threshold,
        matching.spread,
        notes,
    )


def _distinct_lines(sentences: SentenceList, notes: list[str]) -> dict[str, int]:
    """The first line of each wording. A sentence's repeat would be its closest rival."""
    wordings = [gist(text) for text in sentences.texts]
    lines: dict[str, int] = {}
    for line, wording in enumerate(wordings):
        if wording:
            lines.setdefault(wording, line)
    if not lines:
        raise InputError(f"{sentences.name} has no words. Give one sentence a line.")
    repeats = len(wordings) - wordings.count("") - len(lines)
    if repeats:
        notes.append(
            f"{sentences.name}: lines that repeat an earlier one are not matched: {repeats:,}."
        )
    return lines


def _fit(model: RetrievalModel, texts: Sequence[Sequence[str]]) -> float:
    """How much two lists look like the model's two languages, in that order."""
    fit, training = model.scorer.language_fit, model.corpus
    return sum(
        float(np.mean([fit(text, side, training) for text in spread_sample(texts[side])]))
        for side in Side
    )


def _doubts_on_language(
    model: RetrievalModel, name: str, texts: Sequence[str], side: Side
) -> list[str]:
    language, known = model.corpus.languages[side], known_share(model, texts, side)
    if known >= FEW_KNOWN:
        return []
    return [
        f"{name} was read as {language}, but the model knows only {known:.0%} of its "
        "words, so it will miss many translations. Use a model trained on pairs like yours."
    ]


def _scale(
    model: RetrievalModel, sizes: tuple[int, int], notes: list[str], progress: Progress
) -> thresholds.MarginScale:
    def scores(scoring: RetrievalModel, pairs: Corpus) -> Floats:
        progress("Fitting the threshold", 0, 1)
        signals = scoring.measure(pairs.texts(Side.QUERY), pairs.texts(Side.CANDIDATE))
        return scoring.score(signals).astype(np.float32)

    trial = with_held_out(model, progress)
    if trial is not None:
        return thresholds.fit(scores(*trial), sizes)
    notes.append("The model has too few pairs to fit a threshold on, so it has the default one.")
    sample = model.corpus.with_pairs(model.corpus.pairs[:TO_JUDGE_BY])
    return thresholds.MarginScale(margins.UsualRivals.of(scores(model, sample)))


def _neighbours(
    model: RetrievalModel,
    texts: Sequence[Sequence[str]],
    copies: Sequence[tuple[int, int]],
    progress: Progress,
) -> tuple[Neighbours, Neighbours]:
    """Score the lists, which go by `Side`, a tile at a time, and keep only the best scores."""
    scorer, weights = model.scorer, np.array(model.weights, np.float32)
    queries, candidates = texts
    found = Neighbours(len(queries)), Neighbours(len(candidates))
    parts = list(batches(len(candidates), _TILE))
    read = [scorer.read(candidates[columns], Side.CANDIDATE) for columns in parts]
    tiles = len(range(0, len(queries), _TILE)) * len(parts)
    for band, rows in enumerate(batches(len(queries), _TILE)):
        read_queries = scorer.read(queries[rows], Side.QUERY)
        for part, columns in enumerate(parts):
            progress("Comparing the lists", band * len(parts) + part, tiles)
            scores = scorer.compare(read_queries, read[part]) @ weights
            for row, column in copies:
                if rows.start <= row < rows.stop and columns.start <= column < columns.stop:
                    scores[row - rows.start, column - columns.start] = NO_SCORE
            found[0].add(rows, columns, scores)
            found[1].add(columns, rows, scores.T)
    return found


def _matches(
    matching: margins.Matching, found: Sequence[Neighbours], lines: Sequence[Sequence[int]]
) -> list[MinedPair]:
    def scores_by_line(k: int, place: int) -> dict[int, float]:
        best = zip(found[k].places[place].tolist(), found[k].scores[place].tolist(), strict=True)
        return {lines[1 - k][other]: round(score, 2) for other, score in best if score > NO_SCORE}

    matches = []
    for i, j, margin in zip(matching.first, matching.second, matching.margins, strict=True):
        a, b = lines[0][i], lines[1][j]
        of_a, of_b = scores_by_line(0, i), scores_by_line(1, j)
        score = of_a.pop(b)
        del of_b[a]
        rivals = tuple(list(each.items())[: NEAREST - 1] for each in (of_a, of_b))
        matches.append(MinedPair((a, b), round(float(margin), 3), score, rivals))
    return matches
