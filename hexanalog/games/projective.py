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
    family = "projective"
    least_size = 3
    aim = "A loop that can't be shrunk to a point wins"

    def points(self) -> Iterator[Point]:
        return (point for point in self._hexagon if not self._is_copy(point))

    def steps(self) -> Iterator[tuple[int, int, tuple[int, int]]]:
        cells = self.cell_at | self.ghosts
        windings = {}  # by the step's cells, since a step along the boundary is drawn twice
        for column, row in self._hexagon:
            for right, down in FORWARD:
                point = (column, row)
                other = (column + right, row + down)
                if other in cells:
                    low, high = sorted((cells[point], cells[other]))
                    crosses_boundary = self._is_copy(point) != self._is_copy(other)
                    windings[low, high] = int(crosses_boundary)
        for (low, high), winding in sorted(windings.items()):
            yield low, high, (winding, winding)

    @cached_property
    def ghosts(self) -> dict[Point, int]:
        return {point: self.cell_at[self._opposite(point)] for point in self._hexagon if self._is_copy(point)}

    @cached_property
    def rules(self) -> Rules:
        unmarked = np.zeros(len(self.cell_at), np.int32)
        goal = Goal.of(unmarked, *self.neighbours, windings=self.step_table[:, 2], modulus=2)
        return Rules((goal, goal), winners=(1, 2, 0))

    def find_site(self, name: str) -> int | None:
        """A boundary cell may be typed by either of its places."""
        point = parse_point(name.strip().lower())
        if point is None:
            return None
        return self.cell_at.get(point, self.ghosts.get(point))

    def site_hint(self, name: str) -> str:
        middle = self.size - 1
        last = 2 * middle
        corners = ((middle, 0), (last, 0), (last, middle), (middle, last), (0, last), (0, middle))
        return f"The hexagon's corners are {', '.join(point_name(*corner) for corner in corners)}."

    @cached_property
    def _hexagon(self) -> list[Point]:
        span = range(2 * self.size - 1)
        return [(column, row) for row in span for column in span if self._ring((column, row)) < self.size]

    def _ring(self, point: Point) -> int:
        """How many steps it lies from the centre."""
        column, row = point
        middle = self.size - 1
        right = column - middle
        down = row - middle
        return max(abs(right), abs(down), abs(right + down))

    def _opposite(self, point: Point) -> Point:
        column, row = point
        last = 2 * (self.size - 1)
        return last - column, last - row

    def _is_copy(self, point: Point) -> bool:
        """Of a boundary cell's two places, the later in board order is the copy."""
        if self._ring(point) != self.size - 1:
            return False
        column, row = point
        opposite_column, opposite_row = self._opposite(point)
        return (row, column) > (opposite_row, opposite_column)
