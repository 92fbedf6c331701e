"""Parts whose resistance changes with their voltage, so that only ngspice can solve them."""

import numpy as np

from hexanalog.basics.errors import InputError
from hexanalog.basics.quantities import si
from hexanalog.circuits.catalogue.part_type import Conduction, Model, PartType, Rails, Ratings, pins

BULB_VOLTS = 6.3
BULB_AMPS = 0.15
_BULB_OHMS = BULB_VOLTS / BULB_AMPS
# A tungsten bulb's current and its light each go as a power of its voltage.
_CURRENT_POWER = 0.55
_LIGHT_POWER = 3.5
# Cold, it has a fifteenth of its resistance. That is where the power law stands at this voltage.
_COLD_VOLTS = BULB_VOLTS * (1 / 15) ** (1 / (1 - _CURRENT_POWER))

BULB = PartType(
    name="bulb",
    description="A No. 47 bulb, whose resistance grows as it warms",
    pins=pins("1 2"),
    model=Model(
        "X",
        "bulb",
        (
            ".subckt bulb a b",
            f"Bfilament a b I = v(a,b) / ({_BULB_OHMS:g} * pow((v(a,b) * v(a,b) + {_COLD_VOLTS**2:.6g})"
            f" / {BULB_VOLTS**2:g}, {(1 - _CURRENT_POWER) / 2:g}))",
            ".ends",
        ),
        ohms=_BULB_OHMS,
    ),
    symbol="Device:Lamp",
    ratings=Ratings(volts=BULB_VOLTS, amps=BULB_AMPS),
    source="The rating of the trade's No. 47 pilot bulb, and the usual rerating laws for tungsten.",
)


def bulb_light(amps: float) -> float:
    """As a share of the light at the bulb's rating."""
    return float((abs(amps) / BULB_AMPS) ** (_LIGHT_POWER / _CURRENT_POWER))


def bulb_volts(amps: float) -> float:
    """Across a bulb that is warm and carries this current."""
    return float(BULB_VOLTS * (amps / BULB_AMPS) ** (1 / _CURRENT_POWER))


# A closed switch's ohms on each of three supplies. They depend on where the signal lies between the rails.
_CMOS_SUPPLIES = (5, 10, 15)
_CMOS_OHMS_AT_LOW_RAIL = (115, 50, 40)
_CMOS_OHMS_AT_PEAK = (350, 80, 60)
_CMOS_OHMS_AT_HIGH_RAIL = (120, 65, 50)
CMOS_MOST_VOLTS = _CMOS_SUPPLIES[-1]


def _cmos_definition(rails: Rails) -> tuple[str, ...]:
    """The chip shares the board's rails, or has 5 V from the low rail up if they lie closer than that."""
    supply = max(rails.high - rails.low, _CMOS_SUPPLIES[0])
    if supply > CMOS_MOST_VOLTS * (1 + 1e-12):
        raise InputError(
            f"A 4066 takes at most {CMOS_MOST_VOLTS} V from rail to rail, not {si(supply, 'V')}. "
            "Lower `volts`."
        )
    bottom = float(np.interp(supply, _CMOS_SUPPLIES, _CMOS_OHMS_AT_LOW_RAIL))
    peak = float(np.interp(supply, _CMOS_SUPPLIES, _CMOS_OHMS_AT_PEAK))
    top = float(np.interp(supply, _CMOS_SUPPLIES, _CMOS_OHMS_AT_HIGH_RAIL))
    hump = peak - (bottom + top) / 2
    return (
        ".subckt cmos a b",
        "* The node `height` is where the signal lies between the chip's rails, from 0 to 1.",
        f"Bheight height 0 V = ((v(a) + v(b)) / 2 + {0 - rails.low!r}) / {supply!r}",
        f"Bchannel a b I = v(a,b) / ({bottom:.6g} + {top - bottom:.6g} * v(height)"
        f" + {hump / 2:.6g} * (1 - cos(2 * pi * v(height))))",
        ".ends",
    )


CMOS_SWITCH = PartType(
    name="CMOS switch",
    description="A closed switch of a HEF4066B",
    pins=pins("Y Z"),
    model=Model("X", "cmos", _cmos_definition, ohms=120),
    ratings=Ratings(volts=CMOS_MOST_VOLTS),
    source="Typical values in Philips's datasheet of the HEF4066B, January 1995.",
)


DIODE = PartType(
    name="diode",
    description="A small silicon diode, like a 1N4148",
    pins=pins("A K"),
    model=Model("D", "silicon", (".model silicon D(IS=5e-9 N=1.9 RS=0.7)",)),
    symbol="Device:D",
    footprint="Diode_THT:D_DO-35_SOD27_P7.62mm_Horizontal",
    ratings=Ratings(volts=75, amps=0.2),
    source="The model has 0.60 V at 1 mA and 0.72 V at 10 mA, and leaks 5 nA. Those figures and the ratings "
    "are usual for a 1N4148, and were not checked against a datasheet.",
    prefix="D",
    conduction=Conduction.ONE_WAY,
    pads=(2, 1),  # KiCad has the cathode first
)
