"""The operating point of a circuit with non-linear parts, which only ngspice can find."""

from dataclasses import replace

import numpy as np

from hexanalog.basics.errors import SolverError
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import Element, Fittings, write_deck
from hexanalog.circuits.operating_point import OperatingPoint, ohms_law
from hexanalog.circuits.spice_names import spice_names
from hexanalog.solvers.kirchhoff import check_kirchhoff
from hexanalog.solvers.ngspice.messages import NgspiceComplaint, is_progress
from hexanalog.solvers.ngspice.program import run_program
from hexanalog.solvers.ngspice.solver import pick

# By default ngspice stops iterating at three digits.
ANALYSIS = (".options reltol=1e-9 vntol=1e-10 abstol=1e-13", ".op")


def ammeter(branch_name: str) -> Element:
    """Every chain of parts must end in one, since Ohm's law no longer gives its current."""
    return Element(f"Vamps_{branch_name}", "0")


def solve_fitted(circuit: Circuit, fittings: Fittings) -> OperatingPoint:
    """In the result's circuit, each chain is one resistor, of the value that it turned out to have."""
    wiring, reduction, live = circuit.wiring, circuit.reduction, np.flatnonzero(circuit.simulated)
    node_names, names, _ = spice_names(wiring)
    try:
        vectors = run_program(write_deck(circuit, fittings=fittings), expected=is_progress)
    except NgspiceComplaint as error:
        raise SolverError(f"ngspice did not converge on these parts. It says: {error.said}") from None
    nodes = [node for node in np.flatnonzero(~reduction.idle).tolist() if node != wiring.ground]
    chained = [branch for branch in live.tolist() if branch in fittings.chains]
    meters = {branch: names[branch] for branch in live[~wiring.is_resistor[live]].tolist()}
    meters |= {branch: ammeter(names[branch]).name for branch in chained}

    volts = np.zeros(len(wiring.nodes))
    volts[nodes] = pick(vectors, (node_names[node].lower() for node in nodes))
    amps = ohms_law(wiring, circuit.closed, circuit.value, volts)
    amps[list(meters)] = pick(vectors, (f"{name.lower()}#branch" for name in meters.values()))
    drops, value = volts[wiring.tail] - volts[wiring.head], circuit.value.copy()
    # Below this, a drop over its current is rounding noise.
    loaded = [branch for branch in chained if abs(drops[branch]) > 1e-10 * circuit.full_scale_volts]
    value[loaded] = drops[loaded] / amps[loaded]
    settled = replace(circuit, value=value)
    try:
        check_kirchhoff(settled, volts, amps)
    except SolverError as error:
        raise SolverError(f"ngspice did not converge on these parts: {error}") from None
    volts[reduction.floating], amps[reduction.looped] = np.nan, np.nan
    return OperatingPoint(settled, "ngspice", volts, amps)
