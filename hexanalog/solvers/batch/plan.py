"""The order of elimination for a wiring, found once for all its positions.

The kernel's table has a row for each unknown's conductance to the known nodes, then one for the current fed
into it (which ends as its voltage), then one row of zeros, then one for each pair that elimination couples.
"""

from functools import lru_cache
from heapq import heapify, heappop, heappush
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import Wiring


class Plan(NamedTuple):
    row_count: int
    stamps: Ints  # branch, row, and 0 for a conductance or ±1 for the current that sources push through it
    # When unknown k is eliminated, it is coupled to the unknowns later[first[k] : first[k + 1]].
    # Entry i of `later` has the i-th of the pairs' rows.
    first: Ints
    later: Ints
    fills: Ints  # for each unknown, and each two that it is coupled to, the row that couples those two
    voltage_rows: Ints  # for each node


class _Rows:
    """Where everything lies in the kernel's table. Unknowns are numbered in the order of elimination."""

    def __init__(self, eliminated: dict[int, set[int]]) -> None:
        self.unknown = {root: number for number, root in enumerate(eliminated)}
        self.later = [sorted(self.unknown[root] for root in others) for others in eliminated.values()]
        self.pairs = [(unknown, other) for unknown, others in enumerate(self.later) for other in others]
        self._row_of_zeros = 2 * len(eliminated)
        self.pair_row = {pair: row for row, pair in enumerate(self.pairs, start=self._row_of_zeros + 1)}
        self.count = self._row_of_zeros + 1 + len(self.pairs)

    def voltage_row(self, root: int) -> int:
        """For an unknown, this row starts as the current fed into it."""
        if root not in self.unknown:
            return self._row_of_zeros
        return len(self.unknown) + self.unknown[root]

    def stamps(self, branch: int, tail: int, head: int) -> list[tuple[int, int, int]]:
        """For a branch between these two roots, of which at least one is unknown."""
        ends = sorted(self.unknown[root] for root in (tail, head) if root in self.unknown)
        # With one unknown end, it conducts to the known nodes, and that row has the unknown's own number.
        conductance_row = self.pair_row[ends[0], ends[1]] if len(ends) == 2 else ends[0]
        stamps = [(branch, conductance_row, 0)]
        for root, sign in ((tail, 1), (head, -1)):
            if root in self.unknown:
                stamps.append((branch, self.voltage_row(root), sign))
        return stamps


@lru_cache(maxsize=8)
def plan_for(wiring: Wiring) -> Plan:
    # Only sources merge nodes here. A short may be open in some positions, so it counts as a conductance.
    sources = wiring.is_source
    root = Circuit(wiring, sources, np.ones(len(sources))).reduction.root
    branches = np.flatnonzero(~sources & (root[wiring.tail] != root[wiring.head]))
    tails = root[wiring.tail[branches]].tolist()
    heads = root[wiring.head[branches]].tolist()
    unknown_roots = set(root.tolist()) - {wiring.ground}
    rows = _Rows(_minimum_degree(_coupled(unknown_roots, tails, heads)))

    stamps = []
    for branch, tail, head in zip(branches.tolist(), tails, heads, strict=True):
        stamps += rows.stamps(branch, tail, head)
    fills = [rows.pair_row[pair] for others in rows.later for pair in combinations(others, 2)]
    voltage_rows = [rows.voltage_row(node) for node in root.tolist()]
    return Plan(
        row_count=rows.count,
        stamps=np.array(stamps, dtype=np.int64).reshape(-1, 3),
        first=np.cumsum([0, *map(len, rows.later)], dtype=np.uint32),
        later=np.array([other for _, other in rows.pairs], dtype=np.uint32),
        fills=np.array(fills, dtype=np.uint32),
        voltage_rows=np.array(voltage_rows, dtype=np.uint32),
    )


def _coupled(nodes: set[int], tails: list[int], heads: list[int]) -> dict[int, set[int]]:
    """For each of these nodes, those of them that a branch joins it to."""
    coupled: dict[int, set[int]] = {node: set() for node in nodes}
    for tail, head in zip(tails, heads, strict=True):
        if tail in nodes and head in nodes:
            coupled[tail].add(head)
            coupled[head].add(tail)
    return coupled


def _minimum_degree(coupled: dict[int, set[int]]) -> dict[int, set[int]]:
    """Each node in the order of elimination, with the nodes that it is coupled to by then."""
    queue = [(len(others), node) for node, others in coupled.items()]
    heapify(queue)
    eliminated = {}
    while queue:
        degree, node = heappop(queue)
        is_outdated = node not in coupled or degree != len(coupled[node])
        if is_outdated:
            continue
        others = coupled.pop(node)
        eliminated[node] = others
        for other in others:
            coupled[other] = (coupled[other] | others) - {node, other}
            heappush(queue, (len(coupled[other]), other))
    return eliminated
