"""The check on every result. ngspice can exit 0 with nonsense, so its word is never enough."""

import math

import numpy as np

from hexanalog.basics.arrays import Floats, Mask, greatest_size
from hexanalog.basics.errors import SolverError
from hexanalog.basics.phrases import quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import outflow
from hexanalog.circuits.rows import CircuitRows, PointRows

_TOLERANCE = 1e-9


def check_kirchhoff(
    circuit: Circuit, volts: Floats, amps: Floats, unchecked: Mask | None = None, *, noise_amps: float = 0.0
) -> None:
    """Raise SolverError unless each branch obeys its law and no node gains or loses current.

    `unchecked` marks nodes that parts outside the circuit also feed. Any node may be off by `noise_amps`.
    """
    greatest_volts = greatest_size(volts)
    if not (math.isfinite(greatest_volts) and math.isfinite(greatest_size(amps))):
        raise SolverError("its result is not a finite number.")
    allowed_volts = _TOLERANCE * max(circuit.full_scale_volts, greatest_volts)
    _check_branches(circuit, volts, amps, allowed_volts)
    _check_nodes(circuit, amps, allowed_volts, unchecked, noise_amps)


def check_rows(points: PointRows, *, noise_amps: float) -> None:
    """Check each row. A quick, stricter test passes most, and the rest go to `check_kirchhoff`."""
    circuits, volts, amps = points
    allowed_volts = _TOLERANCE * circuits.full_scale_volts
    _, most_ohms = circuits.ohms_range
    allowed_amps = allowed_volts / most_ohms + noise_amps
    surplus = _surplus_volts(circuits, volts, amps)
    worst_surplus = np.abs(surplus).max(axis=1, where=circuits.closed, initial=0)
    worst_leak = np.abs(circuits.outflow(amps)).max(axis=1)
    passes = (worst_surplus <= allowed_volts) & (worst_leak <= allowed_amps)  # which no NaN does
    for row in np.flatnonzero(~passes).tolist():
        check_kirchhoff(circuits.circuit(row), volts[row], amps[row], noise_amps=noise_amps)


def _surplus_volts(circuit: Circuit | CircuitRows, volts: Floats, amps: Floats) -> Floats:
    """A resistor should drop its amps times its ohms, and a source or a short its value."""
    wiring = circuit.wiring
    surplus = volts.take(wiring.tail, -1) - volts.take(wiring.head, -1)
    surplus -= np.where(wiring.is_resistor, amps, 1) * circuit.value
    return surplus


def _check_branches(circuit: Circuit, volts: Floats, amps: Floats, allowed_volts: float) -> None:
    wiring = circuit.wiring
    surplus = _surplus_volts(circuit, volts, amps)
    wrong = (circuit.closed & (np.abs(surplus) > allowed_volts)).nonzero()[0]
    if len(wrong):
        branch = wrong[0]
        name = quoted(wiring.names[branch])
        raise SolverError(f"the voltage across {name} is off by {surplus[branch]:.3g} V.")


def _check_nodes(
    circuit: Circuit, amps: Floats, allowed_volts: float, unchecked: Mask | None, noise_amps: float
) -> None:
    wiring = circuit.wiring
    leak = outflow(len(wiring.nodes), wiring.tail, wiring.head, amps)
    if unchecked is not None:
        leak[unchecked] = 0
    _, most_ohms = circuit.ohms_range
    if greatest_size(leak) <= allowed_volts / most_ohms + noise_amps:  # the least that any node is allowed
        return

    # Rounding in a node's sum grows with the conductance that hangs on its group.
    allowed_amps = allowed_volts * (_siemens_on_group(circuit) + 1 / most_ohms) + noise_amps
    wrong = np.flatnonzero(np.abs(leak) > allowed_amps)
    if len(wrong):
        node = wrong[0]
        name = quoted(wiring.nodes[node])
        raise SolverError(f"Kirchhoff's current law is off by {leak[node]:.3g} A at node {name}.")


def _siemens_on_group(circuit: Circuit) -> Floats:
    """For each node, the conductance of all the resistors that touch its group."""
    root = circuit.reduction.root
    resistors = circuit.resistors
    siemens = 1 / np.abs(circuit.value[resistors])
    at_tails = np.bincount(root[circuit.wiring.tail[resistors]], siemens, len(root))
    at_heads = np.bincount(root[circuit.wiring.head[resistors]], siemens, len(root))
    return np.asarray(at_tails + at_heads, np.float64)[root]
