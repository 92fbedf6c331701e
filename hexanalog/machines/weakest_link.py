"""Nash's minimax rule on a graph of cells.

Each cell has a height: OWN for the mover's stones, BLOCKED for the opponent's. The *level* is the least
possible greatest height on a path between two sides. Of the paths that stay at or under it, the best
have the fewest cells at it, and those cells are the candidates.

Only lists or arrays of numbers and a heap are used, so that the same source can be compiled. The
neighbours of cell c are `neighbours[first[c] : first[c + 1]]`.
"""

import math
from collections.abc import Sequence
from heapq import heappop, heappush

OWN = -math.inf
BLOCKED = math.inf
_UNREACHED = 1 << 61


def saddle_cell(
    heights: Sequence[float],
    first: Sequence[int],
    neighbours: Sequence[int],
    start: Sequence[int],
    goal: Sequence[int],
) -> int:
    """A cell at the level, or -1 if the stones join the sides. Water rises into its shore's lowest cell."""
    is_goal = [False] * len(heights)
    for cell in goal:
        is_goal[cell] = True
    wet = [False] * len(heights)
    shore = [(heights[start[0]], start[0])]
    for cell in start:
        heappush(shore, (heights[cell], cell))
        wet[cell] = True
    level, saddle = OWN, -1
    while True:
        height, cell = heappop(shore)
        if height > level:
            level, saddle = height, cell
        if is_goal[cell]:
            return saddle
        for neighbour in neighbours[first[cell] : first[cell + 1]]:
            if not wet[neighbour]:
                wet[neighbour] = True
                heappush(shore, (heights[neighbour], neighbour))


def best_paths(
    heights: Sequence[float],
    first: Sequence[int],
    neighbours: Sequence[int],
    start: Sequence[int],
    goal: Sequence[int],
    level: float,
    tolerance: float,
) -> tuple[list[int], list[int]]:
    """The candidates in order, and a best path through the first. At level OWN: a winning chain."""
    # One cell at the level outweighs any number of lower ones, which only make the path short.
    heavy = 4 * len(heights) + 4
    costs = [0] * len(heights)
    for cell, height in enumerate(heights):
        if height == OWN:
            costs[cell] = 1
        elif height <= level + tolerance:
            costs[cell] = heavy if height >= level - tolerance else 2
    from_start, towards_start = _cheapest(costs, first, neighbours, start)
    from_goal, towards_goal = _cheapest(costs, first, neighbours, goal)

    cheapest, through = min([(from_start[cell], cell) for cell in goal])
    fewest = cheapest // heavy
    candidates = [
        cell
        for cell, cost in enumerate(costs)
        if cost == heavy and from_start[cell] // heavy + from_goal[cell] // heavy - 1 == fewest
    ]
    path = [candidates[0] if candidates else through]
    while towards_start[path[-1]] >= 0:
        path.append(towards_start[path[-1]])
    path.reverse()
    while towards_goal[path[-1]] >= 0:
        path.append(towards_goal[path[-1]])
    return candidates, path


def _cheapest(
    costs: Sequence[int], first: Sequence[int], neighbours: Sequence[int], side: Sequence[int]
) -> tuple[list[int], list[int]]:
    """Each cell's least total cost from a side, and the cell before it. A cost of zero bars a cell."""
    total = [_UNREACHED] * len(costs)
    before = [-1] * len(costs)
    queue = sorted([(costs[cell], cell) for cell in side if costs[cell]])
    for cost, cell in queue:
        total[cell] = cost
    while queue:
        cost, cell = heappop(queue)
        for neighbour in neighbours[first[cell] : first[cell + 1]]:
            # Costs lie on cells, not on steps, so the first way into a cell is the cheapest.
            if costs[neighbour] and total[neighbour] == _UNREACHED:
                total[neighbour] = cost + costs[neighbour]
                before[neighbour] = cell
                heappush(queue, (total[neighbour], neighbour))
    return total, before
