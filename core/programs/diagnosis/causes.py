"""MathQA: the stage that lost each wrong answer, and the slices."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

import numpy as np

from ...errors import InputError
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
from ...storage.runs import Run
from ..arithmetic import show
from ..datasets.problems import MathQAProblem, data_fingerprint
from ..options import TOLERANCE
from ..solution import ProgramModel, ProgramVerdict
from .rules import ProgramReplay, option_values
from .working import Record, program_working

LABEL = Cause("label", "Label suspect", "The chosen option has the same value as the correct one.")
MISREAD = Cause(
    "misread",
    "A number misread",
    "No number was read from the text, or fewer than the set's own (gold) program uses.",
)
UNREACHABLE = Cause(
    "unreachable",
    "No program reaches it",
    "The correct option is not a number, so no program's value can match it.",
)
GOLD = Cause(
    "gold-misses",
    "Gold program misses too",
    "The set's own (gold) program misses its own answer, so the problem or its label is in doubt.",
)
CATEGORY = Cause(
    "wrong-category",
    "Wrong category",
    "The problem went to another category's decoder, and no program reached the answer.",
)
FAILED = Cause(
    "failed", "Failed execution", "Most programs could not run, and no other reached the answer."
)
UNMATCHED = Cause(
    "no-match", "No option matched", "No program came near any option, so the pick was a guess."
)
UNPROPOSED = Cause(
    "not-proposed",
    "Not among the beams",
    "Some of the proposed programs (the beams) matched options, but none the correct one.",
)
FILTERED = Cause(
    "filtered",
    "Dropped by the tolerance",
    "The best program was nearest to the correct option, but not near enough to count as a match.",
)
NUMBERS = Cause(
    "wrong-numbers",
    "Outranked: wrong numbers",
    "The model proposed a right program, but preferred the same operations on other numbers.",
)
OPERATION = Cause(
    "wrong-operation",
    "Outranked: wrong operation",
    "The model proposed a right program, but preferred one with other operations.",
)
CAUSES = (
    LABEL, MISREAD, UNREACHABLE, GOLD, CATEGORY, FAILED,
    UNMATCHED, UNPROPOSED, FILTERED, NUMBERS, OPERATION,
)  # fmt: skip
LENGTH = Facet(
    "length",
    "Program length",
    "Steps in the set's own (gold) program.",
    ("1 to 2 steps", "3 to 4 steps", "5 to 6 steps", "7 to 9 steps", "10 or more"),
)
FACETS = (
    Facet("category", "Category", "The kind of problem, as the set names it."),
    Facet(
        "topic", "Likely category", "The set names no categories; this is a guess from the words."
    ),
    LENGTH,
    Facet(
        "wording",
        "Wording",
        "Seen: the training set has the same text, perhaps with other numbers.",
        ("seen", "new"),
    ),
    Facet(
        "gold",
        "Gold program",
        f"Whether the set's own program comes within {TOLERANCE:.0%} of the correct option.",
        ("sound", "misses"),
    ),
)


def examine(run: Run, problems: Sequence[MathQAProblem]) -> Cases:
    """Join a run to its set's `problems`, and find the cause of each wrong answer."""
    by_id = {problem.id: problem for problem in problems}
    listed, items = in_run_order(run, by_id), run.items
    check_current(run, run.dataset, data_fingerprint(listed))
    has_programs = "option" in run.candidates and "guess" in items
    if has_programs:
        found = _diagnose_all(run, by_id)
        golds = list(zip(items["gold_steps"].tolist(), items["gold_sound"].tolist(), strict=True))
    else:
        found = dict.fromkeys(items["id"][~items["correct"]], (NO_WORKING, ""))
        golds = [(problem.gold_steps, problem.gold_is_sound) for problem in listed]
    names = _option_names(run, listed)
    predictions = dict(zip(items["id"].tolist(), items["prediction"].tolist(), strict=True))
    columns = {
        "text": [p.text for p in listed],
        "answer": [
            _name(p.correct or p.written_answer, own) for p, own in zip(listed, names, strict=True)
        ],
        "prediction": map(_name, predictions.values(), names),
        "cause": [found[p.id][0].key if p.id in found else "" for p in listed],
        "category": [p.category.value if p.category else "" for p in listed],
        "topic": () if any(p.category for p in listed) else items.get("predicted_category", ()),
        "length": banded((steps or np.nan for steps, _ in golds), (2, 4, 6, 9), LENGTH),
        "wording": items.get("wording", ()),
        "gold": [_soundness(steps, is_sound) for steps, is_sound in golds],
    }

    def explain(id: str) -> Working:
        detail = found[id][1] if id in found else ""
        return program_working(by_id[id], candidates_of(run, id), predictions[id], detail)

    table, facets = tabulate(run, columns, FACETS)
    if not has_programs:
        return Cases(run, table, (NO_WORKING,), facets, explain)
    answers = np.array([ascii_lowercase.find(p.correct or "?") for p in listed])
    lettered = all(p.correct for p in listed)  # without options there is no tolerance to change
    replayable = lettered and len(run.candidates) and option_values(run).size
    replay = ProgramReplay(run, answers, np.array(names, object)) if replayable else None
    return Cases(run, table, CAUSES, facets, explain, replay)


