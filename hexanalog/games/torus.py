"""Hex with opposite sides glued. Nash gives no rules, so these are ours.

Black needs a loop that winds from top to bottom, and White one that winds from left to right. A loop may
wind both ways, and the first to close one wins.
"""

from collections.abc import Iterator

import numpy as np

from hexanalog.basics.cached import cached_property
from hexanalog.games.cells import AROUND, FORWARD, Point, ShapedGame
from hexanalog.games.goal import Goal, Rules


class Torus(ShapedGame):
    family = "torus"
    least_size = 3
    is_race = True
    aim = "Black needs a loop from top to bottom, and White one from left to right"

    def points(self) -> Iterator[Point]:
        return ((column, row) for row in range(self.size) for column in range(self.size))

    def steps(self) -> Iterator[tuple[int, int, tuple[int, int]]]:
        for (column, row), cell in self.cell_at.items():
            for right, down in FORWARD:
                whites_winding, to_column = divmod(column + right, self.size)
                blacks_winding, to_row = divmod(row + down, self.size)
                yield cell, self.cell_at[to_column, to_row], (blacks_winding, whites_winding)

    @cached_property
    def ghosts(self) -> dict[Point, int]:
        near = {(column + right, row + down) for column, row in self.cell_at for right, down in AROUND}
        outside = sorted(near - set(self.cell_at))
        return {(column, row): self.cell_at[column % self.size, row % self.size] for column, row in outside}

    @cached_property
    def rules(self) -> Rules:
        unmarked = np.zeros(len(self.cell_at), dtype=np.int32)
        black = Goal.of(unmarked, *self.neighbours, windings=self.step_table[:, 2])
        white = Goal.of(unmarked, *self.neighbours, windings=self.step_table[:, 3])
        return Rules((black, white), winners=(1, 2, 0))

    def mirrored(self, site: int) -> int:
        column, row = self.point(site)
        return self.cell_at[row, column]
