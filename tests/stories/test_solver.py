"""The filter, the warnings and the diagnosis, on models whose beams are set by the test."""

from dataclasses import dataclass, field
from fractions import Fraction as F

import pytest

from core.errors import InputError
from core.stories import mask, solve
from core.stories.algebra.parsing import parse
from core.stories.diagnosis.own_equation import Obstacle, try_equation
from core.stories.filters import Filter, Verdict, rule_for
from core.stories.grammar import SYLLABUS_LANGUAGE
from core.stories.models.proposals import ModelProfile, Search, merged
from core.stories.scope import outside_scope

SHARING = "12 pens are shared by 4 pupils. How many does each get?"


@dataclass
class Fixed:
    """Finds the equations of `found`, and would also like those of `missed`."""

    found: dict
    missed: dict | None = None
    profile: ModelProfile = field(default_factory=lambda: ModelProfile("fixed"))

    def search(self, story, width=10):
        return Search(tuple(merged((parse(text), p) for text, p in self.found.items())))

    def probabilities(self, story, equations):
        return [(self.missed or {}).get(str(equation), 0.0) for equation in equations]


def test_the_filter_overrules_a_top_beam_and_says_so():
    solution = solve(SHARING, Fixed({"n1 / n0": 0.5, "n1 - n0": 0.3, "n0 / n1": 0.2}))
    verdicts = [beam.verdict for beam in solution.beams]
    assert verdicts == [Verdict.NOT_AN_INTEGER, Verdict.NEGATIVE, Verdict.KEPT]
    assert solution.answer == 3
    assert "overruled" in solution.filter_note
    assert solve(SHARING, Fixed({"n1 / n0": 0.5, "n0 / n1": 0.2}), "none").answer == F(1, 3)


def test_when_nothing_passes_the_best_value_stands():
    solution = solve(SHARING, Fixed({"n0 / (n1 - n1)": 0.6, "n1 - n0": 0.4}), "integer")
    assert solution.beams[0].verdict is Verdict.DIVIDES_BY_ZERO
    assert solution.answer == -8
    assert "No beam" in solution.filter_note


def test_equivalent_beams_are_merged():
    solution = solve(SHARING, Fixed({"n0 - n1": 0.4, "n0 + n1": 0.35, "n1 + n0": 0.25}))
    assert [(str(b.equation), b.probability) for b in solution.beams] == [
        ("n0 + n1", 0.6),
        ("n0 - n1", 0.4),
    ]


@pytest.mark.parametrize(
    ("text", "top", "answer"),
    [
        ("A bun is $4.75 and tea is $1.50. How much in all?", "n0 + n1", F("6.25")),
        ("It is 3 degrees and falls 8 degrees. What is the temperature?", "n0 - n1", -5),
        ("He has 6 figs and eats 6. How many are left?", "n0 - n1", 0),
        ("4 friends split $10. How much does each pay?", "n1 / n0", F("2.5")),
        ("She has 1/3 of 3 cakes. How many cakes is that?", "n0 * n1", 1),
    ],
)
def test_auto_keeps_what_suits_the_story(text, top, answer):
    assert solve(text, Fixed({top: 0.9, "n0 * n0 * n1 * n1": 0.1})).answer == answer


def test_auto_drops_a_zero_that_says_nothing():
    assert solve(SHARING, Fixed({"n0 - n0": 0.5, "n1 // n0": 0.3, "n0 / n1": 0.2})).answer == 3


def test_a_rise_in_temperature_is_not_negative():
    story = mask("It was -3 degrees and now it is 8. How much warmer is it?")
    assert rule_for(story, Filter.AUTO).filter is Filter.AMOUNT


@pytest.mark.parametrize(
    "text",
    [
        "Round 7.46 to the nearest tenth.",
        "Ana tiene 5 manzanas y compra 3 más. ¿Cuántas tiene ahora?",
        "Ани има 5 ябълки и купува 3.",
        "What is the square root of 81?",
        "Solve for x: 2x + 3 = 9",
        "A film starts at 3:15 and lasts 50 minutes. What time does it end?",
        "Jo has 5 pens and Al has 7. Who has more?",
    ],
)
def test_other_kinds_of_text_are_called_out(text):
    solution = solve(text, Fixed({"n0": 1.0}))
    assert "outside what the model solves" in solution.warnings[0]
    assert solution.confidence == 0


