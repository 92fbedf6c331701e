"""Parts with two leads: resistors, wires, capacitors, LEDs and supplies."""

import math
from dataclasses import replace

from hexanalog.circuits.catalogue.part_type import Conduction, Model, PartType, Ratings, pins

_TWO_PIN_HEADER = "Connector_PinHeader_2.54mm:PinHeader_1x02_P2.54mm_Vertical"

RESISTOR = PartType(
    name="resistor",
    description="Resistor",
    pins=pins("1 2"),
    model=Model("R"),
    symbol="Device:R",
    footprint="Resistor_THT:R_Axial_DIN0207_L6.3mm_D2.5mm_P10.16mm_Horizontal",
    ratings=Ratings(volts=250, watts=0.25),
    source="The usual ratings of a film resistor of size 0207. They were not checked against a datasheet.",
    prefix="R",
    unit="Ω",
    conduction=Conduction.BY_VALUE,
    is_reversible=True,
)

_COPPER_OHM_METRES = 17.24e-9
_JUMPER_METRES = 0.1
_JUMPER_SQUARE_METRES = math.pi * (0.644e-3 / 2) ** 2

JUMPER = PartType(
    name="wire",
    description="Jumper wire, 10 cm of 22 AWG",
    pins=pins("1 2"),
    model=Model("R", ohms=round(_COPPER_OHM_METRES * _JUMPER_METRES / _JUMPER_SQUARE_METRES, 4)),
    symbol="Jumper:Jumper_2_Bridged",
    footprint=_TWO_PIN_HEADER,
    ratings=Ratings(amps=1.0),
    source="22 AWG is 0.644 mm across, and annealed copper has 17.24 nΩ·m. The rating is the one that is "
    "usual for a breadboard's contacts.",
    prefix="JP",
    conduction=Conduction.FREELY,
    is_reversible=True,
)

CAPACITOR = PartType(
    name="capacitor",
    description="Ceramic capacitor, leads 2.54 mm apart",
    pins=pins("1 2"),
    model=Model("C"),
    symbol="Device:C",
    footprint="Capacitor_THT:C_Disc_D3.0mm_W1.6mm_P2.50mm",
    ratings=Ratings(volts=50),
    source="The usual rating of a small ceramic capacitor. It was not checked against a datasheet.",
    prefix="C",
    unit="F",
    is_reversible=True,
)

LED = PartType(
    name="led",
    # Round ones are too wide to stand in neighbouring columns of a breadboard.
    description="LED, red, rectangular, 2 × 5 mm",
    pins=pins("A K"),
    model=Model("D", "red_led", (".model red_led D(IS=8.3e-22 N=1.7 RS=5)",)),
    symbol="Device:LED",
    footprint="LED_THT:LED_Rectangular_W5.0mm_H2.0mm",
    ratings=Ratings(amps=0.02),
    source="The model has 1.73 V at 0.1 mA, and ten times the current for each 100 mV more. Those figures "
    "and the rating are usual for a red LED, and come from no datasheet.",
    prefix="D",
    conduction=Conduction.ONE_WAY,
    pads=(2, 1),  # KiCad has the cathode first
)

SUPPLY = PartType(
    name="supply",
    description="Supply, with a pin on each lead",
    pins=pins("+ -", power_out="+ -"),
    model=Model("V"),
    symbol="Simulation_SPICE:VDC",
    footprint=_TWO_PIN_HEADER,
    ratings=Ratings(volts=48, amps=1.0),
    source="The limits are our own: what is safe to touch, and what is usual for a breadboard's contacts.",
    prefix="V",
    unit="V",
)

USB_SUPPLY = replace(
    SUPPLY,
    name="usb",
    description="USB cable",
    footprint="",  # it plugs into another part
    ratings=Ratings(volts=5.25, amps=0.5),
    source="What USB 2.0 allows a port to give. It was not checked against the specification.",
)
