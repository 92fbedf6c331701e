"""The single faults that a kit can have, and how each would change the readings."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hexanalog.basics.quantities import si
from hexanalog.hardware.breadboard import COLUMNS, Hole, Strip
from hexanalog.hardware.kit import PlacedPart
from hexanalog.hardware.network import Edit, Network
from hexanalog.hardware.resistors import values_near

# A misread multiplier band is the usual slip. The rest is a coarse net, which `other_values` tightens.
_DECADES = (10.0, 0.1, 100.0, 0.01)
_COARSE = (1.15, 1.5, 2.2, 4.7, 25.0)


class Suspect(NamedTuple):
    """`rarity` is minus the logarithm of its odds before any reading. It orders faults that look alike."""

    part: PlacedPart
    kind: str
    rarity: float
    factor: float = 1.0
    staying: Hole | None = None
    slipped_to: Hole | None = None

    def edit(self, network: Network) -> Edit:
        if self.staying and self.slipped_to:
            return network.moved(self.part, self.staying, self.slipped_to.strip)
        return network.opened(self.part) if self.factor == 1 else network.scaled(self.part, self.factor)

    @property
    def description(self) -> str:
        if self.slipped_to:
            meant = self.part.end if self.staying == self.part.start else self.part.start
            return f"its lead for {meant} is in column {self.slipped_to.column}"
        if self.factor != 1:
            return f"it is about {si(self.part.ohms * self.factor, 'Ω')}, not {si(self.part.ohms, 'Ω')}"
        if self.kind == "unbridged_rail":
            return "the rail is not bridged there"
        return "it is missing or open, or has a lead in an empty strip"


def suspects(parts: Sequence[PlacedPart], strips_in_use: set[Strip]) -> Iterator[Suspect]:
    for part in parts:
        if part.kind == "resistor":
            yield Suspect(part, "open", 0.0)
            yield from (Suspect(part, "wrong_value", abs(math.log10(factor)), factor) for factor in _DECADES)
            yield from (Suspect(part, "wrong_value", 4.0, f**power) for f in _COARSE for power in (1, -1))
        elif part.kind == "wire":
            yield Suspect(part, "unbridged_rail" if part.start.on_rail and part.end.on_rail else "open", 0.7)
        else:
            continue
        # A lead in an empty strip is just an open part.
        for lead, staying in ((part.start, part.end), (part.end, part.start)):
            beside = (lead._replace(column=lead.column + step) for step in (-1, 1) if not lead.on_rail)
            for hole in beside:
                if 1 <= hole.column <= COLUMNS and hole.strip in strips_in_use:
                    yield Suspect(part, "wrong_strip", 2.0, 1.0, staying, hole)


def other_values(part: PlacedPart, tolerance: float) -> Iterator[Suspect]:
    """Every E24 value within a factor of 30, less those that the tolerance covers."""
    values = {*values_near(part.ohms / 10, "E24"), *values_near(part.ohms * 10, "E24")}
    for factor in sorted(value / part.ohms for value in values):
        if 3 * tolerance + 0.01 < abs(math.log(factor)) < math.log(30):
            yield Suspect(part, "wrong_value", 4.0, factor)
