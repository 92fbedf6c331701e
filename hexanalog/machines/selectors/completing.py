"""A selector of our own design, for boards where nobody owns a side.

It is Nash's weakest link with the game's own goal: take the free cells from the most favourable on, and play
the one that completes it.
"""

import random
from collections.abc import Sequence

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.cached import cached_property
from hexanalog.games.cells import ShapedGame
from hexanalog.games.goal import ABSENT, Goal, add_stone, reaches, smallest_chain
from hexanalog.games.position import FREE, Position
from hexanalog.machines.selectors.base import Choice, Marking, Selector, Tables
from hexanalog.machines.selectors.saddle import pop, push
from hexanalog.machines.selectors.weakest_link import RINGING

_PATH_TRIES = 40


def select_completing_cells(work: Marking, tables: Tables) -> None:
    """Of tied cells, those that complete the goal alone come first, and then those nearest the middle."""
    signals, boards, movers, tolerances, candidates, decisive = work
    rules, depth = tables[0], tables[1]
    count = boards.shape[1]
    forest, heights = np.empty((count, 3), dtype=np.int32), np.empty(count)
    order, taken = np.empty(count, dtype=np.intp), np.empty(count, dtype=np.int8)
    for index in range(len(boards)):
        mover, board, goal = movers[index], boards[index], rules.goals[movers[index]]
        decisive[index] = -1
        has_lost = reaches(rules.goals[1 - mover], board, 2 - mover, ABSENT, forest)
        if has_lost or reaches(goal, board, mover + 1, ABSENT, forest):
            continue
        free = 0
        for cell in range(count):
            heights[cell] = (1 - 2 * mover) * signals[index, cell]
            if board[cell] == FREE:
                free = push(order, 0, free, heights, cell)
        decisive[index] = _weakest_link(goal, forest, heights, order, free)

        level, tied = heights[decisive[index]], 0
        for cell in range(count):
            is_lower = board[cell] == FREE and heights[cell] < level - tolerances[index]
            taken[cell] = is_lower or board[cell] == mover + 1
            if board[cell] == FREE and abs(heights[cell] - level) <= tolerances[index]:
                order[tied] = cell
                tied += 1
        if tied > 1:
            reaches(goal, taken, 1, ABSENT, forest)
        best = -1.0
        for cell in order[:tied]:
            heights[cell] = depth[cell] + count * (tied > 1 and _completes(goal, forest, cell))
            best = max(best, heights[cell])
        for cell in order[:tied]:
            candidates[index, cell] = heights[cell] == best


def _weakest_link(goal: Goal, forest: Ints, heights: Floats, heap: Ints, size: int) -> int:
    """Add the heap's cells to the forest from the lowest up, and give the one that reaches the goal."""
    while size > 1 and not add_stone(goal, forest, heap[0]):
        size = pop(heap, 0, size, heights)
    return int(heap[0])


def _completes(goal: Goal, forest: Ints, cell: int) -> bool:
    return add_stone(goal, forest.copy(), cell)


class CompletingCell(Selector[ShapedGame]):
    name, level_name = "weakest-link", "saddle voltage"
    mark = select_completing_cells
    by_hand = (
        RINGING,
        "Stop when the rings and the player's stones would win the game. The last ring is the move.",
        "If several cells read alike, take one that would win without the others, and is far from any side.",
    )

    @cached_property
    def tables(self) -> Tables:
        """The depth of a cell is its distance from the nearest side, if there are any."""
        points = np.array(list(self.game.cell_at))
        on_sides = [cell for side in self.game.sides for cell in side.cells]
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
        goal = self.game.rules.goals[mover]
        worst_first = np.flatnonzero(usable)[np.argsort(-heights[usable].round(9), kind="stable")].tolist()
        chain = smallest_chain(goal, worst_first, len(heights))
        if choice.candidates and choice.candidates[0] not in chain:
            needy = self._needing_the_move(choice, worst_first)
            return smallest_chain(goal, needy, len(heights)) if needy else chain
        return chain

    def _needing_the_move(self, choice: Choice, usable: list[int]) -> list[int]:
        """Some of the usable cells that win with the move and not without it, if such are found."""
        position, move = choice.position, choice.candidates[0]
        goal, forest = self.game.rules.goals[position.mover], np.empty((len(position.board), 3), np.int32)
        tied = (position.board == FREE) & (self.gaps(choice, choice.signals) <= choice.tolerance)
        others = [cell for cell in usable if tied[cell] and cell != move]
        shuffler = random.Random(0)
        for _ in range(_PATH_TRIES):
            kept = np.zeros(len(position.board), dtype=np.int8)
            kept[usable], kept[tied] = 1, 0
            reaches(goal, kept, 1, ABSENT, forest)
            for cell in others:
                if not _completes(goal, forest, cell):
                    add_stone(goal, forest, cell)
                    kept[cell] = 1
            if add_stone(goal, forest, move):
                return [cell for cell in usable if kept[cell] or cell == move]
            shuffler.shuffle(others)
        return []

    def runners_up(self, choice: Choice) -> Sequence[int]:
        """The weakest link if the candidates were the mover's, and if they were the opponent's."""
        position, count = choice.position, len(choice.signals)
        boards = np.tile(position.board, (2, 1))
        boards[:, choice.candidates] = [[1], [2]]
        links = np.empty(2, dtype=np.intp)
        given = np.tile(choice.signals, (2, 1)), boards, np.full(2, position.mover, np.int8), np.zeros(2)
        self.maybe_compiled(select_completing_cells)((*given, np.zeros((2, count), bool), links), self.tables)
        return [link for link in links.tolist() if link >= 0]

    def reason(self, position: Position, level: str) -> str:
        way = "rise" if position.to_play == "black" else "fall"
        return f"the weakest link, since every way to win must {way} to {level}"
