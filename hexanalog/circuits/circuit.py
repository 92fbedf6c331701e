"""A circuit: a wiring with its switches set and its parts given values."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.basics.connectivity import components
from hexanalog.basics.errors import InputError, expect
from hexanalog.basics.names import Names
from hexanalog.basics.phrases import counted, quoted, suggestion
from hexanalog.basics.quantities import Quantity, parse_ohms
from hexanalog.circuits.catalogue.part_type import PartType
from hexanalog.circuits.reduction import Reduction, ShortedSupplyError, reduce
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import Branch, Kind, Wiring

_BETWEEN_TWO_NODES = re.compile(r"^r_(?P<tail>[^_]+)_(?P<head>[^_]+)$")  # such as r_a1_b1
_MOST_NAMES_TO_SUGGEST_FROM = 5_000


@dataclass(frozen=True, eq=False, repr=False)
class Circuit:
    """Resistors, voltage sources and zero-ohm shorts."""

    wiring: Wiring
    closed: Mask
    value: Floats
    heading: Iterable[str] = ("a circuit",)
    in_series: Mapping[int, tuple[PartType, ...]] = field(default_factory=dict)
    """For some resistors, the non-linear parts that lie in series with them. Only ngspice can solve those.

    Each resistor that is listed gets an ammeter in the deck, even if it has no parts.
    """

    @classmethod
    def from_branches(cls, branches: Iterable[tuple[str, str, str, Quantity]], ground: str = "0") -> Self:
        """Any circuit, from `(name, from, to, value)` rows.

        As in SPICE, a name that starts with R is a resistor, and one that starts with V is a source that
        holds `from` that many volts above `to`. A source of 0 V is a short.
        """
        expect(branches, Iterable, "rows of (name, from, to, value)")
        rows = [_checked_row(row) for row in branches]
        uses = Counter(name for name, *_ in rows)
        for name, count in uses.items():
            if count > 1:
                raise InputError(f"Two branches are named {quoted(name)}.")
        nodes = list(dict.fromkeys(node for _, *ends, _ in rows for node in ends))
        ground = str(ground)
        if ground not in nodes:
            raise InputError(f"No branch touches the ground node {quoted(ground)}.")
        return cls.unswitched(Names.listed(nodes), nodes.index(ground), rows)

    @classmethod
    def unswitched(cls, nodes: Names, ground: int, rows: list[tuple[str, str, str, float]]) -> Self:
        """`from_branches` for rows that are already checked, on nodes that are already numbered."""
        branches = []
        for name, tail, head, value in rows:
            tail_node = nodes.find(tail) or 0
            head_node = nodes.find(head) or 0
            branches.append(Branch(name, kind_of(name, value), tail_node, head_node, value))
        wiring = Wiring.from_branches(nodes, ground, branches)
        return cls(wiring, np.ones(len(rows), dtype=bool), wiring.value)

    @cached_property
    def resistors(self) -> Ints:
        return (self.closed & self.wiring.is_resistor).nonzero()[0]

    @property
    def plain_resistors(self) -> Ints:
        """Those with ohms of their own. A branch that is only a diode or a bulb has none."""
        return np.asarray(self.resistors[self.value[self.resistors] != 0])

    @property
    def closed_parts(self) -> dict[int, PartType]:
        """For each closed branch that has non-linear parts, the first of them."""
        return {branch: parts[0] for branch, parts in self.in_series.items() if self.closed[branch]}

    @cached_property
    def sources(self) -> Ints:
        return (self.closed & self.wiring.is_source).nonzero()[0]

    @cached_property
    def constraints(self) -> Ints:
        """The branches that fix a voltage: the sources, then the shorts."""
        return np.concatenate([self.sources, (self.closed & self.wiring.is_short).nonzero()[0]])

    @cached_property
    def full_scale_volts(self) -> float:
        """The greatest source's, or 1 V if nothing drives the circuit."""
        return max(map(abs, self.value[self.sources].tolist()), default=0.0) or 1.0

    @cached_property
    def ohms_range(self) -> tuple[float, float]:
        """The least and the greatest resistance."""
        ohms = np.abs(self.value[self.resistors])
        if not len(ohms):
            return 1.0, 1.0
        return float(ohms[ohms.argmin()]), float(ohms[ohms.argmax()])  # quicker than min and max, when small

    @cached_property
    def shorted_groups(self) -> list[int]:
        """For each node, the least of those that shorts join it to."""
        wiring = self.wiring
        shorts = self.closed & wiring.is_short
        return list(components(len(wiring.nodes), wiring.tail[shorts], wiring.head[shorts]).tolist())

    def full_scale_amps(self, greatest_current: float) -> float:
        """Volts over ohms. Unequal resistors have no such figure, so the greatest current stands in."""
        least, most = self.ohms_range
        nominal = self.full_scale_volts / most
        return nominal if math.isclose(least, most) else max(nominal, greatest_current)

    @cached_property
    def reduction(self) -> Reduction:
        """Raises ShortedSupplyError if the circuit has no operating point."""
        return reduce(self)

    @property
    def shorts_supply(self) -> bool:
        try:
            _ = self.reduction  # which is then kept for the solver
        except ShortedSupplyError:
            return True
        return False

    @cached_property
    def simulated(self) -> Mask:
        """The branches that SPICE gets. It can't solve a loop of shorts or a floating island."""
        kept = self.closed & ~self.reduction.idle.take(self.wiring.tail)
        kept.put(self.reduction.closing, False)
        return kept

    def check_linear(self, what: str) -> None:
        """Refuse to hand non-linear parts to `what`, which would leave them out."""
        names = [part_type.noun for part_types in self.in_series.values() for part_type in part_types]
        if names:
            raise InputError(
                f"{what} can't take {_with_article(names[0])}: its resistance changes with the voltage. "
                "Only ngspice can."
            )

    def with_parts_as_resistors(self, value: Floats) -> Self:
        """The same branches with these values, and no non-linear parts."""
        linear = replace(self, value=value, in_series={})
        vars(linear)["reduction"] = self.reduction  # which doesn't depend on the resistances
        return linear

    def with_parts(self, parts: Mapping[str, Quantity]) -> Self:
        """The same circuit with other values for some resistors, named as in a reading or in the deck."""
        return replace(self, value=values_with_parts(self.wiring, self.value, parts))

    def to_spice(self, dialect: str = "ngspice") -> str:
        """The deck that the ngspice solver runs. The dialect `gnucap` adds what gnucap needs.

        Examples:
            >>> "R_a1_b1 n_a1 n_b1 1" in ha.circuit(ha.position("hex:2")).to_spice()
            True
        """
        from hexanalog.circuits.deck import write_deck

        return write_deck(self, dialect)

    def to_pyspice(self) -> Any:
        """A PySpice `Circuit` with the deck's parts and names, ready for `.simulator()`.

        Examples:
            >>> "R_a1_b1" in ha.circuit(ha.position("hex:2")).to_pyspice().element_names
            True
        """
        from hexanalog.circuits.pyspice import pyspice_circuit

        self.check_linear("`to_pyspice`")
        return pyspice_circuit(self)

    def __repr__(self) -> str:
        shorts = len(self.constraints) - len(self.sources)
        counts = {"resistor": len(self.resistors), "source": len(self.sources), "short": shorts}
        parts = ", ".join(counted(count, noun) for noun, count in counts.items())
        return f"<Circuit of {counted(len(self.wiring.nodes), 'node')}: {parts}>"


