import math
import random
from fractions import Fraction

import pytest

from core.errors import InputError
from core.programs import ProgramError, execute, parse
from core.programs.diagnosis.divergence import compare
from core.programs.executor import trace
from core.programs.language import MAX_STEPS, read_number
from core.programs.models.calculator import Calculator
from core.programs.operations import OPERATIONS


def value(text, *numbers):
    return execute(parse(text), [Fraction(n) for n in numbers])


def test_linear_and_nested_are_one_language():
    linear = parse("add(n0,n2)|multiply(n1,const_0_2778)|divide(#0,#1)|")
    assert linear.nested() == "divide(add(n0, n2), multiply(n1, const_0_2778))"
    assert parse(linear.nested()) == linear == parse(str(linear))
    assert parse("ADD(n0, n2)\ndivide(#0, multiply(n1, CONST_0.2778))") == linear


def test_brackets_survive_printing():
    assert value(parse("subtract(20, subtract(8, 3))").nested()) == 15


def test_nested_with_numbers_keeps_the_value():
    numbers = [Fraction(1, 3), Fraction("1234.56789")]
    program = parse("multiply(n0,n1)")
    assert value(program.nested(numbers)) == execute(program, numbers)


def test_arithmetic_is_exact():
    assert value("add(n0,n1)", "0.1", "0.2") == Fraction(3, 10)
    assert value("divide(const_1,const_3)|multiply(#0,const_3)") == 1
    assert value("sqrt(n0)", "9/4") == Fraction(3, 2)
    assert value("power(n0,divide(2,3))", 27) == 9
    assert value("reminder(power(7,105),10)") == pow(7, 105, 10)
    assert value("floor(divide(log(1000),log(10)))") == 3


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("const_2.0", 2),
        ("const_0_2778", Fraction("0.2778")),
        ("const_100", 100),
        ("const_pi", math.pi),
    ],
)
def test_constants_are_read_from_their_names(name, expected):
    assert value(f"add({name},0)") == expected


def test_commas_in_annotated_formulas():
    assert value("multiply(500, 1,000)") == 500_000
    assert value("multiply(5,600, const_2)") == 11_200
    assert value("add(5,600)") == 605
    assert value("add(add(1,200), 3)") == 204


@pytest.mark.parametrize(
    ("text", "numbers", "step", "cause"),
    [
        ("power(n0,n1)", [7, 99999999], 1, "larger than"),
        ("power(n0,n1)", ["1/7", 99999999], 1, "closer to zero"),
        ("add(n0,n0)|factorial(n0)", [10**9], 2, "larger than"),
        ("choose(n0,n1)", [10**18, 10**9], 1, "larger than"),
        ("permutation(n0,n0)", [10**9], 1, "larger than"),
        ("subtract(n0,n0)|divide(n0,#0)", [3], 2, "divides by zero"),
        ("reminder(n0,0)", [3], 1, "divides by zero"),
        ("add(n0,n0)|add(#5,n0)", [1], 2, "#5 is not the result of an earlier step"),
        ("add(n0,n3)", [1], 1, "there is no n3"),
        ("negate(n0)|sqrt(#0)", [4], 2, "no real root"),
        ("factorial(n0)", ["2.5"], 1, "whole number"),
        ("triangle_area_three_edges(1,2,9)", [], 1, "no triangle"),
        ("add(n0,n0)|multply(n0,n0)", [1], 2, "is it multiply"),
        ("add(n0)", [1], 1, "takes 2 arguments"),
        ("add(n0,__import__)", [1], 1, "not a number"),
        ("add(n0,n0", [1], 1, "not closed"),
        ("add(n0,n0)|" * (MAX_STEPS + 1), [1], MAX_STEPS + 1, "steps at most"),
    ],
    ids=lambda x: str(x)[:30],
)
def test_a_bad_program_names_its_step(text, numbers, step, cause):
    with pytest.raises(ProgramError, match=rf"^Step {step} \(#{step - 1}\).*{cause}"):
        value(text, *numbers)


def test_repeated_squaring_is_bounded_both_to_run_and_to_print():
    text = "|".join(["multiply(n0,n0)", *(f"multiply(#{k},#{k})" for k in range(150))])
    with pytest.raises(ProgramError, match="larger than"):
        value(text, "1.000001")
    with pytest.raises(ProgramError, match="too long"):
        parse(text).nested()


def test_a_trace_keeps_the_steps_before_a_failure():
    working = trace(parse("subtract(n0,n0)|inverse(#0)|negate(#1)"), [Fraction(5)])
    assert [result.in_words for result in working.results] == ["5 minus 5"]
    assert (working.value, working.error.step) == (None, 1)


def test_numbers_for_the_command_line():
    assert [read_number(n) for n in ("-4", "3/4", "1,250", "1e9")] == [-4, 0.75, 1250, 10**9]
    for bad in ("nan", "1/0", "1e999", "4,8,15"):
        with pytest.raises(InputError):
            read_number(bad)


@pytest.mark.parametrize(
    ("ours", "step", "gold_step"),
    [
        ("negate(n2)|add(n1,n0)|divide(#1,#0)", None, None),
        ("add(n0,n1)|negate(n2)|divide(#1,#0)", 2, 2),
        ("subtract(n0,n1)|negate(n2)|divide(#0,#1)", 0, 0),
        ("add(n0,n1)", None, 1),
        ("add(n0,n9)", 0, 0),
    ],
)
def test_the_first_step_that_differs(ours, step, gold_step):
    found = compare(parse(ours), parse("add(n0,n1)|negate(n2)|divide(#0,#1)"), [2.0, 3.0, 7.0])
    assert (found.step, found.gold_step) == (step, gold_step)


def test_every_operation_is_bounded_on_extreme_arguments():
    extremes = [Fraction(n) for n in (0, -1, "1/2", 10**299, "-1e-299")] + [math.pi * 1e200]
    for name, operation in OPERATIONS.items():
        program = parse(f"{name}({','.join(f'n{k}' for k in range(len(operation.arguments)))})")
        for a in extremes:
            for b in extremes:
                result = trace(program, [a, b, a]).value
                assert result is None or (
                    isinstance(result, Fraction | float) and abs(result) <= 1e301
                )


def random_program(rng):
    arguments = ["n0", "n1", "n2", "n3", "n4", "const_2", "const_pi", "-3/4"]
    common, steps = ["add", "multiply", "subtract", "divide", "max", "choose", "combination"], []
    for k in range(rng.randint(1, 5)):
        name = rng.choice(common if rng.random() < 0.6 else list(OPERATIONS))
        steps.append(
            f"{name}({','.join(rng.choice(arguments) for _ in OPERATIONS[name].arguments)})"
        )
        arguments += [f"#{k}"] * 4
    return parse("|".join(steps))


def test_the_calculator_agrees_with_the_plain_executor():
    rng, numbers = random.Random(0), [Fraction(n) for n in (12, 0, "2.5", 700)]
    calculator, reasons, ran = Calculator(numbers), set(), set()  # one for all, as in the solver
    for program in (random_program(rng) for _ in range(3000)):
        plain = trace(program, numbers)
        if plain.error:
            with pytest.raises(ProgramError) as refusal:
                calculator.expressions(program)
            assert str(refusal.value) == str(plain.error)
            reasons.add(plain.error.reason[:12])
        else:
            values = [calculator.values[id] for id in calculator.expressions(program)]
            assert values == pytest.approx([result.value for result in plain.results], rel=1e-12)
            ran.update(step.operation for step in program.steps)
    assert ran == set(OPERATIONS)
    assert {"it divides b", "there is no ", "the result i"} <= reasons
