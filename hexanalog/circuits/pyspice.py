"""A circuit as a PySpice object, for users who want to go on with it."""

import contextlib
from typing import Any

from PySpice.Spice.Netlist import Circuit as PySpiceCircuit

from hexanalog.basics.errors import SolverError
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import cards, ties


def pyspice_circuit(circuit: Circuit) -> Any:
    from hexanalog.solvers.ngspice.library import load_library

    # Without ngspice the object can still be built, changed and printed.
    with contextlib.suppress(SolverError):
        load_library()
    converted = PySpiceCircuit("hexanalog")
    branches = circuit.simulated.nonzero()[0]
    for name, tail, head, value in [*cards(circuit, branches), *ties(circuit)]:
        add = converted.R if name[0] in "Rr" else converted.V
        add(name[1:], tail, head, value)
    return converted
