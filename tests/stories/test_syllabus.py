"""The language of the syllabus: functions, clock times, rounding, units and the verifier."""

import math
import random
from fractions import Fraction as F
from pathlib import Path

import pytest

from core.errors import InputError
from core.stories import mask
from core.stories.algebra.equivalence import identity
from core.stories.algebra.parsing import parse
from core.stories.algebra.solutions import labels_from_steps
from core.stories.datasets import written
from core.stories.datasets.gsm8k import solution_steps
from core.stories.datasets.public import Problem
from core.stories.equations import evaluate, operands
from core.stories.filters import Filter, Verdict
from core.stories.grammar import END, SYLLABUS_LANGUAGE, Grammar
from core.stories.models.proposals import ModelProfile, Search, merged
from core.stories.numbers.constants import CONSTANT_SYMBOLS, explain
from core.stories.scope import doubts, outside_scope
from core.stories.solution import decide
from core.stories.training.calibration import fit_verifier
from core.stories.training.folds import wording
from core.stories.wording.legend import legend

SIMPLE_GROWTH = "n0 + n0 * n1 * n2 / 100"


def solved(text, equations, verifier=None):
    beams = equations if isinstance(equations, dict) else {equations: 0.9}
    search = Search(tuple(merged((parse(each), p) for each, p in beams.items())))
    profile = ModelProfile("fixed", SYLLABUS_LANGUAGE, verifier=verifier or {})
    return decide(mask(text), search, Filter.AUTO, profile)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sqrt(3 ^ 2 + 4 ^ 2)", 5),
        ("√(9/16) + ∛27", F(15, 4)),
        ("gcd(12, 18, 27) + lcm(4, 6)", 15),
        ("max(1, 120,300) - min(7, 2)", 298),
        ("2 ^ 3 ^ 2", 512),
        ("-2 ^ 2", -4),
        ("(-2) ^ 2", 4),
        ("2 × π", F(2 * math.pi)),
        ("sqrt(0 - 4)", None),
        ("gcd(1.5, 3)", None),
        ("7 ^ 99999999", None),
    ],
)
def test_values_survive_printing(text, value):
    equation = parse(text)
    assert evaluate(equation, ()) == value
    assert parse(str(equation)) == equation


def test_a_square_and_a_reordered_list_are_the_same_equation():
    assert identity(parse("n0 ^ 2")) == identity(parse("n0 * n0"))
    assert identity(parse("gcd(n1, n0)")) == identity(parse("gcd(n0, n1)"))
    assert identity(parse("gcd(n0, n1)")) != identity(parse("lcm(n0, n1)"))


def test_every_path_through_the_grammar_ends_in_an_equation():
    grammar, generator = Grammar.of(mask("3 and 4"), SYLLABUS_LANGUAGE), random.Random(0)
    sizes = set()
    for _ in range(300):
        symbols = []
        while END not in symbols:
            allowed = grammar.allowed(symbols)
            weights = [1 if symbol in grammar.operands else 6 for symbol in allowed]
            symbols += generator.choices(allowed, weights)
        sizes.add(len(operands(parse(" ".join(symbols[:-1])))))
    assert max(sizes) == SYLLABUS_LANGUAGE.max_operands


