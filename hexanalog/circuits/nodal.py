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
    """Each value as the Fraction of the decimal that it prints as."""
    distinct, which = np.unique(value, return_inverse=True)
    return np.array([as_written(each) for each in distinct], dtype=object)[which]


def couplings(circuit: Circuit, value: Numbers) -> tuple[Ints, Ints, Numbers]:
    """For each resistor between two groups: their unknowns (-1 if held), and its conductance."""
    resistors = circuit.resistors
    _, unknown = circuit.reduction.unknowns()
    unknown = unknown.astype(np.int32)
    tails = unknown[circuit.wiring.tail[resistors]]
    heads = unknown[circuit.wiring.head[resistors]]
    crossing = tails != heads
    return tails[crossing], heads[crossing], 1 / value[resistors[crossing]]


def matrix_entries(circuit: Circuit, value: Numbers) -> tuple[Ints, Ints, Numbers]:
    """Rows, columns and conductances. Entries in the same place add up."""
    tails, heads, siemens = couplings(circuit, value)
    rows = np.concatenate([tails, heads, tails, heads])
    columns = np.concatenate([tails, heads, heads, tails])
    entries = np.concatenate([siemens, siemens, -siemens, -siemens])
    inside = (rows >= 0) & (columns >= 0)
    return rows[inside], columns[inside], entries[inside]


def exact_equations(circuit: Circuit) -> Equations:
    value = exact_values(circuit.value)
    rows, columns, entries = matrix_entries(circuit, value)
    matrix: dict[tuple[int, int], Fraction] = {}
    for row, column, siemens in zip(rows.tolist(), columns.tolist(), entries.tolist(), strict=True):
        matrix[row, column] = matrix.get((row, column), 0) + siemens
    roots, _ = circuit.reduction.unknowns()
    leaving = _outflow_at_zero(circuit, value)
    return Equations(roots, matrix, fed=[-Fraction(amps) for amps in leaving[roots]])


def _outflow_at_zero(circuit: Circuit, value: Numbers) -> Numbers:
    """The current that the sources would drive out of each group, if every root were at 0 V."""
    resistors = circuit.resistors
    tails = circuit.wiring.tail[resistors]
    heads = circuit.wiring.head[resistors]
    offset = circuit.reduction.offsets(value)
    amps = (offset[tails] - offset[heads]) / value[resistors]
    root = circuit.reduction.root
    return outflow(len(root), root[tails], root[heads], amps)


def source_ohms(circuit: Circuit) -> Floats:
    """Each node's Thevenin resistance, which a meter on it sees: the diagonal of G⁻¹."""
    roots, unknown = circuit.reduction.unknowns()
    rows, columns, siemens = matrix_entries(circuit, circuit.value)
    matrix = np.zeros((len(roots), len(roots)))
    np.add.at(matrix, (rows, columns), siemens)
    by_unknown = np.append(np.diag(np.linalg.inv(matrix)), 0.0)  # a held node's index is -1, so it gets 0 Ω
    return np.asarray(by_unknown[unknown])
