"""What the games on hexagonal cells share."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import InputError, too_large
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import quoted
from hexanalog.games.base import Game
from hexanalog.games.coordinates import parse_point, point_name
from hexanalog.games.goal import ABSENT, new_forest, reaches

Point = tuple[int, int]  # a column and a row, from 0
# Steps to the touching points: the three that come later in board order, and then all six.
FORWARD = ((1, 0), (-1, 1), (0, 1))
AROUND = (*FORWARD, *((-column, -row) for column, row in FORWARD))
MAX_SIZE = 40


class Side(NamedTuple):
    """`player` is None for a side that both players need."""

    name: str
    player: str | None
    cells: Ints


class CellGame(Game):
    @property
    def players(self) -> tuple[str, str]:
        return "black", "white"

    @property
    @abstractmethod
    def neighbours(self) -> tuple[Ints, Ints]:
        """Each pair of touching cells once."""

    @property
    def sides(self) -> tuple[Side, ...]:
        return ()

    @property
    def ghosts(self) -> Mapping[Point, int]:
        """Where a cell shows again because edges are glued."""
        return {}

    def site_hint(self, name: str) -> str:
        names = self.site_names
        return f"Its cells run from {names[0]} to {names[len(names) - 1]}."

    def point(self, site: int) -> Point:
        found = parse_point(self.site_names[site])
        assert found is not None
        return found


@dataclass(frozen=True, repr=False)
class ShapedGame(CellGame):
    """A board of one size, given by the points that it covers and the cell that each point stands for."""

    size: int
    family: ClassVar[str]
    least_size: ClassVar[int]

    def __post_init__(self) -> None:
        if self.size < self.least_size:
            raise InputError(f"{self.name} makes no board: its size must be at least {self.least_size}.")
        if self.size > MAX_SIZE:
            raise too_large(self.name, f"the limit is {self.family}:{MAX_SIZE}")

    @classmethod
    def from_size(cls, size: str) -> Self:
        if not re.fullmatch(r"\d{1,18}", size):
            raise InputError(f"{quoted(f'{cls.family}:{size}')} needs a size, as in {cls.family}:5.")
        return cls(int(size))

    @abstractmethod
    def points(self) -> Iterator[Point]:
        """Each cell's own point, in board order."""

    @abstractmethod
    def steps(self) -> Iterator[tuple[int, int, tuple[int, int]]]:
        """Each pair of touching cells, and how far that step winds for Black and for White."""

    @property
    def name(self) -> str:
        return f"{self.family}:{self.size}"

    @cached_property
    def cell_at(self) -> dict[Point, int]:
        return {point: cell for cell, point in enumerate(self.points())}

    @cached_property
    def site_names(self) -> Names:
        return Names.listed([point_name(*point) for point in self.cell_at])

    @cached_property
    def step_table(self) -> Ints:
        """A row for each step: its two cells, its winding for Black, and its winding for White."""
        rows = [(one, other, *winding) for one, other, winding in self.steps()]
        return np.array(rows, np.int32).reshape(-1, 4)

    @property
    def neighbours(self) -> tuple[Ints, Ints]:
        return self.step_table[:, 0], self.step_table[:, 1]

    def mirrored(self, site: int) -> int | None:
        """Where both players have one goal, a stone only changes colour."""
        return site if self.rules.goals[0] is self.rules.goals[1] else None

    def winner_on(self, board: Ints) -> str | None:
        forest = new_forest(self.rules.goals[0])
        for index, goal in enumerate(self.rules.goals):
            if reaches(goal, board, index + 1, ABSENT, forest):
                return self.players[index]
        return None