def _diagnose_all(run: Run, problems: Mapping[str, MathQAProblem]) -> dict[str, tuple[Cause, str]]:
    """The diagnosis of each wrong answer, by its problem's id."""
    wrong = run.items[~run.items["correct"]]
    rows = run.candidates[run.candidates["id"].isin(wrong["id"])]
    # Only the best program, and those that match an option, bear on the cause.
    unmatched = rows["verdict"].isin([ProgramVerdict.NO_MATCH, ProgramVerdict.FAILED])
    candidates = defaultdict(list)
    for row in rows[(rows["rank"] == 0) | ~unmatched].to_dict("records"):
        candidates[row["id"]].append(row)
    return {
        item["id"]: diagnose(problems[item["id"]], item, candidates[item["id"]], run.model)
        for item in wrong.to_dict("records")
    }


def _soundness(gold_steps: int, is_sound: bool) -> str:
    if gold_steps == 0:
        return ""
    return "sound" if is_sound else "misses"


def diagnose(
    problem: MathQAProblem, item: Record, rows: Sequence[Record], model: str
) -> tuple[Cause, str]:
    """The first stage at which a wrong answer was lost, and a sentence on how.

    `item` is the problem's row of the run by `model`, and `rows` are its candidates, best first.
    """
    answer, picked = problem.correct or "", item["prediction"]
    target = item.get(f"option_{answer}", np.nan)
    if problem.written_answer and problem.answer:
        target = problem.answer.target
    if target == item.get(f"option_{picked}"):
        return LABEL, f"Options {picked} and {answer} are both read as {show(target)}."
    if not item["gold_sound"]:
        try:
            count = len(problem.reading.numbers)
        except InputError as error:
            return MISREAD, str(error)
        named = problem.program.numbers_named if problem.program else []
        absent = [f"n{k}" for k in named if k >= count]
        if absent or not count:
            uses = f", and the gold program uses {absent[0]}" if absent else ""
            return MISREAD, f"Numbers read from the text: {count}{uses}."
    if np.isnan(target):
        return UNREACHABLE, ""
    gold = None if item["gold_sound"] else problem.gold
    if gold:
        gives = "fails" if gold.value is None else f"gives {show(gold.value)}"
        return GOLD, f"It {gives}, and the correct answer is read as {show(target)}."
    right = next((row for row in rows if row["correct"] and row["option"] == answer), None)
    chosen = next((row for row in rows if row["verdict"] == ProgramVerdict.CHOSEN), None)
    if right and not chosen:
        return OPERATION, f"Program {right['rank'] + 1} was right, but a guess weighed more."
    if right and chosen:
        same = _operations(right["label"]) == _operations(chosen["label"])
        detail = f"Program {right['rank'] + 1} was right, and program {chosen['rank'] + 1} won."
        return NUMBERS if same else OPERATION, detail
    best_is_nearest = answer and rows and rows[0]["option"] == answer
    if best_is_nearest and not model.startswith(ProgramModel.COMBINED):
        return FILTERED, f"It gives {show(rows[0]['value'])}, and the option is {show(target)}."
    uses_categories = model.startswith((ProgramModel.SEQ2PROG_CAT, ProgramModel.COMBINED))
    if uses_categories and problem.category and problem.category != item["predicted_category"]:
        detail = f"It is {problem.category}, and was taken for {item['predicted_category']}."
        return CATEGORY, detail
    if 2 * item["failed"] > item["candidates"]:
        return FAILED, f"{item['failed']} of {item['candidates']} programs failed."
    matching = (ProgramVerdict.AGREES, ProgramVerdict.OUTRANKED)
    if item["guess"] and not any(row["verdict"] in matching for row in rows):
        return UNMATCHED, f"None of {item['candidates']} is within {TOLERANCE:.0%} of an option."
    return UNPROPOSED, f"None of {item['candidates']} programs gives {show(target)}."


def _operations(program: str) -> list[str]:
    return sorted(step.partition("(")[0] for step in program.split("|"))


def _option_names(run: Run, problems: Sequence[MathQAProblem]) -> list[list[str]]:
    """Each option in short, for a table: its letter and its value."""
    values = option_values(run)
    if values.size:
        numbers = values.tolist()
    else:
        options = (problem.options for problem in problems)
        numbers = [[np.nan if o.target is None else o.target for o in own] for own in options]
    return [list(map(_option_name, ascii_lowercase, own)) for own in numbers]


def _option_name(letter: str, value: float) -> str:
    return letter if math.isnan(value) else f"{letter}) {value:.7g}"


def _name(letter: str, names: Sequence[str]) -> str:
    return next((name for name in names if name[0] == letter), letter or "none")
