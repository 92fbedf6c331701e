"""Whether one 2-connected graph can be twisted into another.

A twist cuts off a piece that hangs by two nodes, and joins it again the other way round. By Whitney's
theorem, the twists of a planar graph's dual are the duals of all its other drawings.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from hexanalog.games.isomorphism import Shape, isomorphic

# How many edges a search may look at, summed over all that it tries.
_SEARCH_BUDGET = 1_000_000

Edges = list[tuple[int, int]]
"""The two ends of each edge."""


class _OverBudgetError(Exception):
    pass


class _Budget:
    def __init__(self, edges_per_try: int) -> None:
        self._edges_per_try = edges_per_try
        self._spent = 0

    def spend(self) -> None:
        if self._spent > _SEARCH_BUDGET:
            raise _OverBudgetError
        self._spent += self._edges_per_try


def same_when_redrawn(one: Edges, other: Edges, *, mark_last_edge: bool) -> bool | None:
    """None if there are too many twists to try. Marked edges must end up in the same place."""
    if len(one) != len(other) or _node_count(one) != _node_count(other):
        return False
    target = Shape.of(one, mark_last_edge=mark_last_edge)
    budget = _Budget(len(one))
    try:
        shapes = _distinct_shapes(other, mark_last_edge, budget)
        return any(isomorphic(shape, target, budget.spend) for shape in shapes)
    except _OverBudgetError:
        return None


def _node_count(edges: Edges) -> int:
    return len(set(chain.from_iterable(edges)))


def _distinct_shapes(start: Edges, mark_last_edge: bool, budget: _Budget) -> Iterator[Shape]:
    """Each shape that twists can reach, once, breadth first."""
    seen: dict[bytes, list[Shape]] = {}
    waiting: deque[Iterable[Edges]] = deque([[start]])
    while waiting:
        for edges in waiting.popleft():
            shape = Shape.of(edges, mark_last_edge=mark_last_edge)
            alike = seen.setdefault(shape.fingerprint, [])
            if not any(isomorphic(shape, known, budget.spend) for known in alike):
                yield shape
                alike.append(shape)
                waiting.append(_twists(edges, budget))


def _twists(edges: Edges, budget: _Budget) -> Iterator[Edges]:
    import networkx as nx

    graph = nx.Graph(edges)
    for first in graph:
        budget.spend()
        rest = nx.restricted_view(graph, [first], [])
        seconds = [node for node in nx.articulation_points(rest) if node > first]
        for second in seconds:
            for piece in nx.connected_components(rest.subgraph(set(rest) - {second})):
                yield _twisted(edges, piece, first, second)


def _twisted(edges: Edges, piece: set[int], first: int, second: int) -> Edges:
    """The edges of the piece that went to `first` now go to `second`, and the reverse."""
    exchange = {first: second, second: first}
    twisted = []
    for tail, head in edges:
        if tail in piece or head in piece:
            twisted.append((exchange.get(tail, tail), exchange.get(head, head)))
        else:
            twisted.append((tail, head))
    return twisted
