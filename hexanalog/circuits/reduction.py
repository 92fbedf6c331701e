"""The analysis that all solvers share: merged nodes, loops of shorts, floating islands, shorted supplies.

Shorts and sources are *constraints*: each fixes the voltage between its ends. They join nodes into
groups, and a spanning forest gives each node's voltage as its group's root plus a known offset. A
constraint outside the forest closes a loop. If the loop's voltages don't add up, the supply is shorted;
if they do, any current may circulate in it, so the currents in that loop are undetermined.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints, Mask, Numbers
from hexanalog.basics.connectivity import components
from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import listing
from hexanalog.circuits.wiring import Wiring

if TYPE_CHECKING:
    from hexanalog.circuits.circuit import Circuit


_LOOP_TOLERANCE = 1e-13  # as a share of full scale


class ShortedSupplyError(InputError):
    """A loop of shorts and sources has no solution."""


_Edges = tuple[tuple[int, int, int], ...]  # each is a branch, its tail and its head


class TreeEdge(NamedTuple):
    """A branch of the forest. `sign` is +1 if it runs from the child to the parent."""

    child: int
    parent: int
    branch: int
    sign: int


class Leaves(NamedTuple):
    """Branches that are the only constraint on their tails, as Hex's stones are. There may be a million."""

    children: Ints
    parents: Ints
    branches: Ints


@dataclass(frozen=True, eq=False)
class Reduction:
    root: Ints  # for each node, the node that stands for its group
    forest: list[TreeEdge]  # parents come before their children
    leaves: Leaves  # the rest of the forest
    closing: list[int]  # the constraints outside the forest
    looped: list[int]  # every constraint that lies in a loop
    floating: Mask  # the nodes with no path to ground
    anchors: Ints  # the roots that a solver holds at 0 V: ground, and one on each floating island
    idle: Mask  # the floating nodes whose island has no source, so that nothing flows there

    def offsets(self, value: Numbers) -> Numbers:
        """Each node's voltage above its root, in the arithmetic of `value`."""
        offset = np.zeros(len(self.root), dtype=value.dtype)
        for child, parent, branch, sign in self.forest:
            offset[child] = offset[parent] + sign * value[branch]
        children, parents, branches = self.leaves
        offset[children] = offset[parents] + value[branches]
        return offset

    def unknowns(self) -> tuple[Ints, Ints]:
        """The roots whose voltage must be solved for, and each node's index among them (or -1)."""
        is_unknown = self.root == np.arange(len(self.root))
        is_unknown[self.anchors] = False
        index = np.where(is_unknown, np.cumsum(is_unknown) - 1, -1)
        return np.flatnonzero(is_unknown), index[self.root]

    def fill_forest_currents(self, amps: Numbers, outflow: Numbers) -> None:
        """Set the forest's currents in `amps`, given what leaves each node through resistors."""
        outflow = outflow.copy()
        children, parents, branches = self.leaves
        amps[branches] = -outflow[children]
        np.add.at(outflow, parents, outflow[children])
        for child, parent, branch, sign in reversed(self.forest):
            amps[branch] = -sign * outflow[child]
            outflow[parent] += outflow[child]


def reduce(circuit: Circuit) -> Reduction:
    """Raises ShortedSupplyError if the circuit has no operating point."""
    wiring = circuit.wiring
    leaves, edges = _split_off_leaves(wiring, circuit.constraints)
    forest, closing = _spanning_forest(wiring.ground, edges)
    root = np.arange(len(wiring.nodes))
    for edge in forest:
        root[edge.child] = root[edge.parent]
    root.put(leaves.children, root.take(leaves.parents))

    looped = _looped(circuit, forest, closing)
    floating, anchors, idle = _islands(circuit, root)
    reduction = Reduction(root, forest, leaves, closing, looped, floating, anchors, idle)
    if closing:
        _check_loops(circuit, reduction)
    return reduction


def _split_off_leaves(wiring: Wiring, constraints: Ints) -> tuple[Leaves, _Edges]:
    tails = wiring.tail[constraints]
    heads = wiring.head[constraints]
    degree = np.bincount(np.concatenate([tails, heads]))
    is_leaf = (degree.take(tails) == 1) & (tails != wiring.ground)
    leaves = Leaves(tails[is_leaf], heads[is_leaf], constraints[is_leaf])
    rest = ~is_leaf
    edges = zip(constraints[rest].tolist(), tails[rest].tolist(), heads[rest].tolist(), strict=True)
    return leaves, tuple(edges)


