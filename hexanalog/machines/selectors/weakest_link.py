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
from hexanalog.machines.selectors.base import Batch, Choice, Selector, Tables
from hexanalog.machines.selectors.saddle import (
    BLOCKED,
    OWN,
    best_paths,
    fill_heights,
    joining_cell,
    saddle_cell,
    select_weakest_links,
)

RINGING = "Ring the free cells in turn: for Black from the lowest signal up, for White from the highest down."
_STONE_HEIGHTS = np.array([[0, OWN, BLOCKED], [0, BLOCKED, OWN]])  # by mover, then by the cell's state


class WeakestLink(Selector[Hex]):
    name, level_name = "weakest-link", "saddle voltage"
    mark = select_weakest_links
    by_hand: ClassVar[tuple[str, ...]] = (
        RINGING,
        "Stop when the rings and the player's stones join the player's sides. Black's are top and bottom.",
        "The last ring is the weakest link: play there. If several cells read alike, use as few as you can.",
    )

    @cached_property
    def tables(self) -> Tables:
        graph = Goal.of(self.game.side_marks[0], *self.game.neighbours[::-1])
        return graph.first.astype(np.uint32), graph.others.astype(np.uint32), self.game.side_marks

    @cached_property
    def _sweeps(self) -> tuple[Ints, Ints]:
        """Down the board and back up. Two more cells stand for no neighbour, and for the top side."""
        game, count = self.game, len(self.game.site_names)
        grid = np.pad(np.arange(count).reshape(game.rows, game.columns), 1, constant_values=count)
        grid[0] = count + 1
        down, up = (
            np.stack([each[1:-1, 1:-1], each[:-2, 1:-1], each[:-2, 2:], each[1:-1, :-2]], axis=2)
            .reshape(-1, 4)
            .astype(np.uint32)
            for each in (grid, grid[::-1, ::-1])
        )
        return down, up

    @cached_property
    def _cell_sets(self) -> tuple[list[int], list[list[int]]]:
        """Each cell's neighbours, and each player's two sides, with a bit for each cell."""
        first, neighbours, _ = self.tables
        sides = [list(map(_bits, self.game.sides_of(player))) for player in self.game.players]
        return list(map(_bits, np.split(neighbours, first[1:-1]))), sides

    def choose(self, position: Position, signals: Numbers, tolerance: float) -> Choice:
        """Uncompiled, the search is far faster on sets of bits, and one cell at the level needs no more."""
        is_plain = self.maybe_compiled(saddle_cell) is saddle_cell and type(self).mark is select_weakest_links
        if is_plain and signals.dtype != object:
            (neighbours, sides), board, mover = self._cell_sets, position.board, position.mover
            heights = (-signals if mover else signals) + _STONE_HEIGHTS[mover].take(board)
            cell = joining_cell(heights.argsort().tolist(), neighbours, *sides[mover])
            if board[cell] == FREE and np.count_nonzero(np.abs(heights - heights[cell]) <= tolerance) == 1:
                return Choice(position, signals, tolerance, [cell], cell)
        return super().choose(position, signals, tolerance)

    def choose_many(self, boards: Ints, movers: Ints, tolerances: Floats, batch: Batch) -> None:
        if type(self).mark is not select_weakest_links:
            return super().choose_many(boards, movers, tolerances, batch)
        from hexanalog.machines.selectors.saddle_lanes import select_in_lanes  # here, since it loads numba

        work = batch.signals, boards, movers, tolerances, batch.candidates, batch.move
        return compiled(select_in_lanes)(work, (*self.tables, *self._sweeps))

    def path(self, choice: Choice) -> list[int] | None:
        heights, graph = self.terrain(choice.position, choice.signals)
        level = heights[choice.decisive] if choice.candidates else OWN
        _, path = self.maybe_compiled(best_paths)(heights, *graph, level, float(choice.tolerance))
        return list(path.tolist())

    def runners_up(self, choice: Choice) -> Sequence[int]:
        """The weakest link if the candidates were the mover's, and if they were the opponent's."""
        heights, graph = self.terrain(choice.position, choice.signals)
        saddles = []
        for stone in (OWN, BLOCKED):
            heights[choice.candidates] = stone
            saddles.append(self.saddle(heights, graph))
        return [saddle for saddle in saddles if saddle >= 0]

    def saddle(self, heights: Floats, graph: tuple[Ints, Ints, Ints]) -> int:
        room = np.empty_like(heights), np.empty(2 * len(heights) + 1, dtype=np.uint32)
        return int(self.maybe_compiled(saddle_cell)(heights, *graph, *room))

    def terrain(self, position: Position, signals: Floats) -> tuple[Floats, tuple[Ints, Ints, Ints]]:
        """The heights and the graph, for whoever has joined their sides, or else the mover."""
        first, neighbours, sides = self.tables
        joined = self.game.joined_on(position.board) if position.winner else None
        mover = self.game.players.index(joined) if joined else position.mover
        heights = np.empty(len(self.game.site_names))
        self.maybe_compiled(fill_heights)(heights, signals, position.board, mover)
        return heights, (first, neighbours, sides[mover])

    def reason(self, position: Position, level: str) -> str:
        if position.to_play == "black":
            return f"the weakest link, since every path from top to bottom must rise to {level}"
        return f"the weakest link, since every path from left to right must fall to {level}"


def _bits(cells: Ints) -> int:
    return sum(1 << cell for cell in cells.tolist())
