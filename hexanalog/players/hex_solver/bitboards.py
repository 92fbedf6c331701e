"""Sets of cells as the bits of one word, and a board's shape in those terms.

Compiled code holds a set as a uint64, and numba turns a sum of signed and unsigned words into a float, so
every constant that meets a set is unsigned too.
"""

import numpy as np
from numpy.typing import NDArray

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.games.hex import Hex

Cells = np.uint64
CellSets = NDArray[np.uint64]

MAX_CELLS = 64
NO_CELLS = np.uint64(0)
ONE = np.uint64(1)
BLACK_SIDE = -1
WHITE_SIDE = -2
# Steps in (row, column), once around a cell, so that steps three apart are opposite.
AROUND = ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1))


def as_set(mask: Mask) -> int:
    return _set_of(np.flatnonzero(mask))


def _set_of(cells: Ints) -> int:
    return sum(1 << cell for cell in cells.tolist())


def rings_of(game: Hex) -> Ints:
    """Each cell's six neighbours in order, with `BLACK_SIDE` or `WHITE_SIDE` for those off the board."""

    def cell_at(row: int, column: int) -> int:
        if not 0 <= row < game.rows:
            return BLACK_SIDE
        if not 0 <= column < game.columns:
            return WHITE_SIDE
        return row * game.columns + column

    points = np.ndindex(game.rows, game.columns)
    rings = [[cell_at(row + down, column + right) for down, right in AROUND] for row, column in points]
    return np.array(rings, dtype=np.int64)


def neighbour_sets(rings: Ints) -> CellSets:
    return np.array([_set_of(ring[ring >= 0]) for ring in rings], dtype=np.uint64)


def side_sets(game: Hex) -> CellSets:
    """The cells along each side, by player and then by side."""
    sides = [[_set_of(side) for side in game.sides_of(player)] for player in game.players]
    return np.array(sides, dtype=np.uint64)


def only(cell: int) -> Cells:
    return ONE << np.uint64(cell)


def without_first(cells: Cells) -> Cells:
    return cells & (cells - ONE)


def is_subset(part: Cells, whole: Cells) -> bool:
    return not part & ~whole


def size_of(cells: Cells) -> int:
    size = 0
    while cells:  # LLVM makes one instruction of this loop
        cells &= cells - ONE
        size += 1
    return size


def first_of(cells: Cells) -> int:
    before_first = ~cells & (cells - ONE)
    return size_of(before_first)


def rotated(cells: Cells, count: int) -> Cells:
    """The set after the board of `count` cells is rotated by 180°, which reverses the board order."""
    result = NO_CELLS
    while cells:
        result |= only(count - 1 - first_of(cells))
        cells = without_first(cells)
    return result
