"""What the catalogue knows of one type of part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple


class Role(Enum):
    """What a pin does to its net. The values are KiCad's words."""

    PASSIVE = "passive"
    INPUT = "input"
    OUTPUT = "output"
    POWER_IN = "power_in"
    POWER_OUT = "power_out"


class Pin(NamedTuple):
    name: str
    role: Role = Role.PASSIVE


class Rails(NamedTuple):
    """The lowest and the highest voltage of a circuit's supply."""

    low: float
    high: float


@dataclass(frozen=True)
class Model:
    """How SPICE simulates a part."""

    letter: str
    """The first letter of the part's name in a deck."""
    name: str = ""
    """That of its `.model` or `.subckt`, if it needs one."""
    definition: Sequence[str] | Callable[[Rails], Sequence[str]] = ()
    """The lines that define that name. A chip's may depend on its supply."""
    ohms: float = 0.0
    """The typical resistance of a part that has no value of its own, such as a closed switch."""

    def lines(self, rails: Rails) -> Sequence[str]:
        return self.definition(rails) if callable(self.definition) else self.definition


@dataclass(frozen=True)
class Ratings:
    """The most that a part takes. Each is None where its maker gives no limit that matters here."""

    volts: float | None = None
    amps: float | None = None
    watts: float | None = None


@dataclass(frozen=True, kw_only=True)
class PartType:
    name: str
    description: str
    pins: tuple[Pin, ...]
    """In the order of their maker's numbers, from 1."""
    model: Model | None = None
    symbol: str = ""
    """In KiCad's library, as `Library:Name`."""
    footprint: str = ""
    """Likewise."""
    ratings: Ratings = Ratings()
    source: str
    """Where these facts come from, and which of them could not be checked."""


def pins(names: str) -> tuple[Pin, ...]:
    """Passive pins, from names that spaces part."""
    return tuple(Pin(name) for name in names.split())
