"""Builds of a machine with real parts: seeded draws, and the moves that a builder would read from them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import too_large, whole_number
from hexanalog.basics.names import Names
from hexanalog.basics.quantities import Quantity, is_zero, parse_ohms
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.netlist import Component
from hexanalog.circuits.nodal import source_ohms
from hexanalog.circuits.wiring import Kind, Wiring
from hexanalog.games.position import Position
from hexanalog.hardware.bench import Bench, series_choices
from hexanalog.hardware.usual_values import at_kit_values
from hexanalog.machines.batch import read_meters
from hexanalog.machines.machine import Machine, Parts
from hexanalog.machines.measured import Voltmeter
from hexanalog.machines.selectors.base import TIE_TOLERANCE, Batch
from hexanalog.solvers.batch.solver import MAX_BATCH_NODES, BatchSolver
from hexanalog.solvers.registry import operating_point

OHMIC_FLAWS = ("contact", "meter", "pull_ups")


@dataclass(frozen=True)
class ImperfectMachine:
    """Each resistor is off by a uniform error, and each lead of a resistor or a move's wire adds up to
    `contact` ohms. One node at a time is read through `meter` ohms, and rounded down to `bits`.
    """

    bench: Bench
    contact: float = 0.0
    meter: float | None = None
    bits: int | None = None
    pull_ups: float | None = None

    @cached_property
    def wiring(self) -> Wiring:
        """The bench's, then a pull-up from the supply to each node."""
        netlist = self.bench.netlist
        pull_ups = (
            Component(f"Rup_{name}", "resistor", self.pull_ups, (netlist.plus, node))
            for node, name in enumerate(netlist.nodes)
            if self.pull_ups and node not in netlist.supply.pins
        )
        return replace(netlist, components=(*netlist.components, *pull_ups)).wiring

    @cached_property
    def _drawn(self) -> Ints:
        return np.flatnonzero(self.wiring.kind != Kind.SOURCE)

    def draw(self, tolerance: float, count: int, seed: list[int]) -> Floats:
        """Each build's ohms for each branch but the supply. One seed's errors scale with the tolerance."""
        random, nominal = np.random.default_rng(seed), self.wiring.value[self._drawn]
        ohms = nominal * (1 + tolerance * random.uniform(-1, 1, (count, len(nominal))))
        if self.contact:
            ohms += random.uniform(0, self.contact, (2, *ohms.shape)).sum(axis=0)
        return np.asarray(ohms)

    def volts(self, position: Position, ohms: Floats, solver: str = "ideal") -> Floats:
        """Each build's node voltages before any meter touches them. A floating node is at 0 V."""
        if solver != "ideal":
            points = (operating_point(self.circuit(position, build), solver) for build in ohms)
            return np.nan_to_num(np.array([point.node_volts for point in points], dtype=np.float64))
        volts = np.empty((len(ohms), len(self.wiring.nodes)))
        self._solver.solve(np.tile(position.board, (len(ohms), 1)), volts, ohms)
        return volts

    def circuit(self, position: Position, ohms: Floats) -> Circuit:
        wiring, value = self.wiring, self.wiring.value.copy()
        value[self._drawn] = ohms
        if self.contact:  # a move's wire is then a small resistor
            names = [
                f"R{name}" if short else name
                for name, short in zip(wiring.names, wiring.is_short, strict=True)
            ]
            wiring = wiring.with_resistive_shorts(Names.listed(names))
        return Circuit(wiring, wiring.closed_by(position.board), value)

    def shown(self, position: Position, volts: Floats) -> Floats:
        """What the meter or the converter makes of these voltages."""
        if self.meter:
            # The parts' errors barely change what the meter sees, so nominal ones will do.
            nominal = Circuit(self.wiring, self.wiring.closed_by(position.board), self.wiring.value)
            volts = volts * (self.meter / (self.meter + source_ohms(nominal)))
        if self.bits:
            # The nudge keeps rounding noise from splitting values that lie right on a step.
            codes = np.floor(volts / self.step + 1e-7)
            volts = np.clip(codes, 0, 2**self.bits - 1) * self.step
        return volts

    @property
    def step(self) -> float:
        return float(self.bench.supply / 2 ** (self.bits or 0))

    def measure(self, ohms: Floats, solver: str, position: Position) -> Floats:
        """What each build shows at the machine's nodes."""
        return self.bench.machine_volts(self.shown(position, self.volts(position, ohms, solver)))

    def _measure_one(self, ohms: Floats, solver: str, position: Position) -> Floats:
        return np.asarray(self.measure(ohms, solver, position)[0])

    def one_build(self, tolerance: float, seed: int, solver: str) -> Voltmeter:
        bench, ohms = self.bench, self.draw(tolerance, 1, [seed, 0])
        measure = partial(self._measure_one, ohms, solver)
        return Voltmeter(bench.machine, solver, measure=measure)

    def moves(self, position: Position, volts: Floats) -> Ints:
        """A Voltmeter's move for each row of measured volts, all at once."""
        bench, machine = self.bench, self.bench.machine
        nominal = machine.circuit(position)
        volts[:, nominal.reduction.idle] = 0
        boards, movers = (
            np.tile(position.board, (len(volts), 1)),
            np.full(len(volts), position.mover, np.int8),
        )
        batch = Batch.empty(boards)
        amps, _ = read_meters(machine, boards, movers, volts, nominal.value[None], batch.signals)
        scales = np.full(len(volts), machine.meters.full_scale(bench.supply, amps))
        machine.selector.choose_many(boards, movers, TIE_TOLERANCE * scales, batch)
        return batch.move

    @cached_property
    def _solver(self) -> BatchSolver:
        wiring = self.wiring
        meters = np.column_stack(np.broadcast_arrays(np.arange(len(wiring.nodes)), wiring.ground))
        return BatchSolver(wiring, wiring.value, meters, self._drawn)


def check_study_size(machine: Machine) -> None:
    if machine.node_count > MAX_BATCH_NODES:
        raise too_large(machine.game.name, f"the limit is {MAX_BATCH_NODES:,} nodes")


def optional_ohms(value: Quantity | None, what: str) -> float | None:
    return None if value is None or is_zero(value) else parse_ohms(value, what)


def imperfect_machine(
    machine: Machine,
    parts: Parts | None = None,
    bits: int | None = None,
    contact: Quantity | None = None,
    meter: Quantity | None = None,
    pull_ups: Quantity | None = None,
) -> ImperfectMachine:
    check_study_size(machine)
    if bits is not None:
        whole_number(bits, "`bits`", 1, 32)
    bench = Bench(at_kit_values(machine, parts))
    bench = replace(bench, series_ohms=series_choices(bench)[0])
    contact, meter = optional_ohms(contact, "`contact`"), optional_ohms(meter, "`meter`")
    return ImperfectMachine(bench, contact or 0.0, meter, bits, optional_ohms(pull_ups, "`pull_ups`"))
