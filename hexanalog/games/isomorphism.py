"""Isomorphism of multigraphs by colour refinement. networkx's matchers take exponential time on grids.

Each node's colour is hashed with its neighbours' until no class splits. A class that still has several
nodes is split by trying each partner for one of them. A collision of hashes can only cost time: it never
parts two nodes that are alike, and a match is checked edge by edge.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hexanalog.basics.arrays import Ints

Colours = NDArray[np.uint64]

_HASH_MULTIPLIERS = (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93)  # odd, so that no two colours merge


@dataclass(frozen=True, eq=False)
class Shape:
    """A multigraph on the nodes 0 to n − 1, with colours that an isomorphism must keep."""

    ends: Ints
    colours: Colours

    @classmethod
    def of(cls, edges: Sequence[tuple[int, int]], *, mark_last_edge: bool) -> Self:
        nodes, numbers = np.unique(np.ravel(edges), return_inverse=True)
        ends = numbers.reshape(-1, 2)
        plain = cls(ends, np.ones(len(nodes), dtype=np.uint64))
        return plain.marked(ends[-1] if mark_last_edge else [])

    @property
    def fingerprint(self) -> bytes:
        """Equal for isomorphic shapes, and seldom for others."""
        return np.sort(self.colours).tobytes()

    def marked(self, nodes: Ints | list[int]) -> Self:
        """The shape with these nodes set apart, and its colours refined until no class splits."""
        colours = self.colours.copy()
        colours[nodes] += np.uint64(1)
        near_ends = self.ends.ravel()
        far_ends = self.ends[:, ::-1].ravel()
        while True:
            sums = colours.copy()
            np.add.at(sums, near_ends, _hashed(colours)[far_ends])
            has_split = len(np.unique(sums)) > len(np.unique(colours))
            colours = _hashed(sums)
            if not has_split:
                return replace(self, colours=colours)

    def numbered_by_colour(self) -> list[list[int]]:
        """The edges in order, with each node numbered by the rank of its colour."""
        rank = np.argsort(np.argsort(self.colours))
        edges = np.sort(rank[self.ends], axis=1)
        return sorted(edges.tolist())


def isomorphic(one: Shape, other: Shape, spend: Callable[[], None]) -> bool:
    """A depth-first search over the ways to mark a node in each shape, until their colours give a match.

    `spend` is called for each try, and may raise to end a search that is too long.
    """
    tries = [iter([(one, other)])]  # at each depth, the pairs of shapes that are still to be tried
    while tries:
        pair = next(tries[-1], None)
        if pair is None:
            tries.pop()
            continue
        spend()
        one, other = pair
        if one.fingerprint != other.fingerprint:
            continue
        if one.numbered_by_colour() == other.numbered_by_colour():
            return True
        tries.append(_splits(one, other))
    return False


def _splits(one: Shape, other: Shape) -> Iterator[tuple[Shape, Shape]]:
    """Mark one node of a colour that several have, and in `other` each node that could be its partner."""
    colours, counts = np.unique(one.colours, return_counts=True)
    shared = colours[counts > 1]
    if not len(shared):
        return
    node = int(np.flatnonzero(one.colours == shared[0])[0])
    split = one.marked([node])
    for partner in np.flatnonzero(other.colours == shared[0]).tolist():
        yield split, other.marked([partner])


def _hashed(colours: Colours) -> Colours:
    for multiplier in _HASH_MULTIPLIERS:
        colours = (colours ^ (colours >> np.uint64(29))) * np.uint64(multiplier)
    return colours
