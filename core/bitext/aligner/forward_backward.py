"""`hmm.forward_backward`, compiled, for all the pairs of a block.

Three things differ from the plain version. All the far jumps to one side have the same probability,
so a running sum handles them, and a step takes time in proportion to the sentence's length and not
to its square. Each step is scaled to sum to 1, so long sentences do not underflow. And the arrays
have a margin of zeros at both ends, so the loops need no tests and run on several places at once.
"""

import numpy as np

from ..fast.arrays import Floats, Indices, Ints, Scores
from ..fast.compiling import compiled

FARTHEST = 5  # `hmm.FARTHEST`, repeated so that the compiler can unroll the loops over jumps
KINDS = 2 * FARTHEST + 1  # of jump: far left, each near one, far right
MARGIN = FARTHEST  # place p has the index p + MARGIN
ZERO = np.float32(0)


@compiled
def posteriors(
    lifts: Floats,
    cell_bounds: Indices,
    source_bounds: Ints,
    target_bounds: Ints,
    sources_are_rows: bool,
    source_factors: Floats,
    nulls: Floats,
    jump_rows: Ints,
    jumps: Scores,
) -> tuple[Floats, Scores, Scores]:
    """One direction's E step. A cell's lift is `lifts` times its source word's factor.

    Returns the posterior of each cell, the expected counts of `jumps`, and for each pair the log
    of the weight of all its paths.
    """
    result, jump_counts = np.empty_like(lifts), np.zeros_like(jumps)
    log_weights = np.zeros(len(cell_bounds) - 1)
    for pair in range(len(log_weights)):
        cells = slice(cell_bounds[pair], cell_bounds[pair + 1])
        if cells.start == cells.stop:
            continue
        here = slice(source_bounds[pair], source_bounds[pair + 1])
        given, wanted = lifts[cells], result[cells]
        factors, rows = source_factors[here], jump_rows[here]
        odds = nulls[target_bounds[pair] : target_bounds[pair + 1]]
        sources, targets = len(rows), len(odds)
        source_step, target_step = (targets, 1) if sources_are_rows else (1, sources)

        emissions = np.zeros((targets + 1, sources + 2 + 2 * MARGIN), np.float32)
        emissions[targets, MARGIN + sources + 1] = 1  # the end explains the end
        for j in range(targets):
            for i in range(sources):
                emissions[j, MARGIN + 1 + i] = given[i * source_step + j * target_step] * factors[i]

        moves = _moves(rows, jumps)
        before, arrived, scales = _forward(moves, emissions, odds)
        expected = _backward(moves, emissions, odds, before, arrived, scales)

        for j in range(targets):
            for i in range(sources):
                wanted[i * source_step + j * target_step] = arrived[j, MARGIN + 1 + i]
        for place in range(sources + 1):
            row = rows[place - 1] if place > 0 else 0
            for kind in range(KINDS):
                at = MARGIN + place
                jump_counts[row, kind] += expected[kind, at] * moves[kind, at]
        log_weights[pair] = np.log(scales).sum()
    return result, jump_counts, log_weights


@compiled
def _moves(rows: Ints, jumps: Scores) -> Floats:
    """(kinds, places) the probability of one jump of each kind from each place."""
    end = len(rows) + 1
    moves = np.zeros((KINDS, end + 1 + 2 * MARGIN), np.float32)
    for place in range(end):
        row = rows[place - 1] if place > 0 else 0
        first = max(0, 1 - place + FARTHEST)  # the kinds that land on a word, or on the end
        last = min(KINDS - 1, end - place + FARTHEST)
        total = 0.0
        for kind in range(first, last + 1):
            total += jumps[row, kind]
        for kind in range(first, last + 1):
            moves[kind, MARGIN + place] = jumps[row, kind] / total
        # A far jump's probability is shared among the places where it may land.
        moves[0, MARGIN + place] /= max(1, place - FARTHEST)
        moves[KINDS - 1, MARGIN + place] /= max(1, end + 1 - place - FARTHEST)
    return moves


