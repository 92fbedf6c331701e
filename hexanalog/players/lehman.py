"""The switching game, solved by Lehman's theorem (1964). Written to be compiled.

Short wins even moving second just when some set of nodes that holds both terminals has two edge-disjoint
spanning trees. So pack as many links as possible into two forests, and then try to add extra links between
the terminals. If none fits, Short wins. If two fit, Cut wins. If just one does, whoever moves first wins.

The packing is Lee and Streinu's pebble game. Each node has two slots, and a packed link fills a slot at one
of its ends. A link fits if, after turning packed links round, its two ends have three empty slots.
"""

from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.basics.compiled import compiled
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame

_EMPTY = -1
_FORESTS = 2
_SLOTS_TO_FIT = 3


class _Graph(NamedTuple):
    tails: Ints
    heads: Ints
    alpha: int
    beta: int


class _Packing(NamedTuple):
    """Each array has a row for each node."""

    group: Ints  # a union-find forest, in which the two ends of a solid link are one node
    slots: Ints  # the far end of each packed link that the node holds
    came_from: Ints  # this and `queue` serve the search for an empty slot
    queue: Ints


def short_wins(game: SwitchingGame, boards: Ints, short_to_play: bool) -> Mask:
    """For each board, finished or not."""
    alpha, beta = game.terminal_nodes
    tails, heads = np.array(game.ends, np.int64)
    graph = _Graph(tails, heads, int(alpha), int(beta))
    node_count = len(game.node_names)
    packing = _Packing(
        group=np.empty(node_count, np.int64),
        slots=np.empty((node_count, _FORESTS), np.int64),
        came_from=np.full(node_count, _EMPTY),
        queue=np.empty(node_count, np.int64),
    )
    extra_links = np.zeros(len(boards), np.int8)
    count = compiled(_count_extra_links, allocates=False)
    count(np.array(boards, np.int8), graph, game.state_of("short"), packing, extra_links)
    return extra_links <= (1 if short_to_play else 0)


def _count_extra_links(boards: Ints, graph: _Graph, solid: int, packing: _Packing, counts: Ints) -> None:
    """For each board, how many more links fit between the terminals, up to two."""
    for index, board in enumerate(boards):
        _merge_solid_links(board, graph, solid, packing.group)
        packing.slots.fill(_EMPTY)
        for link in range(len(board)):
            if board[link] == FREE:
                _pack(packing, graph.tails[link], graph.heads[link])
        for _ in range(_FORESTS):
            if _pack(packing, graph.alpha, graph.beta):
                counts[index] += 1


def _merge_solid_links(board: Ints, graph: _Graph, solid: int, group: Ints) -> None:
    for node in range(len(group)):
        group[node] = node
    for link in range(len(board)):
        if board[link] == solid:
            group[_root(group, graph.tails[link])] = _root(group, graph.heads[link])


def _root(group: Ints, node: int) -> int:
    while group[node] != node:
        group[node] = group[group[node]]
        node = group[node]
    return node


def _pack(packing: _Packing, tail: int, head: int) -> bool:
    """Pack a link between two nodes, and say whether it fitted."""
    slots = packing.slots
    one = _root(packing.group, tail)
    other = _root(packing.group, head)
    if one == other:
        return False
    while _empty_slots(slots, one) + _empty_slots(slots, other) < _SLOTS_TO_FIT:
        if not _make_room(packing, one, other):
            return False
    slots[one, _slot_with(slots, one, _EMPTY)] = other
    return True


def _make_room(packing: _Packing, one: int, other: int) -> bool:
    """Follow packed links, breadth first, to another node with an empty slot, and turn that path round."""
    _, slots, came_from, queue = packing
    queue[0] = one
    queue[1] = other
    came_from[one] = one
    came_from[other] = other
    queued = 2
    done = 0
    found = _EMPTY
    while done < queued and found == _EMPTY:
        node = queue[done]
        for slot in range(_FORESTS):
            near = slots[node, slot]
            if near != _EMPTY and came_from[near] == _EMPTY:
                came_from[near] = node
                queue[queued] = near
                queued += 1
                if _empty_slots(slots, near):
                    found = near
        done += 1

    if found != _EMPTY:
        _turn_path_round(slots, came_from, found)
    for index in range(queued):
        came_from[queue[index]] = _EMPTY
    return found != _EMPTY


def _turn_path_round(slots: Ints, came_from: Ints, node: int) -> None:
    """Each link on the way to this node moves to its other end, which empties a slot at the start."""
    while came_from[node] != node:
        before = came_from[node]
        slots[node, _slot_with(slots, node, _EMPTY)] = before
        slots[before, _slot_with(slots, before, node)] = _EMPTY
        node = before


def _empty_slots(slots: Ints, node: int) -> int:
    return int(slots[node, 0] == _EMPTY) + int(slots[node, 1] == _EMPTY)


def _slot_with(slots: Ints, node: int, content: int) -> int:
    """One of the node's two slots must have it."""
    return 0 if slots[node, 0] == content else 1
