"""A wiring and its meters, which are built only when they are needed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NamedTuple, Self

import numpy as np

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.basics.fingerprint import fingerprint
from hexanalog.circuits.catalogue.part_type import PartType
from hexanalog.circuits.wiring import Wiring
from hexanalog.games.base import Game
from hexanalog.games.graph import GraphGame
from hexanalog.machines.meters import Meters


class Rescaling(NamedTuple):
    """What was `old` becomes `new`, and other values keep their proportion to it."""

    old: float
    new: float

    def of(self, value: float) -> float:
        if abs(value) == self.old:
            return value / self.old * self.new
        # Rounded, so that 0.58 times 100 Ω is the 58 Ω that is sold, and not 57.99999999999999.
        return float(f"{value / self.old * self.new:.15g}")

    def of_each(self, values: Floats) -> Floats:
        if self.old == self.new:
            return values
        scaled = np.full(len(values), self.new)
        is_odd = values != self.old
        distinct, which = np.unique(values[is_odd], return_inverse=True)
        scaled[is_odd] = np.array([self.of(value) for value in distinct.tolist()])[which]
        return scaled


@dataclass(frozen=True, eq=False)
class Design:
    """Its size is known before it is built, so that a huge board can be refused at once."""

    node_count: int
    supply: float
    """The volts from the lowest rail to the highest."""
    build: Callable[[], tuple[Wiring, Meters]]
    has_standard_branches: bool = False
    """Whether the branches are the standard machine's, of any values."""
    has_standard_meters: bool = False
    """Whether the meters too are the standard machine's."""
    is_standard: bool = False
    """Whether even the values are, so that the game says it all."""
    parts: Mapping[int, PartType] = field(default_factory=dict)
    """The branches that are diodes, LEDs or bulbs. In the wiring, each is a resistor of 0 Ω."""

    @classmethod
    def of(
        cls, wiring: Wiring, meters: Meters, *, has_standard_branches: bool, has_standard_meters: bool
    ) -> Self:
        levels = wiring.rails.values()
        supply = float(f"{max(levels) - min(levels):.14g}")
        build = partial(_as_given, wiring, meters)
        return cls(len(wiring.nodes), supply, build, has_standard_branches, has_standard_meters)

    def with_values(self, value: Floats, meters: Meters | None = None) -> Self:
        """The same branches with other values, and perhaps with other meters."""
        wiring, own_meters = self.built
        return replace(
            self,
            build=partial(_as_given, replace(wiring, value=value), meters or own_meters),
            has_standard_meters=self.has_standard_meters and meters is None,
            is_standard=False,
        )

    def rescaled(self, game: Game, ohms: Rescaling, volts: Rescaling) -> "Design":
        """The same branches with every resistor scaled, except the game's own, and every source."""
        if ohms.old == ohms.new and volts.old == volts.new:
            return self
        return _rescaled_design(id(self), self, game, ohms, volts)

    @cached_property
    def in_series(self) -> Mapping[int, tuple[PartType, ...]]:
        """Its parts, as a circuit lists them."""
        return {branch: (part,) for branch, part in self.parts.items()}

    @cached_property
    def built(self) -> tuple[Wiring, Meters]:
        wiring, meters = self.build()
        for array in (*vars(wiring).values(), *vars(meters).values()):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False
        return wiring, meters

    @cached_property
    def fingerprint(self) -> str:
        wiring, meters = self.built
        branches = [tuple(branch) for branch in wiring.branches()]
        terms = [column.tolist() for column in (meters.site, meters.quantity, meters.at, meters.weights)]
        parts = [(branch, part.name) for branch, part in self.parts.items()]
        return fingerprint(repr([list(wiring.nodes), wiring.ground, *branches, *terms, *parts]))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Design):
            return False
        if self is other or (self.is_standard and other.is_standard):
            return True
        return self.supply == other.supply and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return self.node_count


def game_resistors(game: Game, wiring: Wiring) -> Mask:
    """The resistors of the links to which a graph gives its own ohms. They are never scaled."""
    is_the_games = np.zeros(len(wiring.kind), dtype=bool)
    if isinstance(game, GraphGame):
        for link in game.links:
            branch = wiring.names.find(f"R_{link.name}") if link.ohms else None
            if branch is not None:
                is_the_games[branch] = True
    return is_the_games


@lru_cache(maxsize=4)
def _rescaled_design(_identity: int, design: Design, game: Game, ohms: Rescaling, volts: Rescaling) -> Design:
    """The last few are kept, since a caller often reads many positions with the same `ohms`.

    The design's identity spares the cache from comparing two large designs.
    """
    build = partial(_rescaled, design, game, ohms, volts)
    return replace(design, supply=volts.of(design.supply), build=build, is_standard=False)


def _as_given(wiring: Wiring, meters: Meters) -> tuple[Wiring, Meters]:
    return wiring, meters


def _rescaled(design: Design, game: Game, ohms: Rescaling, volts: Rescaling) -> tuple[Wiring, Meters]:
    wiring, meters = design.built
    is_scaled = wiring.is_resistor & ~game_resistors(game, wiring)
    is_scaled[list(design.parts)] = False
    value = wiring.value.copy()
    value[is_scaled] = ohms.of_each(value[is_scaled])
    value[wiring.is_source] = volts.of_each(value[wiring.is_source])

    return replace(wiring, value=value), _rescaled_meters(meters, is_scaled, ohms, volts)


def _rescaled_meters(meters: Meters, is_scaled: Mask, ohms: Rescaling, volts: Rescaling) -> Meters:
    """Where a meter adds different quantities, its weights have units, and so scale with the circuit."""
    in_ohms = meters.weights_in_ohms(is_scaled)
    per_volt = meters.weights_per_volt()
    if not (in_ohms.any() or per_volt.any()):
        return meters
    weights = np.array(meters.weights)
    for row in weights:
        row[in_ohms] = ohms.of_each(row[in_ohms])
        row[per_volt] = Rescaling(volts.new, volts.old).of_each(row[per_volt])
    return replace(meters, weights=weights)
