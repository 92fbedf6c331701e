"""A selector of our own design, for boards where nobody owns a side.

It is Nash's weakest link with the game's own goal: take the free cells from the most favourable on, and play
the one that completes it.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.games.cells import ShapedGame
from hexanalog.games.goal import ABSENT, Goal, Rules, add_stone, reaches, smallest_chain
from hexanalog.games.position import FREE, Position
from hexanalog.machines.selectors.base import Choice, Marking, Selector
from hexanalog.machines.selectors.heap import pop, push
from hexanalog.machines.selectors.weakest_link import RINGING

_PATH_TRIES = 40


class GoalTables(NamedTuple):
    rules: Rules
    depth: Ints
    """Each cell's distance from the nearest side, or zero if the board has none."""


class _Room(NamedTuple):
    """Arrays to work in, which a batch makes only once."""

    forest: Ints
    """The union-find forest of the cells that the mover has taken."""
    heights: Floats
    """The signals, with their sign such that the mover prefers low ones."""
    cells: Ints
    """First a heap of the free cells, and later a list of the tied ones."""
    is_taken: Ints
    """1 for the mover's stones, and for the free cells under the level."""
    merit: Floats
    """Of each tied cell. The greatest wins."""


def select_completing_cells(work: Marking, tables: GoalTables) -> None:
    signals, boards, movers, tolerances, candidates, decisive = work
    count = boards.shape[1]
    forest = np.empty((count, 3), dtype=np.int32)
    room = _Room(
        forest=forest,
        heights=np.empty(count),
        cells=np.empty(count + 1, np.intp),
        is_taken=np.empty(count, np.int8),
        merit=np.empty(count),
    )
    for index in range(len(boards)):
        mover = movers[index]
        board = boards[index]
        goal = tables.rules.goals[mover]
        decisive[index] = -1
        own_state = mover + 1
        other_state = 2 - mover
        # The mover's goal is tried last, which leaves the mover's stones in the forest.
        has_lost = reaches(tables.rules.goals[1 - mover], board, other_state, ABSENT, forest)
        if has_lost or reaches(goal, board, own_state, ABSENT, forest):
            continue
        for cell in range(count):
            room.heights[cell] = (1 - 2 * mover) * signals[index, cell]
        decisive[index] = _weakest_link(goal, board, room)
        level = room.heights[decisive[index]]
        _mark_best_at_level(
            goal, board, mover, level, tolerances[index], tables.depth, room, candidates[index]
        )


def _weakest_link(goal: Goal, board: Ints, room: _Room) -> int:
    """Add the free cells to the forest from the lowest up, and give the one that reaches the goal."""
    heap = room.cells
    size = 0
    for cell in range(len(board)):
        if board[cell] == FREE:
            size = push(heap, size, room.heights, cell)
    while size > 1 and not add_stone(goal, room.forest, heap[0]):
        size = pop(heap, size, room.heights)
    return int(heap[0])


def _mark_best_at_level(
    goal: Goal,
    board: Ints,
    mover: int,
    level: float,
    tolerance: float,
    depth: Ints,
    room: _Room,
    marked: Mask,
) -> None:
    """Of tied cells, those that complete the goal alone come first, and then those nearest the middle."""
    tied = 0
    for cell in range(len(board)):
        is_free = board[cell] == FREE
        is_lower = is_free and room.heights[cell] < level - tolerance
        room.is_taken[cell] = is_lower or board[cell] == mover + 1
        if is_free and abs(room.heights[cell] - level) <= tolerance:
            room.cells[tied] = cell
            tied += 1
    if tied == 1:
        marked[room.cells[0]] = True
        return

    _plant_forest(goal, room.is_taken, room.forest)
    best = -1.0
    for cell in room.cells[:tied]:
        room.merit[cell] = depth[cell]
        if _completes(goal, room.forest, cell):
            room.merit[cell] += len(board)  # more than any depth
        best = max(best, room.merit[cell])
    for cell in room.cells[:tied]:
        marked[cell] = room.merit[cell] == best


def _plant_forest(goal: Goal, is_taken: Ints, forest: Ints) -> None:
    """Start the forest afresh, with the cells that are marked 1."""
    reaches(goal, is_taken, 1, ABSENT, forest)


