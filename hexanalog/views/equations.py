"""A small circuit's nodal equations, as a matrix and as LaTeX."""

from collections.abc import Iterable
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
# LaTeX's special characters: those that a backslash escapes, and those that need a command.
_LATEX_ESCAPED = "{}$&#%_"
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
        rows = [[fraction_text(entry) if entry else "." for entry in row] for row in self.matrix]
        names = [f"v({printable(name)})" for name in self.unknowns]
        right = [fraction_text(entry) for entry in self.right]
        entry_width = _widest(chain(*rows))
        name_width = _widest(names)
        right_width = _widest(right)

        lines = [f"Kirchhoff's current law at each unknown node, times {si(self.ohms, 'Ω')}:"]
        for index, row in enumerate(rows):
            entries = " ".join(text.rjust(entry_width) for text in row)
            name = names[index].ljust(name_width)
            sign = "=" if index == len(rows) // 2 else " "
            lines.append(f"[ {entries} ] [ {name} ] {sign} [ {right[index].rjust(right_width)} ]")
        return "\n".join(lines)

    def latex(self) -> str:
        """For display mode, with amsmath. `array` is used since `bmatrix` stops at ten columns."""
        entries = [[_latex_number(entry) for entry in row] for row in self.matrix]
        matrix = _bracketed(entries, "r" * len(self.unknowns))
        unknowns = _bracketed([[_latex_voltage(name)] for name in self.unknowns], "c")
        right = _bracketed([[_latex_number(entry)] for entry in self.right], "r")
        return f"{matrix}\n{unknowns}\n=\n{right}"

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
    ohms = _commonest_ohms(circuit)  # which makes most entries whole numbers

    def matrix_row(row: int) -> tuple[Fraction, ...]:
        return tuple(entries.get((row, column), 0) * ohms for column in kept)

    unknowns = tuple(_joined_name(circuit, roots[index]) for index in kept)
    matrix = tuple(map(matrix_row, kept))
    right = tuple(fed[row] * ohms for row in kept)
    return Equations(unknowns, matrix, right, ohms)


def _commonest_ohms(circuit: Circuit) -> Fraction:
    values, counts = np.unique(circuit.value[circuit.resistors], return_counts=True)
    return as_written(values[counts.argmax()]) if len(values) else Fraction(1)


def _joined_name(circuit: Circuit, root: int) -> str:
    """Such as `a2=c2`: all the nodes that shorts hold at this one's voltage."""
    reduction = circuit.reduction
    has_same_voltage = (reduction.root == root) & (reduction.offsets(circuit.value) == 0)
    return "=".join(circuit.wiring.nodes[node] for node in np.flatnonzero(has_same_voltage))


def check_equations_size(node_count: int) -> None:
    if node_count > MAX_EQUATION_NODES:
        raise TooLargeError(
            f"Too large for equations: {node_count:,} nodes, and the limit is {MAX_EQUATION_NODES} (hex:8)."
        )


def _widest(texts: Iterable[str]) -> int:
    return max(map(len, texts))


def _bracketed(rows: list[list[str]], columns: str) -> str:
    """A LaTeX array in square brackets. `columns` has a letter for each column's alignment."""
    body = " \\\\\n".join("  " + " & ".join(row) for row in rows)
    opening = r"\left[\begin{array}{" + (columns or "r") + "}"
    return "\n".join([opening, body, r"\end{array}\right]"])


def _latex_number(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    sign = "-" if value < 0 else ""
    return rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def _latex_voltage(node: str) -> str:
    name = "".join(map(_latex_character, printable(node)))
    return r"v_{\text{" + name + "}}"


def _latex_character(character: str) -> str:
    if character in _LATEX_WORDS:
        return "\\" + _LATEX_WORDS[character] + "{}"
    if character in _LATEX_ESCAPED:
        return "\\" + character
    return character
