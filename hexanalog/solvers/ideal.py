"""Sparse nodal analysis with true zero-ohm shorts.

Nodes that shorts and sources join are one unknown. What remains is G v = i, where G is the weighted
Laplacian of the resistors less the rows that are held fixed, and is symmetric and positive definite.
Refinement then brings any method below to full precision.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from hexanalog.basics.arrays import Floats, Ints
from hexanalog.basics.errors import SolverError, notify
from hexanalog.basics.extras import missing_extra
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.nodal import couplings
from hexanalog.solvers.cost import elimination_work
from hexanalog.solvers.refinement import refine, too_wide

# Factoring grows as nodes^1.5, and multigrid in step with the nodes.
_MULTIGRID_FROM = 40_000
_MULTIGRID_RATIO = 1e3
_SCREENED, _MOST_STEPS, _MOST_PLAIN_STEPS = 0.6, 200, 3_000
# LAPACK's band solver does far more arithmetic than a sparse one, but so much faster that it wins up to here.
_WIDEST_BAND, _MOST_BAND_VALUES = 210, 10_000_000
# A flat board's work is about the square of its nodes. Far past that, a factor would be nearly full.
_TANGLED, _TANGLED_FROM = 20, 1_000

Inverse = Callable[[Floats], Floats]


def solve(circuit: Circuit) -> tuple[Floats, Floats]:
    roots, _ = circuit.reduction.unknowns()
    zero = np.zeros(len(circuit.wiring.nodes))
    if not len(roots):
        return refine(circuit, zero, np.zeros_like)

    def respond(inverse: Inverse, fed: Floats) -> Floats:
        volts = zero.copy()
        volts[roots] = inverse(fed[roots])
        return volts

    size, (tails, heads, siemens) = len(roots), couplings(circuit, circuit.value)
    total = np.add(*(np.bincount(ends + 1, siemens, size + 1) for ends in (tails, heads)), dtype=float)[1:]
    inside = (tails >= 0) & (heads >= 0)
    tails, heads, siemens = tails[inside], heads[inside], siemens[inside]
    band, (least, most) = int(np.abs(tails - heads).max(initial=0)), circuit.ohms_range
    with suppress(SolverError, np.linalg.LinAlgError):  # these may not settle, and a sparse factor still will
        if band <= _WIDEST_BAND and band * size <= _MOST_BAND_VALUES:
            return refine(circuit, zero, partial(respond, _banded(total, tails, heads, siemens, band)))
    matrix, volts = _matrix(total, tails, heads, siemens), circuit.full_scale_volts
    with suppress(SolverError):
        is_wide = size >= _TANGLED_FROM and band**2 > _TANGLED * size
        if is_wide and elimination_work(size, tails, heads) > _TANGLED * size**2:
            return refine(circuit, zero, partial(respond, _iterative(matrix, least, volts, is_tangled=True)))
        if size >= _MULTIGRID_FROM and most <= _MULTIGRID_RATIO * least:
            return refine(circuit, zero, partial(respond, _iterative(matrix, least, volts, is_tangled=False)))
    try:
        return refine(circuit, zero, partial(respond, _factored(matrix)))
    except RuntimeError:
        raise too_wide(circuit) from None


def _banded(total: Floats, tails: Ints, heads: Ints, siemens: Floats, band: int) -> Inverse:
    from scipy.linalg import cho_solve_banded, cholesky_banded

    places = np.minimum(tails, heads) * np.intp(band + 1) + np.abs(tails - heads)
    entries = np.bincount(places, -siemens, len(total) * (band + 1)).astype(float, copy=False)
    lower = entries.reshape(-1, band + 1).T
    lower[0] = total
    factor = cholesky_banded(lower, overwrite_ab=True, lower=True, check_finite=False)
    return lambda fed: np.asarray(cho_solve_banded((factor, True), fed, check_finite=False), np.float64)


def _matrix(total: Floats, tails: Ints, heads: Ints, siemens: Floats) -> Any:
    from scipy.sparse import coo_array

    every = np.arange(size := len(total), dtype=np.int32)
    places = np.concatenate([heads, every, tails]), np.concatenate([tails, every, heads])
    return coo_array((np.concatenate([-siemens, total, -siemens]), places), shape=(size, size)).tocsr()


def _factored(matrix: Any) -> Inverse:
    from scipy.sparse.linalg import splu

    factors = splu(matrix.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0.0, options={"SymmetricMode": True})
    return lambda fed: np.asarray(factors.solve(fed), np.float64)


def _iterative(matrix: Any, ohms: float, volts: float, *, is_tangled: bool) -> Inverse:
    """Conjugate gradients. They need no multigrid where each node is only a few steps from a held one."""
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import cg

    matrix = matrix * ohms
    preconditioner: Any = diags_array(1 / matrix.diagonal()) if is_tangled else None
    if not is_tangled and np.mean(matrix.sum(axis=1) > 0.5) < _SCREENED:
        try:
            import pyamg
        except ImportError:
            notify(f"This is solved by factoring, which is slower. {missing_extra('Multigrid', 'large')}")
            raise SolverError from None

        multigrid = pyamg.ruge_stuben_solver(matrix, coarse_solver="splu", max_coarse=500)
        preconditioner = multigrid.aspreconditioner()

    def inverse(fed: Floats) -> Floats:
        scale = float(np.abs(fed).max()) * ohms
        if not scale:
            return fed
        # A later round corrects only rounding, and needs few digits of its own.
        digits = min(max(1e-15 * volts / scale, 1e-14), 1e-2)
        steps = _MOST_PLAIN_STEPS if is_tangled else _MOST_STEPS
        solution, unsettled = cg(matrix, fed * (ohms / scale), rtol=digits, maxiter=steps, M=preconditioner)
        if unsettled:
            raise SolverError("conjugate gradients did not settle.")
        return np.asarray(solution * scale)

    return inverse
