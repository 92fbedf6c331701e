"""What the kernel needs to know of one wiring with its values.

A *stamp* adds a branch's conductance, times a factor, to one row of the kernel's table. The factor depends on
the state of one *switch*, which is a site or a gate. A *gate* serves a branch that hangs on several sites:
its state is 1 while all their conditions hold, and else 0. The gates are numbered first, and then the sites.
"""

from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import FIXED, STATES, Wiring
from hexanalog.solvers.batch.plan import Plan, plan_for

NOT_VARIED = -1
ROW, SWITCH, VARIED_COLUMN = range(3)
_CLOSED_BY_GATE = (0, 1, 0)


class Gates(NamedTuple):
    switches: Ints  # by gate and condition
    passes: Floats  # by gate, condition and state: 1 if the condition holds, and else 0


class Stamps(NamedTuple):
    base: Floats  # by row: the sum of the stamps that never change
    keys: Ints  # for each other stamp: its ROW, SWITCH and VARIED_COLUMN
    factors: Floats  # by stamp and state, with the conductance included unless that is varied


class Tables(NamedTuple):
    gates: Gates
    stamps: Stamps
    # As in the plan.
    first: Ints
    later: Ints
    fills: Ints
    # A meter reads the difference of two rows, plus what the sources put between its nodes and their roots.
    meter_rows: Ints
    meter_offsets: Floats


class _Switching(NamedTuple):
    gates: Gates
    switch: Ints  # by branch
    closed: Ints  # by branch and its switch's state: 1 or 0


def tables_for(wiring: Wiring, value: Floats, short: float, meters: Ints, varied: Ints | None) -> Tables:
    """`short` is the conductance that stands for a short. The rest is as for `BatchSolver`."""
    plan = plan_for(wiring)
    offset = Circuit(wiring, wiring.is_source, value).reduction.offsets(value)
    pushed_volts = offset[wiring.head] - offset[wiring.tail]
    siemens = np.divide(1, value, out=np.full(len(value), short), where=wiring.is_resistor)
    varied_column = np.full(len(value), NOT_VARIED)
    if varied is not None:
        varied_column[varied] = np.arange(len(varied))
        siemens[varied] = 1.0  # the kernel multiplies each board's own value in

    switching = _switching(wiring)
    return Tables(
        gates=switching.gates,
        stamps=_stamps(plan, switching, siemens, pushed_volts, varied_column),
        first=plan.first,
        later=plan.later,
        fills=plan.fills,
        meter_rows=np.ascontiguousarray(plan.voltage_rows[meters], dtype=np.uint32),
        meter_offsets=offset[meters[:, 0]] - offset[meters[:, 1]],
    )


def _switching(wiring: Wiring) -> _Switching:
    # A padded condition holds in every state, so any site will do for it.
    sites = np.maximum(wiring.sites, 0)
    # By branch, condition and state. Bit s of `closed_in` says whether the condition holds in state s.
    passes = (wiring.closed_in[..., None] >> np.arange(STATES)) & 1
    is_gated = (wiring.sites[:, 1:] != FIXED).any(axis=1)
    gates, gate_of_branch = _gates(wiring.sites[is_gated], passes[is_gated])

    # A branch that has no gate follows the site of its first condition.
    gate_count = len(gates.switches)
    switch = gate_count + sites[:, 0]
    switch[is_gated] = gate_of_branch
    closed = passes[:, 0].copy()
    closed[is_gated] = _CLOSED_BY_GATE
    return _Switching(gates, switch, closed)


def _gates(sites: Ints, passes: Ints) -> tuple[Gates, Ints]:
    """The gates for branches with these conditions, and each branch's gate. Equal conditions share one."""
    # Each condition is its site, and then whether it holds in each state.
    conditions = np.dstack([sites, passes])
    distinct, which = np.unique(conditions, axis=0, return_inverse=True)
    gate_count = len(distinct)
    by_gate = distinct[::-1]  # the gates are numbered from the last row to the first
    gate_sites = np.maximum(by_gate[..., 0], 0)
    gates = Gates(
        switches=np.ascontiguousarray(gate_count + gate_sites, dtype=np.int64),
        passes=np.ascontiguousarray(by_gate[..., 1:], dtype=np.float64),
    )
    return gates, gate_count - 1 - which.ravel()


def _stamps(
    plan: Plan, switching: _Switching, siemens: Floats, pushed_volts: Floats, varied_column: Ints
) -> Stamps:
    branch, row, current_sign = plan.stamps.T
    # A stamp adds the conductance itself, or else the current that the sources' volts push through it.
    per_siemens = np.where(current_sign, current_sign * pushed_volts[branch], 1.0)
    factors = per_siemens[:, None] * switching.closed[branch] * siemens[branch, None]

    is_same_in_all_states = (factors == factors[:, :1]).all(axis=1)
    is_fixed = is_same_in_all_states & (varied_column[branch] == NOT_VARIED)
    base = np.bincount(row[is_fixed], factors[is_fixed, 0], plan.row_count)

    # Stamps that share a row and a switch, such as a cell's two stones, become one.
    is_changing = ~is_fixed & factors.any(axis=1)
    all_keys = np.column_stack([row, switching.switch[branch], varied_column[branch]])
    keys, which = np.unique(all_keys[is_changing], axis=0, return_inverse=True)
    summed = np.zeros((len(keys), STATES))
    np.add.at(summed, which.ravel(), factors[is_changing])
    return Stamps(base.astype(np.float64), np.ascontiguousarray(keys, dtype=np.int64), summed)
