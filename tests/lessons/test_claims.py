"""What the lessons say in words is true of the figures that they show."""

import re

import pytest

from core import bitext, glossary
from core.bitext.corpus.pairs import Pair, Side
from core.bitext.datasets.elotl import axolotl
from core.lessons import examples, mathqa, nahuatl, outline, toy_corpus, word_problems
from core.lessons.bitext_trials import (
    CORPUS_SIZES,
    CUT_CORPUS_SIZES,
    BitextTrial,
    TableDirection,
    TokenRule,
)
from core.lessons.exercises import EXERCISES
from core.lessons.story_trials import StoryTrial, TieBreak, TrialModel
from core.programs.text import read
from core.stories.equations import evaluate
from pages.ui.glossary import MARK
from pages.ui.navigation import ENTRIES

pytestmark = pytest.mark.usefixtures("no_datasets")


@pytest.mark.parametrize("key", outline.LESSONS)
def test_every_step_has_an_exercise_a_page_a_source_and_known_terms(key):
    steps = outline.lesson(key).steps
    assert list(steps) == list(EXERCISES[key])
    for step in steps.values():
        exercise = EXERCISES[key][step.key]()
        assert step.link.page in ENTRIES and step.code.startswith('"""')
        for found in MARK.finditer(f"{step.idea} {step.takeaway} {exercise.solution}"):
            assert glossary.meaning(found["term"])


def test_every_word_of_the_toy_corpora_has_its_english():
    written = (examples.EM_PAIRS, examples.DIRECTION_PAIRS, examples.ORDER_PAIRS)
    pairs = [pair for text in written for pair in toy_corpus.read_pairs(text)]
    for spanish, words in pairs + nahuatl.heart_pairs(has_forms=True):
        assert set(spanish) <= set(examples.GLOSSES["Spanish"])
        assert set(words) <= set(examples.GLOSSES["Nahuatl"])


def test_an_equation_survives_large_numbers_and_a_direct_answer_does_not():
    replies = [word_problems.egg_reply(numbers) for numbers in examples.EGG_NUMBERS]
    assert all(evaluate(each.equation, each.story.numbers) == each.answer for each in replies)
    assert replies[-1].number != str(replies[-1].answer)


def test_the_simplest_label_of_the_shell_story_is_spurious():
    labels = word_problems.shell_labels(TieBreak.SIMPLEST)
    assert [str(each.equation) for each in labels if each.is_kept] == ["n0 - n1"]
    assert [str(each.equation) for each in labels if each.is_true] == [examples.SHELL_EQUATION]


@pytest.mark.parametrize("model", TrialModel)
@pytest.mark.parametrize(
    "change", [{"is_masked": False}, {"tie_break": TieBreak.RANDOM}, {"stories": 148}], ids=str
)
def test_masking_the_simplest_label_and_more_stories_all_help(model, change):
    recipe, changed = StoryTrial(model), StoryTrial(model, **change)
    if not word_problems.is_recorded(changed):
        pytest.skip(f"needs `evaluate lessons {changed.name} --ship`")
    assert word_problems.trial_accuracy(recipe).value > word_problems.trial_accuracy(changed).value


def test_the_word_problem_scores_rise_from_step_to_step():
    scores = [each.accuracy.value for each in word_problems.ladder(is_filtered=True)]
    assert scores == sorted(scores)


def test_beams_help_only_with_the_filter():
    def score(beams, is_filtered):
        return word_problems.replayed("small", is_filtered=is_filtered, beams=beams)[0].value

    assert score(10, True) > score(1, True) + 0.05
    assert score(10, False) == pytest.approx(score(1, False), abs=0.005)


def test_the_filter_rescues_the_cherry_story():
    answers = [
        word_problems.tfidf_solution(examples.FILTERED_STORY, is_filtered=is_filtered).answer
        for is_filtered in (False, True)
    ]
    assert answers[0] != 13 and answers[1] == 13


def test_only_both_surface_signals_together_find_the_translation():
    matches = nahuatl.surface_matches(examples.QUERY)
    assert [nahuatl.surface_winner(matches, signal) for signal in ("length", "shared")] == [1, 2]


def test_the_encoder_knows_english_and_not_nahuatl():
    def right(language):
        rows = [each.cosines for each in nahuatl.encoded_queries(language)]
        return sum(row.index(max(row)) == place for place, row in enumerate(rows))

    assert right("English") == len(examples.SAME_MEANINGS) and right("Nahuatl") <= 2


