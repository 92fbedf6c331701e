"""The project's own KiCad symbols and switch model, so that it opens without any other library."""

from collections.abc import Sequence

from hexanalog.hardware.controller.devices import CAPACITOR, DRIVER, LED, MODELS, MULTIPLEXER, NANO

VERSION = 20230121  # KiCad 7's format, which later versions read
GRID_MM = 2.54
LIBRARY = "hexanalog"
SWITCH_MODEL = "switch.lib"
FOOTPRINTS = {
    "R": "Resistor_THT:R_Axial_DIN0207_L6.3mm_D2.5mm_P10.16mm_Horizontal",
    # KiCad's libraries have no on-off-on toggle, so the switch goes on a panel and its leads on a header.
    "Switch": "Connector_PinHeader_2.54mm:PinHeader_1x03_P2.54mm_Vertical",
    "Supply": "Connector_PinHeader_2.54mm:PinHeader_1x02_P2.54mm_Vertical",
    NANO: "Module:Arduino_Nano",
    MULTIPLEXER: "Package_DIP:DIP-16_W7.62mm",
    DRIVER: "Package_DIP:DIP-16_W7.62mm",
    LED: "LED_THT:LED_Rectangular_W5.0mm_H2.0mm",
    CAPACITOR: "Capacitor_THT:C_Disc_D3.0mm_W1.6mm_P2.50mm",
}
_LETTERS = {LED: "D", CAPACITOR: "C"}
_STROKE = "(stroke (width 0.254) (type default)) (fill (type none))"
_SWITCH = """\
* An on-off-on switch. throw is the pin that the common one touches: 1, 3, or 0 for neither.
.subckt on_off_on one common three params: throw=0
R1 common one {throw == 1 ? 1e-3 : 1e14}
R3 common three {throw == 3 ? 1e-3 : 1e14}
.ends
"""


def library_files(devices: Sequence[str]) -> dict[str, str]:
    file = f"{LIBRARY}.kicad_sym"
    entry = f'(lib (name "{LIBRARY}") (type "KiCad") (uri "${{KIPRJMOD}}/{file}") (options "") (descr ""))'
    return {
        file: f'(kicad_symbol_lib (version 20220914) (generator "hexanalog")\n{symbols("", devices)})\n',
        "sym-lib-table": f"(sym_lib_table\n  {entry}\n)\n",
        SWITCH_MODEL: _SWITCH,
    }


def text_style(justify: str = "", *, size: float = 1.27, hidden: bool = False) -> str:
    return f"(effects (font (size {size} {size})){f' (justify {justify})' * bool(justify)}{' hide' * hidden})"


def symbols(prefix: str, devices: Sequence[str]) -> str:
    """Each runs left to right. In a symbol, y points up."""
    two_pins = [_pin(1, -2, 0), _pin(2, 2, 180)]
    drawings = {
        ("R", "R"): [_line([-1 - 0.4j, 1 - 0.4j, 1 + 0.4j, -1 + 0.4j, -1 - 0.4j]), *two_pins],
        ("Supply", "V"): [_circle(0, 1), _line([-0.7, -0.3]), _line([-0.5 - 0.2j, -0.5 + 0.2j]), *two_pins],
        ("Switch", "SW"): [
            *(_circle(at, 0.15) for at in (-0.85, 0.85 + 1j, 0.85 - 1j)),
            _line([-0.7, 1.1]),
            _pin(1, 2 + 1j, 180),
            _pin(2, -2, 0),
            _pin(3, 2 - 1j, 180),
        ],
    }
    drawings |= {(kind, _LETTERS.get(kind, "U")): _device(kind) for kind in devices}
    return "".join(
        f'    (symbol "{prefix}{name}" {"(pin_numbers hide) (pin_names hide)" * (letter != "U")}'
        " (in_bom yes) (on_board yes)\n"
        f'      (property "Reference" "{letter}" (at 0 6.35 0) {text_style()})\n'
        f'      (property "Value" "{name}" (at 0 4.445 0) {text_style()})\n'
        f'      (property "Footprint" "{FOOTPRINTS[name]}" (at 0 0 0) {text_style(hidden=True)})\n'
        f'      (symbol "{name}_1_1"\n        ' + "\n        ".join(shapes) + "))\n"
        for (name, letter), shapes in drawings.items()
    )


def pin_places(kind: str) -> list[complex]:
    """As on the package: down the left side, and up the right. Here y points down."""
    half = len(MODELS[kind].pins) // 2
    reach, heights = 2 if half == 1 else 6, [row - half // 2 for row in range(half)]
    return [complex(-reach, y) for y in heights] + [complex(reach, y) for y in reversed(heights)]


def _device(kind: str) -> list[str]:
    places = [place.conjugate() for place in pin_places(kind)]
    top, bottom = places[0].imag + 1, places[len(places) // 2].imag - 1
    drawn: dict[str, list[list[complex]]] = {
        LED: [[-1, 1], [-0.5 - 0.5j, -0.5 + 0.5j, 0.5, -0.5 - 0.5j], [0.5 - 0.5j, 0.5 + 0.5j]],
        CAPACITOR: [[-1, -0.2], [0.2, 1], [-0.2 - 0.7j, -0.2 + 0.7j], [0.2 - 0.7j, 0.2 + 0.7j]],
    }
    box = [complex(x, y) for x, y in ((-5, top), (5, top), (5, bottom), (-5, bottom), (-5, top))]
    pins = zip(pin_numbers(kind), places, MODELS[kind].pins, strict=True)
    leads = (_pin(number, at, 180 * (at.real > 0), name) for number, at, name in pins)
    return [*map(_line, drawn.get(kind, [box])), *leads]


def pin_numbers(kind: str) -> Sequence[int]:
    """KiCad's footprints have an LED's cathode first."""
    return (2, 1) if kind == LED else range(1, len(MODELS[kind].pins) + 1)


def _mm(point: complex) -> str:
    return f"{point.real * GRID_MM:.3f} {point.imag * GRID_MM:.3f}"


def _line(points: Sequence[complex]) -> str:
    return f"(polyline (pts {' '.join(f'(xy {_mm(point)})' for point in points)}) {_STROKE})"


def _circle(centre: complex, radius: float) -> str:
    return f"(circle (center {_mm(centre)}) (radius {radius * GRID_MM:.3f}) {_STROKE})"


def _pin(number: int, at: complex, angle: int, name: str = "~") -> str:
    names = f'(name "{name}" {text_style()}) (number "{number}" {text_style()})'
    return f"(pin passive line (at {_mm(at)} {angle}) (length {GRID_MM}) {names})"
