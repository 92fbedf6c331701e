"""The network's own operating point, picked out of the knob's whole circuit."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.errors import SolverError
from hexanalog.basics.phrases import quoted
from hexanalog.circuits.operating_point import OperatingPoint, ohms_law, outflow
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Wiring
from hexanalog.hardware.knob.deck import KnobDeck, Switched
from hexanalog.solvers.ngspice.messages import NOT_CONVERGED

_UNACCOUNTED_AMPS = 1e-7  # at a node, beyond which a result is refused. A comparator's input gives 25 nA


def network_vectors(switched: Switched) -> list[str]:
    """Each node's voltage but ground's, and then each short's current."""
    wiring = switched.circuit.wiring
    nodes, branches, _ = spice_names(wiring)
    voltages = [node.lower() for node in nodes if node != "0"]
    shorts = np.flatnonzero(switched.written & wiring.is_short).tolist()
    return voltages + [f"{branches[short].lower()}#branch" for short in shorts]


def network_point(switched: Switched, deck: KnobDeck, values: Mapping[str, float]) -> OperatingPoint:
    """From ngspice's vectors, which must obey Kirchhoff's current law."""
    circuit = switched.circuit
    wiring = circuit.wiring
    found = [values[name] for name in network_vectors(switched)]
    volts, short_amps = np.split(found, [len(wiring.nodes) - 1])
    volts = np.insert(volts, wiring.ground, 0.0)
    amps = ohms_law(wiring, circuit.closed, circuit.value, volts)
    amps[switched.written & wiring.is_short] = short_amps
    beside = lamp_amps(switched, deck, values)
    _check_kirchhoff(wiring, amps + beside)
    return fed_network(switched, volts, amps, beside)


def lamp_amps(switched: Switched, deck: KnobDeck, values: Mapping[str, float]) -> Floats:
    """For each branch, what the LEDs across it carry."""
    amps = np.zeros(len(switched.written))
    for branch, (forward, back) in deck.vectors_across.items():
        amps[branch] = values[forward] - values[back]
    return amps * switched.written


def fed_network(switched: Switched, volts: Floats, amps: Floats, in_lamps: Floats) -> OperatingPoint:
    """A source of the network's present voltage takes the place of the parts that feed it."""
    circuit = switched.circuit
    wiring = circuit.wiring
    plus = wiring.tail[wiring.supply]
    amps[wiring.supply] = 0
    amps[wiring.supply] = -outflow(len(volts), wiring.tail, wiring.head, np.nan_to_num(amps) + in_lamps)[plus]
    value = circuit.value.copy()
    value[wiring.supply] = volts[plus]
    volts[switched.floating] = np.nan
    amps[switched.looped] = np.nan
    return OperatingPoint(replace(circuit, value=value), "ngspice", volts, amps)


def _check_kirchhoff(wiring: Wiring, amps: Floats) -> None:
    leaving = outflow(len(wiring.nodes), wiring.tail, wiring.head, amps)
    is_off = ~(np.abs(leaving) <= _UNACCOUNTED_AMPS)  # so that NaN counts
    is_off[list(wiring.rails)] = False
    if is_off.any():
        node = int(is_off.argmax())
        raise SolverError(
            f"{NOT_CONVERGED}: Kirchhoff's current law is off by "
            f"{leaving[node]:.3g} A at node {quoted(wiring.nodes[node])}."
        )