def test_every_constant_is_explained():
    assert all("usually means" in explain(symbol, "") for symbol in CONSTANT_SYMBOLS)
    assert explain("180", "Find the third angle.").startswith("degrees in a triangle")
    assert explain("12", "Convert n0 feet to inches.") == "inches in a foot"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("From 6:45 pm to 7.05 p.m., or 19:30.", [1125, 1145, 1170]),
        ("Lunch is from 11:30 to 1:15.", [690, 795]),
        ("She works from 9 to 5 pm.", [540, 1020]),
        ("School starts at 8:30 and ends at 3:15.", [510, 915]),
        ("The film ends at 9:15. It began at 7:30 pm.", [1275, 1170]),
        ("At quarter to three, or 9 o'clock in the morning?", [885, 540]),
        ("How long is it from noon to 12:20 am?", [720, 20]),
        ("By noon she had sold 12.", [12]),
        ("A class has 38, another has 46 and a third has 61.", [38, 46, 61]),
        ("She walks 4 and a third miles.", [F(13, 3)]),
        ("A map has a scale of 1:50. A wall is 4 cm long.", [1, 50, 4]),
        ("Red and white are mixed 3:17. How much red is in 40 litres?", [3, 17, 40]),
        ("A map is drawn at 1:50. How long is a wall of 6 cm?", [1, 50, 6]),
        ("At 3:17 they shared 12 sweets.", [917, 12]),
        ("Divide 10 by 7. Round to 2 decimal places.", [10, 7]),
        ("It costs R8,500 or Rs 3 lakh 50 thousand.", [8500, 350000]),
        ("A 5k race is 5m longer, with 40k followers and $3bn.", [5, 5, 40000, 3 * 10**9]),
        (
            r"&frac12; of \(\dfrac{2}{3}\) and $20\%$ of $5 and $6.",
            [F(1, 2), F(2, 3), 20, 5, 6],
        ),
    ],
)
def test_numbers_of_the_syllabus(text, numbers):
    assert list(mask(text).numbers) == numbers


def test_a_model_of_plain_arithmetic_reads_clock_times_as_it_was_trained_to():
    story = ModelProfile("plain").mask("From 3 pm to 7 pm, or at 3:30.")
    assert story.prompt == "From n0 pm to n1 pm, or at some."
    assert story.numbers == (3, 7)


