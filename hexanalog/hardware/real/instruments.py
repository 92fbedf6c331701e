"""What a meter and a converter make of a node's voltage. Each has its other lead on the lowest rail."""

from dataclasses import replace

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.nodal import source_ohms
from hexanalog.circuits.wiring import Wiring
from hexanalog.hardware.real.flawed_wiring import with_resistors
from hexanalog.solvers.registry import operating_point

# It keeps rounding noise from splitting voltages that lie right on one of the converter's steps.
_NUDGE = 1e-7
_METER_NOTE = "Rmeter is the meter. It reads one node at a time: move it to the one that you want to read."


def through_meter(circuit: Circuit, volts: Floats, meter: float) -> Floats:
    """By Thevenin's theorem, the meter and the resistance that it sees divide each node's voltage.

    `volts` may have several rows, of builds that are much like this circuit.
    """
    *_, low = circuit.wiring.rails.values()
    return np.asarray(low + (volts - low) * meter / (meter + source_ohms(circuit)))


def through_meter_in_ngspice(circuit: Circuit, volts: Floats, meter: float) -> Floats:
    """The same for a non-linear circuit, which must be solved again with the meter on each node."""
    shown = volts.copy()
    for node in np.flatnonzero(~np.isnan(volts)).tolist():
        if node not in circuit.wiring.rails:
            loaded = operating_point(with_meter(circuit, node, meter), "ngspice")
            shown[node] = loaded.node_volts[node]
    return shown


def with_meter(circuit: Circuit, node: int, meter: float) -> Circuit:
    *_, low_rail = circuit.wiring.rails
    return replace(
        circuit,
        wiring=with_resistors(circuit.wiring, ["Rmeter"], node, low_rail, meter),
        closed=np.append(circuit.closed, True),
        value=np.append(circuit.value, meter),
        heading=(*circuit.heading, _METER_NOTE),
    )


def through_converter(wiring: Wiring, volts: Floats, bits: int) -> Floats:
    """It spans the supply in equal steps, and rounds down."""
    high, *_, low = wiring.rails.values()
    step = (high - low) / 2**bits
    codes = np.clip(np.floor((volts - low) / step + _NUDGE), 0, 2**bits - 1)
    return np.asarray(low + codes * step)
