"""What the steps of the Nahuatl lesson work out. Only its last step scores the test queries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from .. import model_names
from ..bitext import evaluation, ibm1
from ..bitext.aligner.links import LinkRule
from ..bitext.correcting import example as aligned_example
from ..bitext.datasets import sets
from ..bitext.datasets.benchmarks import CHOICES
from ..bitext.datasets.elotl import axolotl
from ..bitext.ibm1 import SentencePair
from ..bitext.models.classic import ROUNDS, SHORTEST_SHARED
from ..bitext.tokens import has_letters, plain_tokens
from ..errors import InputError
from ..scores import Accuracy
from . import examples, toy_corpus
from .bitext_trials import BitextTrial, TokenRule
from .records import LessonScore, has_run, record, recorded_run
from .toy_corpus import WorkedScore

VALIDATION, TEST, LEAK = "validation", "test", "leak"
CHANCE = 1 / CHOICES


@dataclass(frozen=True)
class SurfaceMatch:
    """What a candidate has in common with a query, before any word is translated."""

    candidate: str
    length_gap: int  # in characters
    shared: tuple[str, ...]


@dataclass(frozen=True)
class EncodedQuery:
    """What the pretrained encoder makes of one query."""

    query: str
    tokens: list[str]
    cosines: list[float]  # with each Spanish sentence of `examples.SAME_MEANINGS`


@dataclass(frozen=True)
class HeartTable:
    """What IBM Model 1 learnt for "corazón" from the whole training set."""

    best: dict[str, tuple[float, int]]  # the likeliest words: t, and how many pairs have both
    pairs: int  # that have "corazón"
    forms: int  # how many different words of those pairs have the root
    once: int  # of those, how many are in only one of the pairs


def glosses(words: Iterable[str], language: str) -> dict[str, str]:
    """The English for each of these words that the lessons have a gloss for."""
    known = examples.GLOSSES[language]
    return {word: known[word] for word in words if word in known}


def surface_matches(query: str) -> list[SurfaceMatch]:
    """How each of the example's candidates compares with a query."""
    if not has_letters(query):
        raise InputError("The query has no words. Type a sentence.")
    words = [word for word in dict.fromkeys(plain_tokens(query)) if len(word) >= SHORTEST_SHARED]
    return [
        SurfaceMatch(
            candidate,
            abs(len(candidate) - len(query)),
            tuple(word for word in words if word in plain_tokens(candidate)),
        )
        for candidate in examples.CANDIDATES
    ]


def surface_winner(found: Sequence[SurfaceMatch], signal: str) -> int | None:
    """The place of the best match by "length" or by "shared" words. None for a tie."""
    merits = [-each.length_gap if signal == "length" else len(each.shared) for each in found]
    return merits.index(max(merits)) if merits.count(max(merits)) == 1 else None


def scored_candidates(query: Sequence[str]) -> list[WorkedScore]:
    """The example's candidates for a query, by the table of the toy corpus. The best is first."""
    t = ibm1.train(toy_corpus.read_pairs(examples.EM_PAIRS), ROUNDS)
    found = [toy_corpus.worked_score(t, each.split(), query) for each in examples.SCORED_CANDIDATES]
    return sorted(found, key=lambda each: -each.score)


def recipe_weights() -> dict[str, float]:
    """The weight of each of the four signals, as the recipe chose them."""
    return dict(recorded_run("bitext", VALIDATION, "classic").manifest.settings["weights"])


def weighted_accuracy(weights: Mapping[str, float], dataset: str = VALIDATION) -> Accuracy:
    """The accuracy of a weighted sum of the recipe's signals. One not named has weight 0."""
    ordered = [weights.get(signal, 0.0) for signal in recipe_weights()]
    items = evaluation.rejudge(recorded_run("bitext", dataset, "classic"), ordered)
    return Accuracy.of(items["correct"])


