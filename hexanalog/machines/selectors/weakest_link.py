"""Nash's rule for Hex: the weakest link of the mover's best path."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Numbers
from hexanalog.basics.cached import cached_property
from hexanalog.basics.compiled import compiled
from hexanalog.games.goal import Goal
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position
from hexanalog.machines.selectors.base import Batch, Choice, Marking, Selector
from hexanalog.machines.selectors.saddle import (
    BLOCKED,
    OWN,
    CellGraph,
    best_paths,
    fill_heights,
    room_to_flood,
    saddle_cell,
    select_weakest_links,
)
from hexanalog.machines.selectors.saddle_bits import as_bits, joining_cell

RINGING = "Ring the free cells in turn: for Black from the lowest signal up, for White from the highest down."
_STONE_HEIGHTS = np.array([[0, OWN, BLOCKED], [0, BLOCKED, OWN]])  # by mover, then by the cell's state


class SaddleSelector(Selector[Hex]):
    """A rule that rests on the saddle of the field."""

    @cached_property
    def tables(self) -> CellGraph:
        tails, heads = self.game.neighbours
        graph = Goal.of(self.game.side_marks[0], heads, tails)  # only for its lists of neighbours
        return CellGraph(graph.first.astype(np.uint32), graph.others.astype(np.uint32), self.game.side_marks)

    def path(self, choice: Choice) -> list[int] | None:
        heights, player = self.terrain(choice.position, choice.signals)
        level = heights[choice.decisive] if choice.candidates else OWN
        _, path = self.maybe_compiled(best_paths)(
            heights, self.tables, player, level, float(choice.tolerance)
        )
        return list(path.tolist())

    def saddle(self, heights: Floats, player: int) -> int:
        return int(
            self.maybe_compiled(saddle_cell)(heights, self.tables, player, room_to_flood(len(heights)))
        )

    def terrain(self, position: Position, signals: Floats) -> tuple[Floats, int]:
        """The heights and whose they are: the player who has joined their sides, or else the mover."""
        joined = self.game.joined_on(position.board) if position.winner else None
        player = self.game.players.index(joined) if joined else position.mover
        heights = np.empty(len(self.game.site_names))
        self.maybe_compiled(fill_heights)(heights, signals, position.board, player)
        return heights, player


class WeakestLink(SaddleSelector):
    name = "weakest-link"
    level_name = "saddle voltage"
    mark = select_weakest_links
    by_hand: ClassVar[tuple[str, ...]] = (
        RINGING,
        "Stop when the rings and the player's stones join the player's sides. Black's are top and bottom.",
        "The last ring is the weakest link: play there. If several cells read alike, use as few as you can.",
    )

    def choose(self, position: Position, signals: Numbers, tolerance: float) -> Choice:
        runs_uncompiled = self.maybe_compiled(saddle_cell) is saddle_cell
        if runs_uncompiled and signals.dtype != object:
            cell = self._lone_weakest_link(position, signals, tolerance)
            if cell is not None:
                return Choice(position, signals, tolerance, [cell], cell)
        return super().choose(position, signals, tolerance)

    def choose_many(self, boards: Ints, movers: Ints, tolerances: Floats, batch: Batch) -> None:
        from hexanalog.machines.selectors.saddle_lanes import select_in_lanes  # here, since it loads numba

        work = Marking(batch.signals, boards, movers, tolerances, batch.candidates, batch.move)
        compiled(select_in_lanes)(work, self.tables, *self._sweeps)

    def runners_up(self, choice: Choice) -> Sequence[int]:
        """The weakest link if the candidates were the mover's, and if they were the opponent's."""
        heights, player = self.terrain(choice.position, choice.signals)
        saddles = []
        for stone in (OWN, BLOCKED):
            heights[choice.candidates] = stone
            saddles.append(self.saddle(heights, player))
        return [saddle for saddle in saddles if saddle >= 0]

    def reason(self, position: Position, level: str) -> str:
        if position.to_play == "black":
            return f"the weakest link, since every path from top to bottom must rise to {level}"
        return f"the weakest link, since every path from left to right must fall to {level}"

    def _lone_weakest_link(self, position: Position, signals: Floats, tolerance: float) -> int | None:
        """The quick way. None if the game is over, or if other cells are at the level too."""
        mover = position.mover
        heights = (-signals if mover else signals) + _STONE_HEIGHTS[mover].take(position.board)
        cell = joining_cell(heights.argsort().tolist(), self._neighbour_bits, *self._side_bits[mover])
        if position.board[cell] != FREE:
            return None
        return cell if np.count_nonzero(np.abs(heights - heights[cell]) <= tolerance) == 1 else None

    @cached_property
    def _neighbour_bits(self) -> list[int]:
        return [as_bits(cells) for cells in np.split(self.tables.neighbours, self.tables.first[1:-1])]

    @cached_property
    def _side_bits(self) -> list[list[int]]:
        return [[as_bits(side) for side in self.game.sides_of(player)] for player in self.game.players]

    @cached_property
    def _sweeps(self) -> tuple[Ints, Ints]:
        """Down the board and back up. Two more cells stand for no neighbour, and for the top side."""
        count = len(self.game.site_names)
        cells = np.arange(count).reshape(self.game.rows, self.game.columns)
        grid = np.pad(cells, 1, constant_values=count)
        grid[0] = count + 1
        return _sweep_down(grid), _sweep_down(grid[::-1, ::-1])


def _sweep_down(padded: Ints) -> Ints:
    """A row for each cell in turn: the cell, its two neighbours above it, and the one to its left."""
    columns = [padded[1:-1, 1:-1], padded[:-2, 1:-1], padded[:-2, 2:], padded[1:-1, :-2]]
    return np.stack(columns, axis=2).reshape(-1, 4).astype(np.uint32)
