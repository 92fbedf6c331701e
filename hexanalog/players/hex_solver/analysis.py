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


class _Room(NamedTuple):
    """The board's shape, and the arrays that each analysis fills."""

    sides: CellSets
    neighbours: CellSets
    connections: Connections
    matrix: Floats
    currents: Floats  # each cell's merit as a move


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
        cells = game.rows * game.columns
        nodes = cells + SIDES
        self._every_cell = (1 << cells) - 1
        self._rings = rings_of(game)
        self._room = _Room(
            sides=side_sets(game),
            neighbours=neighbour_sets(self._rings),
            connections=room_for(cells),
            matrix=np.zeros((nodes + 1, nodes)),
            currents=np.zeros(cells),
        )

    def filled_in(self, black: int, white: int) -> tuple[int, int, bool, int, int]:
        """`fill_in.filled_in` on this board."""
        filled = compiled(filled_in)(Cells(black), Cells(white), self._rings, dead_rings())
        return cast(tuple[int, int, bool, int, int], filled)  # numba returns plain integers

    def analyse(self, black: int, white: int, mover: int) -> Analysis:
        free = self._every_cell & ~(black | white)
        sets = Cells(black), Cells(white), Cells(free)
        winner, carrier, region, advantage = compiled(_analyse, allocates=False)(*sets, mover, self._room)
        if winner != UNDECIDED:
            return Analysis(winner, int(carrier))
        ranked = (-self._room.currents).argsort(kind="stable").tolist()
        moves = [cell for cell in ranked if (int(region) >> cell) & 1]
        return Analysis(UNDECIDED, int(carrier), moves, advantage)


def _analyse(
    black: Cells, white: Cells, free: Cells, mover: int, room: _Room
) -> tuple[int, Cells, Cells, float]:
    """The winner, the carrier, the must-play region and the advantage. It also fills `room.currents`."""
    found = room.connections
    for cell in range(len(room.currents)):
        room.currents[cell] = 0.0
    region = free
    threats = NO_CELLS
    advantage = 0.0
    for player in (mover, 1 - mover):
        own = white if player else black
        nodes = find_nodes(own, free, room.sides[player], room.neighbours, found)
        if not nodes:  # the sides are already joined
            return player, NO_CELLS, NO_CELLS, 0.0
        carrier = connect(found, nodes, player == mover)
        if carrier != NO_CARRIER:
            return player, carrier, NO_CELLS, 0.0

        strength = np.log(add_currents(found, nodes, room.matrix, room.currents))
        if player == mover:
            advantage += strength
        else:
            advantage -= strength
            region, threats = must_play(found, free)
    winner = UNDECIDED if region else 1 - mover
    return winner, threats, region, advantage
