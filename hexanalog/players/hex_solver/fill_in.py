"""Colouring the cells whose colour can't change who wins.

A cell is *dead* if its colour decides no way of filling the board. That is so when one player has no use
for it: any two of its neighbours that the player might hold are already joined around it by the player's
stones. Two touching cells are *captured* by a player whose stone on either leaves the other dead, since the
player can answer an intrusion in one with the other. The sides count as rows of stones.

Both facts survive any stones added elsewhere. So a win in the filled position is a win in the original, and
its carrier grows only by the cells that the winner captured.
"""

from functools import cache
from itertools import combinations, product

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.games.position import FREE
from hexanalog.players.hex_solver.bitboards import BLACK_SIDE, NO_CELLS, Cells, only, rotated

_BLACK = 1
_WHITE = 2
_NOBODY = 0
# A ring's code has two bits for the state of each neighbour, in the order of `AROUND`.
_RING_SIZE = 6
_HALF_RING = 3
_STATE_BITS = 2
_STATE_MASK = 0b11


@cache
def dead_rings() -> Mask:
    """Whether a cell is dead, for each `_ring_code`."""
    dead = np.zeros(2 ** (_STATE_BITS * _RING_SIZE), dtype=np.bool_)
    for ring in product((FREE, _BLACK, _WHITE), repeat=_RING_SIZE):
        code = sum(_coded(state, step) for step, state in enumerate(ring))
        dead[code] = _is_useless(ring, _BLACK) or _is_useless(ring, _WHITE)
    return dead


def _is_useless(ring: tuple[int, ...], own: int) -> bool:
    usable = [step for step, state in enumerate(ring) if state in (FREE, own)]
    for first, second in combinations(usable, 2):
        one_way = ring[first + 1 : second]
        other_way = ring[second + 1 :] + ring[:first]
        is_joined = set(one_way) <= {own} or set(other_way) <= {own}
        if not is_joined:
            return False
    return True


def _coded(state: int, step: int) -> int:
    """One neighbour's part of a ring's code."""
    return state << (_STATE_BITS * step)


def _ring_code(black: Cells, white: Cells, rings: Ints, cell: int) -> int:
    code = 0
    for step in range(_RING_SIZE):
        neighbour = rings[cell, step]
        if neighbour < 0:
            state = _BLACK if neighbour == BLACK_SIDE else _WHITE
        else:
            state = _BLACK if black & only(neighbour) else FREE
            state = _WHITE if white & only(neighbour) else state
        code |= _coded(state, step)
    return code


def filled_in(black: Cells, white: Cells, rings: Ints, dead: Mask) -> tuple[Cells, Cells, bool, Cells, Cells]:
    """Black's and White's stones after fill-in, whether they are rotated, and what each player captured.

    Of a position and its rotation by 180°, the lesser stands for both. The captured cells are never rotated.
    """
    by_black = by_white = NO_CELLS
    is_changing = True
    while is_changing:
        before = black | white
        for cell in range(len(rings)):
            if (black | white) & only(cell):
                continue
            code = _ring_code(black, white, rings, cell)
            if dead[code]:
                black |= only(cell)  # either colour would do
                continue
            captor, pair = _capture(black, white, rings, dead, cell, code)
            if captor == _BLACK:
                black |= pair
                by_black |= pair
            elif captor == _WHITE:
                white |= pair
                by_white |= pair
        is_changing = before != (black | white)

    rotated_black = rotated(black, len(rings))
    rotated_white = rotated(white, len(rings))
    if (rotated_black, rotated_white) < (black, white):
        return rotated_black, rotated_white, True, by_black, by_white
    return black, white, False, by_black, by_white


def _capture(black: Cells, white: Cells, rings: Ints, dead: Mask, cell: int, code: int) -> tuple[int, Cells]:
    """The colour that captures this cell with a later neighbour, or `_NOBODY`, and the pair."""
    for step in range(_HALF_RING):
        if code & _coded(_STATE_MASK, step):  # that neighbour is not free
            continue
        partner = rings[cell, step]
        step_back = step + _HALF_RING
        for colour in range(_BLACK, _WHITE + 1):
            kills_cell = dead[code | _coded(colour, step)]
            if kills_cell and dead[_ring_code(black, white, rings, partner) | _coded(colour, step_back)]:
                return colour, only(cell) | only(partner)
    return _NOBODY, NO_CELLS
