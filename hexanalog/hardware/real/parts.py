"""Models of switches and of a bulb, with the sources of their figures."""

import math
import re
from typing import NamedTuple

import numpy as np

from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import Quantity, si
from hexanalog.hardware.imperfect import optional_ohms

# A No. 47 pilot bulb is rated at 6.3 V and 0.15 A. Tungsten bulbs draw a current that goes as the voltage to
# the power 0.55, give light that goes as its power 3.5, and have a fifteenth of their resistance when cold.
BULB_VOLTS, BULB_AMPS = 6.3, 0.15
BULB_OHMS, _COLD_SHARE, _CURRENT_POWER, _LIGHT_POWER = BULB_VOLTS / BULB_AMPS, 1 / 15, 0.55, 3.5
_COLD_VOLTS = BULB_VOLTS * _COLD_SHARE ** (1 / (1 - _CURRENT_POWER))
BULB_MODEL = (
    ".subckt bulb a b",
    f"Bfilament a b I = v(a,b) / ({BULB_OHMS:g} * pow((v(a,b) * v(a,b) + {_COLD_VOLTS**2:.6g})"
    f" / {BULB_VOLTS**2:g}, {(1 - _CURRENT_POWER) / 2:g}))",
    ".ends",
)

# Philips's datasheet of the HEF4066B (January 1995), typical values: the supply, and then the ohms with the
# signal at the low rail, at their peak, and with the signal at the high rail.
_CMOS_SUPPLY, _CMOS_OHMS = (5, 10, 15), ((115, 50, 40), (350, 80, 60), (120, 65, 50))
CMOS_MOST_VOLTS = _CMOS_SUPPLY[-1]


def bulb_light(amps: float) -> float:
    """As a share of the light at the bulb's rating."""
    return float((abs(amps) / BULB_AMPS) ** (_LIGHT_POWER / _CURRENT_POWER))


def bulb_volts(amps: float) -> float:
    """Across a bulb that is warm and carries this current."""
    return float(BULB_VOLTS * (amps / BULB_AMPS) ** (1 / _CURRENT_POWER))


class Switch(NamedTuple):
    name: str
    ohms: float
    """When it is closed. The CMOS switch's is only typical, since its model gives the rest."""
    also_cuts: bool = False
    """Whether one more lies in series with each resistor that a move can take out."""
    note: str = ""
    """What someone who buys the part should know."""


_CMOS_NOTE = (
    "The 4066's model is a typical chip. On 5 V its datasheet allows seven times as much resistance: "
    "2.5 kΩ midway between the rails, where the model has 350 Ω. From 10 V up it allows three times as much."
)
_TOGGLE_NOTE = "The toggles have gold contacts. Silver ones are made for 0.1 A and more."
CMOS = Switch("4066", 120, also_cuts=True, note=_CMOS_NOTE)
SWITCHES = {
    # 10 cm of 22 AWG copper, which is 0.644 mm across and has 17.24 nΩ·m.
    "wire": Switch("wire", round(17.24e-9 * 0.1 / (math.pi * 0.322e-3**2), 4)),
    # The most that NKK's catalogue allows for the gold contacts of its Series M.
    "toggle": Switch("toggle", 0.02, also_cuts=True, note=_TOGGLE_NOTE),
    **dict.fromkeys(("4066", "cmos", "hef4066", "hef4066b"), CMOS),
}


def switch_of(given: Quantity | None) -> Switch | None:
    """The text `4066` is the part, so that many ohms are written `4066R`."""
    text = given.strip().lower() if isinstance(given, str) else "0"
    if text in SWITCHES:
        return SWITCHES[text]
    if not re.match(r"[-+.,]*\d", text) or re.search(r"c4066|^40(16|5[123]|67)$", text):
        raise InputError(f"`switch` must be a number of ohms, wire, toggle or 4066, not {quoted(given)}.")
    ohms = optional_ohms(given, "`switch`")
    return Switch(si(ohms, "Ω"), ohms) if ohms else None


def cmos_model(low: float, high: float) -> tuple[str, ...]:
    """The chip shares the board's rails, or has 5 V from the low rail up if they lie closer than that."""
    supply = max(high - low, _CMOS_SUPPLY[0])
    if supply > CMOS_MOST_VOLTS * (1 + 1e-12):
        raise InputError(
            f"A 4066 takes at most {CMOS_MOST_VOLTS} V from rail to rail, not {si(supply, 'V')}. "
            "Lower `volts`."
        )
    bottom, peak, top = (float(np.interp(supply, _CMOS_SUPPLY, ohms)) for ohms in _CMOS_OHMS)
    return (
        ".subckt cmos a b",
        "* The node `height` is where the signal lies between the chip's rails, from 0 to 1.",
        f"Bheight height 0 V = ((v(a) + v(b)) / 2 + {0 - low!r}) / {supply!r}",
        f"Bchannel a b I = v(a,b) / ({bottom:.6g} + {top - bottom:.6g} * v(height)"
        f" + {(peak - (bottom + top) / 2) / 2:.6g} * (1 - cos(2 * pi * v(height))))",
        ".ends",
    )
