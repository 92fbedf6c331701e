"""A machine for boards where nobody owns a side, of our own design.

It is Nash's sheet of resistors, glued as the board is, with the stones on the rails. In place of the sides,
each cell leaks weakly to both rails, so a stone's pull fades with distance. The selector is his weakest link
with the game's own goal: take the free cells from the most favourable on, and play the one that completes it.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.circuits.wiring import STANDARD, Bank, Kind
from hexanalog.games.cells import ShapedGame
from hexanalog.games.goal import ABSENT, Goal, add_stone, reaches, smallest_chain
from hexanalog.games.position import FREE, Position
from hexanalog.machines.base import Choice, Tables
from hexanalog.machines.cells import CellMachine

# In standard resistors. The pull then fades over about three cells.
LEAK = 10


def select_completing_cells(
    signals: Floats,
    boards: Ints,
    movers: Ints,
    tolerances: Floats,
    tables: Tables,
    candidates: Mask,
    decisive: Ints,
) -> None:
    """Of tied cells, those that complete the goal alone come first, and then those nearest the middle."""
    rules, depth = tables[0], tables[1]
    count = boards.shape[1]
    forest, heights = np.empty((count, 3), dtype=np.int32), np.empty(count)
    order, taken = np.empty(count, dtype=np.intp), np.empty(count, dtype=np.int8)
    for index in range(len(boards)):
        mover, board, goal = movers[index], boards[index], rules.goals[movers[index]]
        decisive[index] = -1
        if reaches(rules.goals[1 - mover], board, 2 - mover, ABSENT, forest) or reaches(
            goal, board, mover + 1, ABSENT, forest
        ):
            continue
        free = 0
        for cell in range(count):
            heights[cell] = (1 - 2 * mover) * signals[index, cell]
            if board[cell] == FREE:
                order[free] = cell
                free += 1
        # A selection sort, which stops at the weakest link.
        for place in range(free):
            lowest = place
            for other in range(place + 1, free):
                lowest = other if heights[order[other]] < heights[order[lowest]] else lowest
            order[place], order[lowest] = order[lowest], order[place]
            decisive[index] = order[place]
            if add_stone(goal, forest, order[place]):
                break

        level, tied = heights[decisive[index]], 0
        for cell in range(count):
            taken[cell] = board[cell] == mover + 1 or (
                board[cell] == FREE and heights[cell] < level - tolerances[index]
            )
            if board[cell] == FREE and abs(heights[cell] - level) <= tolerances[index]:
                order[tied] = cell
                tied += 1
        best = -1.0
        for cell in order[:tied]:
            heights[cell] = depth[cell] + count * (tied > 1 and _completes(goal, taken, cell, forest))
            best = max(best, heights[cell])
        for cell in order[:tied]:
            candidates[index, cell] = heights[cell] == best


def _completes(goal: Goal, taken: Ints, cell: int, forest: Ints) -> bool:
    reaches(goal, taken, 1, ABSENT, forest)
    return add_stone(goal, forest, cell)


class InfluenceMachine(CellMachine[ShapedGame]):
    selector = select_completing_cells
    historical = False
    by_hand = (
        *CellMachine.by_hand,
        "Stop when the rings and the player's stones would win the game. The last ring is the move.",
    )

    def bias(self, rail: dict[str, int]) -> list[Bank]:
        cells = np.arange(len(self.game.site_names), dtype=np.int32)
        return [
            Bank(Kind.RESISTOR, partial(self.side_name, name, cells), cells, rail[player], LEAK * STANDARD)
            for player, name in (("black", "minus"), ("white", "plus"))
        ]

    def selector_tables(self) -> Tables:
        """The depth of a cell is its distance from the nearest side, if there are any."""
        points, on_sides = (
            np.array(list(self.game.cell_at)),
            [cell for side in self.game.sides for cell in side.cells],
        )
        steps = points[:, None] - points[on_sides or [0]]
        apart = np.maximum(np.abs(steps).max(axis=2), np.abs(steps.sum(axis=2))).min(axis=1)
        return self.game.rules, apart * bool(self.game.sides)

    def path(self, choice: Choice) -> Sequence[int]:
        position = choice.position
        mover = self.game.players.index(position.winner) if position.winner else position.mover
        heights = np.where(position.board == mover + 1, -np.inf, (1 - 2 * mover) * choice.signals)
        usable = position.board == mover + 1
        if choice.candidates:
            usable |= (position.board == FREE) & (heights <= heights[choice.decisive] + choice.tolerance)
            heights[choice.candidates[0]] = -np.inf
        worst_first = np.flatnonzero(usable)[np.argsort(-heights[usable].round(9), kind="stable")]
        return smallest_chain(self.game.rules.goals[mover], worst_first.tolist(), len(heights))

    def reason(self, position: Position, level: str) -> str:
        way = "rise" if position.to_play == "black" else "fall"
        return f"the weakest link, since every way to win must {way} to {level}"
