"""Which stories are tested, and which are learnt from.

Stories that differ only in their numbers are one story to a model, so they stay on one side.
"""

from collections import defaultdict
from collections.abc import Sequence

from ...errors import InputError
from ..datasets.public import Problem, digest
from ..masking import mask


def wording(text: str) -> str:
    """A short digest of what a model reads of a story."""
    try:
        text = mask(text).prompt
    except InputError:
        text = " ".join(text.split())
    return digest(text.lower())[:12]


def tested_parts(problems: Sequence[Problem], held_out: float, folds: int) -> list[list[Problem]]:
    """`folds` parts of like size or, without folds, the one part that is `held_out`, if any."""
    if folds == 1 or folds < 0 or not 0 <= held_out < 1:
        raise InputError("Use two folds or more, or hold out a share of less than 1.")
    if not folds and not held_out:
        return []
    groups = defaultdict(list)
    for problem in problems:
        groups[wording(problem.text)].append(problem)
    shuffled = [groups[key] for key in sorted(groups)]
    if len(shuffled) < (folds or 2):
        purpose = f"{folds} folds" if folds else "a held-out part"
        raise InputError(
            f"Too few stories with answers for {purpose}: {len(shuffled)}, counting as one those "
            "that differ only in their numbers."
        )
    parts: list[list[Problem]] = [[] for _ in range(folds or 1)]
    for group in shuffled if folds else shuffled[:-1]:
        if folds or len(parts[0]) < held_out * len(problems):
            min(parts, key=len).extend(group)
    return parts
