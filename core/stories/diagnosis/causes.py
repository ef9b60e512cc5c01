"""The cause of each wrong answer to a word problem: the first stage at which it was lost.

The stages are those of the solver: read the numbers, propose equations, filter them, and rank them.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from ...errors import InputError, ShowWorkError
from ...inspection.cases import (
    NO_WORKING,
    Cases,
    Cause,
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
from ..equations import Equation, Literal, Operation, Operator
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
from ..numbers.notation import exact, readable, written
from ..numbers.words import SMALL
from .facets import FACETS, facet_columns
from .rules import StoryReplay
from .working import Beams, RecordedBeam, chosen_beam, score_text, shown, story_of, story_working

LABEL = Cause(
    "label", "Label suspect", "The set's own equation does not give the set's own answer."
)
MISREAD = Cause(
    "misread", "A number misread", "A number that the answer needs was not read as one."
)
UNREACHABLE = Cause(
    "unreachable",
    "No equation reaches it",
    "No equation of the kind that the model writes makes the answer from the story's numbers.",
)
UNPROPOSED = Cause(
    "not-proposed",
    "Not among the beams",
    "A right equation exists, but it is not among those that the model proposed (its beams).",
)
FILTERED = Cause(
    "filtered", "Dropped by the filter", "A beam had the right answer, but the filter dropped it."
)
NUMBERS = Cause(
    "wrong-numbers",
    "Outranked: wrong numbers",
    "The model proposed a right equation, but preferred one with the same operations on other "
    "numbers, or in another order.",
)
OPERATION = Cause(
    "wrong-operation",
    "Outranked: wrong operation",
    "The model proposed a right equation, but preferred one with other operations, or with more "
    "or fewer of them.",
)
CAUSES = (LABEL, MISREAD, UNREACHABLE, UNPROPOSED, FILTERED, NUMBERS, OPERATION)

_LANGUAGES = {
    "syllabus": SYLLABUS_LANGUAGE,
    "arithmetic": ARITHMETIC_LANGUAGE,
    "recipe": RECIPE_LANGUAGE,
}
_BEAM_COLUMNS = ("rank", "label", "score", "verdict", "correct", "value")


def examine(run: Run, problems: Sequence[Problem]) -> Cases:
    """Join a run to its set's `problems`, and find the cause of each wrong answer."""
    listed = in_run_order(run, {problem.id: _usable(problem) for problem in problems})
    # A run on a held-out part has the fingerprint of the whole set too.
    check_current(run, run.dataset, store.fingerprint(problem.text for problem in problems))
    language = _LANGUAGES[grammar_of(run)]
    has_beams = "value" in run.candidates and len(run.candidates) > 0
    beams = _beams_of_wrong_answers(run) if has_beams else {}

    stories, causes, details = [], [], []
    for problem, is_correct in zip(listed, run.items["correct"], strict=True):
        stories.append(story_of(problem, for_syllabus=language.covers_syllabus))
        cause, detail = NO_WORKING, ""
        if has_beams and not is_correct:
            cause, detail = diagnose(problem, beams.get(problem.id, ()), language)
        causes.append("" if is_correct else cause.key)
        details.append(detail)
    predictions = list(map(cache(shown), run.items["prediction"]))
    columns = {
        "text": [problem.text for problem in listed],
        "answer": list(map(cache(readable), (problem.answer for problem in listed))),
        "prediction": predictions,
        "cause": causes,
        **facet_columns(listed, stories),
    }
    table, facets = tabulate(run, columns, FACETS)

    def explain(id: str) -> Working:
        at = table.index.get_loc(id)
        own_beams = candidates_of(run, id)
        return story_working(listed[at], stories[at], own_beams, predictions[at], details[at])

    if not has_beams:
        return Cases(run, table, (NO_WORKING,), facets, explain, None, "Story")
    return Cases(run, table, CAUSES, facets, explain, StoryReplay(run, stories), "Story")


def diagnose(
    problem: Problem, beams: Beams, language: EquationLanguage = SYLLABUS_LANGUAGE
) -> tuple[Cause, str]:
    """The first stage at which a wrong answer was lost, and a sentence on how.

    `beams` are the story's recorded beams, and `language` is what the model can write.
    """
    # 1. Is the set's own answer to be trusted?
    gold, answer = problem.equation, problem.answer
    value = _gold_value(problem, gold) if gold else None
    if gold and not is_right(value, answer) and not _is_finished(problem, value):
        return LABEL, f"{written(gold)} is {readable(value)}, and the label is {readable(answer)}."
    # 2. Could the story be read?
    story = story_of(problem, for_syllabus=language.covers_syllabus)
    if story is None:
        return MISREAD, _refusal(problem, language)
    # 3. Did the model propose a right equation?
    right = [beam for beam in beams if beam["correct"]]
    if not right:
        return _never_proposed(problem, story, language)
    # 4. Did the filter keep one?
    best = next((beam for beam in right if beam["verdict"] == Verdict.KEPT), None)
    chosen = chosen_beam(beams)
    if best is None or chosen is None:
        return FILTERED, f"Beam {right[0]['rank'] + 1} was dropped: {right[0]['verdict']}."
    # 5. Then a wrong one outranked it.
    winner, loser = _recorded_equation(chosen["label"]), _recorded_equation(best["label"])
    detail = (
        f"{written(winner, story.numbers)}{_in_brackets(chosen)} came before beam "
        f"{best['rank'] + 1}, {written(loser, story.numbers)}{_in_brackets(best)}."
    )
    detail += _difference_in_numbers(winner, loser, story)
    has_same_shape = _shape(canonical(winner)) == _shape(canonical(loser))
    return NUMBERS if has_same_shape else OPERATION, detail