def _with_article(part: str) -> str:
    return "an LED" if part == "LED" else f"a {part}"


def values_with_parts(wiring: Wiring, value: Floats, parts: Mapping[str, Quantity]) -> Floats:
    """A copy of the branches' values, in which the named resistors have the given ones."""
    changed = value.copy()
    named: dict[int, str] = {}
    for name, ohms in checked_parts(parts).items():
        branch = find_resistor(wiring, name)
        if branch in named:
            raise InputError(f"{quoted(name)} and {quoted(named[branch])} are the same resistor.")
        named[branch] = name
        changed[branch] = parse_ohms(ohms, f"The value for {quoted(name)}")
    return changed


def find_resistor(wiring: Wiring, name: str) -> int:
    branch = wiring.names.find(name)
    if branch is None:
        branch = _find_as_in_deck(wiring, name)
    if branch is None:
        some = np.flatnonzero(wiring.is_resistor)[:_MOST_NAMES_TO_SUGGEST_FROM]
        resistors = [wiring.names[index] for index in some]
        raise InputError(f"The machine has no resistor {quoted(name)}.{suggestion(name, resistors)}")
    if wiring.kind[branch] != Kind.RESISTOR:
        raise InputError(f"{quoted(name)} is not a resistor. To change it, edit a machine's file or a deck.")
    return branch


def _find_as_in_deck(wiring: Wiring, name: str) -> int | None:
    """In any letter case, and with a resistor's two nodes in either order."""
    in_deck = {spelling.lower(): index for index, spelling in enumerate(spice_names(wiring).branches)}
    typed = name.strip().lower()
    if typed in in_deck:
        return in_deck[typed]
    return in_deck.get(_BETWEEN_TWO_NODES.sub(r"r_\g<head>_\g<tail>", typed))


def kind_of(name: str, value: float) -> Kind:
    if name[0] in "Rr":
        return Kind.RESISTOR
    return Kind.SOURCE if value else Kind.SHORT


def checked_parts(parts: Mapping[str, Any]) -> Mapping[str, Any]:
    if not (isinstance(parts, Mapping) and all(isinstance(name, str) for name in parts)):
        raise InputError(
            f"`parts` must map resistors' names to values, as in {{'R_c3': '4k7'}}, not {parts!r:.80}."
        )
    return parts


def _checked_row(row: Any) -> tuple[str, str, str, float]:
    try:
        name, tail, head, value = row
    except (TypeError, ValueError):
        raise InputError(f"A branch is (name, from, to, value), not {row!r:.80}.") from None
    return str(name), str(tail), str(head), _branch_value(str(name), value)


def _branch_value(name: str, value: Quantity) -> float:
    if name[:1] in ("R", "r"):
        return parse_ohms(value, f"The value for {quoted(name)}")
    if name[:1] not in ("V", "v"):
        raise InputError(f"The name of branch {quoted(name)} must start with R or V.")
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise InputError(
            f"The value for {quoted(name)} must be a finite number of volts, not {quoted(value)}."
        )
    return float(value)
