"""The project's own KiCad symbols and switch model, so that it opens without any other library."""

from collections.abc import Sequence

VERSION = 20230121  # KiCad 7's format, which later versions read
GRID_MM = 2.54
LIBRARY = "hexanalog"
SWITCH_MODEL = "switch.lib"
FOOTPRINTS = {
    "R": "Resistor_THT:R_Axial_DIN0207_L6.3mm_D2.5mm_P10.16mm_Horizontal",
    # KiCad's libraries have no on-off-on toggle, so the switch goes on a panel and its leads on a header.
    "Switch": "Connector_PinHeader_2.54mm:PinHeader_1x03_P2.54mm_Vertical",
    "Supply": "Connector_PinHeader_2.54mm:PinHeader_1x02_P2.54mm_Vertical",
}
_STROKE = "(stroke (width 0.254) (type default)) (fill (type none))"
_SWITCH = """\
* An on-off-on switch. throw is the pin that the common one touches: 1, 3, or 0 for neither.
.subckt on_off_on one common three params: throw=0
R1 common one {throw == 1 ? 1e-3 : 1e14}
R3 common three {throw == 3 ? 1e-3 : 1e14}
.ends
"""


def library_files() -> dict[str, str]:
    file = f"{LIBRARY}.kicad_sym"
    entry = f'(lib (name "{LIBRARY}") (type "KiCad") (uri "${{KIPRJMOD}}/{file}") (options "") (descr ""))'
    return {
        file: f'(kicad_symbol_lib (version 20220914) (generator "hexanalog")\n{symbols("")})\n',
        "sym-lib-table": f"(sym_lib_table\n  {entry}\n)\n",
        SWITCH_MODEL: _SWITCH,
    }


def text_style(justify: str = "", *, size: float = 1.27, hidden: bool = False) -> str:
    return f"(effects (font (size {size} {size})){f' (justify {justify})' * bool(justify)}{' hide' * hidden})"


def symbols(prefix: str) -> str:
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
    return "".join(
        f'    (symbol "{prefix}{name}" (pin_numbers hide) (pin_names hide) (in_bom yes) (on_board yes)\n'
        f'      (property "Reference" "{letter}" (at 0 6.35 0) {text_style()})\n'
        f'      (property "Value" "{name}" (at 0 4.445 0) {text_style()})\n'
        f'      (property "Footprint" "{FOOTPRINTS[name]}" (at 0 0 0) {text_style(hidden=True)})\n'
        f'      (symbol "{name}_1_1"\n        ' + "\n        ".join(shapes) + "))\n"
        for (name, letter), shapes in drawings.items()
    )


def _mm(point: complex) -> str:
    return f"{point.real * GRID_MM:.3f} {point.imag * GRID_MM:.3f}"


def _line(points: Sequence[complex]) -> str:
    return f"(polyline (pts {' '.join(f'(xy {_mm(point)})' for point in points)}) {_STROKE})"


def _circle(centre: complex, radius: float) -> str:
    return f"(circle (center {_mm(centre)}) (radius {radius * GRID_MM:.3f}) {_STROKE})"


def _pin(number: int, at: complex, angle: int) -> str:
    names = f'(name "~" {text_style()}) (number "{number}" {text_style()})'
    return f"(pin passive line (at {_mm(at)} {angle}) (length {GRID_MM}) {names})"