@compiled
def _forward(moves: Floats, emissions: Floats, nulls: Floats) -> tuple[Floats, Floats, Floats]:
    """Return `before`, the part of each step that arrived by a jump, and each step's scale."""
    steps, width = emissions.shape
    places = width - 2 * MARGIN
    before, arrived = np.zeros((steps + 1, width), np.float32), np.zeros_like(emissions)
    scales = np.empty(steps, np.float32)
    from_left, from_right = np.zeros(width, np.float32), np.zeros(width, np.float32)
    before[0, MARGIN] = 1
    for j in range(steps):
        left, right = ZERO, ZERO
        for p in range(places):
            q = np.uint32(places - 1 - p + MARGIN)  # unsigned, which saves a test for negatives
            left += before[j, p + MARGIN] * moves[KINDS - 1, p + MARGIN]
            right += before[j, q] * moves[0, q]
            from_left[p + MARGIN], from_right[q] = left, right
        for p in range(places):
            weight = from_left[p] + from_right[p + 2 * MARGIN]
            for back in range(1, KINDS - 1):
                weight += before[j, p + back] * moves[KINDS - 1 - back, p + back]
            arrived[j, p + MARGIN] = weight * emissions[j, p + MARGIN]
        null = nulls[j] if j < steps - 1 else ZERO
        total = ZERO
        for p in range(width):
            total += arrived[j, p] + null * before[j, p]
        scales[j] = total
        for p in range(width):
            before[j + 1, p] = (arrived[j, p] + null * before[j, p]) / total
    return before, arrived, scales


@compiled
def _backward(
    moves: Floats, emissions: Floats, nulls: Floats, before: Floats, arrived: Floats, scales: Floats
) -> Floats:
    """Turn `arrived` into the posteriors. Return the expected jumps, each divided by its move."""
    steps, width = emissions.shape
    places = width - 2 * MARGIN
    after = np.zeros(width, np.float32)  # in the margins, any other value would grow without end
    after[MARGIN : MARGIN + places] = 1
    onwards = np.zeros((3, steps, width), np.float32)  # each step's `onward` and its two sums
    for j in range(steps - 1, -1, -1):
        null = nulls[j] if j < steps - 1 else ZERO
        onward, to_left, to_right = onwards[0, j], onwards[1, j], onwards[2, j]
        for p in range(width):
            after[p] /= scales[j]
            arrived[j, p] *= after[p]
            onward[p] = emissions[j, p] * after[p]
        left, right = ZERO, ZERO
        for p in range(places):
            q = np.uint32(places - 1 - p + MARGIN)
            left += onward[p + MARGIN]
            right += onward[q]
            to_left[p + MARGIN], to_right[q] = left, right
        for p in range(places):
            weight = null * after[p + MARGIN] + moves[0, p + MARGIN] * to_left[p]
            weight += moves[KINDS - 1, p + MARGIN] * to_right[p + 2 * MARGIN]
            for kind in range(1, KINDS - 1):
                weight += moves[kind, p + MARGIN] * onward[p + kind]
            after[p + MARGIN] = weight

    expected = np.zeros_like(moves)
    for kind in range(KINDS):
        which = 1 if kind == 0 else 2 if kind == KINDS - 1 else 0
        for j in range(steps):
            for p in range(places):
                expected[kind, p + MARGIN] += before[j, p + MARGIN] * onwards[which, j, p + kind]
    return expected


@compiled
def agreement(
    one_way: Floats,
    other_way: Floats,
    cell_bounds: Indices,
    row_bounds: Ints,
    column_bounds: Ints,
    smallest_count: float,
) -> tuple[Floats, Ints, Ints]:
    """`hmm.agreement`, as the three arrays of a sparse matrix of (row words, column words)."""
    counts, columns = np.empty_like(one_way), np.empty(len(one_way), np.int32)
    starts, kept = np.zeros(row_bounds[-1] + 1, np.int32), 0
    for pair in range(len(cell_bounds) - 1):
        cell = cell_bounds[pair]
        height = row_bounds[pair + 1] - row_bounds[pair]
        width = (cell_bounds[pair + 1] - cell) // max(height, 1)  # 0 if the pair is left out
        smallest = smallest_count / max(height + width, 1)
        for row in range(row_bounds[pair], row_bounds[pair + 1]):
            first, second = one_way[cell : cell + width], other_way[cell : cell + width]
            for j in range(width):
                count = first[j] * second[j]
                if count >= smallest:
                    counts[kept], columns[kept] = count, column_bounds[pair] + j
                    kept += 1
            cell += width
            starts[row + 1] = kept
    return counts[:kept].copy(), columns[:kept].copy(), starts
