"""Any game of connection with few free cells, solved by a depth-first search with a table.

The free cells are bits. None of these games has draws, so once a player can't reach the goal even with every
free cell, the other must in the end, and the search stops there. Where only one goal can ever be
reached, each win comes with the cells that it needs, and the loser need try no move outside them.
"""

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.compiled import compiled
from hexanalog.basics.progress import check_time
from hexanalog.games.goal import ABSENT, Rules, reaches
from hexanalog.games.position import FREE, Position

MAX_FREE = 25
_SLICE = 300_000
_OPEN = 0
_SHORT, _JOINED = 1, 2
# A row of the stack: each player's cells, the untried moves, the move being tried, and what the win needs.
_FIRSTS, _SECONDS, _UNTRIED, _TRYING, _NEEDS = range(5)


_Root = tuple[Rules, bool, Ints, Ints, Ints]


class SmallSolver:
    """For this position, and those that follow from it."""

    def __init__(self, root: Position, megabytes: int, *, narrows: bool = True) -> None:
        """Narrowing takes for granted that an extra stone never hurts."""
        self._narrows = narrows and root.game.rules.winners[0] == 1 and not root.game.is_race
        self._root, self._free = root, np.flatnonzero(root.board == FREE)
        count = len(self._free)
        self._movers = np.array([root.mover_after(made) for made in range(count + 2)], dtype=np.int64)
        self._reached = np.zeros((2, 1 << count), dtype=np.int8)
        room = max(megabytes * 10**6 - self._reached.size, 10**5) // 16
        self._table = np.zeros((min(3**count, room, 2 ** (count + 2)) | 1, 2), dtype=np.int64)
        self._merit = np.zeros((2, count), dtype=np.int64)

    def covers(self, position: Position) -> bool:
        taken, made = self._root.board != FREE, self._made(position)
        same = np.array_equal(position.board[taken], self._root.board[taken])
        turns = (position.mover_after(step) == self._root.mover_after(made + step) for step in range(4))
        return same and all(turns)

    def winner(self, position: Position, deadline: float) -> int:
        """The winner's state."""
        made = self._made(position)
        stack = np.zeros((len(self._free) + 1 - made, 5), dtype=np.int64)
        stack[0, :2] = [(1 << np.flatnonzero(position.board[self._free] == state)).sum() for state in (1, 2)]
        stack[0, _TRYING] = -1
        board = (position.game.rules, self._narrows, self._root.board.copy(), self._free, self._reached)
        depth = 0
        while depth >= 0:
            check_time(deadline)
            depth = compiled(_search)(board, self._movers[made:], self._table, self._merit, stack, depth)
        return -depth

    def _made(self, position: Position) -> int:
        return int(np.count_nonzero(position.board[self._free]))


def _search(root: _Root, movers: Ints, table: Ints, merit: Ints, stack: Ints, depth: int) -> int:
    """Go on for a while. Returns the depth to resume at, or minus the winner's state."""
    rules, narrows, board, free, reached = root
    room = (rules, board.copy(), free, reached, np.empty((len(rules.goals[0].marks), 3), dtype=np.int32))
    every, joining_wins = (1 << len(free)) - 1, rules.winners[0] == 1

    for _ in range(_SLICE):
        mover, node = movers[depth], stack[depth]
        key, winner = node[_FIRSTS] << MAX_FREE | node[_SECONDS], _OPEN
        if node[_TRYING] < 0:
            own, theirs = node[mover], node[1 - mover]
            node[_UNTRIED] = vacant = every & ~(own | theirs)
            entry, node[_NEEDS] = table[_slot(key, len(table))], 0 if narrows else every
            if entry[0] and entry[0] >> 2 == key:
                winner, node[_NEEDS] = entry[0] & 3, entry[1]
            elif (reached[mover, own | vacant] or _settle(room, mover, own | vacant)) == _SHORT:
                winner = rules.winners[1 - mover]
            elif (reached[1 - mover, theirs | vacant] or _settle(room, 1 - mover, theirs | vacant)) == _SHORT:
                winner = rules.winners[mover]
            threatens = joining_wins and movers[depth + 1] != mover
            for bit in range(len(free) if winner == _OPEN else 0):
                cell = vacant & 1 << bit
                if cell and (reached[mover, own | cell] or _settle(room, mover, own | cell)) == _JOINED:
                    node[_UNTRIED] &= ~cell
                    if joining_wins:
                        winner, node[_NEEDS] = mover + 1, cell if narrows else every
                        break
                elif cell and threatens:  # noqa: SIM102 (one line can't hold it)
                    if (
                        reached[1 - mover, theirs | cell] or _settle(room, 1 - mover, theirs | cell)
                    ) == _JOINED:
                        node[_UNTRIED] &= cell  # it must be blocked
                        node[_NEEDS] |= cell
        if winner == _OPEN and node[_UNTRIED]:
            best = -1
            for bit in range(len(free)):
                if node[_UNTRIED] >> bit & 1 and (best < 0 or merit[mover, bit] > merit[mover, best]):
                    best = bit
            node[_UNTRIED], node[_TRYING] = node[_UNTRIED] & ~(1 << best), best
            depth += 1
            stack[depth, _FIRSTS], stack[depth, _SECONDS] = node[_FIRSTS], node[_SECONDS]
            stack[depth, _TRYING] = -1
            stack[depth, mover] |= 1 << best
            continue
        winner = winner or 2 - mover
        while True:
            key = stack[depth, _FIRSTS] << MAX_FREE | stack[depth, _SECONDS]
            entry, needs = table[_slot(key, len(table))], stack[depth, _NEEDS]
            entry[0], entry[1] = key << 2 | winner, needs
            depth -= 1
            if depth < 0:
                return -int(winner)
            worth = (len(stack) - depth) ** 2
            has_won = winner == movers[depth] + 1
            merit[movers[depth], stack[depth, _TRYING]] += worth if has_won else -(worth // 8)
            if not has_won:
                stack[depth, _UNTRIED] &= needs
                stack[depth, _NEEDS] |= needs
                break
            stack[depth, _NEEDS] = needs | 1 << stack[depth, _TRYING]
    return depth


def _settle(room: tuple[Rules, Ints, Ints, Ints, Ints], player: int, cells: int) -> int:
    """Whether the player reaches the goal with these of the free cells. Callers look in `reached` first."""
    rules, board, free, reached, forest = room
    for bit in range(len(free)):
        board[free[bit]] = (player + 1) * (cells >> bit & 1)
    is_joined = reaches(rules.goals[player], board, player + 1, ABSENT, forest)
    reached[player, cells] = _JOINED if is_joined else _SHORT
    return int(reached[player, cells])


def _slot(key: int, size: int) -> int:
    return (key + (key >> MAX_FREE) * 2_654_435_761) % size
