"""The evidence that `combined` weighs: a row of named signals for each candidate."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .options import Option
from .pool import Entry
from .solution import Model, Proposal
from .text import Reading

_NETWORK = ("proposed", "log probability", "probability", "log rank")
GROUPS = {
    Model.SEQ2PROG.value: _NETWORK,
    Model.SEQ2PROG_CAT.value: _NETWORK,
    Model.NEIGHBOURS.value: (
        *("proposed", "similarity", "similarity cubed", "behind the nearest", "log rank"),
        *("log votes", "same wording", "sound", "sound and similar", "nearest and similar"),
        *("loose and similar", "loose and same wording"),
    ),
    "shape": (
        *("numbers used", "all numbers used", "no number used", "log steps", "idle steps"),
        *("whole", "two decimals", "negative", "zero or one", "a number of the text"),
    ),
    "option": (
        *("exact", "within 0.1%", "within 1%", "within 5%", "error", "log error"),
        *("digits matched", "matches several", "outside the options", "exact and sound"),
        "missed but sound",
    ),
    "guess": ("any option", "none of these", "no number"),
}
NAMES = tuple(f"{group}: {name}" for group, names in GROUPS.items() for name in names)
_FLOOR = -16.0  # the log probability of a program that is not in the beam


def signals(
    entries: Sequence[Entry], reading: Reading, options: Sequence[Option]
) -> NDArray[np.float32]:
    """(entries + options, signals). Each option has a row of its own, for a blind guess at it."""
    listed = (p.score for e in entries for p in e.proposals.get(Model.NEIGHBOURS, ()))
    nearest = max(listed, default=0.0)
    numbers = {float(number) for number in reading.numbers}
    targets = [float(option.value) for option in options if option.value is not None]
    rows = []
    for entry in entries:
        rows.append([
            *_network(entry, Model.SEQ2PROG),
            *_network(entry, Model.SEQ2PROG_CAT),
            *_neighbours(entry, nearest),
            *_shape(entry, numbers, len(reading.numbers)),
            *_option(entry, targets),
            *_nothing("guess"),
        ])  # fmt: skip
    blank = [0.0] * (len(NAMES) - len(GROUPS["guess"]))
    rows += [[*blank, 1, o.is_none_of_these, o.value is None] for o in options]
    return np.array(rows, dtype=np.float32).reshape(-1, len(NAMES))


def _nothing(group: str) -> tuple[float, ...]:
    return (0.0,) * len(GROUPS[group])


def _network(entry: Entry, model: Model) -> tuple[float, ...]:
    if model not in entry.proposals:
        return _nothing(model)
    probability = sum(math.exp(max(p.score, _FLOOR)) for p in entry.proposals[model])
    return 1, math.log(probability) - _FLOOR, probability, math.log1p(entry.ranks[model])


def _neighbours(entry: Entry, nearest: float) -> tuple[float, ...]:
    found = [p.neighbour for p in entry.proposals.get(Model.NEIGHBOURS, ()) if p.neighbour]
    if not found:
        return _nothing(Model.NEIGHBOURS)
    best, family = found[0], found[0].family
    near, loose = best.similarity**3, family.nearest - family.sound
    return (
        *(1, best.similarity, near, nearest - best.similarity),
        math.log1p(entry.ranks[Model.NEIGHBOURS]),
        math.log(sum(math.sqrt(len(n.family.problems)) for n in found)),
        *(best.same_wording, family.sound, family.sound * near, family.nearest * near),
        *(loose * best.similarity, loose * best.same_wording),
    )


def _shape(entry: Entry, numbers: set[float], count: int) -> tuple[float, ...]:
    program, x = entry.program, float(entry.value or 0)
    used = len(program.numbers_used)
    return (
        *(used / max(count, 1), used == count, used == 0),
        *(math.log(len(program.steps)), len(program.live) < len(program.steps)),
        *(x.is_integer(), abs(x * 100 - round(x * 100)) < 1e-6, x < 0, x in (0, 1), x in numbers),
    )


def _option(entry: Entry, targets: Sequence[float]) -> tuple[float, ...]:
    if entry.match is None:
        return _nothing("option")
    error, x = entry.match.error, float(entry.value or 0)
    # A value such as 1234.5 rarely meets an option by chance; 20 often does.
    digits = len(f"{float(entry.match.option.value or 0):.4e}"[:-4].replace(".", "").strip("-0"))
    first: Proposal | None = next(iter(entry.proposals.get(Model.NEIGHBOURS, ())), None)
    trust = first.neighbour.family.sound * first.score**3 if first and first.neighbour else 0
    return (
        *(error < 1e-9, error < 1e-3, entry.match.close, error < 0.05),
        *(min(error, 1), math.log(max(error, 1e-4))),
        *(digits * (error < 1e-3), entry.match.matches > 1),
        not entry.match.close and not min(targets) <= x <= max(targets),
        *(trust * (error < 1e-3), trust * (not entry.match.close)),
    )
