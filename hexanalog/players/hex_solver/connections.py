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
from hexanalog.players.hex_solver.bitboards import (
    NO_CELLS,
    Cells,
    CellSets,
    first_of,
    is_subset,
    only,
    size_of,
    without_first,
)

MAX_FULLS = 8
MAX_SEMIS = 16
SIDES = 2
NO_CARRIER = ~NO_CELLS  # stands for no connection. It has every bit, so any real carrier is smaller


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
    pairs = (nodes, nodes)
    most_fulls = nodes * nodes * MAX_FULLS // 2
    return Connections(
        cell=np.zeros(nodes, np.uint64),
        touching=np.zeros(nodes, np.uint64),
        fulls=np.zeros((*pairs, MAX_FULLS), np.uint64),
        full_count=np.zeros(pairs, np.uint8),
        combined_count=np.zeros(pairs, np.uint8),
        semis=np.zeros((*pairs, MAX_SEMIS), np.uint64),
        semi_count=np.zeros(pairs, np.uint8),
        queue=np.zeros((most_fulls, 2), np.int64),
    )


def find_nodes(own: Cells, free: Cells, sides: CellSets, neighbours: CellSets, found: Connections) -> int:
    """List the nodes and return their number, or 0 if the sides are already joined."""
    nodes = 0
    ungrouped = own
    while nodes < SIDES or ungrouped:
        # Flood through the stones from a side, or else from the first stone that is in no group yet.
        reached = sides[nodes] if nodes < SIDES else only(first_of(ungrouped))
        while reached & ungrouped:
            stone = first_of(reached & ungrouped)
            if nodes == 0 and only(stone) & sides[1]:
                return 0
            ungrouped ^= only(stone)
            reached |= neighbours[stone]
        found.cell[nodes] = NO_CELLS
        found.touching[nodes] = reached & free
        nodes += 1

    unlisted = free
    while unlisted:
        cell = first_of(unlisted)
        unlisted = without_first(unlisted)
        found.cell[nodes] = only(cell)
        found.touching[nodes] = neighbours[cell] & free
        nodes += 1
    return nodes


def connect(found: Connections, nodes: int, moves_first: bool) -> Cells:
    """Apply the rules until they show a win, and return its carrier; or else `NO_CARRIER`."""
    queued = _connect_touching(found, nodes)
    taken = 0
    while taken < queued:
        x = found.queue[taken, 0]
        z = found.queue[taken, 1]
        taken += 1
        # A pair is queued once for each of its full connections, so this entry is for the next of them.
        first = found.fulls[x, z, found.combined_count[x, z]]
        found.combined_count[x, z] += 1
        found.combined_count[z, x] += 1
        if first == NO_CARRIER:  # a smaller one has superseded it
            continue
        for _ in range(2):  # either end may be the midpoint z
            x, z = z, x
            if z < SIDES:  # connections through a side are many, and seldom help
                continue
            win, queued = _and_rule(found, nodes, moves_first, x, z, first, queued)
            if win != NO_CARRIER:
                return win
    return NO_CARRIER


def must_play(found: Connections, free: Cells) -> tuple[Cells, Cells]:
    """The cells that lie in every semi connection between the sides, of which the opponent must take one.

    The second result is the union of the carriers that were needed to rule the other cells out.
    """
    return _intersect_semis(found.semis, found.semi_count, 0, 1, free, NO_CELLS)


def _connect_touching(found: Connections, nodes: int) -> int:
    """Start afresh, with a full connection between each two nodes that touch. Returns the queue's length."""
    queued = 0
    for x in range(nodes):
        for y in range(x, nodes):
            found.full_count[x, y] = found.full_count[y, x] = 0
            found.combined_count[x, y] = found.combined_count[y, x] = 0
            found.semi_count[x, y] = 0
            if found.touching[x] & found.cell[y]:
                _add_full(found.fulls, found.full_count, x, y, NO_CELLS)
                queued = _enqueue(found.queue, queued, x, y)
    return queued


