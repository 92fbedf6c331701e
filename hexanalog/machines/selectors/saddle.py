"""Nash's minimax rule on a graph of cells. The same source runs plain and compiled.

Each cell has a height: OWN for the mover's stones, BLOCKED for the opponent's. The *level* is the least
possible greatest height on a path between two sides. Of the paths that stay at or under it, the best
have the fewest cells at it, and those cells are the candidates.
"""

import math
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.machines.selectors.base import Marking
from hexanalog.machines.selectors.heap import pop, push

OWN = -math.inf
BLOCKED = math.inf
START = 1
GOAL = 2
_UNREACHED = 2.0**61


class CellGraph(NamedTuple):
    """The neighbours of cell c are `neighbours[first[c] : first[c + 1]]`."""

    first: Ints
    neighbours: Ints
    sides: Ints
    """A row for each player, which marks the cells on the first side START, and those on the second GOAL."""


class Flood(NamedTuple):
    """Room for `saddle_cell` to work in, which a batch makes only once."""

    unvisited: Floats
    """Each cell's height until the water has come to it, and then BLOCKED."""
    under_water: Ints
    """A stack of the cells whose neighbours are still to be visited."""
    shore: Ints
    """A heap of the cells that the water touches and doesn't cover yet."""


def room_to_flood(cells: int) -> Flood:
    return Flood(np.empty(cells), np.empty(cells + 1, dtype=np.uint32), np.empty(cells + 1, dtype=np.uint32))


def select_weakest_links(work: Marking, graph: CellGraph) -> None:
    """Mark each board's candidates. The best paths are needed only if several cells are at the level."""
    signals, boards, movers, tolerances, candidates, decisive = work
    count = boards.shape[1]
    heights = np.empty(count)
    room = room_to_flood(count)
    for index in range(len(boards)):
        mover = movers[index]
        fill_heights(heights, signals[index], boards[index], mover)
        saddle = saddle_cell(heights, graph, mover, room)
        decisive[index] = saddle
        if saddle < 0:
            continue
        level = heights[saddle]
        if np.count_nonzero(np.abs(heights - level) <= tolerances[index]) == 1:
            candidates[index, saddle] = True
        else:
            tied, _ = best_paths(heights, graph, mover, level, tolerances[index])
            for cell in tied:
                candidates[index, cell] = True


def fill_heights(heights: Floats, volts: Floats, board: Ints, mover: int) -> None:
    """The first player wants low voltages, and the second high ones."""
    sign = 1 - 2 * mover
    for cell in range(len(board)):
        stone = OWN if board[cell] == mover + 1 else BLOCKED
        height = sign * volts[cell]
        heights[cell] = stone if board[cell] else height


def saddle_cell(heights: Floats, graph: CellGraph, mover: int, room: Flood) -> int:
    """A cell at the level, or -1 if either player has won. This is Prim's search for a bottleneck path.

    Water rises from the first side. It runs at once into cells under its level, which wait on a stack. Higher
    cells on its shore wait in a heap, and when the stack is empty it rises to the lowest of those.
    """
    first, neighbours, _ = graph
    sides = graph.sides[mover]
    unvisited, under_water, shore = room
    level = OWN
    saddle = -1
    stacked = 0
    on_shore = 0
    for cell in range(len(heights)):
        unvisited[cell] = heights[cell]
    for cell in range(len(heights)):
        if sides[cell] & START and heights[cell] < BLOCKED:
            unvisited[cell] = BLOCKED
            on_shore = push(shore, on_shore, heights, cell)

    while stacked or on_shore:
        if stacked:
            stacked -= 1
            cell = under_water[stacked]
        else:
            cell = shore[0]
            on_shore = pop(shore, on_shore, heights)
            if heights[cell] > level:
                level = heights[cell]
                saddle = cell
        if sides[cell] & GOAL:
            return saddle
        for edge in range(first[cell], first[cell + 1]):
            neighbour = neighbours[edge]
            height = unvisited[neighbour]
            unvisited[neighbour] = BLOCKED
            # It is always written and only sometimes counted, since a processor can't guess which.
            under_water[stacked] = neighbour
            stacked += height <= level
            if level < height < BLOCKED:
                on_shore = push(shore, on_shore, heights, neighbour)
    return -1


