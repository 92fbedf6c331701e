"""The circuit that the holes make, solved so that any small change to it costs almost nothing.

Modified nodal analysis has an unknown for each strip's voltage and each wire's current. A fault adds one or
two terms u uᵀ / w to the matrix, with u = e_i − e_j. With the inverse Z at hand, Woodbury's identity gives
the change in the solution x as −Z U (W + Uᵀ Z U)⁻¹ Uᵀ x.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.hardware.breadboard import Hole, Strip
from hexanalog.hardware.kit import PlacedPart

METER_OHMS = 1e7
# A faint leak from each strip and a faint resistance in each wire keep the matrix regular. The leak also
# brings a floating strip to 0 V, as a meter does.
_FAINT = 1e-9


class Term(NamedTuple):
    """Between two unknowns, where -1 is ground. The default changes nothing."""

    one: int = -1
    other: int = -1
    inverse_weight: float = 1.0


Edit = tuple[Term, Term]
NO_EDIT = (Term(), Term())


class Network:
    def __init__(self, parts: Sequence[PlacedPart], probes: Sequence[Hole], supply: float) -> None:
        ground = next(part.end.strip for part in parts if part.kind == "supply")
        holes = (*probes, *(hole for part in parts for hole in part.holes))
        strips = [strip for strip in dict.fromkeys(hole.strip for hole in holes) if strip != ground]
        self._index = {strip: number for number, strip in enumerate(strips)} | {ground: -1}
        self._resistors = {part.name: part for part in parts if part.kind == "resistor"}
        self._leads = {name: self._ends(part) for name, part in self._resistors.items()}
        wires = [part for part in parts if part.kind != "resistor"]
        self._wires = {part.name: len(strips) + number for number, part in enumerate(wires)}
        ohms = [part.ohms for part in self._resistors.values()] or [1.0]
        self._unit = max(ohms)
        self._wire_ohms = _FAINT * min(ohms) / max(ohms)

        matrix = self._matrix(parts, len(strips))
        fed = np.zeros(len(matrix))
        fed[[self._wires[part.name] for part in wires if part.kind == "supply"]] = supply
        self._inverse = np.zeros_like(matrix)
        self._inverse[:-1, :-1] = np.linalg.inv(matrix[:-1, :-1])
        self._solution = self._inverse @ fed
        self._probed = np.array([self._index[hole.strip] for hole in probes], dtype=int)

    @property
    def volts(self) -> Floats:
        return np.asarray(self._solution[self._probed])

    @property
    def loading(self) -> Floats:
        """How far a multimeter pulls each probe down."""
        source_ohms = self._inverse[self._probed, self._probed] * self._unit
        return np.asarray(self.volts * source_ohms / (source_ohms + METER_OHMS))

    def sensitivity(self, names: Iterable[str]) -> Floats:
        """The volts at each probe for a relative change in each of these resistors, to first order."""
        columns = []
        for name in names:
            part = self._resistors.get(name)
            start, end = self._ends(part) if part else (-1, -1)
            amps = (self._solution[start] - self._solution[end]) * self._unit / (part.ohms if part else 1)
            columns.append((self._inverse[self._probed, start] - self._inverse[self._probed, end]) * amps)
        return np.array(columns).T

    def opened(self, part: PlacedPart) -> Edit:
        if part.name in self._resistors:
            return Term(*self._leads[part.name], -part.ohms / self._unit), Term()
        return (Term(self._wires[part.name], -1, 0.0), Term()) if part.name in self._wires else NO_EDIT

    def scaled(self, part: PlacedPart, factor: float) -> Edit:
        if part.name not in self._resistors:
            return NO_EDIT
        return Term(*self._leads[part.name], part.ohms / self._unit / (1 / factor - 1)), Term()

    def moved(self, part: PlacedPart, staying: Hole, to: Strip) -> Edit:
        gone, _ = self.opened(part)
        if gone == Term() or to not in self._index:
            return gone, Term()
        ohms = part.ohms / self._unit or self._wire_ohms
        return gone, Term(self._index[staying.strip], self._index[to], ohms)

    def effects(self, edits: Sequence[Edit]) -> Floats:
        """How each edit changes each probe's voltage."""
        table = np.fromiter(chain.from_iterable(chain.from_iterable(edits)), float).reshape(-1, 2, 3)
        ones = table[..., 0].astype(int)
        others = table[..., 1].astype(int)
        inverse = self._inverse

        def coupling(row: int, column: int) -> Floats:
            (a, b) = (ones[:, row], others[:, row])
            (c, d) = (ones[:, column], others[:, column])
            return np.asarray(inverse[a, c] - inverse[a, d] - inverse[b, c] + inverse[b, d])

        first, second = (coupling(term, term) + table[:, term, 2] for term in (0, 1))
        cross = coupling(0, 1)
        drops = self._solution[ones] - self._solution[others]
        determinant = first * second - cross**2
        determinant[determinant == 0] = np.inf
        strengths = (second * drops[:, 0] - cross * drops[:, 1], first * drops[:, 1] - cross * drops[:, 0])
        probed = inverse[:, self._probed]
        one, other = (
            (probed[ones[:, term]] - probed[others[:, term]]) * (strength / determinant)[:, None]
            for term, strength in enumerate(strengths)
        )
        return np.asarray(-(one + other))

    def _matrix(self, parts: Sequence[PlacedPart], strip_count: int) -> Floats:
        """Its last row and column are ground's, which are to be struck out."""
        size = max(self._wires.values()) + 2
        matrix = np.zeros((size, size))
        matrix[np.diag_indices(strip_count)] = _FAINT
        for part in parts:
            start, end = self._ends(part)
            if part.kind == "resistor":
                siemens = np.array([1, 1, -1, -1]) * (self._unit / part.ohms)
                np.add.at(matrix, ([start, end, start, end], [start, end, end, start]), siemens)
            else:
                wire = self._wires[part.name]
                np.add.at(matrix, ([start, wire, end, wire], [wire, start, wire, end]), [1, 1, -1, -1])
                matrix[wire, wire] = -self._wire_ohms
        return matrix

    def _ends(self, part: PlacedPart) -> tuple[int, int]:
        return self._index[part.start.strip], self._index[part.end.strip]
