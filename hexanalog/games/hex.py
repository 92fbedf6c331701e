"""The rules of Hex. Black moves first and joins top to bottom; `a1` is the top-left acute corner."""

import re
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.basics.connectivity import components
from hexanalog.basics.errors import InputError
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import quoted
from hexanalog.games.base import check_site_count
from hexanalog.games.cells import CellGame, Side
from hexanalog.games.coordinates import column_name, parse_point, point_name
from hexanalog.games.goal import FIRST_MARK, SECOND_MARK, Goal, Rules

_SIZE = re.compile(r"(?P<columns>\d{1,18})(?:[x×](?P<rows>\d{1,18}))?")  # such as 7 or 8x5


@dataclass(frozen=True, repr=False)
class Hex(CellGame):
    columns: int
    rows: int
    family: ClassVar[str] = "hex"
    aim: ClassVar[str] = "Black joins top to bottom, and White left to right"

    def __post_init__(self) -> None:
        if min(self.columns, self.rows) < 1:
            raise InputError(f"{self.name} has no cells: a board's size must be at least 1.")
        check_site_count(self.name, self.columns * self.rows)

    @classmethod
    def from_size(cls, size: str) -> Self:
        match = _SIZE.fullmatch(size.lower())
        if not match:
            raise InputError(
                f"{quoted(f'{cls.family}:{size}')} needs a size, as in {cls.family}:7 or "
                f"{cls.family}:8x5 (columns, then rows)."
            )
        return cls(int(match["columns"]), int(match["rows"] or match["columns"]))

    @property
    def name(self) -> str:
        if self.columns == self.rows:
            return f"{self.family}:{self.columns}"
        return f"{self.family}:{self.columns}x{self.rows}"

    @cached_property
    def site_names(self) -> Names:
        return Names(self.columns * self.rows, self._cell_name, self._cell_index, self._cell_names)

    @cached_property
    def neighbours(self) -> tuple[Ints, Ints]:
        """Each pair of touching cells once, the earlier cell first, in board order."""
        cells = self._grid()
        later = np.full((self.rows, self.columns, 3), -1, dtype=np.int32)
        later[:, :-1, 0] = cells[:, 1:]  # to the right
        later[:-1, 1:, 1] = cells[1:, :-1]  # below, to the left
        later[:-1, :, 2] = cells[1:, :]  # below
        earlier = np.broadcast_to(cells[..., None], later.shape)
        exists = later >= 0
        return earlier[exists], later[exists]

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        cells = self._grid()
        return (
            Side("top", "black", cells[0]),
            Side("bottom", "black", cells[-1]),
            Side("left", "white", cells[:, 0]),
            Side("right", "white", cells[:, -1]),
        )

    def sides_of(self, player: str) -> tuple[Ints, Ints]:
        first, second = (side.cells for side in self.sides if side.player == player)
        return first, second

    def winner_on(self, board: Ints) -> str | None:
        return self.joined_on(board)

    def joined_on(self, board: Ints) -> str | None:
        """Whose sides are joined."""
        for state, player in enumerate(self.players, start=1):
            if self._joins_sides(board == state, player):
                return player
        return None

    def _joins_sides(self, own: Mask, player: str) -> bool:
        first_side, second_side = self.sides_of(player)
        on_first = first_side[own[first_side]]
        on_second = second_side[own[second_side]]
        if not (len(on_first) and len(on_second)):
            return False
        earlier, later = self.neighbours
        both_own = own[earlier] & own[later]
        chain = components(len(own), earlier[both_own], later[both_own])
        return not set(chain[on_first].tolist()).isdisjoint(chain[on_second].tolist())

    @cached_property
    def side_marks(self) -> Ints:
        """For each player and cell: 1 on the player's first side, plus 2 on the second."""
        marks = np.zeros((2, self.columns * self.rows), dtype=np.int8)
        for index, player in enumerate(self.players):
            first_side, second_side = self.sides_of(player)
            marks[index, first_side] |= FIRST_MARK
            marks[index, second_side] |= SECOND_MARK
        return marks

    @cached_property
    def goals(self) -> tuple[Goal, Goal]:
        black, white = (Goal.of(marks, *self.neighbours) for marks in self.side_marks)
        return black, white

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.goals, winners=(1, 2, 0))

    def mirrored(self, site: int) -> int | None:
        if self.columns != self.rows:
            return None
        row, column = divmod(site, self.columns)
        return column * self.columns + row

    def _grid(self) -> Ints:
        return np.arange(self.rows * self.columns, dtype=np.int32).reshape(self.rows, self.columns)

    def _cell_name(self, cell: int) -> str:
        return point_name(cell % self.columns, cell // self.columns)

    def _cell_names(self, cells: Ints) -> list[str]:
        letters = np.array([column_name(column) for column in range(self.columns)], object)
        digits = np.array([str(row + 1) for row in range(self.rows)], object)
        rows, columns = np.divmod(cells, self.columns)
        return list((letters[columns] + digits[rows]).tolist())

    def _cell_index(self, name: str) -> int | None:
        point = parse_point(name)
        if point is None:
            return None
        column, row = point
        if column >= self.columns or row >= self.rows:
            return None
        return row * self.columns + column
