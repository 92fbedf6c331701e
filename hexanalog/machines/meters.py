"""The meters: for each site, a weighted sum of voltages, absolute drops, absolute currents and powers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask, Numbers
from hexanalog.basics.cached import cached_property
from hexanalog.circuits.nodal import exact_values
from hexanalog.circuits.wiring import Wiring

QUANTITIES = ("voltage", "drop", "current", "power")
VOLTAGE, DROP, CURRENT, POWER = range(4)
_Amps = TypeVar("_Amps", float, Floats)


class Term(NamedTuple):
    """`at` is a node for a voltage, and otherwise a branch. `weights` has one for each player's turn."""

    site: int
    quantity: int
    at: int
    weights: tuple[float, float]


class Gains(NamedTuple):
    """The greatest weight of each unit."""

    volts: float
    amps: float
    watts: float


@dataclass(frozen=True, eq=False)
class Meters:
    """The terms as arrays, sorted by site. Every site has one or more."""

    site: Ints
    quantity: Ints
    at: Ints
    weights: Floats  # (players, terms)

    @classmethod
    def one_each(cls, quantity: int, at: Ints) -> Self:
        count = len(at)
        return cls(np.arange(count), np.full(count, quantity, np.int8), at, np.broadcast_to(1.0, (2, count)))

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        *columns, weights = zip(*sorted(terms, key=lambda term: term.site), strict=True)
        site, quantity, at = np.array(columns)
        return cls(site, quantity, at, np.array(weights, np.float64).T)

    def terms(self) -> list[Term]:
        weights = [(first, second) for first, second in self.weights.T.tolist()]
        return list(map(Term, self.site.tolist(), self.quantity.tolist(), self.at.tolist(), weights))

    @cached_property
    def plain(self) -> int | None:
        """VOLTAGE or CURRENT if each signal is one such value as it stands, as in the standard machines."""
        has_one_term_each = self.site[-1] == len(self.site) - 1
        if has_one_term_each and (self.weights == 1).all():
            for quantity in (VOLTAGE, CURRENT):
                if (self.quantity == quantity).all():
                    return quantity
        return None

    @cached_property
    def unit(self) -> str:
        """That of the simplest quantity. The weights of the others convert them: a current's may be ohms."""
        if (self.quantity <= DROP).any():
            return "V"
        return "A" if (self.quantity == CURRENT).any() else "W"

    @cached_property
    def gains(self) -> Gains:
        sizes = np.abs(self.weights)
        by_unit = (self.quantity <= DROP, self.quantity == CURRENT, self.quantity == POWER)
        return Gains(*(float(sizes[:, terms].max(initial=0)) for terms in by_unit))

    @property
    def reads_currents(self) -> bool:
        """A power needs a current too."""
        return bool(self.gains.amps or self.gains.watts)

    @property
    def reads_power(self) -> bool:
        return bool((self.quantity == POWER).any())

    @property
    def needs_current(self) -> Mask:
        """For each term."""
        return np.asarray(self.quantity >= CURRENT)

    def weights_in_ohms(self, branches: Mask) -> Mask:
        """The terms whose weights turn the current in one of these branches, or its power, into volts."""
        found = np.zeros(len(self.at), dtype=bool)
        if self.unit == "V":
            found[self.needs_current] = branches[self.at[self.needs_current]]
        return found

    def weights_per_volt(self) -> Mask:
        """The terms whose weights turn a power into amps or volts."""
        return np.asarray((self.quantity == POWER) & (self.unit != "W"))

    def full_scale(self, volts: float, amps: _Amps) -> _Amps:
        return self.gains.volts * volts + self.per_amp(volts) * amps

    def per_amp(self, volts: float) -> float:
        """What one amp may add to a signal, in a circuit on this supply."""
        return self.gains.amps + self.gains.watts * volts

    def nodes(self, wiring: Wiring, sites: Mask) -> Ints:
        """Those that a voltmeter must touch to find these sites' signals."""
        used = sites[self.site]
        is_node = self.quantity == VOLTAGE
        branches = self.at[used & ~is_node]
        return np.unique([*self.at[used & is_node], *wiring.tail[branches], *wiring.head[branches]])

    def signals(self, wiring: Wiring, volts: Numbers, amps: Numbers, mover: int | Ints) -> Numbers:
        """For one position, or a row for each. A meter that reads an unknown value, a NaN, gives NaN."""
        if self.plain is not None:
            return volts.take(self.at, -1) if self.plain == VOLTAGE else np.abs(amps.take(self.at, -1))
        is_node = self.quantity == VOLTAGE
        needs_drop = (self.quantity == DROP) | (self.quantity == POWER)
        terms = np.ones((*volts.shape[:-1], len(self.at)), volts.dtype)
        terms[..., is_node] = volts.take(self.at[is_node], -1)
        across = self.at[needs_drop]
        drops = volts.take(wiring.tail[across], -1) - volts.take(wiring.head[across], -1)
        terms[..., needs_drop] = np.abs(drops)
        terms[..., self.needs_current] *= np.abs(amps.take(self.at[self.needs_current], -1))
        terms *= exact_values(self.weights[mover]) if volts.dtype == object else self.weights[mover]
        first_terms = np.flatnonzero(np.diff(self.site, prepend=-1))
        return np.add.reduceat(terms, first_terms, axis=-1)
