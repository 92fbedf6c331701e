"""The operating point of a circuit with non-linear parts, which only ngspice can find."""

from dataclasses import replace

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.errors import SolverError
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import ammeter_name, write_deck
from hexanalog.circuits.operating_point import ohms_law
from hexanalog.circuits.spice_names import spice_names
from hexanalog.solvers.ngspice.messages import NgspiceComplaint, is_progress
from hexanalog.solvers.ngspice.solver import choose_runner, pick

# Below this share of the supply, a drop over its current is rounding noise.
_LEAST_DROP = 1e-10


def solve(circuit: Circuit) -> tuple[Circuit, Floats, Floats]:
    """The linear circuit that it comes to, with its volts and amps.

    In that circuit, each branch that had parts in series is one resistor, of the value that they turned out
    to have. So Kirchhoff's check, the tables and the pictures need know nothing of them.
    """
    wiring = circuit.wiring
    nodes = np.flatnonzero(~circuit.reduction.idle)
    nodes = nodes[nodes != wiring.ground]
    node_vectors = [spice_names(wiring).nodes[node].lower() for node in nodes]
    current_vectors = _current_vectors(circuit)

    run = choose_runner(len(wiring.nodes), expected=is_progress)
    try:
        vectors = run(write_deck(circuit), [*node_vectors, *current_vectors.values()])
    except NgspiceComplaint as error:
        raise SolverError(f"ngspice did not converge on these parts. It says: {error.said}") from None

    volts = np.zeros(len(wiring.nodes))
    volts[nodes] = pick(vectors, node_vectors)
    ohms = _typical_ohms(circuit)
    amps = ohms_law(wiring, circuit.closed, ohms, volts)
    amps[list(current_vectors)] = pick(vectors, current_vectors.values())

    drops = volts[wiring.tail] - volts[wiring.head]
    for branch in circuit.in_series:
        if branch in current_vectors and abs(drops[branch]) > _LEAST_DROP * circuit.full_scale_volts:
            ohms[branch] = drops[branch] / amps[branch]
    return replace(circuit, value=ohms, in_series={}), volts, amps


def _current_vectors(circuit: Circuit) -> dict[int, str]:
    """What ngspice calls the current of each branch for which Ohm's law doesn't give it."""
    names = spice_names(circuit.wiring).branches
    vectors = {}
    for branch in np.flatnonzero(circuit.simulated).tolist():
        if branch in circuit.in_series:
            vectors[branch] = f"{ammeter_name(names[branch])}#branch".lower()
        elif not circuit.wiring.is_resistor[branch]:
            vectors[branch] = f"{names[branch]}#branch".lower()
    return vectors


def _typical_ohms(circuit: Circuit) -> Floats:
    ohms = circuit.value.copy()
    for branch, part_types in circuit.in_series.items():
        ohms[branch] += sum(each.model.ohms for each in part_types if each.model)
    return ohms
