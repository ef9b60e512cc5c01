import math
import random
import re
from fractions import Fraction
from itertools import islice

import pytest

from core.stories.datasets.generator import generate_syllabus
from core.stories.datasets.generator.syllabus.scene import syllabus_scenes
from core.stories.datasets.generator.syllabus.stories import TOPIC_PERCENTAGES, tell
from core.stories.equations import evaluate
from core.stories.grammar import SYLLABUS_LANGUAGE
from core.stories.masking import mask
from core.stories.training.examples import training_example


def stories_of(topic, words, count=12):
    """Stories that hold the pattern `words`, from the topic's questions that hold it too."""
    rng = random.Random(0)
    questions = [
        (scene, line)
        for scene in syllabus_scenes()
        for line in scene.marked("?")
        if scene.topic == topic and any(re.search(words, text) for text in line.alternatives)
    ]
    told = (tell(*rng.choice(questions), rng) for _ in range(3000))
    found = list(islice((p for p in told if p and re.search(words, p.text)), count))
    assert len(found) == count
    return [(mask(problem.text).numbers, problem) for problem in found]


def test_a_seed_decides_the_stories():
    first, again, other = (list(islice(generate_syllabus(seed), 40)) for seed in (1, 1, 2))
    assert first == again
    assert [problem.text for problem in first] != [problem.text for problem in other]


def test_every_topic_has_scenes():
    assert {scene.topic for scene in syllabus_scenes()} == set(TOPIC_PERCENTAGES)


def test_every_question_of_every_scene_gives_a_story_with_one_label():
    rng = random.Random(0)
    for scene in syllabus_scenes():
        for question in scene.marked("?+"):
            problem = next(filter(None, (tell(scene, question, rng) for _ in range(8))), None)
            assert problem, (scene.source, question.name)
            assert not re.search(r"[#@{}\[\]<>|~]", problem.text), problem.text
            example = training_example(problem, SYLLABUS_LANGUAGE)
            assert example and len(example.labels) == 1, problem.text
            assert evaluate(example.labels[0], example.story.numbers) == evaluate(
                problem.equation, ()
            )


def test_a_sale_price_comes_back_from_the_original_price():
    for numbers, problem in stories_of("shopping", r"discount\. What was the"):
        paid, rate = numbers[-2:]
        assert problem.answer * (100 - rate) == paid * 100


def test_two_numbers_have_their_sum_and_difference():
    for numbers, problem in stories_of("number-puzzle", "The sum of their ages is"):
        difference, total = numbers[-2:]
        assert problem.answer + (problem.answer - difference) == total


def test_a_hypotenuse_agrees_with_the_standard_library():
    for numbers, problem in stories_of("perimeter-area", "How long is the ladder"):
        exact = float(evaluate(problem.equation, ()))
        assert exact == pytest.approx(math.hypot(*numbers[-2:]))


def test_unit_conversions_agree_with_the_units_definitions():
    sizes = {
        "feet": 12, "inches": 1, "yards": 36, "miles": 63360,
        "seconds": 1, "minutes": 60, "hours": 3600,
        "gallons": 16, "quarts": 4, "pints": 2, "cups": 1,
        "kilograms": 1000, "kg": 1000, "grams": 1, "g": 1,
    }  # fmt: skip
    checked = 0
    for numbers, problem in stories_of("units", r"^Convert \S+ \S+ \S*to", count=60):
        units = re.match(r"Convert \S+ (\w+) (?:to|into) (\w+)\.", problem.text)
        if units and set(units.groups()) <= sizes.keys():
            factor = Fraction(sizes[units[1]], sizes[units[2]])
            assert evaluate(problem.equation, ()) == numbers[0] * factor
            checked += 1
    assert checked >= 3
