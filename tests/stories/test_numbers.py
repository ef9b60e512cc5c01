import csv
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.stories import mask
from core.stories.numbers.reading import read_number, read_quantities
from core.stories.numbers.words import spell

with Path(__file__).with_name("numbers.tsv").open(encoding="utf-8") as file:
    CASES = [(row["text"], row["quantities"]) for row in csv.DictReader(file, delimiter="\t")]

MORE = [
    ("She has twice as many, and eats half of them.", "2 1/2"),
    ("He buys a dozen eggs, half a dozen buns and 3 dozen pens.", "12 6 36"),
    ("How many dozen are 48 eggs?", "48"),
    ("Two thirds of the 30 pupils and a quarter of the staff.", "2/3 30 1/4"),
    ("She has three quarters and two dimes.", "3 2"),
    ("It takes three quarters of an hour.", "3/4"),
    ("A third box holds 5, and two fifth graders carry it.", "5 2"),
    ("In the second half they scored 9.", "9"),
    ("Use two and a half cups for an hour and a half.", "5/2 3/2"),
    ("Mix 2 and 1/2 cups with 1-1/4 cups and ¾ cup.", "5/2 5/4 3/4"),
    ("One day he gave one apple to each one of 3 friends.", "1 3"),
    ("Save 15% or 12.5 percent.", "15 25/2"),
    ("1.5 million, one thousand two hundred and five, fifteen hundred", "1500000 1205 1500"),
    ("Between two hundred and three hundred came.", "200 300"),
    ("seventy-seven, Sixty six, fourteen, three point one four", "77 66 14 157/50"),
    ("The twenty-first runner and the 21st had 4.", "4"),
    ("It was 5 degrees below zero, then minus 3, then negative 8.", "-5 -3 -8"),
    ("What is 9 minus 4, 12 - 5 and 7-2?", "9 4 12 5 7 2"),
    ("From -3 to -9, a balance of -$20 or $-15.", "-3 -9 -20 -15"),
    ("A 5-dollar bill and pages 3–7.", "5 3 7"),
    ("It costs 1.250,50 or 1,250.50 or 1.250.000 or 1,00,000.", "2501/2 2501/2 1250000 100000"),
    ("He has 12 500 stamps and 2 500 ml bottles.", "12500 2 500"),
    ("At 3:30 on 12/25/2026 she had 8.", "8"),
    ("Rs50 and Rp5000 buy 3x4 tiles of 2 cm3.", "50 5000 3 4 2"),
    ("She has 4.Then she gets 5.", "4 5"),
    ("٣ cats and 0,125 kg", "3 1/8"),
    ("Scores were 120 135 150, and 2 100 dollar prizes.", "120 135 150 2 100"),
    ("Of 24 sheep she sells a third. He eats a quarter, then two-and-a-half.", "24 1/3 1/4 5/2"),
    ("Divide 5/0 somehow.", "5 0"),
]


@pytest.mark.parametrize(("text", "expected"), CASES + MORE)
def test_quantities(text, expected):
    assert [q.value for q in read_quantities(text)] == [Fraction(x) for x in expected.split()]


def test_every_number_below_a_hundred_is_read_from_its_words():
    assert [read_number(spell(number)) for number in range(100)] == list(range(100))


@given(st.integers(-(10**12), 10**12))
def test_grouped_digits_come_back(number):
    assert mask(f"It is {number:,} now.").numbers == (number,)


PIECES = (
    "one a an and half dozen hundred million third quarters point minus twice below zero 0 1 25"
)


@given(
    st.lists(st.sampled_from([*PIECES.split(), *" ,./-:$%½²\n"]) | st.text(max_size=3)),
    st.booleans(),
)
def test_any_text_gives_ordered_spans_or_an_input_error(pieces, spaced):
    text = (" " * spaced).join(pieces)
    try:
        story = mask(text)
    except InputError:
        return
    assert "".join(segment.text for segment in story.segments()) == text
    assert all(q.start < q.end for q in story.quantities)
    assert story.prompt.count("n0") == 1


def test_masking_ties_each_number_to_its_placeholder():
    story = mask("Seat n1 is free. Zoë has twice the 1,5 litres, and 1/3 of 9 m².")
    assert story.masked == "Seat N1 is free. Zoë has n0 times the n1 litres, and n2 of n3 m²."
    assert story.prompt.endswith("Zoe has n0 times the n1 litres, and fraction n2 of n3 m squared.")
    assert story.notes == ["n1 is 1.5: the comma was read as a decimal point."]


def test_a_number_can_be_corrected_or_ignored():
    story = mask("Room 12 has 3 desks and 4 chairs.", {0: None, 2: Fraction(40)})
    assert story.masked == "Room 12 has n0 desks and n1 chairs."
    assert story.numbers == (3, 40)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("How many apples are left?", "no numbers"),
        ("She has 3 cats. " + "They purr. " * 300, "too long"),
        ("He has 7 hats. " * 13, "13 numbers"),
        ("She has " + "9" * 400 + " cats.", "digits"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        mask(text)


def test_constants_need_their_cue():
    assert [c.value for c in mask("He reads 3 pages a day for 2 weeks.").constants] == [7]
    assert mask("He reads 3 pages and 2 poems.").constants == ()
