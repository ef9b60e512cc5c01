"""The evidence that `combined` weighs: a row of named signals for each candidate.

A training program is *sound* when it comes within 1% of its own problem's answer, and *loose*
when that answer is merely the nearest option. The *leading* programs are each model's best two.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from ..options import Option, relative_error
from ..solution import ProgramModel
from ..text import Reading
from .pool import PooledProgram

_NETWORK = (
    *("proposed", "log probability", "probability", "log rank"),
    *("log probability on new wording", "probability on new wording"),
)
GROUPS = {
    ProgramModel.SEQ2PROG.value: _NETWORK,
    ProgramModel.SEQ2PROG_CAT.value: _NETWORK,
    ProgramModel.NEIGHBOURS.value: (
        *("proposed", "similarity", "similarity cubed", "behind the nearest", "log rank"),
        *("log votes", "same wording", "sound", "sound and similar", "nearest and similar"),
        *("loose and similar", "loose and same wording"),
    ),
    "shape": (
        *("numbers used", "all numbers used", "no number used", "log steps", "idle steps"),
        *("whole", "two decimals", "negative", "zero or one", "a number of the text"),
    ),
    "match": (
        *("exact", "within 0.1%", "within 1%", "within 5%", "error", "log error"),
        *("digits matched", "matches several", "outside the options", "exact and sound"),
        *("missed but sound", "rounds to the option"),
    ),
    "option": ("smallest", "largest", "like the others", "a number of the text"),
    "guess": (
        *("any option", "none of these", "no number", "digits of a leading value"),
        *("opposite or inverse of one", "a step of a leading program"),
    ),
}
NAMES = tuple(f"{group}: {name}" for group, names in GROUPS.items() for name in names)
NEED_OPTIONS = slice(NAMES.index("match: exact"), None)
_FLOOR = -16.0  # the log probability of a program that is not in the beam
_NOTHING = {group: (0.0,) * len(names) for group, names in GROUPS.items()}

Row = tuple[float, ...]


def signals(
    entries: Sequence[PooledProgram], reading: Reading, options: Sequence[Option]
) -> NDArray[np.float32]:
    """(entries + options, signals). Each option has a row of its own, for a guess at it."""
    listed = (p.score for e in entries for p in e.proposals.get(ProgramModel.NEIGHBOURS, ()))
    nearest = max(listed, default=1.0)
    numbers = {float(number) for number in reading.numbers}
    targets = [float(option.value) for option in options if option.value is not None]
    looks = {option.letter: _option(option, options, targets, numbers) for option in options}
    rows = [
        (
            *_network(entry, ProgramModel.SEQ2PROG, 1 - nearest),
            *_network(entry, ProgramModel.SEQ2PROG_CAT, 1 - nearest),
            *_neighbours(entry, nearest),
            *_shape(entry, numbers, len(reading.numbers)),
            *_match(entry, targets),
            *(looks[entry.match.option.letter] if entry.match else _NOTHING["option"]),
            *_NOTHING["guess"],
        )
        for entry in entries
    ]
    leading = [entry for entry in entries if min(entry.ranks.values()) < 2]
    blank = (0.0,) * NAMES.index("option: smallest")
    rows += [(*blank, *looks[option.letter], *_guess(option, leading)) for option in options]
    return np.array(rows, dtype=np.float32)


def _network(entry: PooledProgram, model: ProgramModel, novelty: float) -> Row:
    if model not in entry.proposals:
        return _NOTHING[model]
    probability = sum(math.exp(max(p.score, _FLOOR)) for p in entry.proposals[model])
    height, rank = math.log(probability) - _FLOOR, math.log1p(entry.ranks[model])
    return 1, height, probability, rank, height * novelty, probability * novelty


def _neighbours(entry: PooledProgram, nearest: float) -> Row:
    found = [p.neighbour for p in entry.proposals.get(ProgramModel.NEIGHBOURS, ()) if p.neighbour]
    if not found:
        return _NOTHING[ProgramModel.NEIGHBOURS]
    best, family = found[0], found[0].family
    near, loose = best.similarity**3, family.nearest - family.sound
    return (
        *(1, best.similarity, near, nearest - best.similarity),
        math.log1p(entry.ranks[ProgramModel.NEIGHBOURS]),
        math.log(sum(math.sqrt(len(n.family.problems)) for n in found)),
        *(best.same_wording, family.sound, family.sound * near, family.nearest * near),
        *(loose * best.similarity, loose * best.same_wording),
    )


def _shape(entry: PooledProgram, numbers: set[float], count: int) -> Row:
    program, x = entry.program, float(entry.value or 0)
    used = len(program.numbers_used)
    return (
        *(used / max(count, 1), used == count, used == 0),
        *(math.log(len(program.steps)), len(program.live) < len(program.steps)),
        *(x.is_integer(), abs(x * 100 - round(x * 100)) < 1e-6, x < 0, x in (0, 1), x in numbers),
    )


def _match(entry: PooledProgram, targets: Sequence[float]) -> Row:
    if (match := entry.match) is None:
        return _NOTHING["match"]
    error, x, target = match.error, float(entry.value or 0), match.option.target or 0.0
    first = next(iter(entry.proposals.get(ProgramModel.NEIGHBOURS, ())), None)
    trust = first.neighbour.family.sound * first.score**3 if first and first.neighbour else 0
    # A value such as 1234.5 rarely meets an option by chance; 20 often does.
    digits = len(_digits(target)) if error < 1e-3 else 0
    return (
        *(error < 1e-9, error < 1e-3, match.close, error < 0.05),
        *(min(error, 1), math.log(max(error, 1e-4)), digits, match.matches > 1),
        not match.close and not min(targets) <= x <= max(targets),
        *(trust * (error < 1e-3), trust * (not match.close)),
        error < 0.05 and any(round(x, places) == target for places in range(3)),
    )


def _option(
    option: Option, options: Sequence[Option], targets: Sequence[float], numbers: set[float]
) -> Row:
    """How an option looks beside the others, whatever the programs say."""
    if option.value is None:
        return _NOTHING["option"]
    x = float(option.value)
    likeness = [Levenshtein.normalized_similarity(option.text, other.text) for other in options]
    return x == min(targets), x == max(targets), sum(likeness) / len(options), x in numbers


def _guess(option: Option, leading: Sequence[PooledProgram]) -> Row:
    if option.value is None:
        return 1, option.is_none_of_these, 1, 0, 0, 0
    target = float(option.value)
    missed = [entry for entry in leading if entry.match and not entry.match.close]
    values = [x for entry in missed if (x := float(entry.value or 0))]
    return (
        *(1, 0, 0),
        any(_digits(x, 3) == _digits(target, 3) for x in values),
        any(relative_error(y, target) < 1e-3 for x in values for y in (-x, 1 / x)),
        any(relative_error(float(x), target) < 1e-3 for entry in missed for x in entry.passing),
    )


def _digits(x: float, figures: int = 5) -> str:
    return f"{abs(x):.{figures - 1}e}".partition("e")[0].replace(".", "").rstrip("0")
