"""The selector on voltages from outside: a meter, or another simulator."""

import math
from collections.abc import Mapping
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from hexanalog.basics.arrays import Mask, Numbers
from hexanalog.basics.errors import InputError, expect
from hexanalog.basics.phrases import listing, quoted
from hexanalog.basics.quantities import Quantity, parse_reading
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.nodal import exact_values
from hexanalog.circuits.spice_names import spice_names
from hexanalog.games.position import FREE, Position
from hexanalog.machines.base import NO_SELECTION, TIE_TOLERANCE, Selection
from hexanalog.machines.read import Parts, circuit
from hexanalog.machines.registry import machine_for


def select(
    position: Position,
    voltages: Mapping[str, Any],
    *,
    ohms: Quantity = 1,
    parts: Parts | None = None,
    resolution: Quantity | None = None,
) -> Selection:
    """The machine's choice on these node voltages, named as in a reading or as in the deck.

    Hex needs each free cell. A switching game needs the ends of each free link, except ground and nodes
    that float. Signals within `resolution` tie: by default 1e-9 of full scale, or zero for Fractions.
    """
    expect(voltages, Mapping, "volts by node, such as {'a1': 0.5}")
    wired = circuit(position, ohms=ohms, parts=parts)
    machine, wiring, resistors = machine_for(position.game), wired.wiring, wired.resistors
    if isinstance(resolution, str) and machine.signal_unit == "V":
        resolution = parse_reading(resolution, "`resolution`")
    if resolution is not None and not (isinstance(resolution, Real) and 0 <= float(resolution) < math.inf):
        unit = "volts" if machine.signal_unit == "V" else "amps"
        raise InputError(f"`resolution` must be a number of {unit}, zero or more, not {quoted(resolution)}.")
    if machine.shorts_supply(position):
        return NO_SELECTION

    volts, given = _node_volts(wired, voltages)
    exact = volts.dtype == object
    volts[wired.reduction.idle] = 0  # whatever a meter shows there, nothing flows
    amps = np.zeros(len(wiring.names), dtype=volts.dtype)
    value = exact_values(wired) if exact else wired.value
    amps[resistors] = (volts[wiring.tail[resistors]] - volts[wiring.head[resistors]]) / value[resistors]
    signals = machine.signals(volts, amps)

    free = position.board == FREE
    if unread := np.flatnonzero(free & (signals != signals)).tolist():
        missing = np.flatnonzero(~given & ~wired.reduction.idle)
        raise InputError(
            f"Can't read site {quoted(position.game.site_names[unread[0]])}: "
            f"there is no voltage for {listing(wiring.nodes[node] for node in missing)}."
        )
    signals = np.where(free, signals, 0)
    if resolution is None:
        greatest = float(np.abs(volts[given]).max(initial=0))
        scale = machine.full_scale(
            greatest, max(greatest / wired.ohms_range[1], float(np.abs(signals).max()))
        )
        resolution = 0.0 if exact else TIE_TOLERANCE * scale
    return machine.select(position, signals, float(resolution))


def _node_volts(wired: Circuit, voltages: Mapping[str, Any]) -> tuple[Numbers, Mask]:
    """The voltages by node, NaN where there is none, and which nodes have one."""
    wiring = wired.wiring
    in_deck = {spelling.lower(): node for node, spelling in enumerate(spice_names(wiring).nodes)}
    values: dict[int, Any] = {wiring.ground: 0}
    for name, value in voltages.items():
        text = str(name)
        found = (wiring.nodes.find(text), in_deck.get(text.lower()), wiring.nodes.find(text.lower()))
        node = next((index for index in found if index is not None), None)
        if node is None:
            raise InputError(f"The machine has no node {quoted(name)}.")
        try:
            number = value if value is None or isinstance(value, Fraction | int) else float(np.squeeze(value))
        except (TypeError, ValueError):
            number = math.inf
        if isinstance(number, float) and math.isinf(number):
            raise InputError(f"The voltage at {quoted(name)} must be a finite number, not {quoted(value)}.")
        if number is not None and number == number:
            values[node] = number
    kinds = {type(value) for value in values.values()}
    exact = Fraction in kinds and float not in kinds
    volts = np.full(len(wiring.nodes), np.nan, dtype=object if exact else np.float64)
    volts[list(values)] = [Fraction(value) if exact else value for value in values.values()]
    return volts, np.asarray(volts == volts)
