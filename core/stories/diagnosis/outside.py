"""The equations of an outside model: reading them, and treating them as we treat our own beams."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

import pandas as pd

from ...errors import InputError
from ...inspection.cases import Cases
from ...inspection.marking import MarkedPrediction
from ...inspection.outside.readers import CandidateReader, Submission, WorkedItem
from ...inspection.settings import ChoiceSetting, DecisionRule
from ...storage.runs import Run
from ..algebra.binding import bind
from ..algebra.parsing import MAX_SYMBOLS, parse
from ..datasets import sets
from ..datasets.public import Problem
from ..decision import best_beam
from ..equations import Equation, Literal, with_numbers
from ..filters import Filter, FilterRule, Verdict, rule_for
from ..labels import is_right, tolerance
from ..masking import Story
from ..models.proposals import Proposal
from ..solution import Beam, judged_beam
from . import causes
from .rules import filter_setting
from .spellings import NUMBER, read_equation
from .working import story_of

_MAX_BITS = 3000  # of a value: about 900 digits
_LISTED_NUMBER = re.compile(
    rf"(?P<number>{NUMBER.pattern})(?:(?P<percent>%)|/(?P<bottom>[1-9]\d{{0,29}}))?"
)
_MINUS_SIGN = re.compile(r"(?<![0-9)])-[0-9.]")
_PLAIN_SUM = re.compile(r"[0-9\s.+\-*/()]+")

PLACEHOLDERS = ChoiceSetting(
    "placeholders",
    "Placeholders: which of a story's numbers n0, n1, … count",
    {"all": "all: numbers in words too", "digits": "digits: only numbers in digits"},
    "all",
)
GRAMMAR = ChoiceSetting(
    "grammar",
    "Grammar: which equations the model could have written",
    {
        "syllabus": "syllabus: any that can be read here",
        "arithmetic": "arithmetic: the four operations, remainders and constants",
        "recipe": "recipe: up to three numbers, under + − × ÷",
    },
    "syllabus",
)


class EquationReader(CandidateReader):
    """Reads equations on one set of stories. The filter picks among them, as it does for ours."""

    noun = "equation"
    forms = "infix, as in n0 - n1, or prefix, as in - n0 n1"
    candidate_columns = ("value",)

    def __init__(self, dataset: str) -> None:
        self._dataset = dataset
        self.settings = filter_setting(sets.usual_filter(dataset).value), PLACEHOLDERS, GRAMMAR
        self._counted_words: set[str] = set()  # the stories in which n0 may mean another number

    @cached_property
    def _problems(self) -> dict[str, Problem]:
        return {problem.id: problem for problem in sets.problems(self._dataset)}

    def reads_column(self, name: str) -> bool:
        return name in ("numbers", "number_list")

    def work_out(self, submission: Submission, rule: DecisionRule) -> WorkedItem:
        return self.work_out_for(self._problems[submission.id], submission, rule)

    def work_out_for(
        self, problem: Problem, submission: Submission, rule: DecisionRule
    ) -> WorkedItem:
        """As `work_out`, for a story that need not be in the set."""
        story = story_of(problem, for_syllabus=rule["grammar"] == "syllabus")
        choice = Filter(rule["filter"])
        if story is None:  # an equation with the numbers themselves still has a value
            story = Story(problem.text, ())
            choice = Filter.NONE if choice is Filter.AUTO else choice
        filter_rule = rule_for(story, choice)
        listed = submission.cells.get("numbers") or submission.cells.get("number_list", "")
        theirs = _their_numbers(story, listed, rule["placeholders"])

        places, is_answer = _places(story), _marker(problem.answer)

        worked, beams, has_placeholders = WorkedItem(), [], False
        for rank, candidate in enumerate(submission.candidates):
            try:
                masked = _masked(candidate.text, places) if theirs is None else None
                equation, needed = read_equation(masked or candidate.text)
                beam = _beam(_over_story(equation, needed, story, theirs), story, filter_rule)
                label = _label(beam.equation)
            except InputError as error:
                worked.errors[rank] = str(error)
                continue
            has_placeholders = has_placeholders or (needed > 0 and not masked)
            beams.append(beam)
            is_correct = is_answer(beam.value)
            value = "" if beam.value is None else str(beam.value)
            row = problem.id, rank, label, candidate.score, beam.verdict.value, is_correct, value
            worked.rows.append(row)

        is_kept = [beam.verdict is Verdict.KEPT for beam in beams]
        chosen = best_beam(is_kept, [beam.value is not None for beam in beams])
        if chosen is not None:
            value_chosen = beams[chosen].value
            worked.prediction = MarkedPrediction(str(value_chosen), is_answer(value_chosen))
        if has_placeholders and theirs is None and _in_digits(story) != story.numbers:
            self._counted_words.add(problem.id)
        return worked

    def remarks(self) -> list[str]:
        if not self._counted_words:
            return []
        return [
            f"In {len(self._counted_words):,} stories, such as {min(self._counted_words)}, the "
            "placeholders were taken to count numbers in words too. If the model counts only "
            "digits, import it with the setting placeholders=digits."
        ]

    def examine(self, run: Run) -> Cases:
        return causes.examine(run, sets.problems(run.dataset))

    def export(self, run: Run) -> pd.DataFrame:
        beams = run.candidates
        table = pd.DataFrame({self.noun: beams["label"], "score": beams["score"]})
        own = {"filter": run.manifest.settings["filter"], "grammar": causes.grammar_of(run)}
        for setting in self.settings:
            if own.get(setting.key, setting.default) != setting.default:
                table[setting.key] = own[setting.key]
        return table


def _places(story: Story) -> dict[str, list[int]]:
    """Where each of a story's numbers stands, by its digits."""
    places: dict[str, list[int]] = {}
    for place, number in enumerate(story.numbers):
        places.setdefault(str(Literal(number)), []).append(place)
    return places


