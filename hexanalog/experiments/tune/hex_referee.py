"""Who wins each of many small Hex boards. A survey asks about millions, too many to hand to a player singly.

It is a depth-first search with a table. Each win comes with its *carrier*, the free cells that it needs, and
the loser need try no move outside them. All but `black_wins` is written to be compiled.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.basics.compiled import compiled
from hexanalog.experiments.tune.hex_table import MAX_TABLED_CELLS, cells_in, joining_sets
from hexanalog.games.hex import Hex

_MOST_PROOFS = 8_000_009
_BLACK, _WHITE = range(2)
_UNDECIDED = -1
# A row of the stack starts with each player's stones.
_UNTRIED, _TRYING, _CARRIER = range(2, 5)


class _Memory(NamedTuple):
    joins: Mask
    proofs: Ints
    """Each row has a position's key, and then its carrier and winner. A newer row replaces an older."""
    merit: Ints
    """For each player and cell, how well that move has done. The best are tried first."""


def black_wins(game: Hex, boards: Ints, *, black_to_play: bool) -> Mask:
    """With perfect play. A game may be over already."""
    winners = np.empty(len(boards), np.int8)
    compiled(_solve_each)(boards, _BLACK if black_to_play else _WHITE, _memory(game), winners)
    return np.asarray(winners == _BLACK)


@lru_cache(maxsize=1)
def _memory(game: Hex) -> _Memory:
    cells = len(game.sites)
    proofs = np.zeros((min(2 ** (cells + 4) + 1, _MOST_PROOFS), 2), np.int64)
    return _Memory(joining_sets(game), proofs, np.zeros((2, cells), np.int64))


def _solve_each(boards: Ints, mover: int, memory: _Memory, winners: Ints) -> None:
    stack = np.zeros((boards.shape[1] + 1, 5), np.int64)
    for index, board in enumerate(boards):
        stack[0, _BLACK] = cells_in(board, 1)
        stack[0, _WHITE] = cells_in(board, 2)
        winners[index] = _solve(stack, mover, memory)


def _solve(stack: Ints, mover: int, memory: _Memory) -> int:
    """The winner of the position in the stack's first row."""
    depth = 0
    winner = _open(stack[0], mover, memory)
    while True:
        node = stack[depth]
        if winner == _UNDECIDED and node[_UNTRIED]:
            _try_next_move(node, stack[depth + 1], mover, memory.merit)
            depth += 1
            mover = 1 - mover
            winner = _open(stack[depth], mover, memory)
            continue

        if winner == _UNDECIDED:  # every move has lost
            winner = 1 - mover
        key = _key(node, mover)
        memory.proofs[key % len(memory.proofs), 0] = key
        memory.proofs[key % len(memory.proofs), 1] = node[_CARRIER] << 1 | winner
        if depth == 0:
            return winner

        depth -= 1
        mover = 1 - mover
        parent = stack[depth]
        if winner == mover:
            parent[_CARRIER] = node[_CARRIER] | 1 << parent[_TRYING]
            memory.merit[mover, parent[_TRYING]] += 1
        else:
            parent[_CARRIER] |= node[_CARRIER]
            parent[_UNTRIED] &= node[_CARRIER]
            winner = _UNDECIDED


def _open(node: Ints, mover: int, memory: _Memory) -> int:
    """Fill in a node's moves and carrier. The result is its winner, if that is plain without a search."""
    joins = memory.joins
    key = _key(node, mover)
    proof = memory.proofs[key % len(memory.proofs)]
    if proof[0] == key:
        node[_CARRIER] = proof[1] >> 1
        return int(proof[1] & 1)

    free = (len(joins) - 1) ^ node[_BLACK] ^ node[_WHITE]
    node[_UNTRIED] = free
    node[_CARRIER] = 0
    for player in range(2):
        if _has_won(player, node[player], joins):
            return player
    for cell in range(memory.merit.shape[1]):
        move = free & 1 << cell
        if move and _has_won(mover, node[mover] | move, joins):
            node[_CARRIER] = move
            return mover
        if move and _has_won(1 - mover, node[1 - mover] | move, joins):  # it must be blocked
            node[_UNTRIED] &= move
            node[_CARRIER] |= move
    return _UNDECIDED


def _try_next_move(node: Ints, child: Ints, mover: int, merit: Ints) -> None:
    best = -1
    for cell in range(merit.shape[1]):
        if node[_UNTRIED] >> cell & 1 and (best < 0 or merit[mover, cell] > merit[mover, best]):
            best = cell
    node[_UNTRIED] ^= 1 << best
    node[_TRYING] = best
    child[mover] = node[mover] | 1 << best
    child[1 - mover] = node[1 - mover]


def _has_won(player: int, stones: int, joins: Mask) -> bool:
    if player == _BLACK:
        return bool(joins[stones])
    return not joins[(len(joins) - 1) ^ stones]


def _key(node: Ints, mover: int) -> int:
    """Never zero, which marks an empty row."""
    return int((node[_BLACK] << MAX_TABLED_CELLS | node[_WHITE]) << 2 | mover + 1)
