"""A machine's standard resistor and its supply, as a request gives them."""

from dataclasses import dataclass
from typing import Self

from hexanalog.basics.errors import InputError
from hexanalog.basics.quantities import Quantity, parse_ohms, parse_volts


@dataclass(frozen=True)
class Values:
    """Each is None where the request leaves it to the machine."""

    ohms: float | None = None
    """The standard resistor."""
    volts: float | None = None
    """The highest rail, counted from the machine's ground."""
    supply: float | None = None
    """The same, counted from the lowest rail. In Hex that is twice as much."""

    @classmethod
    def parse(
        cls, ohms: Quantity | None = None, volts: Quantity | None = None, supply: Quantity | None = None
    ) -> Self:
        if volts is not None and supply is not None:
            raise InputError(
                "`volts` and `supply` are two ways to give the supply, so give only one of them."
            )
        return cls(
            ohms=None if ohms is None else parse_ohms(ohms),
            volts=None if volts is None else parse_volts(volts),
            supply=None if supply is None else parse_volts(supply, "`supply`"),
        )

    @property
    def are_given(self) -> bool:
        return self != NO_VALUES


NO_VALUES = Values()
