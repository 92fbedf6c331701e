"""The fixed wiring of a machine: every branch that any position can use, held as arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.connectivity import components
from hexanalog.basics.names import Names

FIXED = -1
STANDARD = -1.0
STATES = 3  # free, the first player's, the second's


class Kind(IntEnum):
    RESISTOR = 0
    SHORT = 1
    SOURCE = 2


class Bank(NamedTuple):
    """Branches of one kind that are wired by one rule.

    `value` is a resistor's ohms or a multiple of STANDARD, or a source's tail above its head as a multiple
    of the supply. A branch with a `site` is closed only while that site's state is in `closed_in`.
    """

    kind: Kind
    name_of: Callable[[int], str]
    tails: Ints | Sequence[int]
    heads: Ints | Sequence[int] | int
    value: Floats | float = 0.0
    site: Ints | int = FIXED
    closed_in: tuple[int, ...] = tuple(range(STATES))


@dataclass(frozen=True, eq=False, repr=False)
class Wiring:
    """Nodes, and branches between them. Several branches may be ganged on one site's switch.

    A branch's name starts with its SPICE letter. Branches that are never closed together may share one.
    """

    nodes: Names
    ground: int
    names: Names
    kind: Ints
    tail: Ints
    head: Ints
    value: Floats
    site: Ints
    closed_in: Ints  # bit s is set if the branch is closed in state s

    @classmethod
    def from_banks(cls, nodes: Names, ground: int, banks: Sequence[Bank]) -> Self:
        sizes = [len(bank.tails) for bank in banks]

        def column(values: Sequence[object], dtype: type) -> np.ndarray:
            return np.concatenate(
                [
                    np.broadcast_to(np.asarray(value, dtype), size)
                    for value, size in zip(values, sizes, strict=True)
                ]
            )

        namers = [(size, bank.name_of) for size, bank in zip(sizes, banks, strict=True)]
        return cls(
            nodes,
            ground,
            Names(sum(sizes), partial(_branch_name, namers)),
            kind=column([bank.kind for bank in banks], np.int8),
            tail=column([bank.tails for bank in banks], np.int32),
            head=column([bank.heads for bank in banks], np.int32),
            value=column([bank.value for bank in banks], np.float64),
            site=column([bank.site for bank in banks], np.int32),
            closed_in=column([sum(1 << state for state in bank.closed_in) for bank in banks], np.int8),
        )

    @cached_property
    def always_joined(self) -> bool:
        """Whether the fixed branches alone join every node, so that none can ever float."""
        fixed = self.site == FIXED
        return not components(len(self.nodes), self.tail[fixed], self.head[fixed]).any()

    def closed_by(self, board: Ints) -> Mask:
        """Which branches are in the circuit when the switches stand as on this board."""
        # A fixed branch is closed in every state, so it is harmless that FIXED reads the last site.
        return np.asarray((self.closed_in >> board[self.site]) & 1, dtype=bool)

    def values(self, ohms: float, volts: float) -> Floats:
        """Each branch's ohms or volts, for this standard resistor and this supply."""
        resistances = np.where(self.value < 0, self.value / STANDARD * ohms, self.value)
        return np.where(self.kind == Kind.SOURCE, self.value * volts, resistances)


def _branch_name(namers: Sequence[tuple[int, Callable[[int], str]]], branch: int) -> str:
    for size, name_of in namers:
        if branch < size:
            return name_of(branch)
        branch -= size
    raise IndexError(branch)
