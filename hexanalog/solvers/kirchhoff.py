"""The check on every result. ngspice can exit 0 with nonsense, so its word is never enough."""

import numpy as np

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.basics.errors import SolverError
from hexanalog.basics.phrases import quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import outflow

_TOLERANCE = 1e-9


def check_kirchhoff(circuit: Circuit, volts: Floats, amps: Floats, unchecked: Mask | None = None) -> None:
    """Raise SolverError unless each branch obeys its law and no node gains or loses current.

    `unchecked` marks nodes that parts outside the circuit also feed.
    """
    wiring, resistors, constraints = circuit.wiring, circuit.resistors, circuit.constraints
    if not (np.isfinite(volts).all() and np.isfinite(amps).all()):
        raise SolverError("its result is not a finite number.")
    allowed_volts = _TOLERANCE * max(circuit.full_scale_volts, float(np.abs(volts).max()))
    ohms = circuit.value[resistors]

    surplus = volts[wiring.tail] - volts[wiring.head]
    surplus[resistors] -= amps[resistors] * ohms
    surplus[constraints] -= circuit.value[constraints]
    if len(wrong := np.flatnonzero(circuit.closed & (np.abs(surplus) > allowed_volts))):
        raise SolverError(
            f"the voltage across {quoted(wiring.names[wrong[0]])} is off by {surplus[wrong[0]]:.3g} V."
        )

    # Rounding in a node's sum grows with the conductance that hangs on its group.
    root, node_count = circuit.reduction.root, len(volts)
    siemens = sum(
        np.bincount(root[ends[resistors]], 1 / np.abs(ohms), node_count)
        for ends in (wiring.tail, wiring.head)
    )
    allowed_amps = allowed_volts * (np.asarray(siemens)[root] + 1 / circuit.ohms_range[1])
    leak = outflow(node_count, wiring.tail, wiring.head, amps)
    if unchecked is not None:
        leak[unchecked] = 0
    if len(wrong := np.flatnonzero(np.abs(leak) > allowed_amps)):
        raise SolverError(
            f"Kirchhoff's current law is off by {leak[wrong[0]]:.3g} A "
            f"at node {quoted(wiring.nodes[wrong[0]])}."
        )
