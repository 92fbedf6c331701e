"""The voltages on a kit: from perfect parts, or from a meter's readings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Numbers
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import OperatingPoint, ohms_law, outflow
from hexanalog.games.position import FREE, Position
from hexanalog.hardware.bench import Bench
from hexanalog.machines.provider import VoltageProvider
from hexanalog.machines.read import Simulation
from hexanalog.machines.selectors.base import TIE_TOLERANCE
from hexanalog.solvers.registry import choose_solver


@dataclass(frozen=True, kw_only=True)
class BenchSimulation(Simulation):
    """Perfect parts, in volts against the supply's minus lead."""

    bench: Bench

    @classmethod
    def on(cls, bench: Bench, solver: str) -> Self:
        chosen = choose_solver(solver, len(bench.netlist.nodes))
        return cls(bench.machine, chosen, bench=bench)

    def wired(self, position: Position) -> Circuit:
        return self.bench.circuit(position)

    def in_machine_order(self, point: OperatingPoint) -> tuple[Numbers, Numbers]:
        return self.bench.machine_volts(point.node_volts), super().in_machine_order(point)[1]


@dataclass(frozen=True, kw_only=True)
class MeterReadings(VoltageProvider):
    """A builder's readings of that circuit. A rail that wasn't read is taken to be as it should."""

    perfect: Simulation
    measure: Callable[[Position], Mapping[str, float]]

    @classmethod
    def of(cls, perfect: Simulation, measure: Callable[[Position], Mapping[str, float]]) -> Self:
        return cls(perfect.machine, "a meter", perfect=perfect, measure=measure)

    def circuit(self, position: Position) -> Circuit:
        return self.perfect.circuit(position)

    def operating_point(self, position: Position) -> OperatingPoint:
        wired, read = self.perfect.wired(position), self.measure(position)
        wiring, same = wired.wiring, _joined(wired)
        known = {wiring.ground: 0.0} | {int(wiring.tail[b]): wired.value[b] for b in wired.sources}
        known |= {same[node]: read[name] for node, name in enumerate(wiring.nodes) if name in read}
        volts = np.array([read.get(name, known.get(same[n], np.nan)) for n, name in enumerate(wiring.nodes)])
        idle = wired.reduction.idle  # whatever a meter shows there, nothing flows
        amps = ohms_law(wiring, wired.closed, wired.value, np.where(idle, 0, volts))
        wired.reduction.fill_forest_currents(amps, outflow(len(volts), wiring.tail, wiring.head, amps))
        amps[wired.reduction.looped] = np.nan
        return OperatingPoint(wired, self.solver, np.where(idle, np.nan, volts), amps)

    def tolerance(self, point: OperatingPoint) -> float:
        volts = point.circuit.full_scale_volts
        return TIE_TOLERANCE * self.machine.meters.full_scale(volts, volts / point.circuit.ohms_range[1])

    def in_machine_order(self, point: OperatingPoint) -> tuple[Numbers, Numbers]:
        return self.perfect.in_machine_order(point)


def kit_readings(bench: Bench, readings: Mapping[Position, Mapping[str, float]]) -> MeterReadings:
    return MeterReadings.of(BenchSimulation.on(bench, "ideal"), readings.__getitem__)


def nodes_to_read(bench: Bench, position: Position) -> list[str]:
    """The nodes that the meters need. Of those that moves have joined, one stands for all."""
    machine, netlist, floating = bench.machine, bench.netlist, bench.circuit(position).reduction.floating
    names = set(machine.wiring.nodes.take(machine.meters.nodes(machine.wiring, position.board == FREE)))
    names |= {machine.rails[0]} if bench.machine.zero_share else set()
    same = _joined(bench.circuit(position))
    wanted = (node for node, name in enumerate(netlist.nodes) if name in names and not floating[node])
    needed = dict.fromkeys(same[node] for node in wanted)
    return [netlist.nodes[node] for node in needed if node not in netlist.supply.pins]


def _joined(circuit: Circuit) -> list[int]:
    """For each node, the one that stands for all that shorts join it to: a rail, or else the first."""
    rails = {circuit.shorted_groups[rail]: rail for rail in circuit.wiring.rails}
    return [rails.get(least, least) for least in circuit.shorted_groups]
