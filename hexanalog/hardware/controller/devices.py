"""The controller's kinds of part: their pins, by their makers' numbers, and the holes that they take."""

from typing import NamedTuple

from hexanalog.hardware.breadboard import Hole


class Model(NamedTuple):
    """`rows` are those of a chip's first pin and of its last. A part with two leads has none."""

    description: str
    pins: list[str]
    rows: str = ""


NANO, MULTIPLEXER, DRIVER, LED, CAPACITOR = "nano", "74hc4051", "74hc595", "led", "capacitor"
_NANO_PINS = (
    "TX RX RESET GND D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 "
    "D13 3V3 AREF A0 A1 A2 A3 A4 A5 A6 A7 5V RESET2 GND2 VIN"
)
# The Nano has two pins each of these names.
PRINTED = {"RESET": "RST", "RESET2": "RST", "GND2": "GND", "AREF": "REF"}
_MULTIPLEXER_PINS = "Y4 Y6 Z Y7 Y5 E VEE GND S2 S1 S0 Y3 Y0 Y1 Y2 VCC"
_DRIVER_PINS = "Q1 Q2 Q3 Q4 Q5 Q6 Q7 GND Q7S MR SHCP STCP OE DS Q0 VCC"
MODELS = {
    NANO: Model("Arduino Nano with an ATmega328P, pins fitted", _NANO_PINS.split(), "hd"),
    MULTIPLEXER: Model("74HC4051 analog multiplexer, DIP-16", _MULTIPLEXER_PINS.split(), "fe"),
    DRIVER: Model("74HC595 shift register, DIP-16", _DRIVER_PINS.split(), "fe"),
    # Round ones are too wide to stand in neighbouring columns.
    LED: Model("LED, red, rectangular, 2 × 5 mm", ["A", "K"]),
    CAPACITOR: Model("Ceramic capacitor, 100 nF, leads 2.54 mm apart", ["1", "2"]),
    "resistor": Model("Resistor", ["1", "2"]),
}


def pin_holes(kind: str, start: Hole, end: Hole) -> list[Hole]:
    """A chip lies with its first pin at the bottom left, and its pins count anticlockwise."""
    _, pins, rows = MODELS[kind]
    if not rows:
        return [start, end]
    columns = range(start.column, start.column + len(pins) // 2)
    bottom, top = ([Hole(start.board, row, column) for column in columns] for row in rows)
    return bottom + top[::-1]


def covered_holes(kind: str, start: Hole) -> list[Hole]:
    """The Nano is wider than the channel, and a little longer than its rows of pins."""
    columns = range(start.column - 1, start.column + 16) if kind == NANO else ()
    return [Hole(start.board, row, column) for row in "efg" for column in columns]