class _Routes(NamedTuple):
    """The cheapest routes from one side."""

    total: Floats
    """To each cell, with its own cost."""
    before: Ints
    """The cell before each, or -1 on the side."""


def best_paths(
    heights: Floats, graph: CellGraph, mover: int, level: float, tolerance: float
) -> tuple[Ints, Ints]:
    """The candidates in order, and a best path through the first. At level OWN: a winning chain.

    Dijkstra's search runs from both sides. A cell is on a best path if its two routes together cross no more
    cells at the level than the best path does.
    """
    count = len(heights)
    # One cell at the level outweighs any number of lower ones, which only make the path short.
    heavy = 4.0 * count + 4
    costs = _costs(heights, level, tolerance, heavy)
    from_start = _cheapest_routes(costs, graph, mover, START)
    from_goal = _cheapest_routes(costs, graph, mover, GOAL)

    best_end = -1  # the cell on the second side at which the cheapest path ends
    for cell in range(count):
        is_cheaper = best_end < 0 or from_start.total[cell] < from_start.total[best_end]
        if graph.sides[mover, cell] & GOAL and is_cheaper:
            best_end = cell
    # Dividing a route's cost by `heavy` counts its cells at the level.
    fewest = from_start.total[best_end] // heavy
    crossed = from_start.total // heavy + from_goal.total // heavy - 1  # both routes count the cell itself
    candidates = np.flatnonzero((costs == heavy) & (crossed == fewest))
    through = candidates[0] if len(candidates) else best_end
    return candidates, _path_through(through, from_start.before, from_goal.before)


def _costs(heights: Floats, level: float, tolerance: float, heavy: float) -> Floats:
    """What each cell adds to a path: 1 for an own stone, 2 under the level, and `heavy` at the level.

    So a path uses stones where it can. A cell that no path may use has 0.
    """
    costs = np.zeros(len(heights))
    for cell in range(len(heights)):
        if heights[cell] == OWN:
            costs[cell] = 1
        elif heights[cell] <= level + tolerance:
            costs[cell] = heavy if heights[cell] >= level - tolerance else 2
    return costs


def _cheapest_routes(costs: Floats, graph: CellGraph, mover: int, side: int) -> _Routes:
    count = len(costs)
    total = np.full(count, _UNREACHED)
    before = np.full(count, -1, dtype=np.intp)
    heap = np.empty(count + 1, dtype=np.uint32)
    size = 0
    for cell in range(count):
        if graph.sides[mover, cell] & side and costs[cell]:
            total[cell] = costs[cell]
            size = push(heap, size, total, cell)
    while size:
        cell = heap[0]
        size = pop(heap, size, total)
        for edge in range(graph.first[cell], graph.first[cell + 1]):
            neighbour = graph.neighbours[edge]
            # Costs lie on cells, not on steps, so the first way into a cell is the cheapest.
            if costs[neighbour] and total[neighbour] == _UNREACHED:
                total[neighbour] = total[cell] + costs[neighbour]
                before[neighbour] = cell
                size = push(heap, size, total, neighbour)
    return _Routes(total, before)


def _path_through(cell: int, towards_start: Ints, towards_goal: Ints) -> Ints:
    """The path from side to side through this cell, given each cell's next step towards either side."""
    # The cell goes in the middle of the array, and the path grows both ways.
    start = end = len(towards_start)
    path = np.empty(2 * start + 1, dtype=np.intp)
    path[start] = cell
    while towards_start[path[start]] >= 0:
        path[start - 1] = towards_start[path[start]]
        start -= 1
    while towards_goal[path[end]] >= 0:
        path[end + 1] = towards_goal[path[end]]
        end += 1
    return path[start : end + 1]
