"""One wiring, solved in many positions at once."""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.compiled import compiled
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import FIXED, STATES, Wiring
from hexanalog.solvers.batch.plan import plan_for

MAX_BATCH_NODES = 2_600
# A short conducts this much better than the best resistor, so that its drop is far below rounding.
_SHORT = 1e22


class BatchSolver:
    """`value` has each branch's ohms or volts. `meters` has a row of two nodes for each voltage wanted."""

    def __init__(self, wiring: Wiring, value: Floats, meters: Ints, varied: Ints | None = None) -> None:
        plan = plan_for(wiring)
        offset = Circuit(wiring, wiring.is_source, value).reduction.offsets(value)
        resistors = wiring.is_resistor
        self._short = _SHORT / value[resistors].min(initial=1.0)
        siemens = np.divide(1, value, out=np.full(len(value), self._short), where=resistors)
        passes = wiring.closed_in[..., None] >> np.arange(STATES) & 1
        closed, switch = passes[:, 0].copy(), np.maximum(wiring.sites[:, 0], 0)
        # A branch on several sites hangs on a gate: one more site, whose state is 1 while all of them agree.
        gated = (wiring.sites[:, 1:] != FIXED).any(axis=1)
        gates, gate = np.unique(np.dstack([wiring.sites, passes])[gated], axis=0, return_inverse=True)
        closed[gated], switch[gated] = (0, 1, 0), -1 - gate.ravel()

        # A stamp adds a branch's conductance, times a factor, to one row of the kernel's table.
        branch, row, is_current = plan.stamps.T
        push = (offset[wiring.head] - offset[wiring.tail])[branch]
        factors = np.where(is_current, is_current * push, 1.0)[:, None] * closed[branch]
        column = np.full(len(value), -1)
        if varied is not None:
            column[varied] = np.arange(len(varied))
        factors *= np.where(column < 0, siemens, 1.0)[branch, None]

        fixed = (column[branch] < 0) & (factors == factors[:, :1]).all(axis=1)
        moving = ~fixed & factors.any(axis=1)
        # Stamps that share a row and a switch, such as a cell's two stones, become one.
        keys = np.column_stack([row, switch[branch] + len(gates), column[branch]])[moving]
        keys, which = np.unique(keys, axis=0, return_inverse=True)
        summed = np.zeros((len(keys), STATES))
        np.add.at(summed, which.ravel(), factors[moving])
        self._tables = (
            np.ascontiguousarray(np.maximum(gates[::-1, :, 0], 0) + len(gates), dtype=np.int64),
            np.ascontiguousarray(gates[::-1, :, 1:], dtype=np.float64),
            np.bincount(row[fixed], factors[fixed, 0], plan.row_count).astype(np.float64),
            np.ascontiguousarray(keys, dtype=np.int64),
            summed,
            plan.first,
            plan.later,
            plan.fills,
            np.ascontiguousarray(plan.voltage_rows[meters], dtype=np.uint32),
            offset[meters[:, 0]] - offset[meters[:, 1]],
        )

    def solve(self, boards: Ints, out: Floats, ohms: Floats | None = None) -> None:
        """Fill `out` with each board's meters. `ohms` has a column for each varied branch; 0 is a short.

        A floating island reads 0 V.
        """
        from hexanalog.solvers.batch import kernel  # here, since it loads numba

        siemens = np.zeros((0, 0)) if ohms is None else 1 / np.maximum(ohms, 1 / self._short)
        compiled(kernel.solve)(boards, siemens, self._tables, out)
