"""Any game of connection with few free cells, solved by a depth-first search with a table.

The free cells are bits. None of these games has draws, so once a player can't reach the goal even with every
free cell, the other must in the end, and the search stops there. Where only one goal can ever be
reached, each win comes with the cells that it needs, and the loser need try no move outside them.
"""

from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.compiled import compiled
from hexanalog.basics.progress import check_time
from hexanalog.games.goal import ABSENT, Rules, new_forest, reaches
from hexanalog.games.position import FREE, Position

MAX_FREE = 25
_STEPS_PER_SLICE = 300_000  # between looks at the clock
_LONGEST_PERIOD = 4  # of any game's order of turns
_NO_WINNER = 0
_NO_MOVE = -1

# What is known of a set of one player's cells: whether it reaches the goal.
_UNKNOWN, _FALLS_SHORT, _REACHES = range(3)

# A row of the stack: each player's cells, the untried moves, the move being tried, and what the win needs.
# The first two columns are numbered as the players are, so `stack[depth, player]` is that player's cells.
_STACK_COLUMNS = 5
_FIRST_CELLS, _SECOND_CELLS, _UNTRIED, _TRYING, _NEEDS = range(_STACK_COLUMNS)

# A row of the table: a position's key with its winner in the lowest bits, and what the win needs.
_KEY_AND_WINNER, _PROVED_BY = range(2)
_WINNER_BITS = 2
_WINNER_MASK = 2**_WINNER_BITS - 1
_BYTES_PER_ROW = 16
_LEAST_TABLE_BYTES = 100_000
_HASH_MULTIPLIER = 2_654_435_761  # Knuth's


class _Referee(NamedTuple):
    """Says whether a set of the free cells reaches a player's goal, and remembers it."""

    rules: Rules
    board: Ints
    free: Ints  # the site of each bit
    forest: Ints
    known: Ints  # by player and set


class _Search(NamedTuple):
    narrows: bool  # whether the loser may skip the moves that a win doesn't need
    movers: Ints  # who plays at each depth
    stack: Ints
    table: Ints
    merit: Ints  # by player and bit: how well that move has done so far (the history heuristic)


