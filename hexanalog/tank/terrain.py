"""The field: Hex's cells, some of them wooded. Red's back line is the first row, and Blue's the last."""

import random
from dataclasses import dataclass

import numpy as np

from hexanalog.basics.cached import cached_property
from hexanalog.games.hex import Hex

TANKS = 10
DEFAULT_MOVES = 40
PLAYERS = ("red", "blue")
DIRECTIONS = {"e": (1, 0), "se": (0, 1), "sw": (-1, 1), "w": (-1, 0), "nw": (0, -1), "ne": (1, -1)}


@dataclass(frozen=True)
class Terrain:
    grid: Hex
    woods: frozenset[int]
    moves: int = DEFAULT_MOVES
    """Each player's limit."""

    @cached_property
    def around(self) -> tuple[tuple[int, ...], ...]:
        """Each cell's neighbours, in board order."""
        around = []
        for cell in range(len(self.grid.sites)):
            steps = [self.step(cell, way) for way in DIRECTIONS]
            around.append(tuple(sorted(step for step in steps if step is not None)))
        return tuple(around)

    @cached_property
    def wooded(self) -> np.ndarray:
        return np.isin(np.arange(len(self.grid.sites)), list(self.woods))

    def step(self, cell: int, direction: str) -> int | None:
        """None off the field."""
        row, column = divmod(cell, self.grid.columns)
        right, down = DIRECTIONS[direction]
        inside = 0 <= column + right < self.grid.columns and 0 <= row + down < self.grid.rows
        return cell + right + down * self.grid.columns if inside else None

    def distance(self, one: int, other: int) -> int:
        """In steps."""
        row, column = divmod(one, self.grid.columns)
        other_row, other_column = divmod(other, self.grid.columns)
        down = row - other_row
        right = column - other_column
        return max(abs(down), abs(right), abs(down + right))

    def back_line(self, side: int) -> frozenset[int]:
        """The middle of the line, if it is longer than the tanks need."""
        spare = (self.grid.columns - TANKS) // 2
        red = range(spare, spare + TANKS)
        return frozenset(len(self.grid.sites) - 1 - cell if side else cell for cell in red)


def generated(seed: int) -> Terrain:
    """A 10×10 field with twenty wooded cells. A half turn leaves it the same, so it favours neither side."""
    grid = Hex(TANKS, TANKS)
    around = Terrain(grid, frozenset()).around
    cells = range(TANKS, TANKS * (TANKS - 1))  # all but the back lines
    draw = random.Random(f"tank map {seed}")
    woods: set[int] = set()
    while len(woods) < 2 * TANKS:
        beside = sorted({other for cell in woods for other in around[cell] if other in cells} - woods)
        # Only `random` itself is the same in every Python.
        choices = beside if draw.random() < 0.4 and beside else cells
        cell = choices[int(draw.random() * len(choices))]
        woods |= {cell, TANKS * TANKS - 1 - cell}
    return Terrain(grid, frozenset(woods))
