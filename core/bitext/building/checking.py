"""Checking a corpus: giving each pair a score, and the reasons to suspect it.

A model believes the pairs that it was trained on, the wrong ones too. So the corpus is divided into
*folds*, and each fold is judged by models that learnt from the other folds alone.

1. Rules find copies, duplicates, swapped sides and long slips (`faults.py`, `slips.py`). Training
   leaves the first two out, and gets the other two repaired.
2. Each fold's models measure its pairs (`evidence.py`). They also measure some of those pairs once
   more, spoiled on purpose (`spoiling.py`).
3. Logistic regression learns to tell the real pairs from the spoiled ones. So nothing is set for
   any one language. A score is the log of how much more a pair looks real than spoiled, with 0 at
   the point where a person should look at it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ...progress import Progress, silent
from ..corpus.pairs import Corpus, Pair, Side, digest
from ..fast.arrays import Indices, Scores
from . import evidence, faults, slips, spoiling
from .evidence import LengthRatio, Witnesses
from .faults import Fault, Mask
from .findings import CheckedCorpus, Finding, turned

FEWEST = 30  # usable pairs. With fewer there is nothing to learn from, and only rules apply
MOST_TRAINED_ON = 25_000  # pairs, for one fold. It bounds the memory
MOST_SPOILED = 4_000  # pairs of the whole corpus
FAULT_SHARES = np.array([0.7, 0.15, 0.15])  # unrelated, first side cut, and second side cut
FLAG_ODDS = (1.5, 4.0)
"""A pair is flagged if it looks so many times more spoiled than real: the first figure in a corpus
with many faults, and the second in one with few."""

RULE_SCORES = {Fault.COPY: -12.0, Fault.SWAPPED: -10.0, Fault.DUPLICATE: -8.0, Fault.SLIPPED: -6.0}
_DOUBTFUL_COPY = -0.01  # the score of a name, a number or a near copy, which may well be right
_NO_WORDS = -12.0  # the score of a pair with no word on one side
_WILD_LENGTH = 4.0  # deviations; this alone decides where there are too few pairs to learn from
_LEAST_TELLING = 0.5  # the log odds against being unrelated that a usual pair should get
_STEPS = 100  # of the progress bar


def fold_count(pairs: int) -> int:
    """Return how many folds to make. With more, each model learns more, but all takes longer."""
    if pairs <= 1_000:
        return 10
    return 5 if pairs <= 20_000 else 3


def check(corpus: Corpus, more: Sequence[Pair] = (), progress: Progress = silent) -> CheckedCorpus:
    """Return a finding for each pair of `corpus`. The models also learn from `more` pairs."""
    progress("Looking for copies and repeats", 0, 1)
    whole = corpus.with_pairs([*corpus.pairs, *more]).with_letter_signs()
    survey = _Survey(whole)
    usable = int(survey.is_usable.sum())
    if usable < FEWEST:
        judged = _by_length(survey)
        notes = [
            f"Only {usable} pairs are distinct and have words, and it takes {FEWEST} to learn "
            "anything. So only copies, duplicates and lengths were checked."
        ]
    else:
        judged = _by_models(survey, progress)
        notes = whole.notes_on_signs
        if judged.is_unsure:
            notes.append(
                "The models learnt too little to tell a translation from an unrelated sentence. "
                "The corpus is too small, or most of it is not translated line for line."
            )
    findings = [_finding(survey, judged, place) for place in range(len(corpus))]
    return CheckedCorpus(corpus, findings, notes)


class _Survey:
    """Step 1: all that is known before any model is trained. Each array goes by pair."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, pairs = corpus, corpus.pairs
        gists = [(faults.gist(pair.query), faults.gist(pair.translation)) for pair in pairs]
        self.is_copy, self.originals = faults.find_copies(gists), faults.find_originals(gists)
        self.is_exact_copy = [first == second for first, second in gists]
        self.has_words = np.array([bool(first and second) for first, second in gists])
        is_first = self.originals == np.arange(len(pairs))
        self.is_usable: Mask = is_first & self.has_words & ~self.is_copy

        # The usable pairs are dealt out in an order that looks random. A repeat joins its original.
        usable = np.flatnonzero(self.is_usable).tolist()
        self.shuffled = np.array(sorted(usable, key=lambda place: digest(pairs[place])), np.intp)
        folds = np.zeros(len(pairs), np.intp)
        folds[self.shuffled] = np.arange(len(usable)) % fold_count(len(pairs))
        self.folds: Indices = folds[self.originals]

        self.is_swapped = np.zeros(len(pairs), bool)
        self.pairs, self.offsets = list(pairs), np.zeros(len(pairs), np.intp)
        if len(usable) >= FEWEST:
            self.is_swapped = faults.find_swapped(pairs, self.folds)
            for place in np.flatnonzero(self.is_swapped).tolist():
                self.pairs[place] = turned(pairs[place])
            self.offsets = slips.offsets_by_length(self.pairs)
        self.repaired = [
            slips.moved(self.pairs, *each) for each in enumerate(self.offsets.tolist())
        ]
        self.lengths = LengthRatio.fit([self.repaired[k] for k in usable] or self.repaired)
        self.length_z = self.lengths.z(self.pairs)


