"""The experiments of the Nahuatl lesson. Accuracy is on the validation queries, 1 of 10."""

from dataclasses import asdict

from ...bitext import Lexicon
from ...bitext.corpus.pairs import Corpus, Pair, Side
from ...bitext.datasets import benchmarks
from ...bitext.datasets.elotl import axolotl
from ...bitext.decision import are_right
from ...bitext.models.base import RetrievalModel
from ...bitext.models.classic import ROUNDS, Classic
from ...bitext.models.minilm import REPOSITORY, MiniLM
from ...bitext.tokens import plain_tokens
from ...bitext.training.monitor import TrainingMonitor
from ...progress import Progress
from ...scores import Accuracy
from ..bitext_trials import (
    CORPUS_SIZES,
    CUT_CORPUS_SIZES,
    MEASURED_ROUNDS,
    BitextTrial,
    TableDirection,
    TokenRule,
)
from ..examples import HEART, HEART_ROOT, SAME_MEANINGS
from ..nahuatl import HeartTable
from ..records import counts
from .outcome import ExperimentOutcome

BEST_TRANSLATIONS = 5


def train_ibm1(tokens: TokenRule, progress: Progress) -> ExperimentOutcome:
    """Every trial of IBM Model 1 with one kind of token."""
    split = axolotl()
    scores: dict[str, Accuracy] = {}
    for size in CORPUS_SIZES if tokens is TokenRule.WORDS else CUT_CORPUS_SIZES:
        training = split.training.with_pairs(split.training.pairs[:size])
        scores |= ibm1_scores(tokens, training, split.validation, progress)
    return ExperimentOutcome(scores, {key: counts(score) for key, score in scores.items()})


def ibm1_scores(
    tokens: TokenRule, training: Corpus, validation: Corpus, progress: Progress
) -> dict[str, Accuracy]:
    """Train on one corpus. Returns the accuracy of each of its trials, by the trial's key."""
    corpus, task = _cut(training, tokens), benchmarks.one_of_ten(_cut(validation, tokens))
    trained = Classic.train(corpus, TrainingMonitor(progress, task=f"{len(corpus):,} pairs"))
    scores = {}
    for rounds in MEASURED_ROUNDS if tokens is TokenRule.WORDS else (ROUNDS,):
        scorer = trained
        if rounds < ROUNDS:  # the first rounds of EM's scales give the tables as they were then
            scales = [table.replay.scales[:rounds] for table in trained.directions]
            scorer = Classic(corpus, trained.training, scales)
        signals = task.measure(scorer)  # (queries, candidates, signals)
        forward, reverse = signals[:, :, 0], signals[:, :, 1]
        by_direction = {
            TableDirection.FORWARD: forward,
            TableDirection.REVERSE: reverse,
            TableDirection.BOTH: forward + reverse,
        }
        for direction, signal in by_direction.items():
            trial = BitextTrial(tokens, len(corpus), rounds, direction)
            scores[trial.key] = Accuracy.of(are_right(signal, task.answers))
    return scores


def join_the_forms(progress: Progress) -> ExperimentOutcome:
    """The translations of "corazón": as the corpus is, and with one spelling for all the forms."""

    def joined(text: str) -> str:
        return " ".join(HEART_ROOT if HEART_ROOT in word else word for word in plain_tokens(text))

    training = axolotl().training
    pairs = (Pair(joined(pair.query), pair.translation) for pair in training.pairs)
    scores, results = {}, {}
    for name, corpus in (("apart", training), ("joined", training.with_pairs(pairs))):
        table = _heart_table(corpus, progress)
        word, (_, together) = next(iter(table.best.items()))
        scores[f"forms {name}: the pairs with the winner, {word}"] = Accuracy(together, table.pairs)
        results[name] = asdict(table)
    return ExperimentOutcome(scores, results)


def probe_encoder(progress: Progress) -> ExperimentOutcome:
    """How the pretrained encoder cuts a few words, and how near it puts them to Spanish ones."""
    encoder = MiniLM(progress)
    english, nahuatl, spanish = zip(*SAME_MEANINGS, strict=True)
    candidates = encoder.read(spanish, Side.CANDIDATE)
    scores, results = {}, {}
    for language, queries in (("English", english), ("Nahuatl", nahuatl)):
        cosines = encoder.compare(encoder.read(queries, Side.QUERY), candidates)[:, :, 0]
        scores[language] = Accuracy.of(row.argmax() == k for k, row in enumerate(cosines))
        results[language] = {
            query: {
                "tokens": [token for word in encoder.encoder_tokens(query) for token in word],
                "cosines": [round(cosine, 2) for cosine in row.tolist()],
            }
            for query, row in zip(queries, cosines, strict=True)
        }
    return ExperimentOutcome(scores, results, {"encoder": REPOSITORY})


def _heart_table(corpus: Corpus, progress: Progress) -> HeartTable:
    scorer = Classic.train(corpus, TrainingMonitor(progress))
    lexicon = Lexicon(RetrievalModel("classic", scorer, scorer.starting_weights, 1.0, corpus))
    entry = lexicon.look_up(HEART)
    forms = [each for each in entry.translations if HEART_ROOT in each.forms[0].key]
    best = entry.translations[:BEST_TRANSLATIONS]
    return HeartTable(
        {each.word: (round(each.probability, 3), len(each.support)) for each in best},
        len(lexicon.words[Side.CANDIDATE].pairs_with(entry.keys)),
        len(forms),
        sum(len(each.support) == 1 for each in forms),
    )


def _cut(corpus: Corpus, tokens: TokenRule) -> Corpus:
    """The corpus with spaces between its tokens, so that a model of whole words reads those."""
    return corpus.with_pairs(
        Pair(" ".join(tokens.cut(pair.query)), " ".join(tokens.cut(pair.translation)))
        for pair in corpus.pairs
    )
