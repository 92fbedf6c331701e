"""The switches that a build may have: any resistance, or a part of the catalogue."""

import re
from typing import NamedTuple, Self

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import Quantity, optional_ohms, si
from hexanalog.circuits.catalogue.basic import JUMPER
from hexanalog.circuits.catalogue.non_linear import CMOS_SWITCH
from hexanalog.circuits.catalogue.part_type import PartType
from hexanalog.circuits.catalogue.switches import TOGGLE


class Switch(NamedTuple):
    name: str
    ohms: float = 0.0
    """When it is closed."""
    non_linear_part: PartType | None = None
    """In place of `ohms`, where the resistance changes with the voltage."""
    also_cuts: bool = False
    """Whether one more lies in series with each resistor that a move can take out."""
    note: str = ""
    """What someone who buys the part should know."""

    @classmethod
    def of_ohms(cls, ohms: float) -> Self:
        return cls(si(ohms, "Ω"), ohms)


def _closed_ohms(part_type: PartType) -> float:
    assert part_type.model is not None
    return part_type.model.ohms


_CMOS_NOTE = (
    "The 4066's model is a typical chip. On 5 V its datasheet allows seven times as much resistance: "
    "2.5 kΩ midway between the rails, where the model has 350 Ω. From 10 V up it allows three times as much."
)
CMOS = Switch("4066", non_linear_part=CMOS_SWITCH, also_cuts=True, note=_CMOS_NOTE)
SWITCHES = {
    "wire": Switch("wire", _closed_ohms(JUMPER)),
    "toggle": Switch("toggle", _closed_ohms(TOGGLE), also_cuts=True, note=TOGGLE.note),
    **dict.fromkeys(("4066", "cmos", "hef4066", "hef4066b"), CMOS),
}
_STARTS_AS_A_NUMBER = re.compile(r"[-+.,]*\d")
_OTHER_CHIP = re.compile(r"c4066|^40(16|5[123]|67)$")  # such as 74hc4066 or 4051, which are no resistances


def switch_of(given: Quantity | None) -> Switch | None:
    """The text `4066` is the part, so that many ohms are written `4066R`."""
    if isinstance(given, str):
        text = given.strip().lower()
        if text in SWITCHES:
            return SWITCHES[text]
        if not _STARTS_AS_A_NUMBER.match(text) or _OTHER_CHIP.search(text):
            raise InputError(f"`switch` must be a number of ohms, wire, toggle or 4066, not {quoted(given)}.")
    ohms = optional_ohms(given, "`switch`")
    return Switch.of_ohms(ohms) if ohms else None
