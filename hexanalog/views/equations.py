"""A small circuit's nodal equations, as a matrix and as LaTeX."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

import numpy as np

from hexanalog.basics.errors import TooLargeError, expect
from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import as_written, fraction_text, si
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.nodal import exact_equations

MAX_EQUATION_NODES = 70
_LATEX_WORDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}


@dataclass(frozen=True)
class Equations:
    """`matrix` times the voltages at `unknowns` equals `right`: Kirchhoff's current law, times `ohms`."""

    unknowns: tuple[str, ...]
    matrix: tuple[tuple[Fraction, ...], ...]
    right: tuple[Fraction, ...]
    ohms: Fraction

    def __str__(self) -> str:
        if not self.unknowns:
            return "No node's voltage is unknown, so there are no equations."
        cells = [[fraction_text(entry) if entry else "." for entry in row] for row in self.matrix]
        names = [f"v({printable(name)})" for name in self.unknowns]
        right = [fraction_text(entry) for entry in self.right]
        cell, name, side = (max(map(len, texts)) for texts in (chain(*cells), names, right))
        lines = [f"Kirchhoff's current law at each unknown node, times {si(self.ohms, 'Ω')}:"]
        for index, row in enumerate(cells):
            entries = " ".join(text.rjust(cell) for text in row)
            sign = "=" if index == len(cells) // 2 else " "
            lines.append(f"[ {entries} ] [ {names[index]:<{name}} ] {sign} [ {right[index]:>{side}} ]")
        return "\n".join(lines)

    def latex(self) -> str:
        """For display mode, with amsmath. `array` is used since `bmatrix` stops at ten columns."""
        matrix = _bracketed([list(map(_latex_number, row)) for row in self.matrix], "r" * len(self.unknowns))
        unknowns = _bracketed([[rf"v_{{\text{{{_latex_text(name)}}}}}"] for name in self.unknowns], "c")
        return f"{matrix}\n{unknowns}\n=\n{_bracketed([[_latex_number(entry)] for entry in self.right], 'r')}"

    def _repr_latex_(self) -> str:
        return f"$$\n{self.latex()}\n$$"


def equations(circuit: Circuit) -> Equations:
    """Write out a circuit's exact nodal equations.

    Args:
        circuit: A circuit, such as `circuit(position)`.

    Returns:
        The `unknowns`, the `matrix` and its `right` side. Nodes that shorts join are one unknown, and
            floating nodes are left out.

    Examples:
        >>> ha.equations(ha.circuit(ha.position("birdcage:2"))).unknowns
        ('a2', 'c2')
    """
    expect(circuit, Circuit, "a circuit, such as reading.circuit or ha.circuit(position)")
    check_equations_size(len(circuit.wiring.nodes))
    circuit.check_linear("The linear equations")
    roots, entries, fed = exact_equations(circuit)
    kept = [index for index, root in enumerate(roots) if not circuit.reduction.idle[root]]
    # The commonest resistance, which makes most entries whole numbers.
    values, counts = np.unique(circuit.value[circuit.resistors], return_counts=True)
    ohms = as_written(values[counts.argmax()]) if len(values) else Fraction(1)
    offsets = circuit.reduction.offsets(circuit.value)
    groups = (np.flatnonzero((circuit.reduction.root == roots[index]) & (offsets == 0)) for index in kept)
    return Equations(
        tuple("=".join(circuit.wiring.nodes[node] for node in group) for group in groups),
        tuple(tuple(entries.get((row, column), 0) * ohms for column in kept) for row in kept),
        tuple(fed[row] * ohms for row in kept),
        ohms,
    )


def check_equations_size(node_count: int) -> None:
    if node_count > MAX_EQUATION_NODES:
        raise TooLargeError(
            f"Too large for equations: {node_count:,} nodes, and the limit is {MAX_EQUATION_NODES} (hex:8)."
        )


def _bracketed(rows: list[list[str]], columns: str) -> str:
    body = " \\\\\n".join("  " + " & ".join(row) for row in rows)
    return f"\\left[\\begin{{array}}{{{columns or 'r'}}}\n{body}\n\\end{{array}}\\right]"


def _latex_number(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    return rf"{'-' if value < 0 else ''}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def _latex_text(name: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return f"\\{_LATEX_WORDS[match[0]]}{{}}" if match[0] in _LATEX_WORDS else f"\\{match[0]}"

    return re.sub(r"[\\^~<>|{}$&#%_]", escape, printable(name))
