"""One wiring, solved in many positions at once."""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.compiled import compiled
from hexanalog.circuits.wiring import Wiring
from hexanalog.solvers.batch.tables import tables_for

MAX_BATCH_NODES = 2_600
# A short conducts this much better than the best resistor, so that its drop is far below rounding.
_SHORT_RATIO = 1e22


class BatchSolver:
    """`value` has each branch's ohms or volts. `meters` has a row of two nodes for each voltage wanted.

    `varied` lists the branches that have a resistance of their own on each board.
    """

    def __init__(self, wiring: Wiring, value: Floats, meters: Ints, varied: Ints | None = None) -> None:
        self._short_siemens = _SHORT_RATIO / value[wiring.is_resistor].min(initial=1.0)
        self._tables = tables_for(wiring, value, self._short_siemens, meters, varied)

    def solve(self, boards: Ints, out: Floats, ohms: Floats | None = None) -> None:
        """Fill `out` with each board's meters. `ohms` has a column for each varied branch; 0 is a short.

        A floating island reads 0 V.
        """
        from hexanalog.solvers.batch import kernel  # here, since it loads numba

        siemens = np.zeros((0, 0))
        if ohms is not None:
            siemens = np.maximum(ohms, 1 / self._short_siemens)
            np.reciprocal(siemens, out=siemens)
        compiled(kernel.solve)(boards, siemens, self._tables, out)


def against_ground(wiring: Wiring, nodes: Ints) -> Ints:
    """The meters that give these nodes' voltages."""
    return np.column_stack([nodes, np.full(len(nodes), wiring.ground)])


def values_by_board(value: Floats, varied: Ints, own_ohms: Floats | None) -> Floats:
    """Every branch's value: in one row for all the boards, or in a row for each."""
    if own_ohms is None:
        return value[None]
    values = np.tile(value, (len(own_ohms), 1))
    values[:, varied] = own_ohms
    return values