def _completes(goal: Goal, forest: Ints, cell: int) -> bool:
    return add_stone(goal, forest.copy(), cell)


class CompletingCell(Selector[ShapedGame]):
    name = "weakest-link"
    level_name = "saddle voltage"
    mark = select_completing_cells
    by_hand = (
        RINGING,
        "Stop when the rings and the player's stones would win the game. The last ring is the move.",
        "If several cells read alike, take one that would win without the others, and is far from any side.",
    )

    @cached_property
    def tables(self) -> GoalTables:
        points = np.array(list(self.game.cell_at))
        on_sides = [cell for side in self.game.sides for cell in side.cells]
        if not on_sides:
            return GoalTables(self.game.rules, np.zeros(len(points), points.dtype))
        steps = points[:, None] - points[on_sides]
        # On hexagons, the distance is the greatest of the steps in columns, in rows and in their sum.
        distances = np.maximum(np.abs(steps).max(axis=2), np.abs(steps.sum(axis=2)))
        return GoalTables(self.game.rules, distances.min(axis=1))

    def path(self, choice: Choice) -> Sequence[int]:
        """A smallest winning chain, of stones and of cells up to the level. It has the move, if one can."""
        position = choice.position
        player = self.game.players.index(position.winner) if position.winner else position.mover
        goal = self.game.rules.goals[player]
        usable = self._usable_cells(choice, player)
        chain = smallest_chain(goal, usable, len(position.board))
        if not choice.candidates or choice.candidates[0] in chain:
            return chain
        needing_the_move = self._needing_the_move(choice, usable)
        return smallest_chain(goal, needing_the_move, len(position.board)) if needing_the_move else chain

    def _usable_cells(self, choice: Choice, player: int) -> list[int]:
        """The player's stones, and the free cells up to the level.

        The highest come first, since `smallest_chain` drops cells in that order. The move counts as a stone.
        """
        board = choice.position.board
        is_usable = board == player + 1
        heights = np.where(is_usable, -np.inf, (1 - 2 * player) * choice.signals)
        if choice.candidates:
            is_usable |= (board == FREE) & (heights <= heights[choice.decisive] + choice.tolerance)
            heights[choice.candidates[0]] = -np.inf
        worst_first = np.argsort(-heights[is_usable].round(9), kind="stable")
        return list(np.flatnonzero(is_usable)[worst_first].tolist())

    def _needing_the_move(self, choice: Choice, usable: list[int]) -> list[int]:
        """Some of the usable cells that win with the move and not without it, if such are found.

        Each try takes the other tied cells in a new order, and keeps every one that doesn't win.
        """
        board = choice.position.board
        move = choice.candidates[0]
        goal = self.game.rules.goals[choice.position.mover]
        forest = np.empty((len(board), 3), np.int32)
        is_tied = (board == FREE) & (self.gaps(choice, choice.signals) <= choice.tolerance)
        others = [cell for cell in usable if is_tied[cell] and cell != move]
        shuffler = random.Random(0)
        for _ in range(_PATH_TRIES):
            is_kept = np.zeros(len(board), dtype=np.int8)
            is_kept[usable] = 1
            is_kept[is_tied] = 0
            _plant_forest(goal, is_kept, forest)
            for cell in others:
                if not _completes(goal, forest, cell):
                    add_stone(goal, forest, cell)
                    is_kept[cell] = 1
            if add_stone(goal, forest, move):
                return [cell for cell in usable if is_kept[cell] or cell == move]
            shuffler.shuffle(others)
        return []

    def runners_up(self, choice: Choice) -> Sequence[int]:
        """The weakest link if the candidates were the mover's, and if they were the opponent's."""
        boards = np.tile(choice.position.board, (2, 1))
        boards[0, choice.candidates] = 1
        boards[1, choice.candidates] = 2
        work = Marking.blank(np.tile(choice.signals, (2, 1)), boards, choice.position.mover, tolerance=0)
        self.maybe_compiled(select_completing_cells)(work, self.tables)
        return [cell for cell in work.decisive.tolist() if cell >= 0]

    def reason(self, position: Position, level: str) -> str:
        way = "rise" if position.to_play == "black" else "fall"
        return f"the weakest link, since every way to win must {way} to {level}"
