from fractions import Fraction
from math import pi
from pathlib import Path

import pytest

from core.data.registry import locate
from core.programs import execute, parse
from core.programs.operations import OPERATIONS, operations_table

# fmt: off
WORKED = {
    "add(2,3)": 5, "subtract(2,3)": -1, "multiply(2,3)": 6, "divide(3,2)": 1.5, "power(-2,3)": -8,
    "sqrt(49)": 7, "log(32)": 5, "factorial(5)": 120, "gcd(12,18)": 6, "lcm(1/2,3/4)": 1.5,
    "max(2,3)": 3, "min(2,3)": 2, "reminder(17,5)": 2, "negate(2)": -2, "inverse(4)": 0.25,
    "round(2.5)": 3, "floor(-2.5)": -3, "sum_consecutive_number(3,6)": 18,
    "sine(divide(const_pi,6))": 0.5, "cosine(const_pi)": -1, "tangent(divide(const_pi,4))": 1,
    "radians_to_degree(const_pi)": 180, "degree_to_radians(90)": pi / 2,
    "circle_area(3)": 9 * pi, "circumface(3)": 6 * pi, "circle_arc(90,4)": 2 * pi,
    "semi_circle_perimiter(3)": 3 * pi + 6, "circle_sector_area(4,90)": 4 * pi,
    "rectangle_perimeter(2,5)": 14, "rectangle_area(2,5)": 10, "square_perimeter(3)": 12,
    "square_area(3)": 9, "trapezium_area(4,2,5)": 14, "rhombus_perimeter(5)": 20,
    "rhombus_area(6,8)": 24, "quadrilateral_area(4,2,5)": 14, "volume_cone(3,4)": 12 * pi,
    "volume_rectangular_prism(2,3,4)": 24, "volume_cube(3)": 27, "volume_sphere(3)": 36 * pi,
    "volume_cylinder(3,4)": 36 * pi, "surface_cone(3,4)": 24 * pi, "surface_cylinder(3,4)": 42 * pi,
    "surface_cube(2)": 24, "surface_rectangular_prism(2,3,4)": 52, "surface_sphere(2)": 16 * pi,
    "side_by_diagonal(13,5)": 12, "cube_edge_by_volume(125)": 5, "diagonal(5,12)": 13,
    "square_edge_by_perimeter(12)": 3, "square_edge_by_area(81)": 9,
    "triangle_perimeter(3,4,5)": 12, "triangle_area(3,4)": 6,
    "triangle_area_three_edges(13,14,15)": 84, "union_prob(0.5,0.4,0.2)": 0.7,
    "negate_prob(0.3)": 0.7, "choose(5,2)": 10, "combination(5,7)": 0, "permutation(5,2)": 20,
    "count_interval(9,3)": 7, "percent(20,50)": 10, "p_after_gain(20,50)": 60,
    "p_after_loss(20,50)": 40, "price_after_gain(10,50)": 55, "price_after_loss(10,50)": 45,
    "from_percent(20)": 0.2, "to_percent(0.2)": 20, "gain_percent(20)": 120,
    "loss_percent(20)": 80, "negate_percent(30)": 70, "original_price_before_gain(20,60)": 50,
    "original_price_before_loss(20,40)": 50, "speed(100,4)": 25, "combined_work(3,1/6)": 2,
    "find_work(2,3)": 6, "speed_ratio_steel_to_stream(12,8)": 5, "speed_in_still_water(12,8)": 10,
    "stream_speed(12,8)": 10,
}
# fmt: on


def test_every_operation_has_its_worked_value():
    assert {call.partition("(")[0] for call in WORKED} == set(OPERATIONS)
    assert {call: float(execute(parse(call), [])) for call in WORKED} == pytest.approx(WORKED)


def test_rational_results_stay_fractions():
    calls = ("diagonal(5,12)", "cube_edge_by_volume(1/8)", "log(1/8)", "p_after_gain(1,3)")
    assert all(isinstance(execute(parse(call), []), Fraction) for call in calls)


def test_every_explanation_mentions_all_arguments():
    for operation in OPERATIONS.values():
        shown = [f"<{k}>" for k in range(len(operation.arguments))]
        assert all(mark in operation.explain(*shown) for mark in shown)


def test_the_manual_has_the_current_table():
    manual = Path(__file__).parents[2] / "docs" / "mathqa-operations.md"
    assert operations_table() in manual.read_text(encoding="utf-8")


@pytest.mark.datasets("mathqa/operation_list.txt", "mathqa/constant_list.txt")
def test_the_official_lists_are_covered():
    assert set(locate("mathqa/operation_list.txt").read_text().split()) <= set(OPERATIONS)
    for constant in locate("mathqa/constant_list.txt").read_text().split():
        assert execute(parse(f"add({constant},0)"), []) > 0
