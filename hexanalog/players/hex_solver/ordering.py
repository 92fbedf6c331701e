"""Guesses that only order the search: a player's connections as a network of resistors.

Each fully connected pair of nodes is a resistor, and the sides are held at 1 V and 0 V. The total current
says how well the player stands, and the current through a free cell how much that cell matters.
"""

from hexanalog.basics.arrays import Floats
from hexanalog.players.hex_solver.bitboards import first_of
from hexanalog.players.hex_solver.connections import SIDES, Connections

LEAK = 1e-6  # to 0 V from every node, so that an island has a voltage


def _conductance(found: Connections, x: int, y: int) -> float:
    if not found.full_count[x, y]:
        return 0.0
    # A stone costs nothing to pass, and a free cell one move.
    siemens = 0.5 if found.cell[x] and found.cell[y] else 1.0
    # A connection that needs a carrier is half as good as touching.
    return siemens * 0.5 if found.fulls[x, y, 0] else siemens


def add_currents(found: Connections, nodes: int, matrix: Floats, currents: Floats) -> float:
    """Add each free cell's share of the current to `currents`, and return the total current.

    `matrix` is room for the conductances below its diagonal, and its last row for the voltages.
    """
    for x in range(nodes):
        for y in range(x):
            matrix[x, y] = _conductance(found, x, y)
        matrix[x, 1] += LEAK
    _eliminate(matrix, nodes)
    total: float = matrix[1, 0] + LEAK  # all that is left is one conductance, with 1 V across it
    volts = matrix[-1]
    _substitute(matrix, nodes, volts)

    for x in range(SIDES, nodes):
        if found.cell[x]:
            through = 0.0
            for y in range(nodes):
                through += _conductance(found, x, y) * abs(volts[x] - volts[y])
            currents[first_of(found.cell[x])] += through / total
    return total


def _eliminate(matrix: Floats, nodes: int) -> None:
    """Take out all but the sides, from the last, by the star–mesh transform. The diagonal gets each star."""
    for z in range(nodes - 1, SIDES - 1, -1):
        star = 0.0
        for x in range(z):
            star += matrix[z, x]
        matrix[z, z] = star
        for x in range(z):
            share = matrix[z, x] / star
            if share:
                for y in range(x):
                    matrix[x, y] += share * matrix[z, y]


def _substitute(matrix: Floats, nodes: int, volts: Floats) -> None:
    """Each node's voltage is the weighted mean of those that were left when it was taken out."""
    volts[0] = 1.0
    volts[1] = 0.0
    for z in range(SIDES, nodes):
        inflow = 0.0
        for x in range(z):
            inflow += matrix[z, x] * volts[x]
        volts[z] = inflow / matrix[z, z]
