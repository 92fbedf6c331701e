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
    first: Ints  # unknown k is coupled to later[first[k] : first[k + 1]], in the pair rows of those numbers
    later: Ints
    fills: Ints  # for each two of those in turn, the row that couples them
    voltage_rows: Ints  # for each node


@lru_cache(maxsize=8)
def plan_for(wiring: Wiring) -> Plan:
    sources = wiring.is_source
    root = Circuit(wiring, sources, np.ones(len(sources))).reduction.root
    branches = np.flatnonzero(~sources & (root[wiring.tail] != root[wiring.head]))
    ends = list(zip(root[wiring.tail[branches]].tolist(), root[wiring.head[branches]].tolist(), strict=True))
    coupled: dict[int, set[int]] = {node: set() for node in set(root.tolist()) - {wiring.ground}}
    for tail, head in ends:
        if tail in coupled and head in coupled:
            coupled[tail].add(head)
            coupled[head].add(tail)

    eliminated = _minimum_degree(coupled)
    count = len(eliminated)
    number = {node: index for index, node in enumerate(eliminated)}
    later = [sorted(number[other] for other in others) for others in eliminated.values()]
    pairs = [(index, other) for index, others in enumerate(later) for other in others]
    pair_row = {pair: 2 * count + 1 + index for index, pair in enumerate(pairs)}

    stamps = []
    for branch, (tail, head) in zip(branches.tolist(), ends, strict=True):
        unknowns = [(number[node], sign) for node, sign in ((tail, 1), (head, -1)) if node in number]
        places = sorted(unknown for unknown, _ in unknowns)
        stamps.append((branch, pair_row[places[0], places[1]] if len(places) == 2 else places[0], 0))
        stamps += [(branch, count + unknown, sign) for unknown, sign in unknowns]
    return Plan(
        row_count=2 * count + 1 + len(pairs),
        stamps=np.array(stamps, dtype=np.int64).reshape(-1, 3),
        first=np.cumsum([0, *map(len, later)], dtype=np.uint32),
        later=np.array([other for _, other in pairs], dtype=np.uint32),
        fills=np.array([pair_row[pair] for others in later for pair in combinations(others, 2)], np.uint32),
        voltage_rows=np.array([count + number.get(node, count) for node in root.tolist()], dtype=np.uint32),
    )


def _minimum_degree(coupled: dict[int, set[int]]) -> dict[int, set[int]]:
    """Each node in the order of elimination, with the nodes that it is coupled to by then."""
    queue = [(len(others), node) for node, others in coupled.items()]
    heapify(queue)
    eliminated = {}
    while queue:
        degree, node = heappop(queue)
        if node in coupled and degree == len(coupled[node]):
            eliminated[node] = others = coupled.pop(node)
            for other in others:
                coupled[other] = (coupled[other] | others) - {node, other}
                heappush(queue, (len(coupled[other]), other))
    return eliminated