def _islands(circuit: Circuit, root: Ints) -> tuple[Mask, Ints, Mask]:
    """The floating nodes, the anchors, and the idle nodes."""
    wiring = circuit.wiring
    node_count = len(root)
    # Nothing can float if the fixed branches join every node, unless one of them has been opened.
    if wiring.always_joined and not np.count_nonzero(wiring.fixed & ~circuit.closed):
        no_nodes = np.zeros(node_count, dtype=bool)
        return no_nodes, np.array([wiring.ground]), no_nodes.copy()

    # An island goes by the number of its least node.
    island = components(node_count, wiring.tail[circuit.closed], wiring.head[circuit.closed])
    floating = island != island[wiring.ground]
    is_least = island == np.arange(node_count)
    anchors = np.append(wiring.ground, root[floating & is_least])
    has_source = np.zeros(node_count, dtype=bool)
    has_source[island[wiring.tail[circuit.sources]]] = True
    return floating, anchors, floating & ~has_source[island]


@lru_cache(maxsize=1)  # in Hex, it is the same in every position
def _spanning_forest(ground: int, edges: _Edges) -> tuple[list[TreeEdge], list[int]]:
    """A forest grown breadth first, and the branches that it leaves out. `loop_rows` grows the same one."""
    edges_from: dict[int, list[TreeEdge]] = {ground: []}  # ground comes first, to be its group's root
    for branch, tail, head in edges:
        edges_from.setdefault(head, []).append(TreeEdge(tail, head, branch, 1))
        edges_from.setdefault(tail, []).append(TreeEdge(head, tail, branch, -1))

    forest: list[TreeEdge] = []
    seen: set[int] = set()
    for start in edges_from:
        if start in seen:
            continue
        seen.add(start)
        queue = [start]
        for node in queue:
            for edge in edges_from[node]:
                if edge.child not in seen:
                    seen.add(edge.child)
                    queue.append(edge.child)
                    forest.append(edge)
    every_branch = {branch for branch, _, _ in edges}
    return forest, sorted(every_branch - {edge.branch for edge in forest})


def _looped(circuit: Circuit, forest: list[TreeEdge], closing: list[int]) -> list[int]:
    """The closing branches, and the forest's branches between their ends (their fundamental cycles).

    Each branch that is found is contracted, as in union-find, so that no later walk goes along it again.
    """
    if not closing:
        return []
    edge_above = {edge.child: edge for edge in forest}
    order = {edge.child: index for index, edge in enumerate(forest)}
    merged: dict[int, int] = {}  # for a node whose branch above is found: some ancestor

    def top(node: int) -> int:
        """The highest node that the branches found so far lead up to. It halves the path on its way."""
        while node in merged:
            merged[node] = merged.get(merged[node], merged[node])
            node = merged[node]
        return node

    looped = list(closing)
    for branch in closing:
        ends = {top(int(circuit.wiring.tail[branch])), top(int(circuit.wiring.head[branch]))}
        while len(ends) == 2:  # the deeper end climbs, until the two meet
            deeper = max(ends, key=lambda node: order.get(node, -1))
            edge = edge_above[deeper]
            looped.append(edge.branch)
            merged[edge.child] = edge.parent
            ends = {top(node) for node in ends}
    return looped


def _check_loops(circuit: Circuit, reduction: Reduction) -> None:
    wiring = circuit.wiring
    offset = reduction.offsets(circuit.value)
    for branch in reduction.closing:
        gap = offset[wiring.tail[branch]] - offset[wiring.head[branch]] - circuit.value[branch]
        if abs(gap) > _LOOP_TOLERANCE * circuit.full_scale_volts:
            loop = _looped(circuit, reduction.forest, [branch])
            sources_first = sorted(loop, key=lambda member: not wiring.is_source[member])
            names = listing(wiring.names[member] for member in sources_first)
            raise ShortedSupplyError(f"The supply is shorted: {names} form a loop with no resistance.")
