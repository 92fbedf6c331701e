"""Linear builds in the batch kernel: one build in many positions, or many builds in one."""

from typing import TYPE_CHECKING

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.circuits.circuit import Circuit
from hexanalog.hardware.real.instruments import through_converter
from hexanalog.machines.kernel_reader import clear_shorted, read_meters
from hexanalog.machines.meters import CURRENT, VOLTAGE
from hexanalog.machines.selectors.base import TIE_TOLERANCE, Batch
from hexanalog.solvers.batch.solver import BatchSolver, against_ground

if TYPE_CHECKING:
    from hexanalog.hardware.real.machine import Build


class BuildKernel:
    """With `varies`, each board comes with its own row of values. Without, they are all the build's."""

    def __init__(self, build: "Build", *, varies: bool) -> None:
        wiring = build.flawed.wiring
        self._build = build
        self._varied = np.flatnonzero(~wiring.is_source) if varies else None
        probes = against_ground(wiring, np.arange(len(wiring.nodes)))
        self._solver = BatchSolver(wiring, build.values, probes, self._varied)

    def node_volts(self, boards: Ints, values: Floats) -> Floats:
        """Before any instrument touches them. A floating node is at 0 V."""
        volts = np.empty((len(boards), len(self._build.flawed.wiring.nodes)))
        own_ohms = None if self._varied is None else values.take(self._varied, axis=1)
        self._solver.solve(boards, volts, own_ohms)
        return volts

    def read(self, boards: Ints, movers: Ints, values: Floats, batch: Batch) -> None:
        """Fill in the batch. `values` has one row, or one for each board."""
        build = self._build
        machine = build.machine
        volts = self._through_instruments(boards, self.node_volts(boards, values), values)
        if machine.meters.plain == VOLTAGE and machine.has_standard_branches:
            np.take(volts, machine.meters.at, axis=1, out=batch.signals, mode="clip")
        else:
            self._read_meters(boards, movers, volts, values, batch)
        machine.selector.choose_many(boards, movers, np.full(len(boards), build.tie_tolerance), batch)
        if machine.meters.plain == CURRENT:
            has_no_move = batch.move < 0
            batch.signals[has_no_move] = 0

    def _through_instruments(self, boards: Ints, volts: Floats, values: Floats) -> Floats:
        """What is read at the machine's own nodes."""
        build = self._build
        wiring = build.flawed.wiring
        if build.flaws.meter:
            for rows, circuit in self._circuits(boards, values):
                volts[rows] = build.through_meter(circuit, volts[rows])
        if build.flaws.bits:
            volts = through_converter(wiring, volts, build.flaws.bits)

        # A floating node must read 0 V also after the volts are counted from a zero between the rails.
        if build.machine.zero_share and not wiring.always_joined:
            for rows, circuit in self._circuits(boards, values):
                volts[np.ix_(rows, circuit.reduction.floating)] = np.nan
            return np.nan_to_num(build.perfect.machine_volts(volts))
        return build.perfect.machine_volts(volts)

    def _circuits(self, boards: Ints, values: Floats) -> list[tuple[Ints, Circuit]]:
        """The rows of each distinct board, and its circuit. Many builds of one count as their average."""
        wiring = self._build.flawed.wiring
        average = values.mean(axis=0)
        rows_by_board: dict[bytes, list[int]] = {}
        for row, board in enumerate(boards):
            rows_by_board.setdefault(board.tobytes(), []).append(row)
        found = []
        for rows in rows_by_board.values():
            circuit = Circuit(wiring, wiring.closed_by(boards[rows[0]]), average)
            if not circuit.shorts_supply:
                found.append((np.array(rows), circuit))
        return found

    def _read_meters(self, boards: Ints, movers: Ints, volts: Floats, values: Floats, batch: Batch) -> None:
        build = self._build
        machine = build.machine
        ohms = machine.wiring.value[None] if build.infers_currents else build.flawed.in_machine_order(values)
        _, across_shorts = read_meters(machine, boards, movers, volts, ohms, batch.signals)
        if build.flawed.wiring.is_short.any():
            is_shorted = across_shorts > TIE_TOLERANCE * machine.supply
            clear_shorted(build, boards, movers, is_shorted, batch.signals)