@dataclass(frozen=True)
class _Judgement:
    """Steps 2 and 3: what the models say. Each array goes by pair."""

    scores: Scores
    is_cut: Mask  # whether, if it is faulty, a side is cut short
    offsets: Indices
    linked: Scores
    links: Sequence[str]
    is_unsure: bool = False


@dataclass
class _Examples:
    """Measured pairs, with their classes, for logistic regression to learn from."""

    features: list[Scores] = field(default_factory=list)
    classes: list[Indices] = field(default_factory=list)
    folds: list[Indices] = field(default_factory=list)

    def add(self, features: Scores, label: int, fold: int) -> None:
        self.features.append(features)
        self.classes.append(np.full(len(features), label))
        self.folds.append(np.full(len(features), fold))

    def classifier(self, fold: int) -> Callable[[Scores], Scores]:
        """Learn from the other folds. The result gives (pairs, classes) log likelihoods."""
        is_other = np.concatenate(self.folds) != fold
        regression = LogisticRegression(C=3, class_weight="balanced", max_iter=1_000, tol=3e-4)
        model = make_pipeline(StandardScaler(), regression)
        model.fit(np.vstack(self.features)[is_other], np.concatenate(self.classes)[is_other])
        return lambda features: np.log(np.maximum(model.predict_proba(features), 1e-9))


def _by_length(survey: _Survey) -> _Judgement:
    count = len(survey.pairs)
    scores = _WILD_LENGTH - np.abs(survey.length_z) * min(survey.lengths.deviation / 0.2, 1)
    return _Judgement(scores, np.ones(count, bool), survey.offsets, np.zeros(count), [""] * count)


def _by_models(survey: _Survey, progress: Progress) -> _Judgement:
    count, folds = len(survey.pairs), fold_count(len(survey.pairs))
    faulty, neighbouring = _Examples(), _Examples()
    measured = [
        _measure_fold(survey, fold, faulty, neighbouring, _within(progress, fold, folds))
        for fold in range(folds)
    ]

    progress("Weighing the evidence", 0, 1)
    by_class, by_offset = np.zeros((count, 4)), np.zeros((count, len(slips.OFFSETS)))
    linked, links, unrelated = np.zeros(count), [""] * count, []
    for fold, each in enumerate(measured):
        classify = faulty.classifier(fold)
        by_class[each.places] = classify(each.features)
        unrelated.append(classify(each.unrelated))
        logs = neighbouring.classifier(fold)(np.vstack(each.by_offset))
        by_offset[each.places] = (logs[:, 0] - logs[:, 1]).reshape(len(slips.OFFSETS), -1).T
        linked[each.places] = each.by_offset[0][:, evidence.LINKED].mean(axis=1)
        for place, line in zip(each.places, each.links, strict=True):
            links[place] = line

    # A pair that is no translation for a reason of its own says nothing about a slip.
    by_offset[survey.is_copy | ~survey.has_words] = 0
    offsets = slips.likeliest_offsets(by_offset, slips.CHANGE_BY_WORDS)
    real, spoiled = by_class[:, 0], by_class[:, 1:] + np.log(FAULT_SHARES)
    is_unsure = bool(np.median((real - by_class[:, 1])[survey.is_usable]) < _LEAST_TELLING)
    flag_odds = FLAG_ODDS[1] if is_unsure else _flag_odds(np.vstack(unrelated))
    return _Judgement(
        real - logsumexp(spoiled, axis=1) + np.log(flag_odds),
        spoiled.argmax(axis=1) > 0,
        np.where(offsets == 0, survey.offsets, offsets),
        linked,
        links,
        is_unsure,
    )


def _flag_odds(unrelated: Scores) -> float:
    """The odds from which to flag a pair, given the log likelihoods of the unrelated examples.

    If a fifth of the real pairs are unrelated too, no pair can look more than five times as spoiled
    as real. So the odds are lowered to a third of what a usual unrelated pair gets.
    """
    usual = np.exp(np.median(unrelated[:, 1] - unrelated[:, 0]))
    return float(np.clip(usual / 3, *FLAG_ODDS))


@dataclass(frozen=True)
class _MeasuredFold:
    places: Indices
    features: Scores  # of its pairs, as step 1 repaired them
    by_offset: list[Scores]  # the features of their links, for each of `slips.OFFSETS`
    links: list[str]
    unrelated: Scores  # the features of some of its pairs, each with another one's translation


