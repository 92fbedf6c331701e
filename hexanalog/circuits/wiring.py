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
        fillings = [self.names.table[column[indices]].tolist() for column in self.columns]
        return map(self.pattern.format, *fillings)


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
        names, kinds, tails, heads, values, conditions = zip(*branches, strict=True)
        width = max(1, *map(len, conditions))
        padding = [Condition(FIXED, ALWAYS)] * width
        when = np.array([[*row, *padding][:width] for row in conditions], np.int32)
        return cls(
            nodes,
            ground,
            Names.listed(names),
            kind=np.array(kinds, np.int32),
            tail=np.array(tails, np.int32),
            head=np.array(heads, np.int32),
            value=np.array(values, np.float64),
            sites=when[..., 0],
            closed_in=when[..., 1],
        )

    @classmethod
    def from_banks(cls, nodes: Names, ground: int, banks: Sequence[Bank]) -> Self:
        sizes = [len(bank.tails) for bank in banks]

        def column(field: str, dtype: type) -> np.ndarray:
            """Every branch's value of a field, of which a bank may give one for all its branches."""
            arrays: list[np.ndarray] = [np.asarray(getattr(bank, field), dtype) for bank in banks]
            return np.concatenate(list(map(np.broadcast_to, arrays, sizes)))

        namers = [(size, bank.name_of) for size, bank in zip(sizes, banks, strict=True)]
        names = Names(sum(sizes), partial(_branch_name, namers), take=partial(_branch_names, namers))
        states = np.array([_as_bits(bank.closed_in) for bank in banks], np.int8)
        return cls(
            nodes,
            ground,
            names,
            kind=column("kind", np.int8),
            tail=column("tails", np.int32),
            head=column("heads", np.int32),
            value=column("value", np.float64),
            sites=column("site", np.int32)[:, None],
            closed_in=np.repeat(states, sizes)[:, None],
        )

    def branches(self) -> Iterator[Branch]:
        arrays = (self.kind, self.tail, self.head, self.value, self.sites, self.closed_in)
        columns = [array.tolist() for array in arrays]
        for name, kind, tail, head, value, sites, states in zip(self.names, *columns, strict=True):
            conditions = map(Condition, sites, states)
            when = tuple(condition for condition in conditions if condition.site != FIXED)
            yield Branch(name, kind, tail, head, value, when)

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
        return self.is_joined_by(self.fixed)

    def is_joined_by(self, branches: Mask) -> bool:
        """Whether these branches alone join every node."""
        return not components(len(self.nodes), self.tail[branches], self.head[branches]).any()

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
        states = boards.take(self.sites, axis=-1)
        holds = ((self.closed_in >> states) & 1).astype(bool)
        if self.sites.shape[1] == 1:  # quicker than `all`
            return np.asarray(holds[..., 0])
        return np.asarray(holds.all(axis=-1))


def _as_bits(states: Iterable[int]) -> int:
    return sum(1 << state for state in states)


def _branch_name(namers: Sequence[tuple[int, Callable[[int], str]]], branch: int) -> str:
    """`namers` has each bank's size, and what names a branch by its place in that bank."""
    for size, name_of in namers:
        if branch < size:
            return name_of(branch)
        branch -= size
    raise IndexError(branch)


def _branch_names(namers: Sequence[tuple[int, Callable[[int], str]]], branches: Ints) -> list[str]:
    """`_branch_name` for many at once."""
    names = np.empty(len(branches), object)
    start = 0
    for size, name_of in namers:
        is_in_bank = (branches >= start) & (branches < start + size)
        places = branches[is_in_bank] - start
        if isinstance(name_of, NamePattern):
            names[is_in_bank] = list(name_of.take(places))
        else:
            names[is_in_bank] = [name_of(place) for place in places.tolist()]
        start += size
    return list(names.tolist())
