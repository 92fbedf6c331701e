"""The voltages on a kit: from perfect parts, or from a meter's readings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Floats, Numbers
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.games.position import FREE, Position
from hexanalog.hardware.bench import Bench, series_choices
from hexanalog.hardware.usual_values import at_kit_values
from hexanalog.machines.machine import Machine, Parts
from hexanalog.machines.measured import Voltmeter
from hexanalog.machines.read import Simulation
from hexanalog.machines.reading import Reading
from hexanalog.solvers.registry import choose_solver


@dataclass(frozen=True, kw_only=True)
class BenchSimulation(Simulation):
    """Perfect parts, in volts against the supply's minus lead."""

    bench: Bench

    @classmethod
    def on(cls, bench: Bench, solver: str) -> Self:
        chosen = choose_solver(solver, len(bench.netlist.nodes))
        return cls(bench.machine, chosen, bench=bench)

    @classmethod
    def of_usual_kit(cls, machine: Machine, solver: str, parts: Parts | None = None) -> Self:
        """The machine as a kit has it: on a kit's values, and with a series resistor if it needs one."""
        bench = Bench(at_kit_values(machine, parts))
        return cls.on(replace(bench, series_ohms=series_choices(bench)[0]), solver)

    def wired(self, position: Position) -> Circuit:
        return self.bench.circuit(position)

    def machine_volts(self, volts: Floats) -> Floats:
        return self.bench.machine_volts(volts)

    def in_machine_order(self, point: OperatingPoint) -> tuple[Numbers, Numbers]:
        return self.bench.machine_volts(point.node_volts), super().in_machine_order(point)[1]


def builder_s_meter(perfect: Simulation, position: Position, readings: Mapping[str, float]) -> Voltmeter:
    """From a builder's readings by node. A rail that wasn't read is taken to be as it should."""
    circuit = perfect.wired(position)
    wiring = circuit.wiring
    stand_ins = _stand_ins(circuit)
    known = dict(wiring.rails)
    for node, name in enumerate(wiring.nodes):
        if name in readings:
            known[stand_ins[node]] = readings[name]
    volts = []
    for node, name in enumerate(wiring.nodes):
        volts.append(readings.get(name, known.get(stand_ins[node], np.nan)))
    return Voltmeter.of(perfect, np.array(volts, np.float64))


def kit_reading(bench: Bench, position: Position, readings: Mapping[str, float]) -> Reading:
    return builder_s_meter(BenchSimulation.on(bench, "ideal"), position, readings).read(position)


def nodes_to_read(bench: Bench, position: Position) -> list[str]:
    """The nodes that the meters need. Of those that moves have joined, one stands for all."""
    machine = bench.machine
    metered = machine.meters.nodes(machine.wiring, position.board == FREE)
    wanted = set(machine.wiring.nodes.take(metered))
    if machine.zero_share:  # the machine's 0 V is then a share of its high rail
        wanted.add(machine.rails[0])

    netlist = bench.netlist
    circuit = bench.circuit(position)
    stand_ins = _stand_ins(circuit)
    needed = []
    for node, name in enumerate(netlist.nodes):
        is_on_supply = stand_ins[node] in (netlist.plus, netlist.minus)
        if name in wanted and not is_on_supply and not circuit.reduction.floating[node]:
            needed.append(netlist.nodes[stand_ins[node]])
    return list(dict.fromkeys(needed))


def _stand_ins(circuit: Circuit) -> list[int]:
    """For each node, the one that stands for all that shorts join it to: a rail, or else the first."""
    rail_of_group = {circuit.shorted_groups[rail]: rail for rail in circuit.wiring.rails}
    return [rail_of_group.get(group, group) for group in circuit.shorted_groups]
