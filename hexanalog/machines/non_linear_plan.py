"""How `read_many` reads a machine with diodes, LEDs or bulbs. ngspice solves a deck for each board."""

from collections.abc import Mapping

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.circuits.circuit import find_resistor
from hexanalog.circuits.operating_point import NON_LINEAR_NOISE_AMPS
from hexanalog.circuits.reduction import reduce
from hexanalog.circuits.rows import CircuitRows, PointRows
from hexanalog.machines.machine import Machine
from hexanalog.machines.selectors.base import TIE_TOLERANCE, Batch, Electrics
from hexanalog.solvers.registry import non_linear_rows

# Branches in a chunk: enough to hide Python's share, few enough for progress to show.
_CHUNK_BRANCHES = 30_000


class NonLinearPlan:
    """`varied` has each board's ohms for some resistors, and a chunk's `rows` pick its own."""

    is_compiled = False

    def __init__(self, machine: Machine, varied: Mapping[str, Floats]) -> None:
        self._machine = machine
        self._varied = {find_resistor(machine.wiring, name): ohms for name, ohms in varied.items()}
        self.chunk_rows = max(_CHUNK_BRANCHES // len(machine.wiring.kind), 1)

    def nodes(self) -> tuple[str, ...]:
        return tuple(self._machine.wiring.nodes)

    def read(self, rows: slice, boards: Ints, movers: Ints, chunk: Batch) -> None:
        """A board on which a win has shorted the supply reads zero."""
        machine = self._machine
        circuits = self._circuits(rows, boards)
        is_over = machine.game.winners_on(boards) != 0
        _refuse_early_shorts(circuits, is_over)

        chunk.signals[:] = 0
        tolerances = np.zeros(len(boards))
        is_solved = ~circuits.shorts_supply
        if is_solved.any():
            points = non_linear_rows(circuits.only(is_solved))
            is_unread = circuits.floating & is_over[:, None]
            chunk.signals[is_solved] = self._signals(points, movers[is_solved], is_unread[is_solved])
            tolerances[is_solved] = self._tie_tolerances(points)
        machine.selector.choose_many(boards, movers, tolerances, chunk)

    def electrics(self, rows: slice, boards: Ints, _movers: Ints) -> Electrics:
        circuits = self._circuits(rows, boards)
        supply = circuits.wiring.supply
        volts = np.full((len(boards), self._machine.node_count), np.nan)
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

    def _circuits(self, rows: slice, boards: Ints) -> CircuitRows:
        wiring = self._machine.wiring
        value = np.tile(wiring.value, (len(boards), 1))
        for branch, ohms in self._varied.items():
            value[:, branch] = ohms[rows]
        return CircuitRows(wiring, wiring.closed_by(boards), value, self._machine.design.in_series)

    def _signals(self, points: PointRows, movers: Ints, is_unread: Mask) -> Floats:
        """A meter that touches an unread node reads 0, as one at a floating node does in a finished game."""
        volts = np.where(is_unread, np.nan, points.node_volts)  # the NaN spreads to those meters
        signals = self._machine.meters.signals(self._machine.wiring, volts, points.branch_amps, movers)
        return np.where(np.isnan(signals), 0, signals)

    def _tie_tolerances(self, points: PointRows) -> Floats:
        """`tie_tolerance` for each row."""
        meters = self._machine.meters
        volts = points.circuits.full_scale_volts
        rounding = TIE_TOLERANCE * meters.full_scale(volts, points.full_scale_amps)
        return np.maximum(rounding, meters.per_amp(volts) * NON_LINEAR_NOISE_AMPS)


def _refuse_early_shorts(circuits: CircuitRows, is_over: Mask) -> None:
    """Raise ShortedSupplyError if the supply is shorted in a game that goes on."""
    too_early = np.flatnonzero(circuits.shorts_supply & ~is_over)
    if len(too_early):
        reduce(circuits.circuit(too_early[0]))  # its error names the branches of the loop
