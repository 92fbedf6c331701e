"""The fixed wiring of a machine: every branch that any position can use, held as arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.basics.connectivity import components
from hexanalog.basics.names import Names

FIXED = -1
STATES = 3  # free, the first player's, the second's
ALWAYS = 2**STATES - 1


class Kind(IntEnum):
    RESISTOR = 0
    SHORT = 1
    SOURCE = 2


class Condition(NamedTuple):
    """A switch. Bit s of `states` is set if it is closed while its site is in state s."""

    site: int
    states: int


class Branch(NamedTuple):
    """One branch of a wiring. It is closed when all its conditions hold. `value` is as in a Bank."""

    name: str
    kind: int
    tail: int
    head: int
    value: float
    when: tuple[Condition, ...] = ()

    @property
    def ends(self) -> tuple[int, int]:
        return self.tail, self.head

    @property
    def site(self) -> int | None:
        """The first on which it hangs."""
        return self.when[0].site if self.when else None

    def is_closed_in(self, state: int) -> bool:
        """Whether it is closed while all its sites are in this state."""
        return all(states >> state & 1 for _, states in self.when)


@dataclass(frozen=True)
class NamePattern:
    """Names such as `R_{}_{}`, with each gap filled by a name that one of the columns picks."""

    pattern: str
    names: Names
    columns: tuple[Ints, ...]

    def __call__(self, index: int) -> str:
        return self.pattern.format(*[self.names[column[index]] for column in self.columns])

    def take(self, indices: Ints) -> Iterable[str]:
        return map(self.pattern.format, *(self.names.table[each[indices]].tolist() for each in self.columns))


class Bank(NamedTuple):
    """Branches of one kind that are wired by one rule.

    `value` is a resistor's ohms, or the volts by which a source holds its tail above its head. A branch with
    a `site` is closed only while that site's state is in `closed_in`.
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
    """Nodes, and branches between them. A branch may hang on several sites, and a site may switch many.

    A branch's name starts with its SPICE letter. Shorts that are never closed together may share one.
    """

    nodes: Names
    ground: int
    names: Names
    kind: Ints
    tail: Ints
    head: Ints
    value: Floats
    # Each branch has a row of conditions, which is padded with FIXED and ALWAYS.
    sites: Ints
    closed_in: Ints

    @classmethod
    def from_branches(cls, nodes: Names, ground: int, branches: Sequence[Branch]) -> Self:
        names, *columns, values, conditions = zip(*branches, strict=True)
        width = max(1, *map(len, conditions))
        when = np.array([[*row, *[(FIXED, ALWAYS)] * (width - len(row))] for row in conditions], np.int32)
        kinds, tails, heads = np.array(columns, np.int32)
        value = np.array(values, np.float64)
        return cls(nodes, ground, Names.listed(names), kinds, tails, heads, value, when[..., 0], when[..., 1])

    @classmethod
    def from_banks(cls, nodes: Names, ground: int, banks: Sequence[Bank]) -> Self:
        sizes = [len(bank.tails) for bank in banks]

        def column(values: Sequence[object], dtype: type) -> np.ndarray:
            arrays: list[np.ndarray] = [np.asarray(value, dtype) for value in values]
            return np.concatenate(list(map(np.broadcast_to, arrays, sizes)))

        namers = [(size, bank.name_of) for size, bank in zip(sizes, banks, strict=True)]
        return cls(
            nodes,
            ground,
            Names(sum(sizes), partial(_branch_name, namers), take=partial(_branch_names, namers)),
            kind=column([bank.kind for bank in banks], np.int8),
            tail=column([bank.tails for bank in banks], np.int32),
            head=column([bank.heads for bank in banks], np.int32),
            value=column([bank.value for bank in banks], np.float64),
            sites=column([bank.site for bank in banks], np.int32)[:, None],
            closed_in=column([sum(1 << at for at in bank.closed_in) for bank in banks], np.int8)[:, None],
        )

    def branches(self) -> Iterator[Branch]:
        columns = (self.kind, self.tail, self.head, self.value, self.sites, self.closed_in)
        for name, *row, sites, states in zip(self.names, *(each.tolist() for each in columns), strict=True):
            when = tuple(Condition(*pair) for pair in zip(sites, states, strict=True) if pair[0] != FIXED)
            yield Branch._make((name, *row, when))

    @cached_property
    def is_resistor(self) -> Mask:
        return np.asarray(self.kind == Kind.RESISTOR)

    @cached_property
    def is_short(self) -> Mask:
        return np.asarray(self.kind == Kind.SHORT)

    @cached_property
    def is_source(self) -> Mask:
        return np.asarray(self.kind == Kind.SOURCE)

    @cached_property
    def fixed(self) -> Mask:
        return np.asarray(self.sites[:, 0] == FIXED)

    @cached_property
    def always_joined(self) -> bool:
        """Whether the fixed branches alone join every node, so that none can ever float."""
        return not components(len(self.nodes), self.tail[self.fixed], self.head[self.fixed]).any()

    @cached_property
    def supply(self) -> int:
        """The source that feeds the highest rail. A machine's sources each run from a rail to ground."""
        return max(np.flatnonzero(self.is_source).tolist(), key=lambda source: self.value[source])

    @cached_property
    def rails(self) -> dict[int, float]:
        """Ground and each node that a source feeds, with its voltage, from the highest down."""
        fed = zip(self.tail[self.is_source].tolist(), self.value[self.is_source].tolist(), strict=True)
        levels = [(self.ground, 0.0), *fed]
        return dict(sorted(levels, key=lambda rail: -rail[1]))

    def height_of(self, rail: int) -> float:
        """From 0 for the lowest rail to 1 for the highest."""
        high, *_, low = self.rails.values()
        return (self.rails[rail] - low) / (high - low)

    def with_resistive_shorts(self, names: Names) -> Self:
        """They need new names, since in SPICE a resistor's must start with R."""
        return replace(self, names=names, kind=np.where(self.is_short, Kind.RESISTOR, self.kind))

    def closed_by(self, boards: Ints) -> Mask:
        """Which branches are in the circuit when the switches stand as on this board, or on each of many."""
        # A padded condition holds in every state, so it is harmless that FIXED reads the last site.
        holds = ((self.closed_in >> boards.take(self.sites, -1)) & 1).astype(bool)
        return np.asarray(holds[..., 0] if self.sites.shape[1] == 1 else holds.all(axis=-1))


def _branch_name(namers: Sequence[tuple[int, Callable[[int], str]]], branch: int) -> str:
    for size, name_of in namers:
        if branch < size:
            return name_of(branch)
        branch -= size
    raise IndexError(branch)


def _branch_names(namers: Sequence[tuple[int, Callable[[int], str]]], branches: Ints) -> list[str]:
    names = np.empty(len(branches), object)
    for size, name_of in namers:
        own = branches[is_own := (branches >= 0) & (branches < size)]
        found = name_of.take(own) if isinstance(name_of, NamePattern) else map(name_of, own.tolist())
        names[is_own] = list(found)
        branches = branches - size
    return list(names.tolist())
