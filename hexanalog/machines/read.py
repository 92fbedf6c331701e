"""Position, to circuit, to operating point, to reading."""

from typing import Self

from hexanalog.basics.arrays import Floats
from hexanalog.basics.quantities import Quantity
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.games.base import Game
from hexanalog.games.position import Position, checked_position
from hexanalog.machines.built import BuiltMachine
from hexanalog.machines.machine import Machine, Parts
from hexanalog.machines.provider import VoltageProvider
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.values import NO_VALUES, Values
from hexanalog.solvers.registry import choose_solver, operating_point

MachineOrBuild = MachineChoice | BuiltMachine


class Simulation(VoltageProvider):
    """The machine's circuit, in one of the three solvers."""

    @classmethod
    def of(cls, machine: Machine, solver: str) -> Self:
        return cls(
            machine, choose_solver(machine.solver_for(solver), machine.node_count, lambda: machine.wiring)
        )

    def wired(self, position: Position) -> Circuit:
        """The circuit that is solved."""
        return self.circuit(position)

    def operating_point(self, position: Position) -> OperatingPoint:
        return operating_point(self.wired(position), self.solver)

    def machine_volts(self, volts: Floats) -> Floats:
        """From rows of volts at the nodes that are solved, those at the machine's own."""
        return volts


def machine_or_build(
    game: Game, choice: MachineOrBuild | None, values: Values = NO_VALUES, parts: Parts | None = None
) -> Machine | BuiltMachine:
    """`machine_for`, where a build may stand in the machine's place."""
    if isinstance(choice, BuiltMachine):
        choice.check_request(game, values, parts)
        return choice
    return machine_for(game, choice, values, parts)


def simulated(chosen: Machine | BuiltMachine, solver: str) -> Simulation | BuiltMachine:
    """What reads it in that solver."""
    return Simulation.of(chosen, solver) if isinstance(chosen, Machine) else chosen.on_solver(solver)


def circuit(
    position: Position,
    *,
    machine: MachineOrBuild | None = None,
    ohms: Quantity | None = None,
    volts: Quantity | None = None,
    parts: Parts | None = None,
) -> Circuit:
    """Wire the machine for a position, without solving it.

    Args:
        position: The position, as `position` gives it.
        machine: A machine, its name, its file or a build. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 1 Ω.
        volts: The highest rail; Hex's lowest is at minus this. By default the machine's own, or else 1 V.
        parts: Other values for some resistors, such as `{"R_c3": "4k7"}`.

    Returns:
        The circuit, with `to_spice()` and `to_pyspice()`.

    Examples:
        >>> "R_a1 n_a2 0 1000" in ha.circuit(ha.position("birdcage:2"), ohms="1k").to_spice()
        True
    """
    chosen = machine_or_build(checked_position(position).game, machine, Values.parse(ohms, volts), parts)
    return chosen.circuit(position) if isinstance(chosen, Machine) else chosen.wired(position)


def read(
    position: Position,
    solver: str = "auto",
    *,
    machine: MachineOrBuild | None = None,
    ohms: Quantity | None = None,
    volts: Quantity | None = None,
    parts: Parts | None = None,
) -> Reading:
    """Solve the machine in a position, and read its move. It is safe to call from several threads.

    Args:
        position: The position, as `position` gives it.
        solver: `"ngspice"`, `"ideal"` or `"exact"`. `"auto"` is ngspice, or else ideal with a Notice.
        machine: A machine, its name, its file or a build. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 1 Ω.
        volts: The highest rail; Hex's lowest is at minus this. By default the machine's own, or else 1 V.
        parts: Other values for some resistors, such as `{"R_c3": "4k7"}`.

    Returns:
        The `move` and its tied `candidates`, with the `voltages`, `currents` and `signals`.

    Examples:
        >>> ha.read(ha.position("hex:7 d4 c5")).move
        'e5'
    """
    chosen = machine_or_build(checked_position(position).game, machine, Values.parse(ohms, volts), parts)
    return simulated(chosen, solver).read(position)
