"""The nodal equations G v = i over a circuit's unknown groups, in floats or in Fractions."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Numbers
from hexanalog.basics.quantities import as_written
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.operating_point import outflow


class Equations(NamedTuple):
    """`matrix` times the voltages at `roots` equals `fed`. Entries that are absent are zero."""

    roots: Ints
    matrix: dict[tuple[int, int], Fraction]
    fed: list[Fraction]


def exact_values(value: Numbers) -> Numbers:
    distinct, which = np.unique(value, return_inverse=True)
    return np.array([as_written(value) for value in distinct], dtype=object)[which]


def couplings(circuit: Circuit, value: Numbers) -> tuple[Ints, Ints, Numbers]:
    """For each resistor between two groups: their unknowns (-1 if held), and its conductance."""
    unknown, resistors = circuit.reduction.unknowns()[1].astype(np.int32), circuit.resistors
    tails, heads = unknown[circuit.wiring.tail[resistors]], unknown[circuit.wiring.head[resistors]]
    crossing = tails != heads
    return tails[crossing], heads[crossing], 1 / value[resistors[crossing]]


def matrix_entries(circuit: Circuit, value: Numbers) -> tuple[Ints, Ints, Numbers]:
    """Rows, columns and conductances. Entries in the same place add up."""
    tails, heads, siemens = couplings(circuit, value)
    rows = np.concatenate([tails, heads, tails, heads])
    columns = np.concatenate([tails, heads, heads, tails])
    inside = (rows >= 0) & (columns >= 0)
    return rows[inside], columns[inside], np.concatenate([siemens, siemens, -siemens, -siemens])[inside]


def exact_equations(circuit: Circuit) -> Equations:
    value, reduction, resistors = exact_values(circuit.value), circuit.reduction, circuit.resistors
    matrix: dict[tuple[int, int], Fraction] = {}
    entries = (array.tolist() for array in matrix_entries(circuit, value))
    for row, column, siemens in zip(*entries, strict=True):
        matrix[row, column] = matrix.get((row, column), 0) + siemens
    tails, heads = circuit.wiring.tail[resistors], circuit.wiring.head[resistors]
    offset = reduction.offsets(value)
    known_amps = (offset[tails] - offset[heads]) / value[resistors]
    leaving = outflow(len(offset), reduction.root[tails], reduction.root[heads], known_amps)
    roots, _ = reduction.unknowns()
    return Equations(roots, matrix, [-Fraction(amps) for amps in leaving[roots]])


def source_ohms(circuit: Circuit) -> Floats:
    """Each node's Thevenin resistance: what a meter on it sees."""
    roots, unknown = circuit.reduction.unknowns()
    rows, columns, siemens = matrix_entries(circuit, circuit.value)
    matrix = np.zeros((len(roots), len(roots)))
    np.add.at(matrix, (rows, columns), siemens)
    return np.asarray(np.append(np.diag(np.linalg.inv(matrix)), 0.0)[unknown])
