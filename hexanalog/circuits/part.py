"""One part of a netlist."""

from dataclasses import dataclass

from hexanalog.circuits.catalogue.part_type import PartType


@dataclass(frozen=True)
class Part:
    name: str
    """As in the deck, such as `R_a1_b1`."""
    type: PartType
    nets: tuple[str, ...]
    """One for each pin, named as in the deck."""
    value: float | str | None = None
    """Its ohms, volts or farads. A part that only SPICE has may give an expression."""
