"""`hmm.lift`, compiled, for all the cells of a block.

A *cell* is one word of a pair's first side (a row) with one word of its second side (a column). The
plain version's t / chance is split here into two factors:

    (1 + together / (SMOOTHING * chance))  *  SMOOTHING / (source links + SMOOTHING)

The first is 1 for most cells, and the second depends on the source word alone.
"""

import numpy as np
from numpy.typing import NDArray

from ..fast.arrays import Floats, Indices, Ints, Scores
from ..fast.compiling import compiled

SparseParts = tuple[Floats, Ints, Ints]  # a CSR matrix's data, indices and indptr
Letters = NDArray[np.uint8]
_ROUNDING = 1e-6  # what may be left of a count when the same count is taken from it


@compiled
def in_other_pairs(totals: Scores, forms: Ints, bounds: Ints, amounts: Floats) -> Scores:
    """For each word, its form's total without the amounts that the form has in the same pair."""
    own, result = np.zeros_like(totals), np.empty(len(forms))
    for pair in range(len(bounds) - 1):
        for word in range(bounds[pair], bounds[pair + 1]):
            own[forms[word]] += amounts[word]
        for word in range(bounds[pair], bounds[pair + 1]):
            result[word] = max(totals[forms[word]] - own[forms[word]], 0.0)
        for word in range(bounds[pair], bounds[pair + 1]):
            own[forms[word]] = 0
    return result


@compiled
def multiply_by_table(
    lifts: tuple[Floats, Floats],
    table: SparseParts,
    table_width: int,
    own: SparseParts,
    forms: tuple[Ints, Ints],
    rarities: tuple[Floats, Floats],
    rows_by_form: Indices,
    row_pairs: Ints,
    bounds: tuple[Ints, Ints],
    cell_bounds: Indices,
) -> None:
    """Multiply both directions' lifts by one table's first factor. Tuples go by the side explained.

    Rows are visited form by form. So each row of the table is unpacked once, and after that a cell
    costs one read from a plain array. A word's rarity is 1 / (SMOOTHING * chance).
    """
    (counts, columns, starts), (own_counts, own_columns, own_starts) = table, own
    row_forms, column_forms = forms
    unpacked, own_unpacked = np.zeros(table_width, np.float32), np.zeros(table_width, np.float32)
    first = 0
    while first < len(rows_by_form):
        # Take the rows that have the same form in the same pair, since they leave each other out.
        form, pair = row_forms[rows_by_form[first]], row_pairs[rows_by_form[first]]
        last = first + 1
        while last < len(rows_by_form) and row_forms[rows_by_form[last]] == form:
            if row_pairs[rows_by_form[last]] != pair:
                break
            last += 1
        if first == 0 or row_forms[rows_by_form[first - 1]] != form:
            for entry in range(starts[form], starts[form + 1]):
                unpacked[columns[entry]] = counts[entry]
        for place in range(first, last):
            row = rows_by_form[place]
            for link in range(own_starts[row], own_starts[row + 1]):
                own_unpacked[column_forms[own_columns[link]]] += own_counts[link]

        # Unsigned indices save numba a test for negative ones.
        left = np.uint64(bounds[1][pair])
        is_left_out = cell_bounds[pair + 1] == cell_bounds[pair]
        width = 0 if is_left_out else bounds[1][pair + 1] - bounds[1][pair]
        for place in range(first, last):
            row = rows_by_form[place]
            cell, rarity = (
                np.uint64(cell_bounds[pair] + (row - bounds[0][pair]) * width),
                rarities[0][row],
            )
            for j in range(np.uint64(width)):
                other = np.uint32(column_forms[left + j])
                together = unpacked[other] - own_unpacked[other]
                together = together if together > _ROUNDING else np.float32(0)
                lifts[0][cell + j] *= np.float32(1) + together * rarity
                lifts[1][cell + j] *= np.float32(1) + together * rarities[1][left + j]

        for place in range(first, last):
            row = rows_by_form[place]
            for link in range(own_starts[row], own_starts[row + 1]):
                own_unpacked[column_forms[own_columns[link]]] = 0
        if last == len(rows_by_form) or row_forms[rows_by_form[last]] != form:
            for entry in range(starts[form], starts[form + 1]):
                unpacked[columns[entry]] = 0
        first = last


@compiled
def shared_letters(
    letters: tuple[Letters, Letters],
    lengths: tuple[Ints, Ints],
    bounds: tuple[Ints, Ints],
    cell_bounds: Indices,
    bonuses: Floats,
) -> tuple[Ints, Floats]:
    """Return the cells whose words are spelt alike, and the bonus of each.

    `letters` are (words, letters), and `bonuses` is (shared letters, sum of the two lengths). The
    longest common subsequence is found with a bit for each letter (Hyyrö, 2004).
    """
    cells, found = np.empty(cell_bounds[-1], np.int32), np.empty(cell_bounds[-1], np.float32)
    kept = 0
    for pair in range(len(cell_bounds) - 1):
        if cell_bounds[pair + 1] == cell_bounds[pair]:
            continue
        top, left = bounds[0][pair], bounds[1][pair]
        height, width = bounds[0][pair + 1] - top, bounds[1][pair + 1] - left
        # For each letter and each column word, a bit for each place where the word has that letter.
        places = np.zeros((128, width), np.uint32)
        for j in range(width):
            for k in range(lengths[1][left + j]):
                places[letters[1][left + j, k], j] |= np.uint32(1 << k)
        unmatched = np.empty(width, np.uint32)
        for i in range(height):
            unmatched[:] = 0xFFFFFFFF
            for k in range(lengths[0][top + i]):
                letter = letters[0][top + i, k]
                for j in range(width):
                    matches = unmatched[j] & places[letter, j]
                    unmatched[j] = (unmatched[j] + matches) | (unmatched[j] - matches)
            for j in range(width):
                shared = _count_bits(np.uint32(~unmatched[j]))
                bonus = bonuses[shared, lengths[0][top + i] + lengths[1][left + j]]
                if bonus > 1:
                    cells[kept], found[kept] = cell_bounds[pair] + i * width + j, bonus
                    kept += 1
    return cells[:kept].copy(), found[:kept].copy()


@compiled
def _count_bits(bits: np.uint32) -> int:
    count = 0
    while bits:  # the compiler knows this loop, and makes one instruction of it
        bits &= bits - np.uint32(1)
        count += 1
    return count
