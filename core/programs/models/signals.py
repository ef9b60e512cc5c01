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

# The names of the signals, by group. The function for a group returns its values in this order.
# fmt: off
_NETWORK = (
    "proposed", "log probability", "probability", "log rank",
    "log probability on new wording", "probability on new wording",
)
GROUPS = {
    ProgramModel.SEQ2PROG.value: _NETWORK,
    ProgramModel.SEQ2PROG_CAT.value: _NETWORK,
    ProgramModel.NEIGHBOURS.value: (
        "proposed", "similarity", "similarity cubed", "behind the nearest", "log rank",
        "log votes", "same wording", "sound", "sound and similar", "nearest and similar",
        "loose and similar", "loose and same wording",
    ),
    "shape": (
        "numbers used", "all numbers used", "no number used", "log steps", "idle steps",
        "whole", "two decimals", "negative", "zero or one", "a number of the text",
    ),
    "match": (
        "exact", "within 0.1%", "within 1%", "within 5%", "error", "log error",
        "digits matched", "matches several", "outside the options", "exact and sound",
        "missed but sound", "rounds to the option",
    ),
    "option": ("smallest", "largest", "like the others", "a number of the text"),
    "guess": (
        "any option", "none of these", "no number", "digits of a leading value",
        "opposite or inverse of one", "a step of a leading program",
    ),
}
# fmt: on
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
    """A network's belief in a program. `novelty` is 0 if the training set has the wording."""
    if model not in entry.proposals:
        return _NOTHING[model]
    probability = sum(math.exp(max(p.score, _FLOOR)) for p in entry.proposals[model])
    log_probability, rank = math.log(probability) - _FLOOR, math.log1p(entry.ranks[model])
    return 1, log_probability, probability, rank, log_probability * novelty, probability * novelty


def _neighbours(entry: PooledProgram, nearest: float) -> Row:
    """The support of training problems. `nearest` is the best similarity of any of them."""
    found = [p.neighbour for p in entry.proposals.get(ProgramModel.NEIGHBOURS, ()) if p.neighbour]
    if not found:
        return _NOTHING[ProgramModel.NEIGHBOURS]
    best, family = found[0], found[0].family
    cubed, loose = best.similarity**3, family.nearest - family.sound
    return (
        1,  # proposed
        best.similarity,
        cubed,
        nearest - best.similarity,  # behind the nearest
        math.log1p(entry.ranks[ProgramModel.NEIGHBOURS]),
        math.log(sum(math.sqrt(len(each.family.problems)) for each in found)),  # log votes
        best.same_wording,
        family.sound,
        family.sound * cubed,
        family.nearest * cubed,
        loose * best.similarity,
        loose if best.same_wording else 0,
    )


def _shape(entry: PooledProgram, numbers: set[float], count: int) -> Row:
    """How a program and its value look. The text has `count` numbers."""
    program, value = entry.program, float(entry.value or 0)
    used = len(program.numbers_used)
    return (
        used / max(count, 1),
        used == count,
        used == 0,
        math.log(len(program.steps)),
        len(program.live) < len(program.steps),  # idle steps
        value.is_integer(),
        abs(value * 100 - round(value * 100)) < 1e-6,  # two decimals
        value < 0,
        value in (0, 1),
        value in numbers,
    )


def _match(entry: PooledProgram, targets: Sequence[float]) -> Row:
    """How near a program's value comes to an option. `targets` are the options' values."""
    match = entry.match
    if match is None:
        return _NOTHING["match"]
    error, value, target = match.error, float(entry.value or 0), match.option.target or 0.0
    first = next(iter(entry.proposals.get(ProgramModel.NEIGHBOURS, ())), None)
    trust = first.neighbour.family.sound * first.score**3 if first and first.neighbour else 0
    return (
        error < 1e-9,
        error < 1e-3,
        match.close,
        error < 0.05,
        min(error, 1),
        math.log(max(error, 1e-4)),
        # A value such as 1234.5 rarely meets an option by chance; 20 often does.
        len(_digits(target)) if error < 1e-3 else 0,
        match.matches > 1,
        not match.close and not min(targets) <= value <= max(targets),  # outside the options
        trust if error < 1e-3 else 0,  # exact and sound
        0 if match.close else trust,  # missed but sound
        error < 0.05 and any(round(value, places) == target for places in range(3)),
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
    """The reasons to pick an option that no program matches."""
    if option.value is None:
        return 1, option.is_none_of_these, 1, 0, 0, 0
    target = float(option.value)
    missed = [entry for entry in leading if entry.match and not entry.match.close]
    values = [float(entry.value) for entry in missed if entry.value]
    earlier_values = (float(x) for entry in missed for x in entry.earlier_values)
    return (
        1,  # any option
        0,  # none of these
        0,  # no number
        any(_digits(x, 3) == _digits(target, 3) for x in values),
        any(relative_error(y, target) < 1e-3 for x in values for y in (-x, 1 / x)),
        any(relative_error(x, target) < 1e-3 for x in earlier_values),
    )


def _digits(x: float, figures: int = 5) -> str:
    """The first significant digits of `x`, without zeros at the end."""
    return f"{abs(x):.{figures - 1}e}".partition("e")[0].replace(".", "").rstrip("0")
