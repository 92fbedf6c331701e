"""The check on every result. ngspice can exit 0 with nonsense, so its word is never enough."""

import math

import numpy as np

from hexanalog.basics.arrays import Floats, Mask, greatest_size
from hexanalog.basics.errors import SolverError
from hexanalog.basics.phrases import quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import outflow

_TOLERANCE = 1e-9


def check_kirchhoff(circuit: Circuit, volts: Floats, amps: Floats, unchecked: Mask | None = None) -> None:
    """Raise SolverError unless each branch obeys its law and no node gains or loses current.

    `unchecked` marks nodes that parts outside the circuit also feed.
    """
    wiring, resistors = circuit.wiring, circuit.resistors
    if not (math.isfinite(greatest := greatest_size(volts)) and math.isfinite(greatest_size(amps))):
        raise SolverError("its result is not a finite number.")
    allowed_volts = _TOLERANCE * max(circuit.full_scale_volts, greatest)

    surplus = volts.take(wiring.tail) - volts.take(wiring.head)
    surplus -= np.where(wiring.is_resistor, amps, 1) * circuit.value
    if len(wrong := (circuit.closed & (np.abs(surplus) > allowed_volts)).nonzero()[0]):
        raise SolverError(
            f"the voltage across {quoted(wiring.names[wrong[0]])} is off by {surplus[wrong[0]]:.3g} V."
        )

    leak = outflow(len(volts), wiring.tail, wiring.head, amps)
    if unchecked is not None:
        leak[unchecked] = 0
    if greatest_size(leak) <= allowed_volts / circuit.ohms_range[1]:
        return
    # Rounding in a node's sum grows with the conductance that hangs on its group.
    root, siemens = circuit.reduction.root, 1 / np.abs(circuit.value[resistors])
    hanging = sum(
        np.bincount(root[ends[resistors]], siemens, len(volts)) for ends in (wiring.tail, wiring.head)
    )
    allowed_amps = allowed_volts * (np.asarray(hanging)[root] + 1 / circuit.ohms_range[1])
    if len(wrong := np.flatnonzero(np.abs(leak) > allowed_amps)):
        raise SolverError(
            f"Kirchhoff's current law is off by {leak[wrong[0]]:.3g} A "
            f"at node {quoted(wiring.nodes[wrong[0]])}."
        )
