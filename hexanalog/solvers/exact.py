"""Nodal analysis in rational numbers. Each value is taken as the decimal that it prints as."""

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from hexanalog.basics.arrays import Numbers
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.nodal import Equations, exact_equations, exact_values
from hexanalog.circuits.operating_point import outflow


def solve(circuit: Circuit) -> tuple[Numbers, Numbers]:
    """Each node's volts and each branch's amps."""
    wiring = circuit.wiring
    reduction = circuit.reduction
    equations = exact_equations(circuit)
    root_volts = np.full(len(wiring.nodes), Fraction(0), dtype=object)
    if len(equations.roots):
        root_volts[equations.roots] = _solve_equations(equations)
    value = exact_values(circuit.value)
    volts = root_volts[reduction.root] + reduction.offsets(value)

    resistors = circuit.resistors
    tails = wiring.tail[resistors]
    heads = wiring.head[resistors]
    amps = np.full(len(wiring.names), Fraction(0), dtype=object)
    amps[resistors] = (volts[tails] - volts[heads]) / value[resistors]
    leaving = outflow(len(volts), tails, heads, amps[resistors])
    reduction.fill_forest_currents(amps, leaving + Fraction(0))  # a node with no resistor has a plain 0
    return volts, amps


def _solve_equations(equations: Equations) -> list[Fraction]:
    size = len(equations.roots)
    matrix = fmpq_mat(size, size)
    for place, siemens in equations.matrix.items():
        matrix[place] = _to_flint(siemens)
    fed = fmpq_mat(size, 1, [_to_flint(amps) for amps in equations.fed])
    return [Fraction(int(volts.p), int(volts.q)) for volts in matrix.solve(fed).entries()]


def _to_flint(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)
