from fractions import Fraction as F
from itertools import islice

import pytest

from core.stories import mask
from core.stories.algebra.parsing import parse
from core.stories.datasets import public
from core.stories.datasets.generator import generate
from core.stories.datasets.public import Problem
from core.stories.equations import evaluate
from core.stories.grammar import ARITHMETIC_LANGUAGE
from core.stories.labels import is_right, matching_equations
from core.stories.training import ambiguity
from core.stories.training.examples import training_example

needs_svamp = pytest.mark.datasets("stories/SVAMP.json")


def matches(text, answer, **options):
    return [str(equation) for equation in matching_equations(mask(text), F(answer), **options)]


def test_matches_come_simplest_first_and_once_each():
    assert matches("There are 2 and 3 and 6.", 9)[:3] == ["n1 + n2", "n1 * n1", "n0 * n2 - n1"]
    assert matches("There are 100 and 31 and 7.", 62) == ["n1 + n1", "n0 - n1 - n2", "n0 % n2 * n1"]


def test_the_wide_search_is_a_last_resort():
    assert matches("He reads 11 pages a day for 3 weeks.", 231) == ["n0 * n1 * 7"]
    assert matches("He reads 11 pages a day for 3 weeks.", 231, wide=False) == []
    assert "n0 /^ n1" in matches("130 pupils, 40 a bus.", 4)
    assert matches("101 and 203 and 407 and 809", 1520) == ["n0 + n1 + n2 + n3"]


def test_a_rounded_answer_counts_only_if_it_has_two_places():
    assert is_right(F(10, 3), F("3.33"))
    assert not is_right(F(10, 3), F(3))
    assert not is_right(F(10, 3), F("3.3"))
    assert not is_right(None, F(0))


def test_the_examples_agree_with_their_equations():
    examples = public.examples()
    assert len({problem.text for problem in examples}) == 150
    assert all(evaluate(problem.equation, ()) == problem.answer for problem in examples)


def test_the_generator_is_seeded_and_its_labels_reach_their_answers():
    problems = list(islice(generate(7), 600))
    assert problems[:50] == list(islice(generate(7), 50)) != list(islice(generate(8), 50))
    assert all(evaluate(problem.equation, ()) == problem.answer for problem in problems)
    assert not any(set(problem.text) & set("{}[]<>#&|~") for problem in problems)
    assert sum(bool(training_example(problem, ARITHMETIC_LANGUAGE)) for problem in problems) > 580
    assert {problem.kind for problem in problems} == {p.kind for p in public.examples()}


def test_equal_numbers_count_as_one_when_labels_are_judged():
    problem = public.Problem("", "It is 9, 4 and 4.", F(5), parse("9 - 4"))
    (item,) = ambiguity.label_all([problem])
    assert item.is_true(parse("n0 - n2"))
    assert not item.is_true(parse("n0 + n2"))
    assert ambiguity.shape(parse("(n2 - n0) * n2")) == "(a − b) × a"


@needs_svamp
def test_svamp_is_split_by_the_digest_of_its_ids():
    parts = [public.svamp(split) for split in ("train", "validation", "test")]
    digests = [public.digest(problem.id) for part in parts for problem in part]
    assert [len(part) for part in parts] == [592, 148, 260]
    assert digests == sorted(set(digests))


@needs_svamp
def test_the_simplest_match_is_usually_the_true_equation():
    assert 0.8 < ambiguity.rule_accuracy(ambiguity.label_all(public.svamp("train")[:200])).value < 1


def test_a_simpler_coincidence_does_not_hide_the_true_equation():
    found = matches("29 sweets are shared by 4 children. How many are left over?", 1)
    assert found[0] == "n0 / n0"
    assert "n0 % n1" in found


def test_halving_is_the_same_as_dividing_by_two():
    problem = Problem("", "She has 28 pens and loses half.", F(14), parse("28 / 2"))
    assert ambiguity.label_all([problem])[0].rule_is_right
