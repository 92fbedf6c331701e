"""A circuit in real parts. One netlist feeds a kit's deck, its schematics, its parts list and its holes."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from hexanalog.basics.arrays import Ints
from hexanalog.basics.cached import cached_property
from hexanalog.basics.names import Names
from hexanalog.circuits.wiring import Branch, Condition, Kind, Wiring

# Each kind of part, by what SPICE models it as. A wire is one that a move plugs in.
PART_KINDS = {Kind.RESISTOR: "resistor", Kind.SHORT: "wire", Kind.SOURCE: "supply"}


class Component(NamedTuple):
    """`pins` are nodes, with a supply's plus first. The part is in place while its conditions hold."""

    name: str
    kind: str
    value: float
    pins: tuple[int, int]
    when: tuple[Condition, ...] = ()

    @property
    def site(self) -> int | None:
        return self.when[0].site if self.when else None

    def is_in(self, state: int) -> bool:
        """Whether it is in place while its site is in this state."""
        return all(states >> state & 1 for _, states in self.when)


@dataclass(frozen=True)
class Netlist:
    """It has one supply, whose minus lead is ground."""

    nodes: tuple[str, ...]
    components: tuple[Component, ...]

    def of_kind(self, kind: str) -> list[Component]:
        return [part for part in self.components if part.kind == kind]

    @cached_property
    def supply(self) -> Component:
        return self.of_kind("supply")[0]

    @property
    def plus(self) -> int:
        return self.supply.pins[0]

    @property
    def minus(self) -> int:
        return self.supply.pins[1]

    def in_place(self, board: Ints) -> list[Component]:
        return list(compress(self.components, self.wiring.closed_by(board).tolist()))

    @cached_property
    def wiring(self) -> Wiring:
        """What the solvers and the deck take: a branch for each part, in order."""
        models = {kind: model for model, kind in PART_KINDS.items()}
        branches = [
            Branch(name, models[kind], *pins, value, when)
            for name, kind, value, pins, when in self.components
        ]
        return Wiring.from_branches(Names.listed(self.nodes), self.minus, branches)
