"""Sparse nodal analysis with true zero-ohm shorts.

Nodes that shorts and sources join are one unknown. What remains is G v = i, where G is the weighted
Laplacian of the resistors less the rows that are held fixed, and is symmetric and positive definite.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.linalg import splu

from hexanalog.basics.arrays import Floats
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.nodal import matrix_entries
from hexanalog.solvers.refinement import refine, too_wide


def solve(circuit: Circuit) -> tuple[Floats, Floats]:
    roots, _ = circuit.reduction.unknowns()
    zero = np.zeros(len(circuit.wiring.nodes))
    if not len(roots):
        return refine(circuit, zero, np.zeros_like)
    rows, columns, siemens = matrix_entries(circuit, circuit.value)
    matrix = coo_array((siemens, (rows, columns)), shape=(len(roots), len(roots))).tocsc()
    del rows, columns, siemens  # on a large board they would add to the peak that factoring reaches
    try:
        factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0.0, options={"SymmetricMode": True})
    except RuntimeError:
        raise too_wide(circuit) from None

    def respond(fed: Floats) -> Floats:
        volts = zero.copy()
        volts[roots] = factors.solve(fed[roots])
        return volts

    return refine(circuit, zero, respond)
