"""Word problems: the stage that lost each wrong answer, and the slices."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ...errors import InputError, ShowWorkError
from ...inspection.cases import (
    NO_WORKING,
    Cases,
    Cause,
    Facet,
    banded,
    candidates_of,
    check_current,
    in_run_order,
    tabulate,
)
from ...inspection.working import Working
from ...storage import store
from ...storage.names import model_of
from ...storage.runs import Run
from .. import equations
from ..algebra.binding import bind
from ..algebra.equivalence import canonical
from ..algebra.parsing import parse
from ..datasets.public import Problem
from ..equations import Equation, Literal, Operation, Operator, Placeholder
from ..filters import Verdict
from ..grammar import (
    ARITHMETIC_LANGUAGE,
    RECIPE_LANGUAGE,
    SYLLABUS_LANGUAGE,
    EquationLanguage,
    Grammar,
)
from ..labels import is_reachable, is_right
from ..masking import Story, mask
from ..models import catalogue
from ..numbers.clock import DAY
from ..numbers.notation import exact, percent, readable, written
from ..numbers.words import SMALL
from .rules import StoryReplay
from .working import Beams, chosen_beam, shown, story_of, story_working

CAUSES = LABEL, MISREAD, UNREACHABLE, UNPROPOSED, FILTERED, NUMBERS, OPERATION = (
    Cause("label", "Label suspect", "The set's own equation does not give the set's own answer."),
    Cause("misread", "A number misread", "A number that the answer needs was not read as one."),
    Cause(
        "unreachable",
        "No equation reaches it",
        "No equation of the kind that the model writes makes the answer from the story's numbers.",
    ),
    Cause(
        "not-proposed",
        "Not among the beams",
        "An equation reaches the answer, but none of those that the model proposed (its beams).",
    ),
    Cause("filtered", "Dropped by the filter", "A beam had the answer, and the filter dropped it."),
    Cause(
        "wrong-numbers",
        "Outranked: wrong numbers",
        "A right beam lost to one of the same shape, with other numbers or in another order.",
    ),
    Cause(
        "wrong-operation",
        "Outranked: wrong operation",
        "A right beam lost to one with other operations, or with more or fewer of them.",
    ),
)
FACETS = SIZE, _, UNUSED, COUNT, _ = (
    Facet(
        "size",
        "Equation size",
        "How many numbers the set's own equation uses.",
        ("1 number", "2 numbers", "3 numbers", "4 or more"),
    ),
    Facet("operation", "Operation", "The operations in the set's own equation."),
    Facet(
        "unused",
        "Unused numbers",
        "Numbers in the story that the set's own equation does not need.",
        ("none", "1", "2 or more"),
    ),
    Facet(
        "numbers",
        "Numbers in the story",
        "How many numbers were read from the story.",
        ("1 or none", "2", "3", "4 or more"),
    ),
    Facet("kind", "Kind of story", "As the set names it."),
)
_NAMES = {"+": "addition", "-": "subtraction", "*": "multiplication"}
_NAMES |= dict.fromkeys(("/", "//", "/^", "%"), "division")


def examine(run: Run, problems: Sequence[Problem]) -> Cases:
    by_id = {problem.id: _usable(problem) for problem in problems}
    listed = in_run_order(run, by_id)
    # A run on a held-out part has the fingerprint of the whole set too.
    check_current(run, run.dataset, store.fingerprint(problem.text for problem in problems))
    language = _language_of(run)
    stories = [story_of(problem, for_syllabus=language.covers_syllabus) for problem in listed]
    story_by_id = {problem.id: story for problem, story in zip(listed, stories, strict=True)}
    worked = "value" in run.candidates and len(run.candidates)
    predictions = dict(zip(run.items["id"], run.items["prediction"], strict=True))
    wrong = set(run.items.loc[~run.items["correct"], "id"])
    beams = defaultdict(list)
    for beam in run.candidates[run.candidates["id"].isin(wrong)].to_dict("records"):
        beams[beam["id"]].append(beam)
    found = {
        p.id: diagnose(p, beams[p.id], language) if worked else (NO_WORKING, "")
        for p in listed
        if p.id in wrong
    }
    golds = [p.equation for p in listed]
    nan = float("nan")
    columns = {
        "text": [p.text for p in listed],
        "answer": [readable(p.answer) for p in listed],
        "prediction": [shown(predictions[p.id]) for p in listed],
        "cause": [found[p.id][0].key if p.id in found else "" for p in listed],
        "size": banded((len(equations.operands(g)) if g else nan for g in golds), (1, 2, 3), SIZE),
        "operation": [_operation(gold) if gold else "" for gold in golds],
        "unused": banded(map(_unused, listed, stories), (0, 1), UNUSED),
        "numbers": banded((len(s.numbers) if s else 0 for s in stories), (1, 2, 3), COUNT),
        "kind": [p.kind for p in listed],
    }

    def explain(id: str) -> Working:
        detail = found[id][1] if id in found else ""
        return story_working(
            by_id[id], story_by_id[id], candidates_of(run, id), shown(predictions[id]), detail
        )

    table, facets = tabulate(run, columns, FACETS)
    if not worked:
        return Cases(run, table, (NO_WORKING,), facets, explain, None, "Story")
    return Cases(run, table, CAUSES, facets, explain, StoryReplay(run, stories), "Story")


def diagnose(
    problem: Problem, beams: Beams, language: EquationLanguage = SYLLABUS_LANGUAGE
) -> tuple[Cause, str]:
    """The first stage at which a wrong answer was lost, and a sentence on how."""
    gold, answer = problem.equation, problem.answer
    value = _value(gold, story_of(problem)) if gold else None
    if gold and not is_right(value, answer) and not _is_finished(problem, value):
        return LABEL, f"{written(gold)} is {readable(value)}, and the label is {readable(answer)}."
    try:
        story = mask(problem.text, for_syllabus=language.covers_syllabus)
    except InputError as error:
        return MISREAD, str(error)
    right = [beam for beam in beams if beam["correct"]]
    if not right:
        return _never_proposed(problem, story, language)
    best = next((beam for beam in right if beam["verdict"] == Verdict.KEPT), None)
    chosen = chosen_beam(beams)
    if best is None or chosen is None:
        return FILTERED, f"Beam {right[0]['rank'] + 1} was dropped: {right[0]['verdict']}."
    winner, loser = parse(chosen["label"]), parse(best["label"])
    detail = (
        f"{written(winner, story.numbers)} ({percent(chosen['score'])}) came before beam "
        f"{best['rank'] + 1}, {written(loser, story.numbers)} ({percent(best['score'])})."
    )
    same = _shape(canonical(winner)) == _shape(canonical(loser))
    return NUMBERS if same else OPERATION, detail


def _never_proposed(
    problem: Problem, story: Story, language: EquationLanguage
) -> tuple[Cause, str]:
    extended = language != RECIPE_LANGUAGE
    gold = bind(problem.equation, story.numbers) if problem.equation else None
    unread = _unread(story)
    needed = [o.value for o in equations.operands(gold) if isinstance(o, Literal)] if gold else []
    implied = [constant.value for constant in story.constants]
    lost = [number for number in unread if number in needed]
    is_writable = gold is not None and Grammar.of(story, language).accepts(canonical(gold))
    if gold and is_writable and all(number in implied for number in lost):
        return UNPROPOSED, f"No beam is {written(gold, story.numbers)}, or has its value."
    if not lost and is_reachable(story, problem.answer, wide=extended):
        return UNPROPOSED, f"No beam has the value {readable(problem.answer)}."
    if not gold:
        lost = unread
    if lost:
        return MISREAD, f"The story has {exact(lost[0])}, which was not read as that number."
    limit = "" if extended else " This model joins up to three of them, by + − × ÷."
    return UNREACHABLE, f"Numbers read: {', '.join(map(exact, story.numbers))}.{limit}"


def _unread(story: Story) -> list[Fraction]:
    """Numbers that stand in the text, in digits or as a small word, and are in no quantity."""
    words = re.findall(r"[0-9]{1,30}(?:\.[0-9]{1,30})?|[a-z]+", _without_quantities(story).lower())
    return [
        Fraction(SMALL.index(word) if word in SMALL else word)
        for word in words
        if word in SMALL[2:] or word[0].isdigit()
    ]


def _without_quantities(story: Story) -> str:
    return " ".join(segment.text for segment in story.segments() if segment.index is None)


def _language_of(run: Run) -> EquationLanguage:
    """What the run's model could write. If the model is not here, it is supposed to be no less
    than arithmetic with constants."""
    if run.manifest.settings.get("for_syllabus"):
        return SYLLABUS_LANGUAGE
    try:
        is_recipe = catalogue.profile(model_of(run.model)).language == RECIPE_LANGUAGE
    except ShowWorkError:
        is_recipe = False
    return RECIPE_LANGUAGE if is_recipe else ARITHMETIC_LANGUAGE


def _is_finished(problem: Problem, value: Fraction | None) -> bool:
    """Whether the label is `value` as the story asks for it: rounded, or a time within one day."""
    story = story_of(problem)
    if story is None or value is None:
        return False
    if story.rounding:
        return story.rounding.apply(value) == problem.answer
    has_clock = any(quantity.is_clock_time for quantity in story.quantities)
    return has_clock and value % DAY == problem.answer


def _usable(problem: Problem) -> Problem:
    """Without its equation, if that names a number that the story lacks."""
    used = equations.operands(problem.equation) if problem.equation else ()
    places = [operand.index for operand in used if isinstance(operand, Placeholder)]
    if places:
        story = story_of(problem)
        if not story or max(places) >= len(story.numbers):
            return replace(problem, equation=None)
    return problem


def _value(gold: Equation, story: Story | None) -> Fraction | None:
    return equations.evaluate(gold, story.numbers if story else ())


def _shape(equation: Equation) -> str:
    if isinstance(equation, equations.Call):
        return f"{equation.function}({','.join(sorted(map(_shape, equation.arguments)))})"
    if not isinstance(equation, Operation):
        return "n"
    sides = [_shape(equation.left), _shape(equation.right)]
    free = equation.operator in (Operator.ADD, Operator.MULTIPLY)
    return f"({equation.operator.join(sorted(sides) if free else sides)})"


def _operation(gold: Equation) -> str:
    names = {_NAMES.get(equations.step_name(step), "other") for step in equations.operations(gold)}
    return "several" if len(names) > 1 else next(iter(names), "none")


def _unused(problem: Problem, story: Story | None) -> float:
    if not problem.equation or not story:
        return float("nan")
    used = equations.operands(bind(problem.equation, story.numbers))
    return len(story.numbers) - len({o for o in used if isinstance(o, Placeholder)})
