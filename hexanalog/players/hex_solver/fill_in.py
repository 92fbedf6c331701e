"""Colouring the cells whose colour can't change who wins.

A cell is *dead* if its colour decides no way of filling the board. That is so when one player has no use
for it: any two of its neighbours that the player might hold are already joined around it by the player's
stones. Two touching cells are *captured* by a player whose stone on either leaves the other dead, since the
player can answer an intrusion in one with the other. The sides count as rows of stones.

Both facts survive any stones added elsewhere. So a win in the filled position is a win in the original, and
its carrier grows only by the cells that the winner captured.
"""

from functools import cache
from itertools import combinations

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.players.hex_solver.bitboards import BLACK_SIDE, NO_CELLS, Cells, half_turned, only


@cache
def dead_rings() -> Mask:
    """Whether a cell is dead, for each `_ring_code`."""
    dead = np.zeros(4**6, dtype=np.bool_)
    for ring in np.ndindex((3,) * 6):
        code = sum(state << 2 * step for step, state in enumerate(ring))
        dead[code] = _is_useless(ring, 1) or _is_useless(ring, 2)
    return dead


def _is_useless(ring: tuple[int, ...], own: int) -> bool:
    usable = [step for step, state in enumerate(ring) if state in (0, own)]
    return all(
        set(ring[first + 1 : second]) <= {own} or set(ring[second + 1 :] + ring[:first]) <= {own}
        for first, second in combinations(usable, 2)
    )


def _ring_code(black: Cells, white: Cells, rings: Ints, cell: int) -> int:
    """Two bits for each neighbour: 0 is free, 1 black and 2 white."""
    code = 0
    for step in range(6):
        neighbour = rings[cell, step]
        if neighbour < 0:
            state = 1 if neighbour == BLACK_SIDE else 2
        else:
            state = bool(black & only(neighbour)) + 2 * bool(white & only(neighbour))
        code |= state << 2 * step
    return code


def filled_in(black: Cells, white: Cells, rings: Ints, dead: Mask) -> tuple[Cells, Cells, bool, Cells, Cells]:
    """Black's and White's stones after fill-in, whether they are turned, and what each player captured.

    Of a position and its half turn, the lesser stands for both. The captured cells are never turned.
    """
    by_black = by_white = NO_CELLS
    before = ~(black | white)
    while before != black | white:
        before = black | white
        for cell in range(len(rings)):
            if (black | white) & only(cell):
                continue
            code = _ring_code(black, white, rings, cell)
            if dead[code]:
                black |= only(cell)
                continue
            state, pair = _capture(black, white, rings, dead, cell, code)
            if state == 1:
                black |= pair
                by_black |= pair
            elif state == 2:
                white |= pair
                by_white |= pair
    turned_black, turned_white = half_turned(black, len(rings)), half_turned(white, len(rings))
    if turned_black < black or (turned_black == black and turned_white < white):
        return turned_black, turned_white, True, by_black, by_white
    return black, white, False, by_black, by_white


def _capture(black: Cells, white: Cells, rings: Ints, dead: Mask, cell: int, code: int) -> tuple[int, Cells]:
    """The colour that captures this cell with a later neighbour, or 0, and the pair."""
    for step in range(3):
        if (code >> 2 * step) & 3:
            continue
        partner = rings[cell, step]
        for state in range(1, 3):
            kills = dead[code | state << 2 * step]
            if kills and dead[_ring_code(black, white, rings, partner) | state << 2 * (step + 3)]:
                return state, only(cell) | only(partner)
    return 0, NO_CELLS