@pytest.mark.parametrize(
    ("text", "equation", "answer"),
    [
        ("A coat is $68, less 20%. What is the price?", "n0 - n0 * n1 / 100", "$54.40"),
        ("Share 3 pizzas among 4. How many pizzas does each get?", "n0 / n1", "3/4 of a pizza"),
        ("It starts at 6:45 pm and lasts 95 minutes. When does it end?", "n0 + n1", "8:20 pm"),
        ("It leaves at 23:10 and takes 2 hours. When is it in?", "n0 + n1 * 60", "01:10"),
        ("It runs from 9:10 to 9:55. How long is it?", "n1 - n0", "45 minutes"),
        ("Its base is 30 cm and height 14 cm. What is its area?", "n0 * n1 / 2", "210 cm²"),
        ("A square has an area of 49 m². Find its side.", "sqrt(n0)", "7 m"),
        ("A car goes 150 km in 2 hours. Find its speed.", "n0 / n1", "75 km per hour"),
        ("She drives at 40 mph for 3 hours. How far is that?", "n0 * n1", "120 miles"),
        ("Convert 3 kg to grams.", "n0 * 1000", "3000 g"),
        ("9 of 36 pupils walk. What percent walk?", "n0 / n1 * 100", "25%"),
        ("A bag has 3 red and 5 blue. Find the probability of red.", "n0 / (n0 + n1)", "3/8"),
        ("Its angles are 50° and 60°. Find the third.", "180 - n0 - n1", "70°"),
        ("130 go, and a bus holds 40. How many buses are needed?", "n0 /^ n1", "4 buses"),
        ("Ann has 9 and Bo has 4. How many more does Ann have?", "n0 - n1", "5"),
        ("Mix 1 1/2 cups with 3/4 cup. How much is that?", "n0 + n1", "2 1/4 cups"),
        ("Find the interest on £500 at 4% for 3 years.", "n0 * n1 * n2 / 100", "£60"),
        ("The radius is 5 m. Find the area to the nearest tenth.", "n0 ^ 2 * pi", "78.5 m²"),
        ("The radius is 7 m. Find the edge to 1 decimal place.", "2 * pi * n0", "44.0 m"),
        ("Apples cost $3 a kg. How much do 2.5 kg cost?", "n0 * n1", "$7.50"),
        ("Jo earns $5 a day. What does she get for 3 walks?", "n0 * n1", "$15"),
        ("Turf is £3 per square metre. What do 8 by 5 m cost?", "n0 * n1 * n2", "£120"),
        ("Ribbon is $1.80 a yard. What is the cost of 21 feet?", "n0 * n1 / 12", "$3.15"),
        ("A pen is 45p. What do 6 cost in pounds?", "n0 * n1 / 100", "£2.70"),
        ("A room is 4 x 3 m. What is its area?", "n0 * n1", "12 m²"),
        ("A room is 4 m long and 3 wide. What is its area?", "n0 * n1", "12"),
        ("Kim reads 12 pages a day. How long do 96 take?", "n1 / n0", "8 days"),
        ("It goes at 80 km/h for 30 minutes. How far is that?", "n0 * n1 / 60", "40 km"),
        ("It is open from 9 am to 5 pm. How long is that?", "(n1 - n0) / 60", "8 hours"),
        ("Write 77 inches in feet: how many inches are over?", "n0 % 12", "5 in"),
        ("It is -3°C and rises by 8 degrees. What is it now?", "n0 + n1", "5°C"),
        ("20% walk and 35% ride. What percentage is that?", "n0 + n1", "55%"),
        ("Write 3/8 as a decimal.", "n0", "0.375"),
        ("What fraction of an hour is 20 minutes?", "n0 / 60", "1/3"),
        ("Of 12 boys and 18 girls, what is the ratio of boys to girls?", "n0 / n1", "2:3"),
        ("Write the ratio of 12 to 18 as a fraction.", "n0 / n1", "2/3"),
        ("Simplify the ratio 12:18.", "n0 / n1", "2:3"),
        ("5000 people rise 10% a year. What is it after 2 years?", SIMPLE_GROWTH, "6000"),
        ("Save $500 at 4% interest. What is it after 3 years?", SIMPLE_GROWTH, "$560"),
        ("At 3% interest, how long does $200 take to earn $18?", "n2 * 100 / n0 / n1", "3 years"),
        ("A 40 minute talk is cut by 25%. How long is it?", "n0 - n0 * n1 / 100", "30 minutes"),
        ("Use F = 9/5 C + 32 to change 45°C to Fahrenheit.", "n0 * n2 + n1", "113°F"),
        ("It is 200 m by 150 m. Find its area in hectares.", "n0 * n1 / 10000", "3 hectares"),
        ("Write 135 minutes in hours and minutes.", "n0 / 60", "2 hours 15 minutes"),
        ("How long is 9:10 to 10:55 in hours and minutes?", "n1 - n0", "1 hour 45 minutes"),
        ("A rope is $12$ m long and $5$ m is cut off. How long is it?", "n0 - n1", "7 m"),
        ("Pay &pound;10 for a &pound;4.80 pen. What is the change?", "n0 - n1", "£5.20"),
        ("A room is 4&nbsp;m by 3\u00a0m. What is its area?", "n0 * n1", "12 m²"),
        ("A room is 4\nm by 3\nm. What is its area?", "n0 * n1", "12 m²"),
    ],
)
def test_answers_have_their_unit(text, equation, answer):
    assert solved(text, equation).answer_text == answer


@pytest.mark.parametrize(
    ("text", "equation", "lines"),
    [
        (
            "The mean of 12, 15 and 9?",
            "(n0 + n1 + n2) / 3",
            ["12 + 15 + 9 = 36", "36 ÷ 3 = 12"],
        ),
        ("$68 less 20%?", "n0 - n0 * n1 / 100", ["20% of 68 = 13.60", "68 − 13.60 = 54.40"]),
        ("Add 1/4 and 3/8, for 2.", "(n0 + n1) / n2", ["1/4 + 3/8 = 5/8", "(5/8) ÷ 2 = 5/16"]),
        ("130 go, 40 to a bus.", "n0 /^ n1", ["130 ÷ 40 = 3 remainder 10, rounded up to 4"]),
        ("53 eggs, 6 to a box.", "n0 % n1", ["53 ÷ 6 = 8 remainder 5"]),
        ("What time is 95 minutes after 6:45 pm?", "n1 + n0", ["6:45 pm + 95 minutes = 8:20 pm"]),
        ("It is 7 across. Use 22/7 for pi.", "n0 * n1", ["7 × 22/7 = 22"]),
        (
            "How long is it from 9:30 pm to 6:45 am?",
            "n1 + 1440 - n0",
            [
                "6:45 am + 1440 minutes = 6:45 am the next day",
                "6:45 am the next day − 9:30 pm = 555 minutes",
            ],
        ),
        ("Take 2 and 3.", "(n0 + n1) * (n0 + n1)", ["2 + 3 = 5", "5 × 5 = 25"]),
        (
            "The radius is 5. Round to the nearest tenth.",
            "n0 ^ 2 * pi",
            ["5² = 25", "25 × π ≈ 78.54", "78.5398… ≈ 78.5 (nearest tenth)"],
        ),
    ],
)
def test_the_working_is_a_step_a_line(text, equation, lines):
    assert solved(text, equation).working == lines


