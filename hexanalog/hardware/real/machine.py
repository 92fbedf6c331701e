"""A machine or a kit in real parts, as something that gives voltages."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Numbers
from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import InputError, expect, notify
from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import Quantity, si
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import Fittings, write_deck
from hexanalog.circuits.nodal import source_ohms
from hexanalog.circuits.operating_point import OperatingPoint, ohms_law
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, Position, checked_position
from hexanalog.hardware.imperfect import check_study_size
from hexanalog.hardware.kit import Kit
from hexanalog.hardware.meter import BenchSimulation
from hexanalog.hardware.real.fitting_values import at_values_for
from hexanalog.hardware.real.flaws import Build, Flaws, flaws_of, with_resistors
from hexanalog.hardware.real.lamps import LampReading, from_lamps, run_lamps
from hexanalog.hardware.real.parts import BULB_AMPS
from hexanalog.hardware.real.selector_circuit import check_lamps, metered_branches, selector_circuit
from hexanalog.machines.machine import Parts, check_same_game
from hexanalog.machines.provider import VoltageProvider
from hexanalog.machines.read import Simulation
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.values import Values
from hexanalog.solvers.ngspice.fitted import solve_fitted
from hexanalog.solvers.registry import operating_point


@dataclass(frozen=True, kw_only=True, repr=False)
class RealMachine(VoltageProvider):
    """One build of a machine. Get one from `real_machine`."""

    perfect: Simulation
    """The same machine without its flaws."""
    flaws: Flaws
    kit: Kit | None = None

    @classmethod
    def of(cls, perfect: Simulation, flaws: Flaws, kit: Kit | None = None) -> Self:
        if flaws.non_linear and perfect.solver != "ngspice":
            raise InputError(
                f"The {perfect.solver} solver can't take {' or '.join(flaws.non_linear)}: its resistance "
                "changes with the voltage. Only ngspice can."
            )
        if flaws.meter:
            check_study_size(perfect.machine)
        if not isinstance(perfect, BenchSimulation):
            perfect = replace(perfect, machine=at_values_for(flaws, perfect.machine))
        return cls(perfect.machine, perfect.solver, perfect=perfect, flaws=flaws, kit=kit)

    def circuit(self, position: Position) -> Circuit:
        return self.perfect.circuit(position)

    def read(self, position: Position) -> Reading:
        return replace(super().read(checked_position(position)), has_bulbs=self.flaws.bulbs)

    def operating_point(self, position: Position) -> OperatingPoint:
        built = self._built(position)
        if self.flaws.non_linear:
            point = solve_fitted(built, self._build.fittings())
        else:
            point = operating_point(built, self.solver)
        if self.flaws.bulbs and not position.winner:
            self._warn_of_burning(point)
        return self._through_meter(built, point, self.flaws.meter) if self.flaws.meter else point

    def in_machine_order(self, point: OperatingPoint) -> tuple[Numbers, Numbers]:
        volts, amps = self.perfect.in_machine_order(point)
        if not self.infers_currents:
            return volts, amps
        _, closed = self.perfect.in_machine_order(replace(point, branch_amps=1.0 * point.circuit.closed))
        return volts, ohms_law(self.machine.wiring, closed > 0, self._nominal, np.nan_to_num(volts))

    @property
    def infers_currents(self) -> bool:
        """A voltmeter's user divides each drop by the resistor's nominal value. A bulb needs no meter."""
        return bool(self.flaws.meter and not self.flaws.bulbs and self.machine.meters.gains[1])

    def to_spice(self, position: Position, *, lamps: bool = False, dialect: str = "ngspice") -> str:
        """The deck that is simulated. With `lamps`, it has the selector too, and runs in time."""
        check_same_game(self.machine.game, checked_position(position).game, "The machine")
        built = self._built(position)
        if lamps:
            return write_deck(built, dialect, self._with_selector(position, built))
        fittings = self._build.fittings() if self.flaws.non_linear else None
        if self.flaws.meter:
            built = self._with_meter_on_first(position, built, self.flaws.meter)
        return write_deck(built, dialect, fittings)

    def read_lamps(self, position: Position) -> LampReading:
        """Run the selector's circuit in time, and take the move from the lamp that lights."""
        deck = self.to_spice(position, lamps=True)
        board = replace(self, flaws=replace(self.flaws, meter=None)) if self.flaws.meter else self
        reading = cache(partial(board.read, position))
        vectors = run_lamps(deck, position, meanwhile=reading)
        return from_lamps(reading(), vectors)

    def _built(self, position: Position) -> Circuit:
        wired = self.perfect.wired(position)
        return self._build.circuit(wired) if self.flaws.words else wired

    def _with_selector(self, position: Position, built: Circuit) -> Fittings:
        check_lamps(self.machine, position, self.solver)
        if self.flaws.meter:
            notify("The lamps read the board themselves, so `meter` does not change which one lights.")
        metered = metered_branches(self.machine, position, self.perfect.wired(position))
        fittings = self._build.fittings(metered)
        offsets = self.flaws.offsets(len(position.board))
        sections, analysis = selector_circuit(self.machine, position, built, self.standard_ohms, offsets)
        return Fittings(fittings.chains, {**fittings.sections, **sections}, analysis)

    @cached_property
    def _build(self) -> Build:
        return Build(self.perfect.wired(self.machine.game.start()), self.flaws)

    @cached_property
    def _nominal(self) -> Numbers:
        return self.circuit(self.machine.game.start()).value

    @property
    def standard_ohms(self) -> float:
        return float(np.median(self._nominal[self.machine.wiring.is_resistor]))

    def _through_meter(self, built: Circuit, point: OperatingPoint, meter: float) -> OperatingPoint:
        """What it shows on each node in turn, with its other lead on the lowest rail."""
        volts = point.node_volts.astype(np.float64)
        if self.flaws.non_linear:
            fittings = self._build.fittings()
            nodes = np.setdiff1d(np.flatnonzero(volts == volts), list(built.wiring.rails)).tolist()
            metered = (_with_meter(built, node, meter) for node in nodes)
            with ThreadPoolExecutor(os.cpu_count()) as runs:  # each is a run of the ngspice program
                points = runs.map(partial(solve_fitted, fittings=fittings), metered)
                volts[nodes] = [each.node_volts[node] for node, each in zip(nodes, points, strict=True)]
        else:
            low = volts[list(built.wiring.rails)[-1]]
            volts = low + (volts - low) * meter / (meter + source_ohms(built))
        return replace(point, node_volts=volts, branch_amps=point.branch_amps.astype(np.float64))

    def _with_meter_on_first(self, position: Position, built: Circuit, meter: float) -> Circuit:
        """A meter is on one node at a time, so the deck has it on the first that must be read."""
        wiring, own = built.wiring, self.machine.wiring
        needed = (own.nodes[node] for node in self.machine.meters.nodes(own, position.board == FREE))
        nodes = [node for node in map(wiring.nodes.find, needed) if node is not None]
        free = [node for node in nodes if node not in wiring.rails and not built.reduction.floating[node]]
        return _with_meter(built, free[0], meter) if free else built

    def _warn_of_burning(self, point: OperatingPoint) -> None:
        if np.abs(point.branch_amps[self._build.bulbs]).max(initial=0) > 1.1 * BULB_AMPS:
            notify(
                f"A bulb carries well over its rated {si(BULB_AMPS, 'A')}, and would soon burn out. "
                "Lower `volts` or raise `ohms`."
            )

    def __repr__(self) -> str:
        flaws = ", ".join(self.flaws.words) or "no flaws"
        return f"<RealMachine for {printable(self.machine.game.name)}: {flaws}>"


