"""Position, to circuit, to operating point, to reading."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from hexanalog.basics.arrays import Numbers, plain
from hexanalog.basics.quantities import Quantity, parse_ohms, parse_volts
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.games.position import Position, checked_position
from hexanalog.machines.base import NO_SELECTION, TIE_TOLERANCE, Selection
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import machine_for
from hexanalog.solvers.registry import choose_solver, operating_point

Parts = Mapping[str, Quantity]


def circuit(
    position: Position, *, ohms: Quantity = 1, volts: Quantity = 1, parts: Parts | None = None
) -> Circuit:
    """The machine's circuit in this position, unsolved. `parts` gives some resistors other values."""
    machine = machine_for(checked_position(position).game)
    wired = machine.circuit(position, parse_ohms(ohms), parse_volts(volts))
    return wired.with_parts(parts) if parts else wired


def read(
    position: Position,
    solver: str = "auto",
    *,
    ohms: Quantity = 1,
    volts: Quantity = 1,
    parts: Parts | None = None,
) -> Reading:
    """Solve the machine in this position, and read its move. Safe to call from several threads.

    `solver` is `ngspice`, `ideal`, `exact` or `auto`. Only `auto` ever falls back, with a Notice.
    """
    machine = machine_for(checked_position(position).game)
    name = choose_solver(solver, machine.node_count)
    wired = circuit(position, ohms=ohms, volts=volts, parts=parts)
    if machine.shorts_supply(position):
        return unsolved_reading(position, wired, name)
    point = operating_point(wired, name)
    return reading_from(position, point, point.branch_amps)


def reading_from(position: Position, point: OperatingPoint, branch_amps: Numbers) -> Reading:
    """`branch_amps` follows the machine's own wiring, which an edited deck's circuit need not."""
    machine = machine_for(position.game)
    tolerance = 0.0 if point.exact else tie_tolerance(position, point)
    selection = machine.select(position, machine.signals(point.node_volts, branch_amps), tolerance)
    return Reading(
        **_fields(selection),
        position=position,
        circuit=point.circuit,
        solver=point.solver,
        point=point,
        supply_current=plain(-branch_amps[0]),
    )


def unsolved_reading(position: Position, wired: Circuit, solver: str) -> Reading:
    return Reading(
        **_fields(NO_SELECTION),
        position=position,
        circuit=wired,
        solver=solver,
        point=None,
        supply_current=None,
    )


def tie_tolerance(position: Position, point: OperatingPoint) -> float:
    scale = machine_for(position.game).full_scale(point.circuit.full_scale_volts, point.full_scale_amps)
    return TIE_TOLERANCE * scale


def _fields(selection: Selection) -> dict[str, Any]:
    return {field.name: getattr(selection, field.name) for field in fields(selection)}
