"""The controller's chips. They follow a program, so they have no SPICE model."""

from hexanalog.circuits.catalogue.part_type import Package, PartType, Ratings, pins

DIP = Package(rows_apart=3)
_DIP_16 = "Package_DIP:DIP-16_W7.62mm"

MULTIPLEXER = PartType(
    name="74hc4051",
    description="74HC4051 analog multiplexer, DIP-16",
    pins=pins(
        "Y4 Y6 Z Y7 Y5 E VEE GND S2 S1 S0 Y3 Y0 Y1 Y2 VCC",
        input="E S0 S1 S2",
        power_in="VCC VEE GND",
    ),
    symbol="74xx:74HC4051",
    footprint=_DIP_16,
    ratings=Ratings(volts=10, amps=0.025),
    source="Philips's datasheet of the 74HC4051, December 1990. The pins are as in KiCad's library.",
    # A CD4051B's channel may have 1,050 Ω, and this one's 180 Ω. Two in series must stay under 580 Ω.
    note="a 74HCT4051 will do, but not a CD4051B: its resistance is too high for moves to be sensed",
    own_amps=0.2e-3,
    package=DIP,
)

SHIFT_REGISTER = PartType(
    name="74hc595",
    description="74HC595 shift register, DIP-16",
    pins=pins(
        "Q1 Q2 Q3 Q4 Q5 Q6 Q7 GND Q7S MR SHCP STCP OE DS Q0 VCC",
        input="MR SHCP STCP OE DS",
        output="Q0 Q1 Q2 Q3 Q4 Q5 Q6 Q7 Q7S",
        power_in="VCC GND",
    ),
    symbol="74xx:74HC595",
    footprint=_DIP_16,
    ratings=Ratings(volts=6, amps=0.035),
    source="ON Semiconductor's datasheet of the MC74HC595A, and for its own current Philips's of June 2003. "
    "The pins are as in KiCad's library.",
    note="a 74HCT595 will do",
    own_amps=0.2e-3,
    package=DIP,
)

# The pins that are passive may all be left open: the board itself joins its two GNDs, and pulls RESET up.
_NANO_PINS = pins(
    "TX RX RESET GND D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 "
    "D13 3V3 AREF A0 A1 A2 A3 A4 A5 A6 A7 5V RESET2 GND2 VIN",
    bidirectional="TX RX D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 D13 A0 A1 A2 A3 A4 A5",
    power_in="5V GND2",
)
_PRINTED_ON_NANO = {"RESET": "RST", "RESET2": "RST", "GND2": "GND", "AREF": "REF"}

NANO = PartType(
    name="nano",
    description="Arduino Nano with an ATmega328P, pins fitted",
    pins=tuple(pin._replace(printed=_PRINTED_ON_NANO.get(pin.name)) for pin in _NANO_PINS),
    symbol="MCU_Module:Arduino_Nano_v3.x",
    footprint="Module:Arduino_Nano",
    ratings=Ratings(volts=5.5, amps=0.04),
    source="The pins are as in KiCad's library, and the ratings are the ATmega328P's. Its own current "
    "was not checked: Arduino gives 19 mA, and this allows for a copy with a hungrier USB chip.",
    marking="Nano",
    own_amps=0.05,
    package=Package(rows_apart=6, overhang=1),
)