def _with_meter(built: Circuit, node: int, meter: float) -> Circuit:
    note = "Rmeter is the meter. It reads one node at a time: move it to the one that you want to read."
    wiring = with_resistors(built.wiring, ["Rmeter"], node, list(built.wiring.rails)[-1], meter)
    closed, value = np.append(built.closed, True), np.append(built.value, meter)
    return Circuit(wiring, closed, value, (*built.heading, note))


def real_machine(
    game: Game | Kit,
    *,
    machine: MachineChoice | None = None,
    ohms: Quantity | None = None,
    volts: Quantity | None = None,
    parts: Parts | None = None,
    tolerance: float | str = 0,
    switch: Quantity | None = None,
    contact: Quantity | None = None,
    meter: Quantity | None = None,
    pull_ups: Quantity | None = None,
    bulbs: bool = False,
    offset: Quantity = 0,
    seed: int = 0,
    solver: str = "auto",
) -> RealMachine:
    """Make one build of a machine in real parts.

    If neither you nor the machine gives `ohms` or `volts`, a flaw that has a size in ohms or volts gets a
    kit's 10 kΩ and 5 V from rail to rail, and bulbs get a supply on which they glow.

    Args:
        game: A game, or a kit.
        machine: A machine, its name or its file. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 1 Ω.
        volts: The highest rail; Hex's lowest is at minus this. By default the machine's own, or else 1 V.
        parts: Other values for some resistors, such as `{"R_c3": "4k7"}`.
        tolerance: How far each resistor may be off, such as `"1%"`.
        switch: A closed switch: its ohms, `"wire"`, `"toggle"` or `"4066"`.
        contact: The most ohms that each lead's contact adds.
        meter: The voltmeter's own resistance.
        pull_ups: A resistor from the supply to each node.
        bulbs: Put a bulb in series with each resistor.
        offset: The most volts by which one of the lamps' comparators is off.
        seed: It picks the build, which is the same in every position.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.

    Returns:
        The build, with `read()`, `read_lamps()` and `to_spice()`.

    Examples:
        >>> board = ha.real_machine(ha.game("hex:5"), ohms="10k", tolerance="1%")
        >>> board.read_lamps(ha.position("hex:5 c3 b4")).move
        'c4'
    """
    expect(game, (Game, Kit), "a game or a kit, such as ha.game('hex:7')")
    if not isinstance(game, Kit):
        perfect = Simulation.of(machine_for(game, machine, Values.parse(ohms, volts), parts), solver)
    elif machine is None and ohms is None and volts is None and not parts:
        perfect = BenchSimulation.on(game.bench, solver)
    else:
        raise InputError(
            "A kit brings its own machine and values, so give no `machine`, `ohms`, `volts` or `parts`."
        )
    flaws = flaws_of(tolerance, switch, contact, meter, pull_ups, bulbs, offset, seed)
    return RealMachine.of(perfect, flaws, game if isinstance(game, Kit) else None)
