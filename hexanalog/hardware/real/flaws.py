"""The one model of how a build departs from the ideal machine, and the draws that its seed gives."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.errors import InputError, whole_number
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import (
    Quantity,
    is_zero,
    optional_ohms,
    parse_ohms,
    parse_share,
    parse_volts,
    percent,
    si,
)
from hexanalog.hardware.build import MAX_TOLERANCE
from hexanalog.hardware.real.switches import SWITCHES, Switch, switch_of
from hexanalog.machines.machine import Machine
from hexanalog.solvers.registry import batch_solver

FLAW_NAMES = ("tolerance", "switch", "contact", "meter", "pull_ups", "bulbs", "bits")
"""Those that change the voltages that are read."""
OHMIC_FLAWS = ("switch", "contact", "meter", "pull_ups")
"""Those that are a resistance, whose harm depends on the resistors beside it."""
_MOST_BITS = 32
# Each kind of flaw has a stream of random numbers, so that it stays the same when another is taken away.
_RESISTORS = 0
_CONTACTS = 1
_OFFSETS = 2


@dataclass(frozen=True)
class Flaws:
    """A seed gives a row of builds, numbered from 0. One board is build 0, and a study takes many."""

    tolerance: float = 0.0
    switch: Switch | None = None
    contact: float | None = None
    meter: float | None = None
    pull_ups: float | None = None
    bulbs: bool = False
    bits: int | None = None
    offset: float = 0.0
    seed: int = 0

    @classmethod
    def parse(
        cls,
        *,
        tolerance: float | str | None = None,
        switch: Quantity | None = None,
        contact: Quantity | None = None,
        meter: Quantity | None = None,
        pull_ups: Quantity | None = None,
        bulbs: bool = False,
        bits: int | None = None,
        offset: Quantity | None = None,
        seed: int = 0,
    ) -> Self:
        if bulbs not in (True, False):
            raise InputError(f"`bulbs` must be True or False, not {quoted(bulbs)}.")
        return cls(
            tolerance=0.0 if tolerance is None else parse_tolerance(tolerance),
            switch=switch_of(switch),
            contact=optional_ohms(contact, "`contact`"),
            meter=optional_ohms(meter, "`meter`"),
            pull_ups=optional_ohms(pull_ups, "`pull_ups`"),
            bulbs=bool(bulbs),
            bits=None if bits is None else whole_number(bits, "`bits`", 1, _MOST_BITS),
            offset=0.0 if offset is None or is_zero(offset) else parse_volts(offset, "`offset`"),
            seed=whole_number(seed, "`seed`", 0),
        )

    @property
    def each_alone(self) -> dict[str, Self]:
        """Those that change the voltages that are read, by their options' names."""
        alone = {}
        for name in FLAW_NAMES:
            value = getattr(self, name)
            if value:
                alone[name.replace("_", "-")] = type(self)(**{name: value}, seed=self.seed)
        return alone

    @property
    def have_ohms(self) -> bool:
        return any(getattr(self, name) for name in OHMIC_FLAWS)

    @property
    def non_linear(self) -> list[str]:
        """In words, the parts that only ngspice can solve."""
        parts = []
        if self.bulbs:
            parts.append("a bulb")
        if self.switch and self.switch.non_linear_part:
            parts.append(f"a {self.switch.non_linear_part.name}")
        return parts

    def bulk_solver(self, asked: str, machine: Machine) -> str:
        """In bulk work `auto` is the ideal solver, but that can't take non-linear parts."""
        asked = machine.solver_for(asked)
        return batch_solver("ngspice" if asked == "auto" and self.non_linear else asked, machine.node_count)

    @property
    def words(self) -> list[str]:
        words = []
        if self.tolerance:
            words.append(f"resistors within {percent(self.tolerance)}")
        if self.switch:
            words.append(f"{self.switch.name} switches")
        if self.contact:
            words.append(f"contacts of up to {si(self.contact, 'Ω')}")
        if self.meter:
            words.append(f"a {si(self.meter, 'Ω')} meter")
        if self.pull_ups:
            words.append(f"{si(self.pull_ups, 'Ω')} pull-ups")
        if self.bulbs:
            words.append("a bulb in series with each resistor")
        if self.bits:
            words.append(f"a {self.bits}-bit converter")
        if self.offset:
            words.append(f"comparators off by up to {si(self.offset, 'V')}")
        if self.tolerance or self.contact or self.offset:
            words.append(f"seed {self.seed}")
        return words

    @property
    def as_settings(self) -> list[str]:
        """As they follow `machine:` in a player's name, with every digit, so that it draws this board."""
        settings = []
        if self.tolerance:
            settings.append(f"tolerance={Decimal(repr(self.tolerance)).scaleb(2):f}%")
        if self.switch and self.switch.name in SWITCHES:
            settings.append(f"switch={self.switch.name}")
        elif self.switch:
            settings.append(f"switch={_exact_ohms(self.switch.ohms)}")
        for name in ("contact", "meter", "pull_ups"):
            ohms = getattr(self, name)
            if ohms:
                settings.append(f"{name}={_exact_ohms(ohms)}")
        if self.bulbs:
            settings.append("bulbs")
        if self.bits:
            settings.append(f"bits={self.bits}")
        if self.tolerance or self.contact:
            settings.append(f"seed={self.seed}")
        return settings

    def resistor_errors(self, builds: range, branches: int) -> Floats:
        """For each build, the share by which each branch is off."""
        random = self._stream(_RESISTORS, skipped=builds.start * branches)
        errors = random.uniform(-1, 1, (len(builds), branches))
        errors *= self.tolerance
        return errors

    def contact_ohms(self, builds: range, branches: int) -> Floats:
        """For each build, what each branch's two leads add."""
        random = self._stream(_CONTACTS, skipped=builds.start * 2 * branches)
        leads = random.uniform(0, self.contact or 0, (len(builds), 2, branches))
        return np.asarray(leads.sum(axis=1))

    def offsets(self, sites: int) -> Floats:
        return self.offset * self._stream(_OFFSETS, skipped=0).uniform(-1, 1, sites)

    def _stream(self, stream: int, skipped: int) -> np.random.Generator:
        """It can start anywhere, so a build's draws don't depend on which worker makes them."""
        return np.random.Generator(np.random.PCG64([self.seed, stream]).advance(skipped))


def parse_tolerance(tolerance: float | str) -> float:
    return parse_share(tolerance, "`tolerance`", MAX_TOLERANCE)


def _exact_ohms(ohms: float) -> str:
    """Such as `4.7kΩ`, or `4712.5Ω` where the short form would round."""
    short = si(ohms, "Ω").replace(" ", "")
    return short if parse_ohms(short) == ohms else f"{ohms!r}Ω"