@pytest.mark.parametrize(
    "text",
    [
        SHARING,
        "i got 5 sweets mum gave me 3 more how many now",
        "In the first round 9 of 20 quit. Can you work out how many stay?",
        "Rectangle 4 cm wide, 9 cm long. Area?",
        "A 20% discount on $50. Which price do I pay?",
        "Zoë baked 12 crêpes. José ate 3. How many remain?",
    ],
)
def test_ordinary_stories_are_in_scope(text):
    assert outside_scope(mask(text)) is None


def test_low_confidence_and_a_missing_question_warn():
    warnings = solve("He has 5 and 3.", Fixed({"n0 + n1": 0.3, "n0 - n1": 0.2})).warnings
    assert [warning[:14] for warning in warnings] == ["Low confidence", "The story does"]


@pytest.mark.parametrize(
    ("typed", "obstacles"),
    [
        ("12 - 4", [Obstacle.MODEL]),  # found, less likely, kept
        ("4 - 12", [Obstacle.MODEL, Obstacle.FILTER]),  # found, less likely, dropped
        ("4 / 12", [Obstacle.FILTER]),  # found, likelier, dropped
        ("12 / 4", [Obstacle.SEARCH]),  # missed, likelier, kept
        ("4 / 12 / 4", [Obstacle.SEARCH, Obstacle.FILTER]),  # missed, likelier, dropped
        ("12 * 4", [Obstacle.MODEL]),  # missed, less likely, kept
        ("4 - 12 - 12", [Obstacle.MODEL, Obstacle.FILTER]),  # missed, less likely, dropped
        ("12 + 99", [Obstacle.LANGUAGE]),
        ("12 / (4 - 4)", [Obstacle.LANGUAGE, Obstacle.NO_VALUE]),
    ],
)
def test_my_equation_is_diagnosed(typed, obstacles):
    found = {"n1 / n0": 0.3, "n0 + n1": 0.1, "n0 - n1": 0.05, "n1 - n0": 0.01}
    missed = {"n0 / n1": 0.2, "n1 / n0 / n1": 0.2, "n0 * n1": 0.001, "n1 - n0 - n0": 0.001}
    model = Fixed(found, missed)
    trial = try_equation(typed, solve(SHARING, model), model)
    assert list(trial.obstacles) == obstacles
    assert trial.explanation.startswith("If your equation is right")


def test_my_equation_may_be_the_solvers_own_or_share_its_value():
    model = Fixed({"n0 + n1": 0.2})
    solution = solve(SHARING, model)
    assert "chose this equation" in try_equation("4 + 12", solution, model).explanation
    assert "same value" in try_equation("4 * 4", solution, model).explanation


@pytest.mark.parametrize(
    ("text", "typed", "value"),
    [
        ("It costs £80, less 25%.", "£80 − 25% of £80 = £60", 60),
        ("It costs £80, less 25%.", "price = n0 x 75%", 60),
        ("53 eggs, 6 to a box.", "53 % 6", 5),
        ("Take 2 1/2 and ¾.", "2 1/2 + ¾", F(13, 4)),
        ("It starts at 3:30 pm and lasts 90 minutes.", "3:30 + 90", 1020),
    ],
)
def test_my_equation_may_be_written_as_at_school(text, typed, value):
    model = Fixed({"n0": 0.2}, profile=ModelProfile("fixed", SYLLABUS_LANGUAGE))
    assert try_equation(typed, solve(text, model), model).beam.value == value


def test_an_unlikely_equation_is_not_the_models_fault_when_no_beam_was_kept():
    model = Fixed({"n1 / n0": 0.9}, {"n0 / n1": 0.01})
    assert try_equation("12 / 4", solve(SHARING, model), model).obstacles == (Obstacle.FEW_BEAMS,)


def test_unknown_names_are_refused():
    with pytest.raises(InputError, match="no model 'huge'"):
        solve(SHARING, "huge")
    with pytest.raises(InputError, match="no filter"):
        solve(SHARING, "tfidf", "prime")
