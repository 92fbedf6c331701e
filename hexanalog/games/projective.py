"""Hex on the projective plane: a hexagonal board on which each boundary cell is also the one opposite.

The first loop that can't be shrunk to a point wins. Those are the loops that pass through the boundary an
odd number of times.
"""

from collections.abc import Iterator

import numpy as np

from hexanalog.basics.cached import cached_property
from hexanalog.games.cells import FORWARD, Point, ShapedGame
from hexanalog.games.coordinates import parse_point, point_name
from hexanalog.games.goal import Goal, Rules


class Projective(ShapedGame):
    family, least_size = "projective", 3
    aim = "A loop that can't be shrunk to a point wins"

    def points(self) -> Iterator[Point]:
        return (point for point in self._hexagon if not self._is_copy(point))

    def steps(self) -> Iterator[tuple[int, int, tuple[int, int]]]:
        cells, found = self.cell_at | self.ghosts, {}
        for point in self._hexagon:
            for right, down in FORWARD:
                if (other := (point[0] + right, point[1] + down)) in cells:
                    # A step along the boundary is drawn twice, but is one step.
                    ends = min(cells[point], cells[other]), max(cells[point], cells[other])
                    found[ends] = int(self._is_copy(point) != self._is_copy(other))
        return ((*ends, (turn, turn)) for ends, turn in sorted(found.items()))

    @cached_property
    def ghosts(self) -> dict[Point, int]:
        return {point: self.cell_at[self._opposite(point)] for point in self._hexagon if self._is_copy(point)}

    @cached_property
    def rules(self) -> Rules:
        goal = Goal.of(np.zeros(len(self.cell_at), np.int32), *self.neighbours, self.step_table[:, 2], 2)
        return Rules((goal, goal), (1, 2, 0))

    def find_site(self, name: str) -> int | None:
        """A boundary cell may be typed by either of its places."""
        point = parse_point(name.strip().lower())
        return self.cell_at.get(point, self.ghosts.get(point)) if point else None

    def site_hint(self, name: str) -> str:
        middle, last = self.size - 1, 2 * self.size - 2
        corners = ((middle, 0), (last, 0), (last, middle), (middle, last), (0, last), (0, middle))
        return f"The hexagon's corners are {', '.join(point_name(*corner) for corner in corners)}."

    @cached_property
    def _hexagon(self) -> list[Point]:
        span = range(2 * self.size - 1)
        return [(column, row) for row in span for column in span if self._ring((column, row)) < self.size]

    def _ring(self, point: Point) -> int:
        right, down = (axis - (self.size - 1) for axis in point)
        return max(abs(right), abs(down), abs(right + down))

    def _opposite(self, point: Point) -> Point:
        return 2 * self.size - 2 - point[0], 2 * self.size - 2 - point[1]

    def _is_copy(self, point: Point) -> bool:
        return self._ring(point) == self.size - 1 and point[::-1] > self._opposite(point)[::-1]
