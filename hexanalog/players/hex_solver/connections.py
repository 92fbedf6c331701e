"""One player's virtual connections, by H-search.

The *nodes* are the player's two sides (each with the stones joined to it), other groups and the free cells.
A *full* connection joins two nodes even if the opponent moves first, and a *semi* connection does if the
player moves first. Its *carrier* is the set of free cells that it needs. Touching nodes are fully connected
with an empty carrier, and two rules give the rest:

- AND. Full connections x–z and z–y, whose carriers miss each other and the ends, connect x and y: fully if z
  is a group, and as a semi connection that also needs z if z is a free cell.
- OR. Semi connections x–y whose carriers have no cell common to all make a full connection on their union.

The rules are sound but not complete, so the limits here can cost time and never an answer.
"""

from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.players.hex_solver.bitboards import NO_CELLS, ONE, Cells, CellSets, first_of, only, size_of

MAX_FULLS = 8
MAX_SEMIS = 16
SIDES = 2
NO_CARRIER = ~NO_CELLS


class Connections(NamedTuple):
    """Room for one H-search. Nodes 0 and 1 are the sides, then come the groups, and then the free cells."""

    cell: CellSets  # by node: its own cell if it is free, and otherwise none
    touching: CellSets  # by node: the free cells next to it
    fulls: CellSets  # by pair of nodes, in either order
    full_count: Ints
    combined_count: Ints  # how many of a pair's full connections the AND rule has taken up
    semis: CellSets  # by pair of nodes, the lesser first; smallest carrier first
    semi_count: Ints
    queue: Ints  # a pair of nodes for each full connection, in the order found


