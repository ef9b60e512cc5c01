from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.stories import mask
from core.stories.algebra.binding import bind
from core.stories.algebra.equivalence import canonical, identity
from core.stories.algebra.parsing import parse
from core.stories.equations import Operation, Operator, Placeholder, evaluate
from core.stories.numbers.notation import decimal, percent, readable, written
from core.stories.wording.working import working_lines

NUMBERS = (F(17), F(5), F(3, 2), F(-4))
EQUATIONS = st.recursive(
    st.builds(Placeholder, st.integers(0, 3)),
    lambda parts: st.builds(Operation, st.sampled_from(Operator), parts, parts),
    max_leaves=7,
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("20 - (8 - 3)", 15),
        ("0.1 + 0.2", F(3, 10)),
        ("1/3 * 3", 1),
        ("2 + 3 × 4 ÷ 8 − 1", F(5, 2)),
        ("1,250 - -5", 1255),
        ("n0 // n1", 3),
        ("n0 /^ n1", 4),
        ("n0 mod n1", 2),
        ("1 / (n1 - 5)", None),
    ],
)
def test_values_are_exact(text, value):
    assert evaluate(parse(text), NUMBERS) == value
    assert evaluate(parse(str(parse(text))), NUMBERS) == value


def test_only_needed_brackets_are_printed():
    assert str(parse("((20) - (8 - 3))")) == "20 - (8 - 3)"
    assert str(parse("(n0 * n1) + (n2)")) == "n0 * n1 + n2"


@given(EQUATIONS)
def test_printing_and_parsing_are_inverse(equation):
    assert parse(str(equation)) == parse(written(equation)) == equation


@given(EQUATIONS)
def test_the_canonical_form_keeps_the_value(equation):
    if (value := evaluate(equation, NUMBERS)) is not None:
        assert evaluate(canonical(equation), NUMBERS) == value


@given(st.text("n0123456789.+-*/^%() x²", max_size=30) | st.text(max_size=10))
def test_any_text_parses_or_is_refused(text):
    try:
        equation = parse(text)
    except InputError as error:
        assert "equation" in str(error)
    else:
        assert parse(str(equation)) == equation


def test_deep_brackets_are_refused():
    with pytest.raises(InputError, match="symbols"):
        parse("(" * 5000 + "1" + ")" * 5000)


def test_equivalence():
    def same(first, second):
        return identity(parse(first)) == identity(parse(second))

    assert same("n0 - (n1 + n2)", "n0 - n2 - n1")
    assert same("n0 * (n1 + n2)", "n2 * n0 + n0 * n1")
    assert not same("n0 - n1", "n1 - n0")
    assert not same("n0 // n1", "n0 /^ n1")
    assert str(canonical(parse("n1 - (n2 - n0)"))) == "n0 + n1 - n2"


def test_typed_numbers_are_tied_to_the_story():
    assert str(bind(parse("5 * 5 + 7"), (F(5), F(5)))) == "n0 * n1 + 7"
    assert str(bind(parse("12 * (3/4)"), (F(3, 4), F(12)))) == "n1 * n0"
    with pytest.raises(InputError, match="no n2"):
        bind(parse("n2"), (F(1), F(2)))


def test_notation():
    assert [decimal(x) for x in (F(2, 3), F(100), F(-1, 8), F(-1, 10**12))] == [
        "0.6666666667",
        "100",
        "-0.125",
        "0",
    ]
    assert [decimal(x, 0) for x in (F(5, 2), F(-5, 2), F(10))] == ["3", "-3", "10"]
    assert readable(F(7, 3)) == "7/3 ≈ 2.333"
    assert [percent(p) for p in (1.0, 0.9999, 0.256, 0.000012)] == [
        "100%",
        ">99%",
        "26%",
        "0.0012%",
    ]
    assert working_lines(mask("17, 5, 9 and -4"), parse("(n0 - n1) * n3")) == [
        "17 − 5 = 12",
        "12 × (−4) = −48",
    ]