def _masked(text: str, places: Mapping[str, list[int]]) -> str | None:
    """A sum of the story's own numbers, with placeholders for them; None for any other text.

    This gives what `bind` would. It is much quicker, as many stories then share one parsed text.
    """
    if not _PLAIN_SUM.fullmatch(text) or _MINUS_SIGN.search(text):
        return None
    pieces, used = re.split(r"([0-9.]+)", text), set()
    for at in range(1, len(pieces), 2):
        own = places.get(pieces[at].removesuffix(".0"))
        if own is None:
            return None
        place = next((place for place in own if place not in used), own[0])
        used.add(place)
        pieces[at] = f"n{place}"
    return "".join(pieces)


def _marker(answer: Fraction) -> Callable[[Fraction | None], bool]:
    """`is_right` for one answer. Most answers must be met exactly, which is quick to test."""
    if tolerance(answer):
        return lambda value: is_right(value, answer)
    return lambda value: value == answer


def _their_numbers(story: Story, listed: str, counted: str) -> Sequence[Fraction] | None:
    """What the model's placeholders stand for, unless that is the story's numbers as read here."""
    if listed:
        return list(map(_listed_number, _LISTED_NUMBER.finditer(listed)))
    return _in_digits(story) if counted == "digits" else None


def _listed_number(found: re.Match[str]) -> Fraction:
    return Fraction(found["number"]) / (100 if found["percent"] else int(found["bottom"] or 1))


def _in_digits(story: Story) -> tuple[Fraction, ...]:
    numbered = enumerate(story.numbers)
    return tuple(number for index, number in numbered if re.search(r"\d", story.as_typed(index)))


def _over_story(
    equation: Equation, needed: int, story: Story, theirs: Sequence[Fraction] | None
) -> Equation:
    """The equation with placeholders for the story's numbers, as they are counted here."""
    count = len(story.quantities if theirs is None else theirs)
    if needed > count:
        raise InputError(f"There is no n{needed - 1}: the story has {count} numbers, from n0.")
    if needed and theirs is None:
        return equation
    return bind(with_numbers(equation, theirs) if theirs else equation, story.numbers)


def _beam(equation: Equation, story: Story, rule: FilterRule) -> Beam:
    beam = judged_beam(Proposal(equation, 0.0), 0.0, story, rule)
    value = beam.value
    if value and max(value.numerator.bit_length(), value.denominator.bit_length()) > _MAX_BITS:
        raise InputError("The equation's value has too many digits.")
    return beam


@lru_cache(maxsize=4096)
def _label(equation: Equation) -> str:
    """The equation as a run records it. Raises `InputError` if that could not be read back."""
    label = str(equation)
    if len(label) > min(MAX_SYMBOLS, 30):  # it may have too many symbols, or too long a number
        parse(label)
    return label