def _measure_fold(
    survey: _Survey, fold: int, faulty: _Examples, neighbouring: _Examples, progress: Progress
) -> _MeasuredFold:
    """Train without one fold, measure its pairs, and add to the two sets of examples."""
    is_here = survey.folds[survey.shuffled] == fold
    training = [survey.repaired[place] for place in survey.shuffled[~is_here][:MOST_TRAINED_ON]]
    witnesses = Witnesses(survey.corpus.with_pairs(training), survey.lengths, progress)

    # Each sentence with its own translation, and with those of its two neighbours.
    places = np.flatnonzero(survey.folds == fold)
    own, links = witnesses.with_links([survey.pairs[place] for place in places])
    by_offset = [own]
    for offset in slips.OFFSETS[1:]:
        progress("Measuring", 0, 1)
        moved = [slips.moved(survey.pairs, place, offset) for place in places.tolist()]
        by_offset.append(witnesses.by_links(moved))
    is_chosen = np.equal.outer(slips.OFFSETS, survey.offsets[places])  # (offsets, pairs)
    chosen = np.stack(by_offset)[is_chosen.argmax(axis=0), np.arange(len(places))]
    features = _joined(chosen, witnesses.by_pieces([survey.repaired[k] for k in places], progress))

    # Most real pairs are sound, so some of them serve as examples just as they are.
    sample = survey.shuffled[:MOST_SPOILED][is_here[:MOST_SPOILED]]
    is_sampled = np.isin(places, sample)
    faulty.add(features[is_sampled], 0, fold)
    neighbouring.add(chosen[is_sampled], 0, fold)
    neighbouring.add(np.stack(by_offset)[~is_chosen & is_sampled], 1, fold)
    spoiled = [
        _joined(witnesses.by_links(pairs), witnesses.by_pieces(pairs, progress))
        for pairs in _spoiled([survey.repaired[place] for place in sample])
    ]
    for label, examples in enumerate(spoiled, start=1):
        faulty.add(examples, label, fold)
    return _MeasuredFold(places, features, by_offset, links, unrelated=spoiled[0])


def _spoiled(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """Examples of each class of fault, in the order of `FAULT_SHARES`."""
    shares = np.linspace(0.2, 0.5, 7)
    cut = [
        [spoiling.cut_short(p, side, shares[k % len(shares)]) for k, p in enumerate(pairs[side::3])]
        for side in Side
    ]
    return [spoiling.mismatched(pairs), *cut]


def _joined(by_links: Scores, by_pieces: Scores) -> Scores:
    """All the features, and each of them times the pair's size: in a short pair they mean less."""
    features = np.hstack([by_links, by_pieces])
    return np.hstack([features, features * (by_links[:, [evidence.SIZE]] - 3)])


def _within(progress: Progress, fold: int, folds: int) -> Progress:
    """Turn the reports of one fold's several tasks into one bar for all the folds."""
    shares: dict[str, float] = {}  # how much of each task is done

    def report(task: str, done: int, total: int) -> None:
        shares[task] = max(shares.get(task, 0), done / total)
        part = sum(shares.values()) / 3  # two trainings, and then the measuring
        progress("Checking the pairs", int(_STEPS * (fold + part) / folds), _STEPS)

    return report


def _finding(survey: _Survey, judged: _Judgement, place: int) -> Finding:
    """One pair's faults, of which the worst gives its score."""
    pair, offset = survey.pairs[place], int(judged.offsets[place])
    by_rule = {
        Fault.COPY: survey.is_copy[place],
        Fault.SWAPPED: survey.is_swapped[place],
        Fault.DUPLICATE: survey.originals[place] != place,
        Fault.SLIPPED: offset != 0,
    }
    scores = {fault: RULE_SCORES[fault] for fault, is_found in by_rule.items() if is_found}
    score = round(float(judged.scores[place]), 3)
    if Fault.COPY in scores:
        if faults.is_name_or_number(pair.query) or not survey.is_exact_copy[place]:
            scores[Fault.COPY] = _DOUBTFUL_COPY
        score = scores[Fault.COPY]
    elif not survey.has_words[place]:
        scores[Fault.UNRELATED] = _NO_WORDS
    elif score < 0 and Fault.SLIPPED not in scores:
        scores[Fault.CUT_SHORT if judged.is_cut[place] else Fault.UNRELATED] = score
    return Finding(
        min([score, *scores.values()]),
        tuple(scores),
        int(survey.originals[place]),
        offset,
        round(float(survey.length_z[place]), 2),
        round(float(judged.linked[place]), 2),
        judged.links[place],
    )
