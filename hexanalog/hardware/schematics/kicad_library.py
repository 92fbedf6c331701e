"""The project's own symbols and models, so that it opens without any other library."""

from collections.abc import Iterator, Sequence

from hexanalog.circuits.catalogue.part_type import PartType, Rails
from hexanalog.hardware.schematics.kicad_text import GRID_MM, field, millimetres, string, text_style
from hexanalog.hardware.schematics.symbols import drawing_of, is_box, pin_places, unit_count

LIBRARY = "hexanalog"
SWITCH_MODELS = "switch.lib"
_SYMBOLS_FILE = f"{LIBRARY}.kicad_sym"
_STROKE = "(stroke (width 0.254) (type default)) (fill (type none))"


def library_files(types: Sequence[PartType], rails: Rails) -> dict[str, str]:
    path = "${KIPRJMOD}/" + _SYMBOLS_FILE
    entry = f'(lib (name "{LIBRARY}") (type "KiCad") (uri "{path}") (options "") (descr ""))'
    models = [line for each in types if each.poles and each.model for line in each.model.lines(rails)]
    return {
        _SYMBOLS_FILE: f'(kicad_symbol_lib (version 20220914) (generator "hexanalog")\n{symbols(types)})\n',
        "sym-lib-table": f"(sym_lib_table\n  {entry}\n)\n",
        SWITCH_MODELS: "\n".join([*models, ""]),
    }


def symbols(types: Sequence[PartType], prefix: str = "") -> str:
    """A schematic has its own copy of them, whose names have the library's for a prefix."""
    return "".join(_symbol(part_type, prefix) for part_type in types)


def _symbol(part_type: PartType, prefix: str) -> str:
    pin_texts = "" if is_box(part_type) else "(pin_numbers hide) (pin_names hide) "
    lines = [
        f"    (symbol {string(prefix + part_type.name)} {pin_texts}(in_bom yes) (on_board yes)",
        field("Reference", part_type.prefix, "0 6.35 0", text_style()),
        field("Value", part_type.short_name, "0 4.445 0", text_style()),
        field("Footprint", part_type.footprint, "0 0 0", text_style(hidden=True)),
    ]
    for unit in range(unit_count(part_type)):
        shapes = "\n        ".join([*_body(part_type), *_pins(part_type, unit)])
        lines.append(f"(symbol {string(f'{part_type.name}_{unit + 1}_1')}\n        {shapes})")
    return "\n      ".join(lines) + ")\n"


def _body(part_type: PartType) -> Iterator[str]:
    drawing = drawing_of(part_type)
    for line in drawing.lines:
        points = " ".join(f"(xy {_place(point)})" for point in line)
        yield f"(polyline (pts {points}) {_STROKE})"
    for centre, radius in drawing.circles:
        yield f"(circle (center {_place(centre)}) (radius {radius * GRID_MM:.3f}) {_STROKE})"


def _pins(part_type: PartType, unit: int) -> Iterator[str]:
    places = pin_places(part_type, unit)
    for pin, pad in zip(part_type.pins, part_type.pad_numbers, strict=True):
        if pin.name in places:
            at = places[pin.name]
            angle = 180 if at.real > 0 else 0
            texts = f'(name {string(pin.name)} {text_style()}) (number "{pad}" {text_style()})'
            yield f"(pin {pin.role.value} line (at {_place(at)} {angle}) (length {GRID_MM}) {texts})"


def _place(point: complex) -> str:
    """In a symbol, KiCad's y points up."""
    return millimetres(complex(point.real, 0 - point.imag))