def test_the_lessons_model_1_is_the_shipped_one():
    for direction in (TableDirection.FORWARD, TableDirection.REVERSE):
        trial = nahuatl.trial_accuracy(BitextTrial(direction=direction))
        assert trial.right == pytest.approx(nahuatl.weighted_accuracy({direction: 1}).right, abs=2)


def test_the_toy_table_matches_a_new_sentence_and_scores_as_the_shipped_model_does():
    query = toy_corpus.read_query(examples.SCORED_QUERY)
    scored = nahuatl.scored_candidates(query)
    assert scored[0].candidate == ["buena", "casa"] and scored[0].score > scored[1].score + 0.1

    written = (line.split(" = ") for line in examples.EM_PAIRS.splitlines())
    corpus = axolotl().training.with_pairs(Pair(*sides) for sides in written)
    scorer = bitext.train("classic", corpus).scorer
    candidates = scorer.read([" ".join(each.candidate) for each in scored], Side.CANDIDATE)
    signals = scorer.compare(scorer.read([examples.SCORED_QUERY], Side.QUERY), candidates)
    assert [each.score for each in scored] == pytest.approx(signals[0, :, 0], abs=1e-3)


def test_more_pairs_always_help_and_more_rounds_do_not():
    by_size = [nahuatl.trial_accuracy(BitextTrial(pairs=size)).value for size in CORPUS_SIZES]
    assert by_size == sorted(by_size)
    for rounds in (1, 3):
        assert nahuatl.trial_accuracy(BitextTrial(rounds=rounds)).value > by_size[-1]


def test_the_cheat_works_only_on_the_leaky_test():
    weights = {"length": 1}
    assert nahuatl.cheating_accuracy(weights, nahuatl.LEAK).value == 1
    assert nahuatl.cheating_accuracy(weights, nahuatl.VALIDATION) == nahuatl.weighted_accuracy(
        weights
    )


def test_corazon_fails_because_of_its_forms_and_pieces_cure_it():
    def best(**settings):
        return next(iter(nahuatl.heart_translations(**settings)))

    assert best(has_forms=True) == best(has_forms=True, tokens=TokenRule.PREFIXES) == "in"
    assert best(has_forms=False) == examples.PLAIN_HEART
    assert best(has_forms=True, tokens=TokenRule.PIECES) in "yollo_"
    real = [nahuatl.heart_in_corpus(is_joined=is_joined) for is_joined in (False, True)]
    assert [next(iter(table.best)) for table in real] == ["in", "yollo"]


def test_pieces_beat_words_at_every_size_and_are_worth_three_times_the_pairs():
    def score(tokens, pairs):
        return nahuatl.trial_accuracy(BitextTrial(tokens, pairs)).value

    for pairs in CUT_CORPUS_SIZES:
        assert score(TokenRule.PIECES, pairs) > score(TokenRule.WORDS, pairs)
    assert score(TokenRule.PIECES, 3_000) >= score(TokenRule.WORDS, 10_000)


def test_fine_tuning_rescues_the_encoder_and_subwords_still_win():
    found = nahuatl.model_scores(["minilm", "minilm-tuned", "subword"], nahuatl.TEST, "")
    plain, tuned, subword = (each.accuracy.value for each in found)
    assert 2 * plain < tuned < subword


def test_the_hmm_finds_more_true_links():
    scores = nahuatl.link_scores()
    assert scores["hmm"][1].value > scores["classic"][1].value


def test_a_copied_program_works_on_other_numbers():
    neighbour, working = mathqa.copied(read(examples.COPIED_PROBLEM))
    assert re.search("gain percent", neighbour.problem.text) and working.value == 20


def test_many_programs_beat_one_and_all_of_them_give_the_recorded_score():
    scores = mathqa.by_beams("seq2prog")
    assert scores[mathqa.ALL] == mathqa.accuracy("seq2prog")
    assert scores[mathqa.ALL].value > scores["1"].value + 0.05


def test_every_model_scores_less_on_new_wordings():
    for seen, new in zip(mathqa.ladder("seen", ""), mathqa.ladder("new", ""), strict=True):
        assert seen.accuracy.value > new.accuracy.value + 0.15
