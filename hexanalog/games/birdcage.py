"""The Bird Cage (Bridg-It) board.

On a grid 2M−1 wide, with row 1 at the bottom, the links are the points whose column and row have the
same parity, and the nodes lie between the upright links. `beta` runs below and `alpha` above.
"""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import InputError
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import quoted
from hexanalog.games.base import check_site_count
from hexanalog.games.coordinates import parse_point, point_name
from hexanalog.games.switching import SwitchingGame

_BETA = 0  # the nodes are numbered from it, row by row, up to alpha


@dataclass(frozen=True, repr=False)
class BirdCage(SwitchingGame):
    size: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.size < 1:
            raise InputError(f"{self.name} has no links: a cage's size must be at least 1.")
        check_site_count(self.name, self._link_count)

    @classmethod
    def from_size(cls, size: str) -> Self:
        if not re.fullmatch(r"\d{1,18}", size):
            raise InputError(f"{quoted('birdcage:' + size)} needs a size, as in birdcage:4.")
        return cls(int(size))

    @property
    def name(self) -> str:
        return f"birdcage:{self.size}"

    @property
    def width(self) -> int:
        return 2 * self.size - 1

    @cached_property
    def site_names(self) -> Names:
        return Names(self._link_count, self._link_name, self._link_index)

    @cached_property
    def node_names(self) -> Names:
        return Names(self._alpha + 1, self._node_name, self._node_index)

    @property
    def terminal_nodes(self) -> tuple[int, int]:
        return self._alpha, _BETA

    @property
    def link_points(self) -> tuple[Ints, Ints]:
        """The column and row of each link, from 0."""
        rows, columns = np.divmod(2 * np.arange(self._link_count, dtype=np.int32), self.width)
        return columns, rows

    @cached_property
    def ends(self) -> tuple[Ints, Ints]:
        """Upright links run downwards, with the current; the others run to the right."""
        columns, rows = self.link_points
        # From a link to its ends is one step: across if its column is odd, and else up and down.
        across = columns % 2
        up = 1 - across
        tails = self._nodes_at(columns - across, rows + up)
        heads = self._nodes_at(columns + across, rows - up)
        return tails, heads

    def site_hint(self, name: str) -> str:
        last = point_name(self.width - 1, self.width - 1)
        return f"Its links run from a1 to {last}: odd rows have a, c, e…, and even rows b, d, f…"

    @property
    def _link_count(self) -> int:
        return (self.width**2 + 1) // 2

    @property
    def _alpha(self) -> int:
        return self.size * (self.size - 1) + 1

    def _nodes_at(self, columns: Ints, rows: Ints) -> Ints:
        """Every point below the board is beta, and every point above it is alpha."""
        nodes = 1 + rows // 2 * self.size + columns // 2
        return np.asarray(np.clip(nodes, _BETA, self._alpha))

    def _link_name(self, link: int) -> str:
        row, column = divmod(2 * link, self.width)  # every second point is a link
        return point_name(column, row)

    def _link_index(self, name: str) -> int | None:
        point = parse_point(name)
        if point is None or max(point) >= self.width:
            return None
        column, row = point
        if column % 2 != row % 2:
            return None
        return (row * self.width + column) // 2

    def _node_name(self, node: int) -> str:
        if node == _BETA:
            return "beta"
        if node == self._alpha:
            return "alpha"
        row, column = divmod(node - 1, self.size)
        return point_name(2 * column, 2 * row + 1)

    def _node_index(self, name: str) -> int | None:
        point = parse_point(name)
        if point is None:
            return {"alpha": self._alpha, "beta": _BETA}.get(name)
        column, row = point
        is_node = column % 2 == 0 and row % 2 == 1
        if not is_node or max(point) >= self.width:
            return None
        return 1 + row // 2 * self.size + column // 2
