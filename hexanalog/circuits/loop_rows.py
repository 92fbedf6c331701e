"""The constraints that close loops, for many positions at once.

This grows the very forest that `reduction.reduce` does, so that a row's deck leaves out the same shorts as
the exported one. It is compiled, since late in a game of Bird Cage nearly every position has a loop.
"""

from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.basics.compiled import compiled
from hexanalog.circuits.wiring import Wiring


class _Graph(NamedTuple):
    """Its edges are all of a wiring's constraints, open or closed."""

    ground: int
    ends: Ints
    edges_at: Ints
    first: Ints
    """The edges at node n are those of `edges_at` from `first[n]` up to `first[n + 1]`."""


def closing_by_row(wiring: Wiring, closed: Mask) -> Mask:
    """For each row of closed branches, those that its reduction has as `closing`."""
    constraints = np.concatenate([np.flatnonzero(wiring.is_source), np.flatnonzero(wiring.is_short)])
    ends = np.column_stack([wiring.tail[constraints], wiring.head[constraints]]).astype(np.intp)
    edges_at = np.argsort(ends.ravel(), kind="stable") // 2
    degrees = np.bincount(ends.ravel(), minlength=len(wiring.nodes))
    graph = _Graph(int(wiring.ground), ends, edges_at, np.append(0, degrees.cumsum()))

    is_left = closed.take(constraints, axis=1)
    compiled(_take_out_forests)(graph, is_left)
    closing = np.zeros(closed.shape, bool)
    closing[:, constraints] = is_left
    return closing


def _take_out_forests(graph: _Graph, is_left: Mask) -> None:
    """Each row starts with its closed edges, and is left with those that close loops."""
    node_count = len(graph.first) - 1
    queue = np.empty(node_count, np.intp)
    for row in range(len(is_left)):
        _take_out_leaves(graph, is_left[row])
        seen = np.zeros(node_count, np.bool_)
        _take_out_tree(graph, graph.ground, is_left[row], seen, queue)
        for edge in range(len(graph.ends)):
            head = graph.ends[edge, 1]
            if is_left[row, edge] and not seen[head]:
                _take_out_tree(graph, head, is_left[row], seen, queue)


def _take_out_leaves(graph: _Graph, is_left: Mask) -> None:
    degrees = np.zeros(len(graph.first) - 1, np.intp)
    for edge in range(len(graph.ends)):
        if is_left[edge]:
            degrees[graph.ends[edge, 0]] += 1
            degrees[graph.ends[edge, 1]] += 1
    for edge in range(len(graph.ends)):
        tail = graph.ends[edge, 0]
        if degrees[tail] == 1 and tail != graph.ground:
            is_left[edge] = False


def _take_out_tree(graph: _Graph, root: int, is_left: Mask, seen: Mask, queue: Ints) -> None:
    """Breadth first."""
    seen[root] = True
    queue[0] = root
    queued = 1
    done = 0
    while done < queued:
        node = queue[done]
        done += 1
        for place in range(graph.first[node], graph.first[node + 1]):
            edge = graph.edges_at[place]
            other_end = graph.ends[edge, 0] + graph.ends[edge, 1] - node
            if is_left[edge] and not seen[other_end]:
                is_left[edge] = False
                seen[other_end] = True
                queue[queued] = other_end
                queued += 1
