"""Many readings of a machine with diodes, LEDs or bulbs. ngspice solves a deck for each board.

`values` has the branches' values, in one row or in a row for each board.
"""

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.circuits.operating_point import NON_LINEAR_NOISE_AMPS
from hexanalog.circuits.reduction import reduce
from hexanalog.circuits.rows import CircuitRows, PointRows
from hexanalog.machines.machine import Machine
from hexanalog.machines.selectors.base import TIE_TOLERANCE, Batch, Electrics
from hexanalog.solvers.registry import non_linear_rows


def read_non_linear(machine: Machine, boards: Ints, movers: Ints, values: Floats, batch: Batch) -> None:
    """Fill in the batch. A board on which a win has shorted the supply reads zero."""
    circuits = _circuits(machine, boards, values)
    is_over = machine.game.winners_on(boards) != 0
    shorted_too_soon = np.flatnonzero(circuits.shorts_supply & ~is_over)
    if len(shorted_too_soon):
        reduce(circuits.circuit(shorted_too_soon[0]))  # it raises, and says why

    batch.signals[:] = 0
    tolerances = np.zeros(len(boards))
    is_solved = ~circuits.shorts_supply
    if is_solved.any():
        points = non_linear_rows(circuits.only(is_solved))
        # As in a single reading, a node that floats counts as 0 V. After the end, its whole meter reads 0.
        is_unread = circuits.floating & is_over[:, None]
        volts = np.where(is_unread[is_solved], np.nan, points.node_volts)
        signals = machine.meters.signals(machine.wiring, volts, points.branch_amps, movers[is_solved])
        batch.signals[is_solved] = np.where(np.isnan(signals), 0, signals)
        tolerances[is_solved] = _tie_tolerances(machine, points)
    machine.selector.choose_many(boards, movers, tolerances, batch)


def non_linear_electrics(machine: Machine, boards: Ints, values: Floats) -> Electrics:
    circuits = _circuits(machine, boards, values)
    supply = machine.wiring.supply
    volts = np.full((len(boards), machine.node_count), np.nan)
    amps = np.full(len(boards), np.nan)
    is_solved = ~circuits.shorts_supply
    if is_solved.any():
        points = non_linear_rows(circuits.only(is_solved))
        volts[is_solved] = points.node_volts
        amps[is_solved] = 0.0 - points.branch_amps[:, supply]  # which leaves no -0.0

    volts[circuits.floating] = np.nan
    # Two rails of one voltage may be joined. Then nothing settles how their sources share the current.
    for row in np.flatnonzero(circuits.joins_rails & is_solved).tolist():
        if supply in circuits.circuit(row).reduction.looped:
            amps[row] = np.nan
    return Electrics(volts, amps)


def _circuits(machine: Machine, boards: Ints, values: Floats) -> CircuitRows:
    closed = machine.wiring.closed_by(boards)
    value = np.broadcast_to(values, closed.shape)
    return CircuitRows(machine.wiring, closed, value, machine.design.in_series)


def _tie_tolerances(machine: Machine, points: PointRows) -> Floats:
    """`tie_tolerance` for each row."""
    volts = points.circuits.full_scale_volts
    rounding = TIE_TOLERANCE * machine.meters.full_scale(volts, points.full_scale_amps)
    return np.maximum(rounding, machine.meters.per_amp(volts) * NON_LINEAR_NOISE_AMPS)
