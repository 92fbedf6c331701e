"""The meters: for each site, a weighted sum of node voltages, absolute drops and absolute currents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask, Numbers
from hexanalog.basics.cached import cached_property
from hexanalog.circuits.nodal import exact_values
from hexanalog.circuits.wiring import Wiring

QUANTITIES = ("voltage", "drop", "current")
VOLTAGE, DROP, CURRENT = range(3)
_Amps = TypeVar("_Amps", float, Floats)


class Term(NamedTuple):
    """`at` is a node for a voltage, and otherwise a branch. `weights` has one for each player's turn."""

    site: int
    quantity: int
    at: int
    weights: tuple[float, float]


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
        """Beside a voltage, a current's weight counts as ohms."""
        return "A" if (self.quantity == CURRENT).all() else "V"

    @cached_property
    def gains(self) -> tuple[float, float]:
        """The greatest weight of any volts, and of any amps."""
        sizes = np.abs(self.weights)
        in_amps = self.quantity == CURRENT
        return float(sizes[:, ~in_amps].max(initial=0)), float(sizes[:, in_amps].max(initial=0))

    def weights_in_ohms(self, branches: Mask) -> Mask:
        """The terms that turn the current in one of these branches into volts."""
        is_current = self.quantity == CURRENT
        found = np.zeros(len(self.at), dtype=bool)
        if self.unit == "V":
            found[is_current] = branches[self.at[is_current]]
        return found

    def full_scale(self, volts: float, amps: _Amps) -> _Amps:
        return self.gains[0] * volts + self.gains[1] * amps

    def nodes(self, wiring: Wiring, sites: Mask) -> Ints:
        """Those that a voltmeter must touch to find these sites' signals."""
        used = sites[self.site]
        is_node = self.quantity == VOLTAGE
        branches = self.at[used & ~is_node]
        return np.unique([*self.at[used & is_node], *wiring.tail[branches], *wiring.head[branches]])

    def signals(self, wiring: Wiring, volts: Numbers, amps: Numbers, mover: int) -> Numbers:
        """A floating node must already read 0 V."""
        if self.plain is not None:
            return volts[self.at] if self.plain == VOLTAGE else np.abs(amps[self.at])
        nodes, drops, currents = (self.quantity == each for each in (VOLTAGE, DROP, CURRENT))
        terms = np.empty(len(self.at), volts.dtype)
        terms[nodes] = volts[self.at[nodes]]
        across = self.at[drops]
        terms[drops] = np.abs(volts[wiring.tail[across]] - volts[wiring.head[across]])
        terms[currents] = np.abs(amps[self.at[currents]])
        terms *= exact_values(self.weights[mover]) if volts.dtype == object else self.weights[mover]
        first_terms = np.flatnonzero(np.diff(self.site, prepend=-1))
        return np.add.reduceat(terms, first_terms)
