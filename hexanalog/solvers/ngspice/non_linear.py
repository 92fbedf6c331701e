"""The operating point of a circuit with non-linear parts, which only ngspice can find."""

from functools import lru_cache

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Numbers
from hexanalog.basics.errors import SolverError
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import ammeter_name, statements, write_deck
from hexanalog.circuits.operating_point import ohms_law
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Wiring
from hexanalog.solvers.ngspice.messages import NgspiceComplaint, is_progress
from hexanalog.solvers.ngspice.solver import by_program, choose_runner, pick

# Below this share of the supply, a drop over its current is rounding noise.
_LEAST_DROP = 1e-10
_OPEN_OHMS = 1e18


def solve(circuit: Circuit, *, as_exported: bool = False) -> tuple[Circuit, Floats, Floats]:
    """The linear circuit that it comes to, with its volts and amps.

    In that circuit, each branch that had parts in series is one resistor, of the value that they turned out
    to have. So Kirchhoff's check, the tables and the pictures need know nothing of them.
    """
    wiring = circuit.wiring
    has_parts = np.zeros(len(wiring.kind), bool)
    has_parts[list(circuit.in_series)] = True
    nodes = np.flatnonzero(~circuit.reduction.idle)
    nodes = nodes[nodes != wiring.ground]
    sources = np.flatnonzero(circuit.simulated & ~wiring.is_resistor)
    parts = np.flatnonzero(circuit.simulated & has_parts)

    node_names, source_names, ammeter_names = _vector_names(wiring)
    wanted = [*node_names[nodes], *source_names[sources], *ammeter_names[parts]]
    found = np.array(_run(circuit, wanted, as_exported=as_exported))
    volts = np.zeros(len(wiring.nodes))
    volts[nodes] = found[: len(nodes)]
    amps = ohms_law(wiring, circuit.closed & ~has_parts, circuit.value, volts)
    amps[np.concatenate([sources, parts])] = found[len(nodes) :]

    ohms = circuit.value.copy()
    ohms[has_parts] = _idle_ohms(circuit, ~has_parts)
    _settle(circuit, parts, volts, amps, ohms)
    return circuit.with_parts_as_resistors(ohms), volts, amps


def _run(circuit: Circuit, wanted: list[str], *, as_exported: bool) -> list[float]:
    if as_exported:
        run = by_program(is_progress)
        deck = write_deck(circuit)
    else:
        run = choose_runner(len(circuit.wiring.nodes), is_progress)
        deck = "\n".join(["* hexanalog", *statements(circuit), ".end", ""])
    try:
        return pick(run(deck, wanted), wanted)
    except NgspiceComplaint as error:
        raise SolverError(f"ngspice did not converge on these parts. It says: {error.said}") from None


def _idle_ohms(circuit: Circuit, is_plain: Numbers) -> float:
    """For a part with no drop, any will do. One like the resistors' leaves the circuit's scale as it is."""
    plain = circuit.value[is_plain & circuit.wiring.is_resistor]
    return float(plain.max()) if len(plain) else 1.0


def _settle(circuit: Circuit, parts: Ints, volts: Floats, amps: Floats, ohms: Floats) -> None:
    """Give each part that has a drop the resistance which that and its current make."""
    drops = volts[circuit.wiring.tail[parts]] - volts[circuit.wiring.head[parts]]
    least_drop = _LEAST_DROP * circuit.full_scale_volts
    has_drop = np.abs(drops) > least_drop
    loaded = parts[has_drop]
    # A diode that blocks may carry less than a float can tell from nothing.
    amps[loaded] = np.where(amps[loaded] == 0, drops[has_drop] / _OPEN_OHMS, amps[loaded])
    ohms[loaded] = drops[has_drop] / amps[loaded]

    # A diode's leak can pass through a bulb with no drop to speak of, so that one's ohms must be few.
    unloaded = parts[~has_drop]
    leaking = unloaded[np.abs(amps[unloaded]) * ohms[unloaded] > least_drop]
    ohms[leaking] = least_drop / np.abs(amps[leaking])


@lru_cache(maxsize=2)
def _vector_names(wiring: Wiring) -> tuple[Numbers, Numbers, Numbers]:
    """What ngspice calls each node's voltage, each source's current, and that in each branch's ammeter."""
    nodes, branches, _ = spice_names(wiring)
    return (
        np.array([node.lower() for node in nodes], object),
        np.array([f"{branch}#branch".lower() for branch in branches], object),
        np.array([f"{ammeter_name(branch)}#branch".lower() for branch in branches], object),
    )
