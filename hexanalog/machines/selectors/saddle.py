"""Nash's minimax rule on a graph of cells. The same source runs plain and compiled.

Each cell has a height: OWN for the mover's stones, BLOCKED for the opponent's. The *level* is the least
possible greatest height on a path between two sides. Of the paths that stay at or under it, the best
have the fewest cells at it, and those cells are the candidates.

The neighbours of cell c are `neighbours[first[c] : first[c + 1]]`. `sides` marks a player's first side with
START and the second with GOAL.
"""

import math

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.machines.selectors.base import Marking

OWN = -math.inf
BLOCKED = math.inf
START, GOAL = 1, 2
_UNREACHED = 2.0**61


def select_weakest_links(work: Marking, tables: tuple[Ints, ...]) -> None:
    signals, boards, movers, tolerances, candidates, decisive = work
    first, neighbours, sides = tables[0], tables[1], tables[2]
    count = boards.shape[1]
    heights, shore, queue = np.empty(count), np.empty(count), np.empty(2 * count + 1, dtype=np.uint32)
    for index in range(len(boards)):
        mover, tolerance = movers[index], tolerances[index]
        fill_heights(heights, signals[index], boards[index], mover)
        decisive[index] = saddle = saddle_cell(heights, first, neighbours, sides[mover], shore, queue)
        if saddle < 0:
            continue
        level, at_level = heights[saddle], 0
        for cell in range(count):
            at_level += abs(heights[cell] - level) <= tolerance
        if at_level == 1:
            candidates[index, saddle] = True
        else:
            for cell in best_paths(heights, first, neighbours, sides[mover], level, tolerance)[0]:
                candidates[index, cell] = True


def fill_heights(heights: Floats, volts: Floats, board: Ints, mover: int) -> None:
    """The first player wants low voltages, and the second high ones."""
    sign, own = 1 - 2 * mover, mover + 1
    for cell in range(len(board)):
        stone = OWN if board[cell] == own else BLOCKED
        height = sign * volts[cell]
        heights[cell] = stone if board[cell] else height


def saddle_cell(heights: Floats, first: Ints, neighbours: Ints, sides: Ints, dry: Floats, queue: Ints) -> int:
    """A cell at the level, or -1 if either player has won. `dry` and `queue` are room to work in.

    Water rises from one side. It runs at once into cells under its level, which wait in the front half of
    the queue. Higher cells on its shore wait in a heap in the back half, and it rises to the lowest.
    """
    count = len(heights)
    level, saddle, flooded, shore = OWN, -1, 0, 0
    for cell in range(count):
        dry[cell] = heights[cell]
    for cell in range(count):
        if sides[cell] & START and dry[cell] < BLOCKED:
            dry[cell] = BLOCKED
            shore = push(queue, count, shore, heights, cell)
    while flooded or shore:
        if flooded:
            flooded -= 1
            cell = queue[flooded]
        else:
            cell = queue[count]
            shore = pop(queue, count, shore, heights)
            if heights[cell] > level:
                level, saddle = heights[cell], cell
        if sides[cell] & GOAL:
            return saddle
        for edge in range(first[cell], first[cell + 1]):
            neighbour = neighbours[edge]
            height = dry[neighbour]
            dry[neighbour] = BLOCKED
            queue[flooded] = neighbour
            flooded += height <= level
            if level < height < BLOCKED:
                shore = push(queue, count, shore, heights, neighbour)
    return -1


def joining_cell(rising: list[int], neighbours: list[int], shore: int, goal: int) -> int:
    """The same search, never compiled, on sets of bits. It takes all the cells, from the lowest up."""
    low = wet = 0
    for cell in rising:
        low |= 1 << cell
        while flooded := shore & (low ^ wet):
            if flooded & goal:
                return cell
            reached = flooded.bit_length() - 1
            wet |= 1 << reached
            shore |= neighbours[reached]
    return -1


def push(queue: Ints, base: int, size: int, heights: Floats, cell: int) -> int:
    at = size
    while at and heights[queue[base + (at - 1) // 2]] > heights[cell]:
        queue[base + at] = queue[base + (at - 1) // 2]
        at = (at - 1) // 2
    queue[base + at] = cell
    return size + 1


def pop(queue: Ints, base: int, size: int, heights: Floats) -> int:
    size -= 1
    last, at = queue[base + size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += int(heights[queue[base + child + 1]] < heights[queue[base + child]])
        if heights[queue[base + child]] >= heights[last]:
            break
        queue[base + at] = queue[base + child]
        at = child
    queue[base + at] = last
    return size


def best_paths(
    heights: Floats, first: Ints, neighbours: Ints, sides: Ints, level: float, tolerance: float
) -> tuple[Ints, Ints]:
    """The candidates in order, and a best path through the first. At level OWN: a winning chain."""
    count = len(heights)
    # One cell at the level outweighs any number of lower ones, which only make the path short.
    heavy = 4.0 * count + 4
    costs = np.zeros(count)
    for cell in range(count):
        if heights[cell] == OWN:
            costs[cell] = 1
        elif heights[cell] <= level + tolerance:
            costs[cell] = heavy if heights[cell] >= level - tolerance else 2
    total, before = np.empty((2, count)), np.empty((2, count), dtype=np.intp)
    for way in range(2):
        _cheapest(costs, first, neighbours, sides, START + way, total[way], before[way])

    through = -1
    for cell in range(count):
        if sides[cell] & GOAL and (through < 0 or total[0, cell] < total[0, through]):
            through = cell
    candidates, found = np.empty(count, dtype=np.intp), 0
    for cell in range(count):
        crossed = total[0, cell] // heavy + total[1, cell] // heavy - 1
        if costs[cell] == heavy and crossed == total[0, through] // heavy:
            candidates[found] = cell
            found += 1

    # The path grows both ways from the middle of its array.
    path = np.empty(2 * count + 1, dtype=np.intp)
    path[count] = candidates[0] if found else through
    start = end = count
    while before[0, path[start]] >= 0:
        path[start - 1] = before[0, path[start]]
        start -= 1
    while before[1, path[end]] >= 0:
        path[end + 1] = before[1, path[end]]
        end += 1
    return candidates[:found], path[start : end + 1]


def _cheapest(
    costs: Floats, first: Ints, neighbours: Ints, sides: Ints, side: int, total: Floats, before: Ints
) -> None:
    """Fill in each cell's least cost from a side, and the cell before it. A cost of zero bars a cell."""
    count, size = len(costs), 0
    queue = np.empty(2 * count + 1, dtype=np.uint32)
    for cell in range(count):
        total[cell], before[cell] = _UNREACHED, -1
        if sides[cell] & side and costs[cell]:
            total[cell] = costs[cell]
            size = push(queue, count, size, total, cell)
    while size:
        cell = queue[count]
        size = pop(queue, count, size, total)
        for edge in range(first[cell], first[cell + 1]):
            neighbour = neighbours[edge]
            # Costs lie on cells, not on steps, so the first way into a cell is the cheapest.
            if costs[neighbour] and total[neighbour] == _UNREACHED:
                total[neighbour], before[neighbour] = total[cell] + costs[neighbour], cell
                size = push(queue, count, size, total, neighbour)
