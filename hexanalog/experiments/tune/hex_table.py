"""Small Hex boards as sets of cells, with a table that says which sets join Black's sides.

A set is a number, with a bit for each cell. One table serves both players: White's stones join White's sides
just when all the other cells together fail to join Black's.
"""

from functools import lru_cache

import numpy as np

from hexanalog.basics.arrays import Ints, Mask
from hexanalog.basics.compiled import compiled
from hexanalog.games.hex import Hex
from hexanalog.machines.selectors.saddle_bits import as_bits

MAX_TABLED_CELLS = 25


@lru_cache(maxsize=1)
def joining_sets(game: Hex) -> Mask:
    """For every set of cells, whether it joins top to bottom."""
    earlier, later = game.neighbours
    neighbours = np.zeros(len(game.sites), np.int64)
    np.bitwise_or.at(neighbours, earlier, 1 << later)
    np.bitwise_or.at(neighbours, later, 1 << earlier)
    top, bottom = map(as_bits, game.sides_of("black"))
    joins = np.zeros(1 << len(game.sites), bool)
    compiled(_mark_joining)(neighbours, top, bottom, joins)
    return joins


def _mark_joining(neighbours: Ints, top: int, bottom: int, joins: Mask) -> None:
    for cells in range(1, len(joins)):
        without_first = cells & (cells - 1)
        joins[cells] = joins[without_first] or (_flooded(cells, neighbours, top) & bottom) != 0


def _flooded(cells: int, neighbours: Ints, side: int) -> int:
    """Those of the cells that are joined to the side."""
    flooded = cells & side
    before = 0
    while flooded != before:
        before = flooded
        for cell in range(len(neighbours)):
            flooded |= neighbours[cell] * (flooded >> cell & 1) & cells
    return flooded