def test_a_value_that_does_not_exist_is_dropped_with_its_own_verdict():
    solution = solved("Find the side from 4 and 9.", {"sqrt(n0 - n1)": 0.6, "sqrt(n1)": 0.3})
    assert solution.beams[0].verdict is Verdict.NO_VALUE
    assert "which has no value" in solution.filter_note


@pytest.mark.parametrize(
    "text",
    [
        "Find the median of 4, 9 and 12.",
        "Estimate the sum of 412 and 289.",
        "Round 7.46 to the nearest tenth.",
        "Ann has 4 pens and 9 caps. How many pens has she? How many caps has she?",
        "A rectangle is 4 m by 9 m. Find the area and the perimeter.",
        "Jo has 5 pens and Al has 7. Who has more?",
        "Median of 3, 9, 4?",
        "What is 398 + 205? Give an estimate.",
        "A rectangle is 4 m by 9 m. Find its area. Then find its perimeter.",
        "Al and Bo share $60 in the ratio 2:3. How much does each get?",
        "Share £60 between Al and Bo in the ratio 2:3.",
        "Convert 2/5 to a decimal.",
        "Express 0.25 as a fraction in simplest form.",
        "Simplify 12/18.",
        "Write 45000 in standard form.",
        "True or false: 7 × 8 = 54.",
    ],
)
def test_what_the_language_cannot_say_is_declined(text):
    solution = solved(text, "n0")
    assert "outside what the model solves" in solution.warnings[0]
    assert solution.confidence == 0


@pytest.mark.parametrize(
    "text",
    [
        "A lift on floor 3 goes down 5 floors. Which floor is it on now?",
        "Did you know? A spider has 8 legs. How many legs do 5 have?",
        "Ana has 24 pens and loses 6. How many are left? How do you know?",
        "Plan (a) costs $5 and plan (b) costs $8. How much more is plan (b)?",
        "Use prime factors to find the LCM of 36 and 84.",
        "She types 900 words in 20 minutes. Find her rate in words per minute.",
        "A runway is 2750 metres long. Give its length in kilometres.",
        "Write 45% as a decimal.",
        "Simplify 1/2 + 2/3.",
        "A square compound has sides of 45 m. How long is its fence?",
        "A town of 2400 grows by 5% in a year. What is the new population?",
    ],
)
def test_a_story_that_only_looks_out_of_scope_gets_no_warning(text):
    assert outside_scope(mask(text)) is None
    assert doubts(mask(text)) == []


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("6 of 50 fish have tags, and 40 were tagged. Estimate the number of fish.", "estimate"),
        ("A bus leaves at 10.45 and takes 35 minutes. When does it arrive?", "as 10:45"),
        ("Find the compound interest on $2000 at 5% for 2 years.", "new amount"),
        (
            "A $900 bike loses 10% of its value each year. What is it worth in 2 years?",
            "new amount",
        ),
        ("4. Ann has 12 pens and buys 5. How many has she?", "“4.” looks like"),
        ("Ann has 12 pens and buys 5. How many has she? [2 marks]", "“[2 marks]” looks like"),
    ],
)
def test_an_answer_that_may_not_be_what_was_meant_has_a_warning(text, doubt):
    solution = solved(text, "n0 + n1")
    assert doubt in solution.warnings[-1] and not solution.reason_to_decline


