"""The weakest link of many boards at once, with one in each vector lane. Written to be compiled.

Both colours have the same level, so it is found for Black. A cell's *reach* is the least possible greatest
height on a path to it from the top side. As in the Bellman-Ford method, sweeps over the board lower each
reach until nothing changes. Only a board with a tie at its level is then searched alone.
"""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.machines.selectors.base import Marking
from hexanalog.machines.selectors.saddle import BLOCKED, GOAL, OWN, CellGraph, best_paths, fill_heights
from hexanalog.solvers.batch.lanes import (
    LANES,
    fill,
    greater,
    lesser,
    load,
    rows,
    spread,
    store,
    where_equal,
    where_less,
)

# The rows of a small table, through which values go from the lanes to ordinary code.
_TOLERANCE, _CHANGED, _LEVEL, _CELLS_AT_LEVEL, _SADDLE = range(5)


def select_in_lanes(work: Marking, graph: CellGraph, down: Ints, up: Ints) -> None:
    """Unlike a selector's `mark`, it fills in each board's move, and not just a cell at its level.

    `down` and `up` are the steps of the two sweeps, as `_sweep` takes them.
    """
    signals, boards, movers, tolerances, candidates, moves = work
    count = boards.shape[1]
    heights = rows(count)
    reach = rows(count + 2)
    reach[count] = BLOCKED  # it stands for a neighbour that isn't there
    reach[count + 1] = OWN  # and this for the top side
    found = rows(5)
    one_board = np.empty(count)
    for start in range(0, len(boards), LANES):
        fill(heights, signals, start)
        fill(reach, boards, start)  # until the stones are placed, it holds the cells' states
        fill(found, tolerances.reshape(-1, 1), start)  # into the row _TOLERANCE
        _place_stones(heights, reach)
        _sweep(heights, reach, down, found)
        while _sweep(heights, reach, up, found) and _sweep(heights, reach, down, found):
            pass
        _find_level(heights, reach, graph.sides[0], found)

        for lane in range(min(LANES, len(boards) - start)):
            index = start + lane
            mover = movers[index]
            if not OWN < found[_LEVEL, lane] < BLOCKED:  # one of the players has won
                moves[index] = -1
            elif found[_CELLS_AT_LEVEL, lane] == 1:
                moves[index] = int(found[_SADDLE, lane])
                candidates[index, moves[index]] = True
            else:
                fill_heights(one_board, signals[index], boards[index], mover)
                own_level = found[_LEVEL, lane] * (1 - 2 * mover)  # White's heights are minus Black's
                tied, _ = best_paths(one_board, graph, mover, own_level, tolerances[index])
                moves[index] = tied[0]
                for cell in tied:
                    candidates[index, cell] = True


def _place_stones(heights: Floats, reach: Floats) -> None:
    """Give Black's stones the height OWN, and White's BLOCKED.

    The cells' states are taken from `reach`, which is then reset, so that no cell is reached.
    """
    for cell in range(len(heights)):
        state = load(reach, cell)
        stone = where_equal(state, spread(1.0), spread(OWN), spread(BLOCKED))
        store(heights, cell, where_equal(state, spread(0.0), load(heights, cell), stone))
        store(reach, cell, spread(BLOCKED))


def _sweep(heights: Floats, reach: Floats, steps: Ints, found: Floats) -> bool:
    """A row of `steps` is a cell, and its three neighbours that come before it. True if anything changed."""
    changed = spread(0.0)
    for step in range(len(steps)):
        cell = steps[step, 0]
        lowest = lesser(load(reach, steps[step, 1]), load(reach, steps[step, 2]))
        lowest = lesser(lowest, load(reach, steps[step, 3]))
        by_neighbour = greater(lowest, load(heights, cell))
        changed = where_less(by_neighbour, load(reach, cell), spread(1.0), changed)
        store(reach, cell, lesser(by_neighbour, load(reach, cell)))
    store(found, _CHANGED, changed)
    total = 0.0
    for lane in range(LANES):
        total += found[_CHANGED, lane]
    return total > 0


def _find_level(heights: Floats, reach: Floats, sides: Ints, found: Floats) -> None:
    """Store in `found` the least reach on the bottom side, how many cells tie with it, and one of them."""
    zero = spread(0.0)
    level = spread(BLOCKED)
    for cell in range(len(heights)):
        if sides[cell] & GOAL:
            level = lesser(level, load(reach, cell))

    tolerance = load(found, _TOLERANCE)
    cells_at_level = zero
    saddle = zero
    for cell in range(len(heights)):
        gap = load(heights, cell) - level
        distance = greater(gap, zero - gap)
        is_at_level = where_less(tolerance, distance, zero, spread(1.0))
        cells_at_level = cells_at_level + is_at_level
        saddle = where_equal(gap, zero, spread(float(cell)), saddle)
    store(found, _LEVEL, level)
    store(found, _CELLS_AT_LEVEL, cells_at_level)
    store(found, _SADDLE, saddle)
