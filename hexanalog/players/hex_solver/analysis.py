"""What can be said of one position without searching."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.compiled import compiled
from hexanalog.games.hex import Hex
from hexanalog.players.hex_solver.bitboards import (
    NO_CELLS,
    Cells,
    CellSets,
    neighbour_sets,
    rings_of,
    side_sets,
)
from hexanalog.players.hex_solver.connections import (
    NO_CARRIER,
    SIDES,
    Connections,
    connect,
    find_nodes,
    must_play,
    room_for,
)
from hexanalog.players.hex_solver.fill_in import dead_rings, filled_in
from hexanalog.players.hex_solver.ordering import add_currents

UNDECIDED = -1


_Room = tuple[Connections, Floats, Floats]


class Analysis(NamedTuple):
    """With a winner, `carrier` holds all the free cells that the win needs. Without one, the mover loses by
    any move but `moves`, to threats that need only `carrier`."""

    winner: int
    carrier: int
    moves: Sequence[int] = ()  # the most promising first
    advantage: float = 0.0  # the mover's, as a guess


class Analyser:
    """The compiled routines for one board, and their working room."""

    def __init__(self, game: Hex) -> None:
        self._cells = cells = game.rows * game.columns
        self._rings = rings_of(game)
        self._shape = side_sets(game), neighbour_sets(self._rings)
        self._currents = np.zeros(cells)
        self._room = room_for(cells), np.zeros((cells + SIDES + 1, cells + SIDES)), self._currents

    def filled_in(self, black: int, white: int) -> tuple[int, int, bool, int, int]:
        filled = compiled(filled_in)(Cells(black), Cells(white), self._rings, dead_rings())
        return cast(tuple[int, int, bool, int, int], filled)  # numba returns plain integers

    def analyse(self, black: int, white: int, mover: int) -> Analysis:
        free = (1 << self._cells) - 1 & ~(black | white)
        sets = Cells(black), Cells(white), Cells(free)
        winner, carrier, region, advantage = compiled(_analyse)(*sets, mover, self._shape, self._room)
        if winner != UNDECIDED:
            return Analysis(winner, int(carrier))
        ranked = (-self._currents).argsort(kind="stable").tolist()
        return Analysis(winner, int(carrier), [cell for cell in ranked if int(region) >> cell & 1], advantage)


def _analyse(
    black: Cells, white: Cells, free: Cells, mover: int, shape: tuple[CellSets, CellSets], room: _Room
) -> tuple[int, Cells, Cells, float]:
    """The winner, the carrier, the must-play region and the advantage. `currents` gets each cell's merit."""
    (sides, neighbours), (found, matrix, currents) = shape, room
    for cell in range(len(currents)):
        currents[cell] = 0.0
    region, threats, advantage = free, NO_CELLS, 0.0
    for turn in range(2):
        player = mover ^ turn
        nodes = find_nodes(white if player else black, free, sides[player], neighbours, found)
        carrier = connect(found, nodes, player == mover) if nodes else NO_CELLS
        if carrier != NO_CARRIER:
            return player, carrier, NO_CELLS, 0.0
        strength = np.log(add_currents(found, nodes, matrix, currents))
        advantage += strength if player == mover else -strength
        if player != mover:
            region, threats = must_play(found, free)
    return UNDECIDED if region else 1 - mover, threats, region, advantage
