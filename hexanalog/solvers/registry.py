"""Choosing a solver, and putting a circuit through it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Numbers
from hexanalog.basics.browser import IN_BROWSER
from hexanalog.basics.errors import InputError, SolverError, TooLargeError, expect, notify
from hexanalog.basics.phrases import quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import NON_LINEAR_NOISE_AMPS, OperatingPoint
from hexanalog.circuits.rows import CircuitRows, PointRows
from hexanalog.circuits.wiring import Wiring
from hexanalog.solvers.cost import work_for
from hexanalog.solvers.kirchhoff import check_kirchhoff, check_rows
from hexanalog.solvers.ngspice.messages import NOT_CONVERGED


class Solver(NamedTuple):
    module: str  # imported on first use, since scipy, flint and PySpice each take time to load
    max_nodes: int
    max_side: int  # of a square Hex board, for messages


SOLVERS = {
    "ngspice": Solver("hexanalog.solvers.ngspice.solver", 11_000, 104),
    "ideal": Solver("hexanalog.solvers.ideal", 1_100_000, 1048),
    "exact": Solver("hexanalog.solvers.exact", 1_100, 33),
}
NGSPICE_PROGRAM = "the ngspice program"
"""A second opinion on a non-linear circuit: its exported deck, run by the program and not by the library."""
_NON_LINEAR_MODULE = "hexanalog.solvers.ngspice.non_linear"
_imported = cache(import_module)
# In multiplications. ngspice 39 takes about three seconds for the first, and the last is past its time limit.
_QUICK_IN_NGSPICE = 4e7
_SLOW_IN_NGSPICE = 4e8
_HOPELESS_IN_NGSPICE = 4e10


def choose_solver(name: str, node_count: int, wiring: Callable[[], Wiring] | None = None) -> str:
    """The solver that will run. Only `auto` is ever replaced, and then with a notice.

    With a way to get the wiring, its cost is foreseen too.
    """
    if name == "auto":
        check_solver("ideal", node_count)
        obstacle = _obstacle_to_ngspice(node_count, wiring)
        if obstacle is None:
            return "ngspice"
        notify(obstacle)
        return "ideal"
    check_solver(name, node_count)
    if name == "ngspice" and wiring:
        _check_work_for_ngspice(work_for(wiring()))
    return name


def _obstacle_to_ngspice(node_count: int, wiring: Callable[[], Wiring] | None) -> str | None:
    """Why `auto` must be the ideal solver, as a notice."""
    if node_count > SOLVERS["ngspice"].max_nodes:
        return "The board is too large for ngspice, so the ideal solver is used."
    if wiring and work_for(wiring()) > _QUICK_IN_NGSPICE:
        return "ngspice would be slow on this circuit, so the ideal solver is used."
    if _imported(SOLVERS["ngspice"].module).is_available():
        return None
    if IN_BROWSER:
        return "ngspice did not load, so the ideal solver is used. Reload the page to try again."
    return "ngspice was not found, so the ideal solver is used. `hexanalog doctor` says how to install it."


def _check_work_for_ngspice(work: float) -> None:
    if work > _HOPELESS_IN_NGSPICE:
        raise TooLargeError(
            "Too tangled for ngspice: eliminating its nodes would join nearly all the rest to each other, "
            "and take far more than five minutes. Use `solver='ideal'`."
        )
    if work > _SLOW_IN_NGSPICE:
        notify("This circuit is so tangled that ngspice may take minutes. `solver='ideal'` is quick.")


def check_solver(name: str, node_count: int) -> None:
    if name not in SOLVERS:
        raise InputError(f"`solver` must be auto, {', '.join(SOLVERS)}, not {quoted(name)}.")
    _, max_nodes, side = SOLVERS[name]
    if node_count > max_nodes:
        raise TooLargeError(
            f"Too large for the {name} solver: the circuit has {node_count:,} nodes, and the limit is "
            f"{max_nodes:,} (Hex up to {side}×{side})."
        )


def batch_solver(name: str, node_count: int) -> str:
    """For work in bulk, where `auto` means the ideal solver."""
    chosen = "ideal" if name == "auto" else name
    check_solver(chosen, node_count)
    return chosen


def operating_point(circuit: Circuit, solver: str = "auto") -> OperatingPoint:
    """Solve any circuit. A result that breaks Kirchhoff's laws raises SolverError.

    Args:
        circuit: A circuit, such as `circuit(position)`.
        solver: `"ngspice"`, `"ideal"`, `"exact"`, or `"auto"` to choose one.

    Returns:
        Each node's voltage and each branch's current.

    Examples:
        >>> rows = [("V1", "in", "0", 9), ("R1", "in", "out", "2k"), ("R2", "out", "0", "1k")]
        >>> ha.operating_point(ha.Circuit.from_branches(rows), "exact").voltages["out"]
        Fraction(3, 1)
    """
    expect(circuit, Circuit, "a circuit, such as ha.circuit(position)")
    if circuit.in_series:
        return _non_linear_point(circuit, solver)
    # A solver that was asked for by name runs whatever it costs.
    wiring_to_weigh = (lambda: circuit.wiring) if solver == "auto" else None
    name = choose_solver(solver, len(circuit.wiring.nodes), wiring_to_weigh)
    volts, amps = _imported(SOLVERS[name].module).solve(circuit)
    return _checked_point(circuit, name, volts, amps, failure=f"The {name} solver failed")


def _non_linear_point(circuit: Circuit, solver: str) -> OperatingPoint:
    name = "ngspice" if solver == "auto" else solver
    as_exported = name == NGSPICE_PROGRAM
    check_solver("ngspice" if as_exported else name, len(circuit.wiring.nodes))
    if name != "ngspice" and not as_exported:
        circuit.check_linear(f"The {name} solver")
    linear, volts, amps = _imported(_NON_LINEAR_MODULE).solve(circuit, as_exported=as_exported)
    point = _checked_point(linear, name, volts, amps, NOT_CONVERGED, NON_LINEAR_NOISE_AMPS)
    return replace(point, non_linear=circuit)


def non_linear_rows(circuits: CircuitRows) -> PointRows:
    """`operating_point` in ngspice, for a machine with non-linear parts in many positions."""
    check_solver("ngspice", len(circuits.wiring.nodes))
    points: PointRows = _imported(_NON_LINEAR_MODULE).solve_rows(circuits)
    try:
        check_rows(points, noise_amps=NON_LINEAR_NOISE_AMPS)
    except SolverError as error:
        raise SolverError(f"{NOT_CONVERGED}: {error}") from None
    return points


def _checked_point(
    circuit: Circuit, name: str, volts: Numbers, amps: Numbers, failure: str, noise_amps: float = 0.0
) -> OperatingPoint:
    """Check Kirchhoff's laws, and then mark with NaN what the circuit leaves undetermined."""
    try:
        check_kirchhoff(
            circuit, np.asarray(volts, np.float64), np.asarray(amps, np.float64), noise_amps=noise_amps
        )
    except SolverError as error:
        raise SolverError(f"{failure}: {error}") from None
    volts[circuit.reduction.floating] = np.nan
    amps.put(circuit.reduction.looped, np.nan)
    return OperatingPoint(circuit, name, volts, amps)
