"""Any input gives a result or the project's own error. The draws are seeded, and lean on edges."""

import json
import math
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.charts.programs import dataflow
from core.data.exports import to_csv
from core.errors import InputError
from core.programs import ProgramError, execute, language, options, report
from core.programs.datasets.files import read_sheet
from core.programs.executor import trace
from core.programs.operations import OPERATIONS
from core.programs.text import read
from core.stories import equations, masking
from core.stories.algebra.binding import bind
from core.stories.algebra.parsing import parse
from core.stories.numbers import notation
from core.stories.numbers import reading as numbers

many = settings(max_examples=300)


def texts(pieces, size=12):
    """Runs of telling pieces, awkward characters and anything else, with or without spaces."""
    awkward = [*" \n\r\t\0\u2028\u202f\xa0\u0301\ud800İßſ٣５²½⅟①", "9" * 29, "9" * 299, "0" * 40]
    piece = st.sampled_from(pieces.split()) | st.sampled_from(awkward) | st.text(max_size=2)
    runs = st.lists(st.sampled_from(pieces.split()) | piece, max_size=size)
    return st.builds(str.join, st.sampled_from(["", " "]), runs)


QUANTITIES = texts(
    "0 1 7 25 000 1,250 . , / - − : $ % ' ( ) e x ¾ 1/0 3rd a an and one five twenty fourty zero "
    "hundred thousand million billion dozen half halves third thirds quarters point minus negative "
    "twice double the of below degrees km n't"
)
EQUATIONS = texts("n0 n1 n2 n999 0 3 0.5 .5 1,000 + - * / // /^ % mod ( ) ( ) x ÷ $ ^")
OPTIONS = texts(
    "a) b) (c) A. 0 1 2 12 999 1,250 . , ; | : / ^ - + * ! = % ( ) [ ] ' √ π sqrt e rs x ⁹ hr min "
    "none of these"
)
PROGRAMS = texts(
    "add( divide( sqrt( power( nope( ) ) , , | n0 n1 #0 #7 const_2 const_pi 1,000 3/0 -"
)
VALUES = st.sampled_from([0, 1, -1, 2, 100, -100, 171, 10**9, 10**299, -(10**299)]).map(Fraction)
VALUES |= VALUES.filter(bool).map(lambda x: 1 / x) | st.fractions(-50, 50, max_denominator=200)


@st.composite
def well_formed(draw):
    steps = []
    for k in range(draw(st.integers(1, 4))):
        operation = OPERATIONS[draw(st.sampled_from(sorted(OPERATIONS)))]
        valid = st.sampled_from([*(f"#{i}" for i in range(k)), "n0", "n1", "n2", "const_pi"])
        steps.append(f"{operation.name}({','.join(draw(valid) for _ in operation.arguments)})")
    return language.parse("|".join(steps))


@many
@given(QUANTITIES)
def test_a_story_is_masked_without_losing_a_character(text):
    with suppress(InputError):
        story = masking.mask(text)
        assert "".join(segment.text for segment in story.segments()) == text
        assert all(f"n{k}" in story.prompt for k in range(len(story.numbers)))
        assert all(map(notation.exact, story.numbers)) and isinstance(story.constants, tuple)


@many
@given(QUANTITIES)
def test_a_lone_number_is_exact(text):
    with suppress(InputError):
        assert isinstance(numbers.read_number(text), Fraction)


@many
@given(EQUATIONS, st.lists(VALUES, max_size=3))
def test_a_typed_equation_keeps_its_value_when_printed(text, given_numbers):
    try:
        equation = bind(parse(text), given_numbers)
    except InputError:
        return
    again = parse(str(equation))
    assert equations.evaluate(again, given_numbers) == equations.evaluate(equation, given_numbers)


def test_an_equation_whose_value_is_too_long_to_print_is_refused():
    with pytest.raises(InputError, match="digits"):
        bind(parse("*".join(["n0"] * 100)), [Fraction(10**56)])


@many
@given(PROGRAMS)
def test_a_typed_program_is_the_same_when_printed(text):
    try:
        program = language.parse(text)
    except InputError:
        return
    assert language.parse(str(program)) == program


@settings(max_examples=800)
@given(well_formed(), st.lists(VALUES, min_size=3, max_size=3))
def test_a_program_has_a_finite_value_or_names_its_step(program, given_numbers):
    working = trace(program, given_numbers)
    try:
        assert math.isfinite(execute(program, given_numbers))
    except ProgramError as error:
        assert str(error).startswith(f"Step {len(working.results) + 1} ")
    json.dumps(report.trace_json(working), allow_nan=False)
    assert dataflow(working, given_numbers).count("style s") == len(program.steps)


@many
@given(QUANTITIES)
def test_a_problem_has_a_place_for_each_number(text):
    with suppress(InputError):
        reading = read(text)
        assert len(reading.numbers) == len(reading.spans) == reading.wording.count("N")
        assert len(reading.masked) == len(reading.tokens)
    with suppress(InputError):
        assert math.isfinite(language.read_number(text))


@settings(max_examples=600)
@given(OPTIONS | st.lists(OPTIONS, max_size=3))
def test_an_option_with_a_value_matches_that_value(written):
    with suppress(InputError):
        found = options.read_options(written)
        for option in found:
            assert option.value is None or options.nearest(option.value, found).error == 0


@settings(max_examples=150)
@given(st.lists(st.tuples(QUANTITIES, OPTIONS, OPTIONS, OPTIONS), min_size=1, max_size=3))
def test_no_row_of_a_table_shifts_the_others(rows):
    rows = [("Add 1 and 2.", "3", "4", "a"), *rows]
    content = to_csv(["ID", "problem", "A", "B", "answer"], [(k, *r) for k, r in enumerate(rows)])
    with suppress(InputError):
        sheet = read_sheet(("t.csv", content.encode(errors="replace")))
        assert [item.label for item in sheet.items] == [str(k) for k in range(len(rows))]