class SmallSolver:
    """For this position, and those that follow from it."""

    def __init__(self, root: Position, megabytes: int, *, narrows: bool = True) -> None:
        """Narrowing takes for granted that an extra stone never hurts."""
        rules = root.game.rules
        self._narrows = narrows and _joining_wins(rules) and not root.game.is_race
        self._root = root
        self._free = np.flatnonzero(root.board == FREE)
        count = len(self._free)
        self._movers = np.array([root.mover_after(made) for made in range(count + 2)], dtype=np.int64)
        self._merit = np.zeros((2, count), dtype=np.int64)

        known = np.zeros((2, 2**count), dtype=np.int8)
        self._referee = _Referee(rules, root.board.copy(), self._free, new_forest(rules.goals[0]), known)
        table_bytes = max(megabytes * 10**6 - known.size, _LEAST_TABLE_BYTES)
        # Each free cell has three states, but a search meets far fewer positions than that allows.
        useful_rows = min(3**count, 2 ** (count + 2))
        rows = min(table_bytes // _BYTES_PER_ROW, useful_rows)
        self._table = np.zeros((rows | 1, 2), dtype=np.int64)  # an odd size spreads the keys

    def covers(self, position: Position) -> bool:
        """Whether it has the root's stones, and goes on with the same order of turns."""
        taken = self._root.board != FREE
        if not np.array_equal(position.board[taken], self._root.board[taken]):
            return False
        made = self._moves_since_root(position)
        steps = range(_LONGEST_PERIOD)
        return all(position.mover_after(step) == self._root.mover_after(made + step) for step in steps)

    def winner(self, position: Position, deadline: float) -> int:
        """The winner's state."""
        made = self._moves_since_root(position)
        stack = np.zeros((len(self._free) + 1 - made, _STACK_COLUMNS), dtype=np.int64)
        stack[0, _FIRST_CELLS] = self._cells_in(position, 1)
        stack[0, _SECOND_CELLS] = self._cells_in(position, 2)
        stack[0, _TRYING] = _NO_MOVE
        search = _Search(self._narrows, self._movers[made:], stack, self._table, self._merit)

        depth = 0
        winner = _NO_WINNER
        while winner == _NO_WINNER:
            check_time(deadline)
            depth, winner = compiled(_search, allocates=False)(search, self._referee, depth)
        return winner

    def _moves_since_root(self, position: Position) -> int:
        return int(np.count_nonzero(position.board[self._free]))

    def _cells_in(self, position: Position, state: int) -> int:
        bits = np.flatnonzero(position.board[self._free] == state)
        return int((1 << bits).sum())


def _search(search: _Search, referee: _Referee, depth: int) -> tuple[int, int]:
    """Go on for a while. Returns the depth to resume at, and the winner's state once that is known."""
    stack = search.stack
    for _ in range(_STEPS_PER_SLICE):
        winner = _NO_WINNER
        if stack[depth, _TRYING] == _NO_MOVE:  # the search has just come here
            winner = _examine(search, referee, depth)
        if winner == _NO_WINNER and stack[depth, _UNTRIED]:
            _try_best_move(search, depth)
            depth += 1
            continue
        if winner == _NO_WINNER:  # every move has failed
            opponent = 1 - search.movers[depth]
            winner = opponent + 1
        depth = _back_up(search, depth, winner)
        if depth < 0:
            return depth, winner
    return depth, _NO_WINNER


def _examine(search: _Search, referee: _Referee, depth: int) -> int:
    """Fill in a new row of the stack. Returns the winner, if that shows without trying any move."""
    stack = search.stack
    key = _key(stack, depth)
    slot = _slot(key, len(search.table))
    entry = search.table[slot, _KEY_AND_WINNER]
    if entry and entry >> _WINNER_BITS == key:
        stack[depth, _NEEDS] = search.table[slot, _PROVED_BY]
        return int(entry & _WINNER_MASK)

    every_cell = (1 << len(referee.free)) - 1
    vacant = every_cell & ~(stack[depth, _FIRST_CELLS] | stack[depth, _SECOND_CELLS])
    stack[depth, _UNTRIED] = vacant
    stack[depth, _NEEDS] = 0 if search.narrows else every_cell
    mover = search.movers[depth]
    for player in (mover, 1 - mover):
        # If even every vacant cell is too little for this player, the other will reach the goal.
        if not _joins(referee, player, stack[depth, player] | vacant):
            return int(referee.rules.winners[1 - player])
    return _look_one_move_ahead(search, referee, depth)


def _look_one_move_ahead(search: _Search, referee: _Referee, depth: int) -> int:
    """Returns the mover's state for a win in one. Moves that lose at once are taken out of the untried."""
    stack = search.stack
    mover = search.movers[depth]
    own = stack[depth, mover]
    theirs = stack[depth, 1 - mover]
    vacant = stack[depth, _UNTRIED]
    joining_wins = _joining_wins(referee.rules)
    must_block = joining_wins and search.movers[depth + 1] != mover
    for bit in range(len(referee.free)):
        cell = vacant & (1 << bit)
        if not cell:
            continue
        if _joins(referee, mover, own | cell):
            if joining_wins:
                if search.narrows:
                    stack[depth, _NEEDS] = cell
                return int(mover + 1)
            stack[depth, _UNTRIED] &= ~cell  # in a misère game, joining loses
        elif must_block and _joins(referee, 1 - mover, theirs | cell):
            stack[depth, _UNTRIED] &= cell  # only the block is left, and after a second threat nothing is
            stack[depth, _NEEDS] |= cell
    return _NO_WINNER


def _try_best_move(search: _Search, depth: int) -> None:
    """Play the untried move of the most merit, into the next row of the stack."""
    stack = search.stack
    merit = search.merit
    mover = search.movers[depth]
    best = _NO_MOVE
    for bit in range(merit.shape[1]):
        is_untried = (stack[depth, _UNTRIED] >> bit) & 1
        if is_untried and (best == _NO_MOVE or merit[mover, bit] > merit[mover, best]):
            best = bit
    stack[depth, _UNTRIED] &= ~(1 << best)
    stack[depth, _TRYING] = best

    stack[depth + 1, _FIRST_CELLS] = stack[depth, _FIRST_CELLS]
    stack[depth + 1, _SECOND_CELLS] = stack[depth, _SECOND_CELLS]
    stack[depth + 1, mover] |= 1 << best
    stack[depth + 1, _TRYING] = _NO_MOVE


def _back_up(search: _Search, depth: int, winner: int) -> int:
    """Pass a win up to the loser's last move, and return that depth: -1 if the loser has made none.

    Each position on the way goes into the table. The loser is left only the moves that the win needs, since
    the same win answers any other.
    """
    stack = search.stack
    while True:
        needs = stack[depth, _NEEDS]
        key = _key(stack, depth)
        slot = _slot(key, len(search.table))
        search.table[slot, _KEY_AND_WINNER] = (key << _WINNER_BITS) | winner
        search.table[slot, _PROVED_BY] = needs

        depth -= 1
        if depth < 0:
            return depth
        mover = search.movers[depth]
        move = stack[depth, _TRYING]
        worth = (len(stack) - depth) ** 2  # a result near the root says more
        if winner != mover + 1:
            search.merit[mover, move] -= worth // 8
            stack[depth, _UNTRIED] &= needs
            stack[depth, _NEEDS] |= needs
            return depth
        search.merit[mover, move] += worth
        stack[depth, _NEEDS] = needs | (1 << move)


def _joins(referee: _Referee, player: int, cells: int) -> bool:
    """Whether the player reaches the goal with these of the free cells."""
    if referee.known[player, cells] == _UNKNOWN:
        _judge(referee, player, cells)
    return bool(referee.known[player, cells] == _REACHES)


def _judge(referee: _Referee, player: int, cells: int) -> None:
    rules, board, free, forest, known = referee
    for bit in range(len(free)):
        board[free[bit]] = player + 1 if (cells >> bit) & 1 else FREE
    is_reached = reaches(rules.goals[player], board, player + 1, ABSENT, forest)
    known[player, cells] = _REACHES if is_reached else _FALLS_SHORT


def _joining_wins(rules: Rules) -> bool:
    """False for a misère game."""
    return rules.winners[0] == 1


def _key(stack: Ints, depth: int) -> int:
    return int((stack[depth, _FIRST_CELLS] << MAX_FREE) | stack[depth, _SECOND_CELLS])


def _slot(key: int, size: int) -> int:
    return (key + (key >> MAX_FREE) * _HASH_MULTIPLIER) % size
