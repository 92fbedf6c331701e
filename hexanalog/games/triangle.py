"""Milnor's Triangle, also called Y: the first group to touch all three sides wins."""

from collections.abc import Iterator

import numpy as np

from hexanalog.basics.cached import cached_property
from hexanalog.games.cells import FORWARD, Point, ShapedGame, Side
from hexanalog.games.coordinates import point_name
from hexanalog.games.goal import Goal, Rules


class Triangle(ShapedGame):
    family = "triangle"
    least_size = 1
    aim = "A group that touches all three sides wins"

    def points(self) -> Iterator[Point]:
        return ((column, row) for row in range(self.size) for column in range(self.size - row))

    def steps(self) -> Iterator[tuple[int, int, tuple[int, int]]]:
        for (column, row), cell in self.cell_at.items():
            for right, down in FORWARD:
                other = self.cell_at.get((column + right, row + down))
                if other is not None:
                    yield cell, other, (0, 0)

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        columns, rows = np.array(list(self.cell_at)).T
        on_side = {"top": rows == 0, "left": columns == 0, "right": rows + columns == self.size - 1}
        return tuple(Side(name, None, np.flatnonzero(cells)) for name, cells in on_side.items())

    @cached_property
    def rules(self) -> Rules:
        marks = np.zeros(len(self.cell_at), dtype=np.int32)
        for index, side in enumerate(self.sides):
            marks[side.cells] |= 1 << index
        goal = Goal.of(marks, *self.neighbours)
        return Rules((goal, goal), winners=(1, 2, 0))

    def site_hint(self, name: str) -> str:
        return f"Its corners are a1, {point_name(self.size - 1, 0)} and a{self.size}."
