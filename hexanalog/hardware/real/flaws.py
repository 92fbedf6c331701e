"""How a build departs from the ideal machine, and the circuit that it then has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.basics.errors import whole_number
from hexanalog.basics.names import Names
from hexanalog.basics.quantities import Quantity, is_zero, parse_share, parse_volts, percent, si
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.deck import Element, Fittings
from hexanalog.circuits.spice_names import spice_names
from hexanalog.circuits.wiring import ALWAYS, FIXED, Kind, Wiring
from hexanalog.hardware.build import MAX_TOLERANCE
from hexanalog.hardware.imperfect import optional_ohms
from hexanalog.hardware.real.parts import BULB_MODEL, BULB_OHMS, CMOS, Switch, cmos_model, switch_of
from hexanalog.solvers.ngspice.fitted import ANALYSIS, ammeter

_RESISTORS, _CONTACTS, _OFFSETS = range(3)


@dataclass(frozen=True)
class Flaws:
    """Each kind of flaw has random draws of its own, so that it stays the same when another is taken away."""

    tolerance: float = 0.0
    switch: Switch | None = None
    contact: float | None = None
    meter: float | None = None
    pull_ups: float | None = None
    bulbs: bool = False
    offset: float = 0.0
    seed: int = 0

    @property
    def each_alone(self) -> dict[str, Self]:
        """Those that change the board's voltages, by their options' names."""
        return {
            name.replace("_", "-"): type(self)(**{name: value}, seed=self.seed)
            for name, value in vars(self).items()
            if value and name not in ("offset", "seed")
        }

    @property
    def have_ohms(self) -> bool:
        """Whether one of them is a resistance, whose harm depends on the resistors beside it."""
        return bool(self.switch or self.contact or self.meter or self.pull_ups)

    @property
    def non_linear(self) -> list[str]:
        return ["a bulb"] * self.bulbs + ["a CMOS switch"] * (self.switch == CMOS)

    @property
    def words(self) -> list[str]:
        phrases = [
            self.tolerance and f"resistors within {percent(self.tolerance)}",
            self.switch and f"{self.switch.name} switches",
            self.contact and f"contacts of up to {si(self.contact, 'Ω')}",
            self.meter and f"a {si(self.meter, 'Ω')} meter",
            self.pull_ups and f"{si(self.pull_ups, 'Ω')} pull-ups",
            self.bulbs and "a bulb in series with each resistor",
            self.offset and f"comparators off by up to {si(self.offset, 'V')}",
            (self.tolerance or self.contact or self.offset) and f"seed {self.seed}",
        ]
        return [phrase for phrase in phrases if isinstance(phrase, str)]

    def offsets(self, count: int) -> Floats:
        return self.offset * self.draws(_OFFSETS).uniform(-1, 1, count)

    def draws(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, stream])


def flaws_of(
    tolerance: float | str | None,
    switch: Quantity | None,
    contact: Quantity | None,
    meter: Quantity | None,
    pull_ups: Quantity | None,
    bulbs: bool,
    offset: Quantity | None,
    seed: int,
) -> Flaws:
    return Flaws(
        parse_share(tolerance or 0, "`tolerance`", MAX_TOLERANCE),
        switch_of(switch),
        optional_ohms(contact, "`contact`"),
        optional_ohms(meter, "`meter`"),
        optional_ohms(pull_ups, "`pull_ups`"),
        bool(bulbs),
        parse_volts(offset, "`offset`") if offset and not is_zero(offset) else 0.0,
        whole_number(seed, "`seed`", 0),
    )


class Build:
    """One wiring with its flaws: the same nodes and branches in the same order, and then any pull-ups."""

    def __init__(self, perfect: Circuit, flaws: Flaws) -> None:
        wiring, self._flaws = perfect.wiring, flaws
        is_resistor, is_short = wiring.is_resistor, wiring.is_short
        switch, count = flaws.switch, len(wiring.kind)
        switched: Mask = is_short | (is_resistor & ~wiring.fixed & bool(switch and switch.also_cuts))
        self._bulbs, self._cmos = is_resistor & flaws.bulbs, switched & (switch == CMOS)
        self.bulbs = np.flatnonzero(self._bulbs)
        supplies = perfect.value[perfect.sources]
        self._supply = float(supplies.min(initial=0)), float(supplies.max(initial=0))

        errors = flaws.tolerance * flaws.draws(_RESISTORS).uniform(-1, 1, count)
        leads = flaws.draws(_CONTACTS).uniform(0, flaws.contact or 0, (2, count)).sum(axis=0)
        added = leads * (is_resistor | is_short) + (switched & ~self._cmos) * (switch.ohms if switch else 0)
        self._linear = perfect.value * (1 + errors * is_resistor) + added
        self._value = self._linear + self._bulbs * BULB_OHMS + self._cmos * CMOS.ohms
        self.wiring = wiring
        if switch or flaws.contact:
            self.wiring = wiring.with_resistive_shorts(Names(count, partial(_resistive_name, wiring)))
        if flaws.pull_ups:
            nodes = [node for node in range(len(wiring.nodes)) if node not in wiring.rails]
            pull_ups, high = [f"Rup_{wiring.nodes[node]}" for node in nodes], next(iter(wiring.rails))
            self.wiring = with_resistors(self.wiring, pull_ups, high, nodes, flaws.pull_ups)
            self._value = np.append(self._value, self.wiring.value[count:])

    def circuit(self, perfect: Circuit) -> Circuit:
        """In that circuit's position. A non-linear part counts with a typical resistance."""
        closed = np.append(perfect.closed, np.ones(len(self._value) - len(perfect.closed), bool))
        parts = f"Real parts: {', '.join(self._flaws.words)}."
        return Circuit(self.wiring, closed, self._value, (*perfect.heading, parts))

    def fittings(self, sensed: Mask | bool = False) -> Fittings:
        """The non-linear parts, with an ammeter in their branches and in those that are `sensed`."""
        names, chains = spice_names(self.wiring).branches, {}
        for branch in np.flatnonzero(self._bulbs | self._cmos | sensed).tolist():
            name, ohms = names[branch], float(self._linear[branch])
            chains[branch] = [
                *[Element(name, repr(ohms).removesuffix(".0"))] * (ohms > 0),
                *[Element(f"Xbulb_{name}", "bulb")] * bool(self._bulbs[branch]),
                *[Element(f"Xcmos_{name}", "cmos")] * bool(self._cmos[branch]),
                ammeter(name),
            ]
        models = {
            "A No. 47 bulb, whose resistance grows as it warms.": BULB_MODEL if self._bulbs.any() else (),
            "A closed switch of a HEF4066B.": cmos_model(*self._supply) if self._cmos.any() else (),
        }
        return Fittings(chains, models, ANALYSIS)


def with_resistors(
    wiring: Wiring, names: Sequence[str], tails: Sequence[int] | int, heads: Sequence[int] | int, ohms: float
) -> Wiring:
    def longer(column: np.ndarray, more: object) -> np.ndarray:
        return np.concatenate([column, np.full((len(names), *column.shape[1:]), more, column.dtype)])

    return replace(
        wiring,
        names=wiring.names.followed_by(names),
        kind=longer(wiring.kind, Kind.RESISTOR),
        tail=longer(wiring.tail, tails),
        head=longer(wiring.head, heads),
        value=longer(wiring.value, ohms),
        sites=longer(wiring.sites, FIXED),
        closed_in=longer(wiring.closed_in, ALWAYS),
    )


def _resistive_name(wiring: Wiring, branch: int) -> str:
    name = wiring.names[branch]
    return f"Rswitch{name[1:]}" if wiring.kind[branch] == Kind.SHORT else name
