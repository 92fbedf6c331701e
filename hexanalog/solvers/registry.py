"""Choosing a solver, and putting a circuit through it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

import numpy as np

from hexanalog.basics.errors import InputError, SolverError, TooLargeError, expect, notify
from hexanalog.basics.phrases import quoted
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.circuits.wiring import Wiring
from hexanalog.solvers.cost import work_for
from hexanalog.solvers.kirchhoff import check_kirchhoff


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
_imported = cache(import_module)
# In multiplications: about three seconds of ngspice 39, and well past its time limit.
_QUICK_IN_NGSPICE, _HOPELESS_IN_NGSPICE = 4e7, 4e10


def choose_solver(name: str, node_count: int, wiring: Callable[[], Wiring] | None = None) -> str:
    """The solver that will run. Only `auto` is ever replaced, and then with a notice.

    With a way to get the wiring, its cost is foreseen too.
    """
    is_sized = wiring and name in ("auto", "ngspice") and node_count <= SOLVERS["ngspice"].max_nodes
    work = work_for(wiring()) if wiring and is_sized else 0.0
    if name == "ngspice" and work > _HOPELESS_IN_NGSPICE:
        raise TooLargeError(
            "Too tangled for ngspice: eliminating its nodes would join nearly all the rest to each other, "
            "and take far more than five minutes. Use `solver='ideal'`."
        )
    if name == "ngspice" and work > 10 * _QUICK_IN_NGSPICE:
        notify("This circuit is so tangled that ngspice may take minutes. `solver='ideal'` is quick.")
    if name != "auto":
        check_solver(name, node_count)
        return name
    check_solver("ideal", node_count)
    if node_count > SOLVERS["ngspice"].max_nodes:
        notify("The board is too large for ngspice, so the ideal solver is used.")
        return "ideal"
    if work > _QUICK_IN_NGSPICE:
        notify("ngspice would be slow on this circuit, so the ideal solver is used.")
        return "ideal"
    if not _imported(SOLVERS["ngspice"].module).is_available():
        notify(
            "ngspice was not found, so the ideal solver is used. `hexanalog doctor` says how to install it."
        )
        return "ideal"
    return "ngspice"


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
    check_solver(chosen := "ideal" if name == "auto" else name, node_count)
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
    wiring = circuit.wiring
    if circuit.in_series:
        name = "ngspice" if solver == "auto" else solver
        check_solver("ngspice" if name == NGSPICE_PROGRAM else name, len(wiring.nodes))
        if name not in ("ngspice", NGSPICE_PROGRAM):
            circuit.check_linear(f"The {name} solver")
        non_linear = _imported("hexanalog.solvers.ngspice.non_linear")
        circuit, volts, amps = non_linear.solve(circuit, as_exported=name == NGSPICE_PROGRAM)
        failure = "ngspice did not converge on these parts"
    else:
        name = choose_solver(solver, len(wiring.nodes), (lambda: wiring) if solver == "auto" else None)
        volts, amps = _imported(SOLVERS[name].module).solve(circuit)
        failure = f"The {name} solver failed"
    try:
        check_kirchhoff(circuit, np.asarray(volts, np.float64), np.asarray(amps, np.float64))
    except SolverError as error:
        raise SolverError(f"{failure}: {error}") from None
    volts[circuit.reduction.floating] = np.nan
    amps.put(circuit.reduction.looped, np.nan)
    return OperatingPoint(circuit, name, volts, amps)
