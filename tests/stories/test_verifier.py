"""The verifier's checks, on equations that are right and on ones with a single fault."""

import pytest

from core.stories import mask
from core.stories.algebra.parsing import parse
from core.stories.filters import Filter, rule_for
from core.stories.models.dimensions import UnitCheck, UnitFault
from core.stories.models.verifier import CHECKS, Verifier

TRAIN = "A train goes at 80 km per hour for 45 minutes. How many km does it go?"
WAGE = "Lia earns $12 per hour and works 5 hours. She spends $20. How many dollars are left?"
FENCE = "A field is 30 m long and 12 m wide. How many metres of fence go round it?"
LOAN = "What is the simple interest on $800 at 5% for 9 months, in dollars?"


@pytest.mark.parametrize(
    ("text", "equation", "fault"),
    [
        (TRAIN, "n0 * n1 / 60", None),
        (TRAIN, "n0 * n1", UnitFault.UNCONVERTED),
        (WAGE, "n0 * n1 - n2", None),
        (WAGE, "n2 - n1", UnitFault.UNLIKE),
        (FENCE, "2 * (n0 + n1)", None),
        (FENCE, "n0 * n1", UnitFault.WRONG),
        (LOAN, "n0 * n1 / 100 * n2 / 12", None),
        (LOAN, "n0 * n1 / 100 * n2", UnitFault.UNCONVERTED),
    ],
)
def test_units_are_followed_through_an_equation(text, equation, fault):
    assert UnitCheck(mask(text)).fault(parse(equation)) == fault


@pytest.mark.parametrize(
    ("check", "text", "faulty", "right"),
    [
        ("cancels", "He has 9 and 4. How many in all?", "n0 + n1 - n1", "n0 + n1"),
        (
            "miscounts",
            "Find the mean of 4, 7 and 10.",
            "(n0 + n1 + n2) / 4",
            "(n0 + n1 + n2) / 3",
        ),
        ("huge", "Share 900 beads among 60 girls. How many each?", "n0 * n1", "n0 / n1"),
        ("unused measures", WAGE, "n0 * n1", "n0 * n1 - n2"),
    ],
)
def test_a_check_tells_a_faulty_equation_from_the_right_one(check, text, faulty, right):
    verifier = Verifier(mask(text))
    assert check in CHECKS
    assert check in verifier.checks(parse(faulty))
    assert check not in verifier.checks(parse(right))


def test_a_division_that_comes_out_even_counts_by_how_rare_that_is():
    checks = Verifier(mask("Share 1700 beads among 100 girls. How many each?")).checks
    assert checks(parse("n0 / n1"))["comes out even"] == pytest.approx(2)
    assert "comes out even" not in checks(parse("n1 / n0"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Share 3 apples equally among 4 friends. How many apples does each get?", Filter.AMOUNT),
        ("Share 13 apples equally among 4 friends. How many apples does each get?", Filter.COUNT),
    ],
)
def test_too_few_to_go_round_may_be_shared_in_parts(text, expected):
    assert rule_for(mask(text), Filter.AUTO).filter is expected