def _and_rule(
    found: Connections, nodes: int, moves_first: bool, x: int, z: int, first: Cells, queued: int
) -> tuple[Cells, int]:
    """Combine the full connection x–z, whose carrier is `first`, with each z–y that was taken up before.

    Returns a win's carrier or `NO_CARRIER`, and the queue's new length.
    """
    cell = found.cell
    for y in range(nodes):
        if not found.combined_count[z, y] or y == x or first & cell[y]:
            continue
        low = min(x, y)
        high = max(x, y)
        joins_sides = high < SIDES
        # Through a free cell the connection is only semi. That is enough to win for whoever moves first.
        is_semi = bool(cell[z]) and not (joins_sides and moves_first)
        for index in range(found.combined_count[z, y]):
            second = found.fulls[z, y, index]
            # The carriers must miss each other and the ends. `first` was tested against y above.
            if second & (first | cell[x]) or second == NO_CARRIER:
                continue
            full = _new_full(found, low, high, first | second | cell[z], is_semi)
            if full == NO_CARRIER:
                continue
            if joins_sides:
                return full, queued
            if found.full_count[low, high] < MAX_FULLS:
                _add_full(found.fulls, found.full_count, low, high, full)
                queued = _enqueue(found.queue, queued, low, high)
    return NO_CARRIER, queued


def _new_full(found: Connections, x: int, y: int, carrier: Cells, is_semi: bool) -> Cells:
    """The full connection that this one is, or completes by the OR rule. `NO_CARRIER` if that is no news.

    A new semi connection is kept on the way.
    """
    if _holds_subset(found.fulls, found.full_count, x, y, carrier):
        return NO_CARRIER
    if not is_semi:
        return carrier
    if _holds_subset(found.semis, found.semi_count, x, y, carrier):
        return NO_CARRIER
    _add_semi(found.semis, found.semi_count, x, y, carrier)
    full = _or_rule(found.semis, found.semi_count, x, y, carrier)
    if full == NO_CARRIER or _holds_subset(found.fulls, found.full_count, x, y, full):
        return NO_CARRIER
    return full


def _or_rule(semis: CellSets, counts: Ints, x: int, y: int, newest: Cells) -> Cells:
    """A small full connection that uses the newest semi connection, or `NO_CARRIER`."""
    in_all = newest
    for index in range(counts[x, y]):
        in_all &= semis[x, y, index]

    best = NO_CARRIER
    if not in_all:
        for index in range(counts[x, y]):
            partner = semis[x, y, index]
            _, union = _intersect_semis(semis, counts, x, y, newest & partner, newest | partner)
            if size_of(union) < size_of(best):
                best = union
    return best


def _intersect_semis(
    semis: CellSets, counts: Ints, x: int, y: int, common: Cells, union: Cells
) -> tuple[Cells, Cells]:
    """Narrow `common` by each semi connection x–y, and add to `union` those that did narrow it."""
    for index in range(counts[x, y]):
        if not is_subset(common, semis[x, y, index]):
            common &= semis[x, y, index]
            union |= semis[x, y, index]
    return common, union


def _holds_subset(carriers: CellSets, counts: Ints, x: int, y: int, carrier: Cells) -> bool:
    """Whether a known connection x–y needs no more than this carrier."""
    held = False
    for index in range(counts[x, y]):
        held |= is_subset(carriers[x, y, index], carrier)
    return held


def _add_full(fulls: CellSets, counts: Ints, x: int, y: int, carrier: Cells) -> None:
    count = counts[x, y]
    for index in range(count):
        if is_subset(carrier, fulls[x, y, index]):  # superseded, but the queue counts on its place
            fulls[x, y, index] = fulls[y, x, index] = NO_CARRIER
    fulls[x, y, count] = fulls[y, x, count] = carrier
    counts[x, y] = counts[y, x] = count + 1


def _add_semi(semis: CellSets, counts: Ints, x: int, y: int, carrier: Cells) -> None:
    """Insert a carrier by size, dropping those that contain it and, for want of room, the largest."""
    kept = 0
    for index in range(counts[x, y]):
        if not is_subset(carrier, semis[x, y, index]):
            semis[x, y, kept] = semis[x, y, index]
            kept += 1
    place = min(kept, MAX_SEMIS - 1)
    counts[x, y] = place + 1
    while place and size_of(semis[x, y, place - 1]) > size_of(carrier):
        semis[x, y, place] = semis[x, y, place - 1]
        place -= 1
    semis[x, y, place] = carrier


def _enqueue(queue: Ints, queued: int, x: int, y: int) -> int:
    """Returns the queue's new length."""
    queue[queued, 0] = x
    queue[queued, 1] = y
    return queued + 1