def grammar_of(run: Run) -> str:
    """The name of what a run's model could write: "syllabus", "arithmetic" or "recipe".

    If the model is not here, it is supposed to write no less than arithmetic with constants.
    """
    settings = run.manifest.settings
    if "grammar" in settings:  # an outside model's
        return str(settings["grammar"])
    if settings.get("for_syllabus"):
        return "syllabus"
    try:
        is_recipe = catalogue.profile(model_of(run.model)).language == RECIPE_LANGUAGE
    except ShowWorkError:
        is_recipe = False
    return "recipe" if is_recipe else "arithmetic"


def _beams_of_wrong_answers(run: Run) -> dict[str, list[dict[str, Any]]]:
    wrong_ids = run.items.loc[~run.items["correct"], "id"]
    rows = run.candidates[run.candidates["id"].isin(wrong_ids)]
    columns = [name for name in (*_BEAM_COLUMNS, "as_written") if name in rows]
    beams = defaultdict(list)
    for id, *cells in zip(*(rows[name].tolist() for name in ("id", *columns)), strict=True):
        beams[id].append(dict(zip(columns, cells, strict=True)))
    return beams


@lru_cache(maxsize=4096)  # the stories of a run share few equations
def _recorded_equation(label: str) -> Equation:
    return parse(label)


def _refusal(problem: Problem, language: EquationLanguage) -> str:
    """Why a story cannot be read."""
    try:
        mask(problem.text, for_syllabus=language.covers_syllabus)
    except InputError as error:
        return str(error)
    return ""


def _difference_in_numbers(winner: Equation, right: Equation, story: Story) -> str:
    """A sentence, if the chosen equation only adds numbers to the right one's, or only omits."""
    used, needed = equations.placeholders(winner), equations.placeholders(right)
    numbers = ", ".join(f"“{story.as_typed(index)}”" for index in sorted(used ^ needed))
    if used > needed:
        return f" It uses {numbers}, which the right equation does not need."
    if used < needed:
        return f" It leaves out {numbers}."
    return ""


def _in_brackets(beam: RecordedBeam) -> str:
    score = score_text(beam)
    return f" ({score})" if score else ""


def _never_proposed(
    problem: Problem, story: Story, language: EquationLanguage
) -> tuple[Cause, str]:
    """Why no beam is right: the model missed an equation, or there was none for it to find."""
    is_wide = language != RECIPE_LANGUAGE
    gold = bind(problem.equation, story.numbers) if problem.equation else None
    unread = _unread(story)
    needed = _literals(gold) if gold else []
    lost = [number for number in unread if number in needed]
    is_writable = gold is not None and Grammar.of(story, language).accepts(canonical(gold))
    if gold and is_writable and all(_is_implied(number, story) for number in lost):
        return UNPROPOSED, f"No beam is {written(gold, story.numbers)}, or has its value."
    if not lost and is_reachable(story, problem.answer, wide=is_wide):
        return UNPROPOSED, f"No beam has the value {readable(problem.answer)}."
    if not gold:
        lost = unread
    if lost:
        return MISREAD, f"The story has {exact(lost[0])}, which was not read as that number."
    limit = "" if is_wide else " This model joins up to three of them, by + − × ÷."
    return UNREACHABLE, f"Numbers read: {', '.join(map(exact, story.numbers))}.{limit}"


def _is_implied(number: Fraction, story: Story) -> bool:
    return any(constant.value == number for constant in story.constants)


def _literals(equation: Equation) -> list[Fraction]:
    operands = equations.operands(equation)
    return [operand.value for operand in operands if isinstance(operand, Literal)]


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


def _is_finished(problem: Problem, value: Fraction | None) -> bool:
    """Whether the label is `value` as the story asks for it: rounded, or a time within one day."""
    story = story_of(problem)
    if story is None or value is None:
        return False
    if story.rounding:
        return story.rounding.apply(value) == problem.answer
    return story.has_clock_times and value % DAY == problem.answer


def _usable(problem: Problem) -> Problem:
    """Without its equation, if that names a number that the story lacks."""
    places = equations.placeholders(problem.equation) if problem.equation else set()
    if places:
        story = story_of(problem)
        if not story or max(places) >= len(story.numbers):
            return replace(problem, equation=None)
    return problem


def _gold_value(problem: Problem, gold: Equation) -> Fraction | None:
    story = story_of(problem) if equations.placeholders(gold) else None
    return equations.evaluate(gold, story.numbers if story else ())


def _shape(equation: Equation) -> str:
    """The equation with all its numbers alike, so that `n0 - n1` and `n2 - n0` have one shape."""
    if isinstance(equation, equations.Call):
        return f"{equation.function}({','.join(sorted(map(_shape, equation.arguments)))})"
    if not isinstance(equation, Operation):
        return "n"
    sides = [_shape(equation.left), _shape(equation.right)]
    if equation.operator in (Operator.ADD, Operator.MULTIPLY):
        sides.sort()
    return f"({equation.operator.join(sides)})"
