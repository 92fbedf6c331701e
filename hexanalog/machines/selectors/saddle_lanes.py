"""The weakest link of many boards at once, with one in each vector lane. Written to be compiled.

Both colours have the same level, so it is found for Black. Sweeps over the board lower each cell's best
height from the top side until nothing changes. Only a board with a tie at its level is then searched alone.
"""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.machines.selectors.base import Marking
from hexanalog.machines.selectors.saddle import BLOCKED, GOAL, OWN, best_paths, fill_heights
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


def select_in_lanes(work: Marking, tables: tuple[Ints, ...]) -> None:
    signals, boards, movers, tolerances, candidates, moves = work
    first, neighbours, sides, earlier, later = tables[0], tables[1], tables[2], tables[3], tables[4]
    count, zero, one = boards.shape[1], spread(0.0), spread(1.0)
    heights, best, found, single = rows(count), rows(count + 2), rows(3), np.empty(count)
    best[count], best[count + 1] = BLOCKED, OWN
    for start in range(0, len(boards), LANES):
        fill(heights, signals, start)
        fill(best, boards, start)
        fill(found, tolerances.reshape(-1, 1), start)
        for cell in range(count):
            stone = where_equal(load(best, cell), one, spread(OWN), spread(BLOCKED))
            store(heights, cell, where_equal(load(best, cell), zero, load(heights, cell), stone))
            store(best, cell, spread(BLOCKED))
        _sweep(heights, best, earlier, found)
        while _sweep(heights, best, later, found) and _sweep(heights, best, earlier, found):
            pass

        level, tolerance, at_level, place = spread(BLOCKED), load(found, 0), zero, zero
        for cell in range(count):
            if sides[0, cell] & GOAL:
                level = lesser(level, load(best, cell))
        for cell in range(count):
            gap = load(heights, cell) - level
            at_level = at_level + where_less(tolerance, greater(gap, zero - gap), zero, one)
            place = where_equal(gap, zero, spread(float(cell)), place)
        store(found, 0, level)
        store(found, 1, at_level)
        store(found, 2, place)
        for lane in range(min(LANES, len(boards) - start)):
            index, mover = start + lane, movers[start + lane]
            if not OWN < found[0, lane] < BLOCKED:
                moves[index] = -1
            elif found[1, lane] == 1:
                moves[index] = int(found[2, lane])
                candidates[index, moves[index]] = True
            else:
                fill_heights(single, signals[index], boards[index], mover)
                own_level = found[0, lane] * (1 - 2 * mover)
                tied = best_paths(single, first, neighbours, sides[mover], own_level, tolerances[index])[0]
                moves[index] = tied[0]
                for cell in tied:
                    candidates[index, cell] = True


def _sweep(heights: Floats, best: Floats, steps: Ints, scratch: Floats) -> bool:
    """A row of `steps` is a cell, and its three neighbours that come before it. True if anything changed."""
    changed = spread(0.0)
    for step in range(len(steps)):
        cell = steps[step, 0]
        beyond = lesser(load(best, steps[step, 1]), load(best, steps[step, 2]))
        reach = greater(lesser(beyond, load(best, steps[step, 3])), load(heights, cell))
        changed = where_less(reach, load(best, cell), spread(1.0), changed)
        store(best, cell, lesser(reach, load(best, cell)))
    store(scratch, 1, changed)
    total = 0.0
    for lane in range(LANES):
        total += scratch[1, lane]
    return total > 0
