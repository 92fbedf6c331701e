"""How far each cell is from being the weakest link. It is written to be compiled.

A cell is the weakest link, for either player, when it is *pivotal*: the cells below it join Black's sides
with its help, and not without. Any other free cell would be pivotal if some cells changed places with it,
from above it to below or the other way. Its *gap* is the least distance within which such cells can be found,
and its *rival* is the farthest of them. So a gap is the difference of two signals, which has a slope.
"""

from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.games.position import FREE

NO_RIVAL = -1
_BLACK = 1
# Each one doubles the work. Where they aren't enough, the next cell stands in as the rival, which can only
# make the gap seem smaller than it is.
_MOST_NEAREST_CELLS = 5


class Rivals(NamedTuple):
    of_cell: Ints
    """NO_RIVAL for a cell that is taken or can never be pivotal. The weakest link is its own rival."""
    rising: Ints
    nearest: Ints
    """These two are room to work in."""


def room_for_rivals(cells: int) -> Rivals:
    return Rivals(
        np.zeros(cells, np.int64), np.zeros(cells, np.int64), np.zeros(_MOST_NEAREST_CELLS, np.int64)
    )


def fill_gaps(signals: Floats, boards: Ints, joins: Mask, gaps: Floats) -> None:
    """Each array but `joins` has a row for each board. A cell with no rival keeps the gap that it has."""
    rivals = room_for_rivals(boards.shape[1])
    for row, board in enumerate(boards):
        find_rivals(signals[row], board, joins, rivals)
        for cell, rival in enumerate(rivals.of_cell):
            if rival != NO_RIVAL:
                gaps[row, cell] = abs(signals[row, cell] - signals[row, rival])


def find_rivals(signals: Floats, board: Ints, joins: Mask, rivals: Rivals) -> None:
    free_count = _sort_free_cells(signals, board, rivals.rising)
    rising = rivals.rising[:free_count]
    rivals.of_cell[:] = NO_RIVAL
    below = _black_stones(board)
    for place, cell in enumerate(rising):
        rivals.of_cell[cell] = _rival(signals, rising, place, below, joins, rivals.nearest)
        below |= 1 << cell


def _black_stones(board: Ints) -> int:
    stones = 0
    for cell in range(len(board)):
        if board[cell] == _BLACK:
            stones |= 1 << cell
    return stones


def _sort_free_cells(signals: Floats, board: Ints, rising: Ints) -> int:
    """By insertion, which is the quickest way for so few. The result is their count."""
    count = 0
    for cell in range(len(board)):
        if board[cell] == FREE:
            place = count
            while place and signals[rising[place - 1]] > signals[cell]:
                rising[place] = rising[place - 1]
                place -= 1
            rising[place] = cell
            count += 1
    return count


def _rival(signals: Floats, rising: Ints, place: int, below: int, joins: Mask, nearest: Ints) -> int:
    """Take in the other cells, the nearest first, and try every way in which those could lie."""
    cell = int(rising[place])
    if _is_pivotal(cell, below, joins):
        return cell
    lower = place - 1
    higher = place + 1
    for count in range(len(rising) - 1):
        down = signals[cell] - signals[rising[lower]] if lower >= 0 else np.inf
        up = signals[rising[higher]] - signals[cell] if higher < len(rising) else np.inf
        if down <= up:
            other = int(rising[lower])
            lower -= 1
        else:
            other = int(rising[higher])
            higher += 1
        # The nearer cells weren't enough, so this one must change sides.
        with_other_moved = below ^ (1 << other)
        if count == _MOST_NEAREST_CELLS or _can_be_pivotal(cell, with_other_moved, nearest, count, joins):
            return other
        nearest[count] = other
    return NO_RIVAL


def _can_be_pivotal(cell: int, below: int, nearest: Ints, count: int, joins: Mask) -> bool:
    """If each of the first so many of the nearest cells may lie on either side of it."""
    unsure = 0
    for index in range(count):
        unsure |= 1 << nearest[index]
    surely_below = below & ~unsure
    if joins[surely_below] or not joins[surely_below | unsure | 1 << cell]:
        return False
    chosen = unsure
    while not _is_pivotal(cell, surely_below | chosen, joins):
        if not chosen:
            return False
        chosen = (chosen - 1) & unsure  # the next smaller subset
    return True


def _is_pivotal(cell: int, below: int, joins: Mask) -> bool:
    return bool(joins[below | 1 << cell] and not joins[below])
