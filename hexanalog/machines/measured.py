"""The selector on voltages from outside: a meter, or another simulator."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any, Self

import numpy as np

from hexanalog.basics.arrays import Numbers
from hexanalog.basics.errors import InputError, expect
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import Quantity, parse_reading
from hexanalog.circuits.nodal import exact_values
from hexanalog.circuits.operating_point import OperatingPoint, ohms_law, outflow
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Wiring
from hexanalog.games.position import Position, checked_position
from hexanalog.machines.machine import Machine, Parts
from hexanalog.machines.provider import VoltageProvider
from hexanalog.machines.read import MachineOrBuild, Simulation, machine_or_build
from hexanalog.machines.selectors.base import TIE_TOLERANCE, Selection
from hexanalog.machines.values import Values


@dataclass(frozen=True, kw_only=True)
class Voltmeter(VoltageProvider):
    """Voltages alone. Whoever reads them knows only the nominal resistances, so currents come from those."""

    perfect: Simulation
    """The circuit that was read, as it should be."""
    volts: Numbers
    """At each of its nodes in one position, or NaN where none was read."""
    resolution: float | None = None

    @classmethod
    def of(cls, perfect: Simulation, volts: Numbers, resolution: float | None = None) -> Self:
        _check_needs_no_part_s_current(perfect.machine)
        return cls(perfect.machine, "a meter", perfect=perfect, volts=volts, resolution=resolution)

    def operating_point(self, position: Position) -> OperatingPoint:
        circuit = self.perfect.wired(position)
        wiring = circuit.wiring
        reduction = circuit.reduction
        ohms = exact_values(circuit.value) if self.volts.dtype == object else circuit.value
        # Whatever a meter shows on a floating node, nothing flows there.
        is_plain = circuit.closed & (circuit.value != 0)  # a diode's current doesn't follow from its drop
        amps = ohms_law(wiring, is_plain, ohms, np.where(reduction.idle, 0, self.volts))
        reduction.fill_forest_currents(amps, outflow(len(self.volts), wiring.tail, wiring.head, amps))
        amps[reduction.looped] = np.nan
        return OperatingPoint(circuit, self.solver, np.where(reduction.idle, np.nan, self.volts), amps)

    def in_machine_order(self, point: OperatingPoint) -> tuple[Numbers, Numbers]:
        return self.perfect.in_machine_order(point)

    def tolerance(self, point: OperatingPoint) -> float:
        """Full scale comes from the readings, since their supply may be any."""
        if self.resolution is not None or point.exact:
            return self.resolution or 0.0
        volts = float(np.nanmax(np.abs(point.node_volts)))
        greatest_current = float(np.nanmax(np.abs(point.branch_amps[point.circuit.resistors]), initial=0))
        amps = max(volts / point.circuit.ohms_range[1], greatest_current)
        return TIE_TOLERANCE * self.machine.meters.full_scale(volts, amps)


def _check_needs_no_part_s_current(machine: Machine) -> None:
    for branch in machine.meters.at[machine.meters.needs_current].tolist():
        if part := machine.design.parts.get(branch):
            name = quoted(machine.wiring.names[branch])
            raise InputError(
                f"The machine reads the current in {name}, a {part.name}, which voltages alone don't give."
            )


def select(
    position: Position,
    voltages: Mapping[str, Any],
    *,
    machine: MachineOrBuild | None = None,
    ohms: Quantity | None = None,
    parts: Parts | None = None,
    resolution: Quantity | None = None,
) -> Selection:
    """Apply the machine's selector to voltages from anywhere, such as a meter.

    Args:
        position: The position, as `position` gives it.
        voltages: Volts by node, named as in a reading or a deck. Hex needs each free cell. A switching game
            needs the ends of each free link, except ground and nodes that float.
        machine: A machine, its name or its file. By default, the game's standard one.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 1 Ω.
        parts: Other values for some resistors, such as `{"R_c3": "4k7"}`.
        resolution: Signals this close are tied. By default 1e-9 of full scale, or zero for Fractions.

    Returns:
        The `move`, its tied `candidates`, and the `signals`.

    Examples:
        >>> ha.select(ha.position("birdcage:2"), {"alpha": 5, "a2": 2.4, "c2": 2.55}).move
        'a3'
    """
    expect(voltages, Mapping, "volts by node, such as {'a1': 0.5}")
    game = checked_position(position).game
    chosen = machine_or_build(game, machine, Values.parse(ohms), parts)
    if not isinstance(chosen, Machine):
        chosen = chosen.machine  # the voltages hold its flaws already
    unit = {"V": "volts", "A": "amps", "W": "watts"}[chosen.meters.unit]
    if isinstance(resolution, str) and unit == "volts":
        resolution = parse_reading(resolution, "`resolution`")
    if resolution is not None and not (isinstance(resolution, Real) and 0 <= float(resolution) < math.inf):
        raise InputError(f"`resolution` must be a number of {unit}, zero or more, not {quoted(resolution)}.")
    step = None if resolution is None else float(resolution)
    volts = _node_volts(chosen.wiring, voltages)
    return Voltmeter.of(Simulation(chosen, "ideal"), volts, step).read(position)


def _node_volts(wiring: Wiring, voltages: Mapping[str, Any]) -> Numbers:
    """They are Fractions if some are given so, and none as a float. A node that isn't given is NaN."""
    in_deck = {spelling.lower(): node for node, spelling in enumerate(spice_names(wiring).nodes)}
    values: dict[int, Any] = {wiring.ground: 0}
    for name, value in voltages.items():
        node = _find_node(wiring, in_deck, str(name))
        number = _checked_volts(name, value)
        if number is not None:
            values[node] = number
    kinds = {type(value) for value in values.values()}
    exact = Fraction in kinds and float not in kinds
    volts = np.full(len(wiring.nodes), np.nan, dtype=object if exact else np.float64)
    volts[list(values)] = [Fraction(value) if exact else value for value in values.values()]
    return volts


def _find_node(wiring: Wiring, in_deck: Mapping[str, int], name: str) -> int:
    for node in (wiring.nodes.find(name), in_deck.get(name.lower()), wiring.nodes.find(name.lower())):
        if node is not None:
            return node
    raise InputError(f"The machine has no node {quoted(name)}.")


def _checked_volts(name: object, value: Any) -> Fraction | float | None:
    """None for None and for NaN, which both mean that the node wasn't read."""
    if value is None or isinstance(value, Fraction | int):
        return value
    with suppress(TypeError, ValueError):
        number = float(np.squeeze(value))
        if not math.isinf(number):
            return None if math.isnan(number) else number
    raise InputError(f"The voltage at {quoted(name)} must be a finite number, not {quoted(value)}.")