def room_for(cells: int) -> Connections:
    nodes = cells + SIDES
    return Connections(
        cell=np.zeros(nodes, np.uint64),
        touching=np.zeros(nodes, np.uint64),
        fulls=np.zeros((nodes, nodes, MAX_FULLS), np.uint64),
        full_count=np.zeros((nodes, nodes), np.uint8),
        combined_count=np.zeros((nodes, nodes), np.uint8),
        semis=np.zeros((nodes, nodes, MAX_SEMIS), np.uint64),
        semi_count=np.zeros((nodes, nodes), np.uint8),
        queue=np.zeros((nodes * nodes * MAX_FULLS // 2, 2), np.int64),
    )


def find_nodes(own: Cells, free: Cells, sides: CellSets, neighbours: CellSets, found: Connections) -> int:
    """List the nodes and return their number, or 0 if the sides are already joined."""
    nodes = 0
    while nodes < SIDES or own:
        reached = sides[nodes] if nodes < SIDES else only(first_of(own))
        while reached & own:
            stone = first_of(reached & own)
            if nodes == 0 and only(stone) & sides[1]:
                return 0
            own ^= only(stone)
            reached |= neighbours[stone]
        found.cell[nodes], found.touching[nodes] = NO_CELLS, reached & free
        nodes += 1
    rest = free
    while rest:
        cell = first_of(rest)
        rest &= rest - ONE
        found.cell[nodes], found.touching[nodes] = only(cell), neighbours[cell] & free
        nodes += 1
    return nodes


def connect(found: Connections, nodes: int, moves_first: bool) -> Cells:
    """Apply the rules until they show a win, and return its carrier; or else `NO_CARRIER`."""
    cell, touching, fulls, full_count, combined_count, semis, semi_count, queue = found
    queued = 0
    for x in range(nodes):
        for y in range(x, nodes):
            touch = 1 if touching[x] & cell[y] else 0
            full_count[x, y] = full_count[y, x] = touch
            combined_count[x, y] = combined_count[y, x] = semi_count[x, y] = 0
            if touch:
                fulls[x, y, 0] = fulls[y, x, 0] = NO_CELLS
                queue[queued, 0], queue[queued, 1] = x, y
                queued += 1
    taken = 0
    while taken < queued:
        x, z = queue[taken, 0], queue[taken, 1]
        taken += 1
        first = fulls[x, z, combined_count[x, z]]
        combined_count[x, z] += 1
        combined_count[z, x] += 1
        if first == NO_CARRIER:
            continue
        for _ in range(2):  # either end may be the midpoint z
            x, z = z, x
            if z < SIDES:  # connections through a side are many, and seldom help
                continue
            for y in range(nodes):
                if not combined_count[z, y] or y == x or first & cell[y]:
                    continue
                low, high = min(x, y), max(x, y)
                for index in range(combined_count[z, y]):
                    second = fulls[z, y, index]
                    if second & (first | cell[x]) or second == NO_CARRIER:
                        continue
                    carrier: Cells = first | second | cell[z]
                    if _holds_subset(fulls, full_count, low, high, carrier):
                        continue
                    if cell[z]:
                        if moves_first and high < SIDES:
                            return carrier
                        if _holds_subset(semis, semi_count, low, high, carrier):
                            continue
                        _add_semi(semis, semi_count, low, high, carrier)
                        carrier = _or_rule(semis, semi_count, low, high, carrier)
                        if carrier == NO_CARRIER or _holds_subset(fulls, full_count, low, high, carrier):
                            continue
                    if high < SIDES:
                        return carrier
                    if full_count[low, high] < MAX_FULLS:
                        _add_full(fulls, full_count, low, high, carrier)
                        queue[queued, 0], queue[queued, 1] = low, high
                        queued += 1
    return NO_CARRIER


def _holds_subset(carriers: CellSets, counts: Ints, x: int, y: int, carrier: Cells) -> bool:
    held = False
    for index in range(counts[x, y]):
        held |= not carriers[x, y, index] & ~carrier
    return held


def _add_full(fulls: CellSets, counts: Ints, x: int, y: int, carrier: Cells) -> None:
    count = counts[x, y]
    for index in range(count):
        if not carrier & ~fulls[x, y, index]:  # superseded, but the queue counts on its place
            fulls[x, y, index] = fulls[y, x, index] = NO_CARRIER
    fulls[x, y, count] = fulls[y, x, count] = carrier
    counts[x, y] = counts[y, x] = count + 1


def _add_semi(semis: CellSets, counts: Ints, x: int, y: int, carrier: Cells) -> None:
    """Insert a carrier by size, dropping those that contain it and, for want of room, the largest."""
    kept = 0
    for index in range(counts[x, y]):
        if carrier & ~semis[x, y, index]:
            semis[x, y, kept] = semis[x, y, index]
            kept += 1
    place = min(kept, MAX_SEMIS - 1)
    counts[x, y] = place + 1
    while place and size_of(semis[x, y, place - 1]) > size_of(carrier):
        semis[x, y, place] = semis[x, y, place - 1]
        place -= 1
    semis[x, y, place] = carrier


def _or_rule(semis: CellSets, counts: Ints, x: int, y: int, newest: Cells) -> Cells:
    """A small full connection that uses the newest semi connection, or `NO_CARRIER`."""
    common = newest
    for index in range(counts[x, y]):
        common &= semis[x, y, index]
    best = NO_CARRIER
    for start in range(0 if common else counts[x, y]):
        common, union = newest & semis[x, y, start], newest | semis[x, y, start]
        for index in range(counts[x, y]):
            if common & ~semis[x, y, index]:
                common &= semis[x, y, index]
                union |= semis[x, y, index]
        if size_of(union) < size_of(best):
            best = union
    return best


def must_play(found: Connections, free: Cells) -> tuple[Cells, Cells]:
    """The cells that break every semi connection between the sides, and the cells that show it."""
    common, union = free, NO_CELLS
    for index in range(found.semi_count[0, 1]):
        if common & ~found.semis[0, 1, index]:
            common &= found.semis[0, 1, index]
            union |= found.semis[0, 1, index]
    return common, union