@pytest.mark.parametrize(
    ("typed", "value"), [("3:45", 945), ("3:45 am", 225), ("17:00", 1020), ("12 cm", 12), ("£6", 6)]
)
def test_a_correction_or_an_answer_is_read_as_it_is_written(typed, value):
    assert mask("It starts at 3:30 pm.").read_value(typed) == value


def test_a_question_number_that_is_ignored_raises_no_doubt():
    assert doubts(mask("4. Ann has 12 pens and buys 5. How many has she?", {0: None})) == []


def test_the_legend_names_pi_once():
    meanings = legend(mask("Find the area of a circle of radius 3."), [parse("n0 * n0 * pi")])
    assert meanings["π"].startswith("a circle's")


@pytest.mark.parametrize(
    ("text", "is_doubted"), [("7 × __ = 56", True), ("□ + 18 = 45", True), ("7 × 8 = __", False)]
)
def test_a_gap_before_the_equals_sign_is_doubted(text, is_doubted):
    assert any("gap" in doubt for doubt in doubts(mask(text))) == is_doubted


@pytest.mark.parametrize("text", ["Write 15:25 in its simplest form.", "Simplify 15:25"])
def test_what_is_simplified_is_a_ratio_and_no_time_of_day(text):
    assert mask(text).numbers == (15, 25)


def test_the_syllabus_is_not_declined():
    stories = written.calibration_stories()
    assert sum(bool(outside_scope(mask(problem.text))) for problem in stories) < len(stories) / 50


def test_low_confidence_gives_its_reasons():
    solution = solved("Ann has 9 pens, 4 caps and 2 hats. How many?", {"n0 + n1": 0.5, "n0": 0.4})
    assert "does not use 2" in solution.warnings[0]
    assert "Another likely equation gives 9" in solution.warnings[0]


def test_a_fitted_verifier_prefers_the_beam_that_uses_every_number():
    text, beams = "He has 9, 4 and 2. How much is that?", {"n0 + n1": 0.5, "n0 + n1 + n2": 0.3}
    weights = fit_verifier([(Problem("", text, F(15)), solved(text, beams))] * 20)
    solution = solved(text, beams, weights)
    assert solution.answer == 15
    assert sum(beam.probability for beam in solution.beams) == pytest.approx(0.8)
    assert "leave numbers unused" in solution.verifier_note


@pytest.mark.parametrize(
    ("text", "solution", "answer", "label"),
    [
        ("She has 48, and half as many.", "<<48/2=24>>\n<<48+24=72>>", 72, "n0 + n0 * n1"),
        ("Add 20% to 50.", "50*1.2=<<50*1.2=60>>60", 60, "(n0 / 100 + 1) * n1"),
        ("Of 43 eggs, 18 break.", "So 43 eggs - 18 eggs = 25 are left", 25, "n0 - n1"),
        ("Take 2/3 of 12.", "<<12*2/3=8>>", 8, "n0 * n1"),
        ("Pay 40 for 9 and 11.", "<<9+11=20>>\nThat is 2 each.", 2, "n0 / (n1 + n2)"),
    ],
)
def test_a_worked_solution_becomes_one_label(text, solution, answer, label):
    story = mask(text)
    steps, grammar = solution_steps(solution, F(answer)), Grammar.of(story, SYLLABUS_LANGUAGE)
    assert str(labels_from_steps(steps, story, grammar, guess=True)[0]) == label


def test_a_written_story_must_reach_its_answer():
    assert written.read_line("Add 2 1/2 and 4. | (2_1/2) + 4 | 6.5", "a", "").answer == F(13, 2)
    with pytest.raises(InputError, match="gives 6, not its answer"):
        written.read_line("Add 2 and 4. | 2 + 4 | 7", "a", "")


def test_no_test_story_is_among_the_training_stories():
    files = Path(written.FOLDER, "training").glob("*.txt")
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    trained = {wording(line.partition("|")[0]) for line in lines}
    apart = [*written.yardstick(), *written.calibration_stories()]
    assert len(written.yardstick()) == 300
    assert [problem.id for problem in apart if wording(problem.text) in trained] == []