def cheating_accuracy(weights: Mapping[str, float], dataset: str) -> Accuracy:
    """As `weighted_accuracy`, once the candidates that training saw elsewhere are dropped."""
    ordered = [weights.get(signal, 0.0) for signal in recipe_weights()]
    seen = evaluation.known_distractors(sets.task(dataset), axolotl().training)
    items = evaluation.rejudge(recorded_run("bitext", dataset, "classic"), ordered, seen)
    return Accuracy.of(items["correct"])


def model_scores(models: Sequence[str], dataset: str, chosen: str) -> list[LessonScore]:
    """The score of each of these models that has a recorded run on a benchmark."""
    return [
        LessonScore(
            model_names.title("bitext", model),
            recorded_run("bitext", dataset, model).accuracy,
            model == chosen,
        )
        for model in models
        if has_run("bitext", dataset, model)
    ]


def by_query_length(model: str, *, is_one_word: bool) -> Accuracy:
    """A model's accuracy on the queries of one word, or on the longer ones."""
    items = recorded_run("bitext", VALIDATION, model).items
    return Accuracy.of(items["correct"][(items["words"] == 1) == is_one_word])


def encoded_queries(language: str) -> list[EncodedQuery]:
    """The recorded probes of the encoder, in "English" or in "Nahuatl"."""
    found = record("encoder").json("results.json")[language]
    return [EncodedQuery(query, each["tokens"], each["cosines"]) for query, each in found.items()]


def trial_accuracy(trial: BitextTrial) -> Accuracy:
    """The recorded accuracy of IBM Model 1 in one trial."""
    return Accuracy(*record(trial.experiment).json("results.json")[trial.key])


def heart_pairs(*, has_forms: bool) -> list[SentencePair]:
    """Four pairs about hearts and one about water. Without forms, "heart" is always one word."""
    lines = [
        f"in {form if has_forms else examples.PLAIN_HEART} = {owner} {examples.HEART}"
        for owner, form in examples.HEART_FORMS.items()
    ]
    return toy_corpus.read_pairs("\n".join([*lines, examples.WATER_PAIR]))


def heart_translations(*, has_forms: bool, tokens: TokenRule = TokenRule.WORDS) -> dict[str, float]:
    """What IBM Model 1 learns for "corazón" from `heart_pairs`, its Nahuatl cut by `tokens`."""
    pairs = [
        (spanish, tokens.cut(" ".join(nahuatl)))
        for spanish, nahuatl in heart_pairs(has_forms=has_forms)
    ]
    return toy_corpus.translations(ibm1.train(pairs, ROUNDS), examples.HEART)


def heart_in_corpus(*, is_joined: bool) -> HeartTable:
    """The recorded table. With `is_joined`, every form was written as its root before training."""
    return HeartTable(**record("heart").json("results.json")["joined" if is_joined else "apart"])


def common_tokens(words: Sequence[str], tokens: TokenRule) -> set[str]:
    """The tokens that all of these words have."""
    return set.intersection(*(set(tokens.cut(word)) for word in words)) if words else set()


@cache
def link_scores() -> dict[str, tuple[Accuracy, Accuracy]]:
    """The precision and recall of "classic" and of "hmm", on the Align page's example."""
    found = {}
    for name, model in zip(("classic", "hmm"), aligned_example.recorded(), strict=True):
        links = model.scores(aligned_example.text().gold, LinkRule.POSTERIOR)
        precision = Accuracy(links.found_possible, links.predicted)
        found[name] = precision, Accuracy(links.found_sure, links.sure)
    return found


def ladder(dataset: str) -> list[LessonScore]:
    """Every method of the lesson on one benchmark, from the lowest score to the highest."""
    scores = model_scores(("minilm", "minilm-tuned", "classic", "subword"), dataset, "subword")
    for label, signal in (("Length alone", "length"), ("Shared words alone", "shared")):
        scores.append(LessonScore(label, weighted_accuracy({signal: 1}, dataset)))
    forward = weighted_accuracy({"forward": 1}, dataset)
    scores.append(LessonScore("IBM Model 1 (words), forward alone", forward))
    return sorted(scores, key=lambda score: score.accuracy.value)
