"""A kit's breadboards, as a builder sees them."""

from collections.abc import Collection, Iterator, Mapping

from hexanalog.basics.phrases import printable
from hexanalog.circuits.catalogue.basic import LED, USB_SUPPLY
from hexanalog.circuits.catalogue.chips import NANO
from hexanalog.circuits.part import Part
from hexanalog.hardware.breadboard import (
    BODY_LENGTH,
    BODY_WIDTH,
    COLUMNS,
    RAIL_HOLES,
    RAIL_Y,
    ROW_Y,
    TOP,
    Hole,
    Strip,
)
from hexanalog.hardware.kit import Kit, PlacedPart
from hexanalog.hardware.resistors import colour_bands
from hexanalog.hardware.strips import strip_nodes
from hexanalog.views.colours import ANSWER, FAINT, INK, PAPER
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, rectangle

PITCH = 16
PLUS = "#d55e00"
MINUS = "#0060b0"
PROBE = ANSWER
MOVE = "#007a58"
BAND_COLOURS = {
    "black": "#111111",
    "brown": "#7b4a20",
    "red": "#d62222",
    "orange": "#f28211",
    "yellow": "#f5d800",
    "green": "#1c9a3c",
    "blue": "#2255dd",
    "violet": "#8a3fc9",
    "grey": "#8c8c8c",
    "white": "#ffffff",
    "gold": "#c9a227",
    "silver": "#c4c4c4",
}
_WIRE_COLOURS = ("#007a58", "#8a3fc9", "#a87400", "#37474f", "#0090a8")


def draw_boards(kit: Kit, boards: list[int] | None = None, *, wires: bool = True) -> Scene:
    """Resistors, nodes and the holes kept free; then, if wanted, the wires over them."""
    shown = boards or list(range(1, kit.boards + 1))
    scene = Scene(title=f"{kit.position.game.name}: board {', '.join(map(str, shown))}")
    for board in shown:
        scene.add(*_blank_board(board))
    nodes = strip_nodes(kit)
    netlist = kit.netlist
    signs = {netlist.nodes[netlist.plus]: "+", netlist.nodes[netlist.minus]: "−"}
    strips = [strip for strip in nodes if strip.board in shown and strip.rows not in RAIL_Y]
    scene.add(*(_shading(strip, signs.get(nodes[strip])) for strip in strips))
    scene.add(*(_shading(strip, None) for strip in _unnamed_strips(kit, nodes) if strip.board in shown))
    for board in shown:
        scene.add(*(Circle(_at(hole), 1.9, "#8f9298") for hole in _holes(board)))
    scene.add(*_parts(kit, shown, faded=wires and boards is not None))
    scene.add(*_kept_holes(kit, shown))
    if wires:
        sign_at = {strip: signs[node] for strip, node in nodes.items() if node in signs}
        scene.add(*_wires(kit, shown, sign_at))
        scene.add(*_supply_leads(kit, shown))
    scene.add(
        *(_strip_label(strip, signs.get(nodes[strip]) or _tag(nodes[strip]), nodes) for strip in strips)
    )
    return scene


def _unnamed_strips(kit: Kit, named: Collection[Strip]) -> list[Strip]:
    """Those that hold a resistor's lead but are no node, as between a link's resistor and its wire."""
    strips = {hole.strip for resistor in kit.of_kind("resistor") for hole in resistor.holes}
    return sorted(strip for strip in strips if strip not in named and strip.rows not in RAIL_Y)


def _shading(strip: Strip, sign: str | None) -> Shape:
    colours = {"+": "#fbd9c3", "−": "#cfe3f5", None: "#e3e0d2"}
    return Polygon(rectangle(_at(strip.holes[2]), PITCH * 0.8, PITCH * 4.8), colours[sign])


def _strip_label(strip: Strip, text: str, in_use: Collection[Strip]) -> Shape:
    # Long names on neighbouring strips take turns.
    beside = (strip._replace(column=strip.column + step) for step in (-1, 1))
    is_crowded = len(text) > 1 and strip.column % 2 and any(other in in_use for other in beside)
    away = (1.7 if is_crowded else 1.0) * PITCH * (-1j if strip.rows == TOP else 1j)
    return Label(_at(strip.holes[0]) + away, text, 10.5 if len(text) < 3 else 9, INK, bold=True)


def _parts(kit: Kit, shown: list[int], *, faded: bool) -> Iterator[Shape]:
    """Only the network's resistors are ever faded."""
    for part in kit.of_kind("resistor"):
        if part.start.board in shown:
            yield from _resistor(part, kit.tolerance, faded=faded)
    for part in kit.devices:
        if part.start.board not in shown:
            continue
        if part.kind == "resistor":
            yield from _resistor(part, kit.tolerance, faded=False)
        else:
            yield from _device(kit.netlist.devices[part.name], list(map(_at, kit.pin_holes(part).values())))


def _kept_holes(kit: Kit, shown: list[int]) -> Iterator[Shape]:
    for hole in sorted({hole for _, wire in kit.move_wires for hole in wire.holes}):
        if hole.board in shown:
            yield Polygon(rectangle(_at(hole), 9, 9), "none", MOVE, 1.6)
    for hole in kit.probes.values():
        if hole.board in shown:
            yield Circle(_at(hole), 5, "none", PROBE, 1.8)


def _wires(kit: Kit, shown: list[int], sign_at: Mapping[Strip, str]) -> list[Shape]:
    shapes: list[Shape] = []
    for index, wire in enumerate(kit.of_kind("wire")):
        colours = {"+": PLUS, "−": MINUS, None: _WIRE_COLOURS[index % len(_WIRE_COLOURS)]}
        shapes += _wire(wire, shown, colours[sign_at.get(wire.start.strip)])
    return sorted(shapes, key=lambda shape: not isinstance(shape, Line))  # no wire hides an end


def _supply_leads(kit: Kit, shown: list[int]) -> Iterator[Shape]:
    if kit.netlist.supply.type == USB_SUPPLY:
        return
    supply = kit.of_kind("supply")[0]
    for hole, colour, volts in ((supply.start, PLUS, kit.supply), (supply.end, MINUS, 0)):
        if hole.board in shown:
            at = _at(hole)
            yield Line([at, at - 3.6 * PITCH], colour, 3.5)
            yield Circle(at, 3.5, colour)
            yield Label(at - 3.8 * PITCH, f"{volts:g} V", 11, colour, "end", bold=True)


def _tag(node: str) -> str:
    """A long name keeps its end, since that is where `Station 1` and `Station 2` differ."""
    name = printable(node)
    return name if len(name) <= 6 else f"{name[:3]}…{name[-2:]}"


def _at(hole: Hole) -> complex:
    return hole.place * PITCH


def _holes(board: int) -> Iterator[Hole]:
    yield from (Hole(board, row, column + 1) for row in ROW_Y for column in range(COLUMNS))
    yield from (Hole(board, row, column + 1) for row in RAIL_Y for column in range(RAIL_HOLES))


def _blank_board(board: int) -> Iterator[Shape]:
    centre = _at(Hole(board, "e", 32)) + 1.5j * PITCH
    yield Polygon(rectangle(centre, 66 * PITCH, 21.6 * PITCH), "#f7f6f1", "#b9b7ad")
    yield Polygon(rectangle(centre, 66 * PITCH, 0.9 * PITCH), "#e6e4da")
    yield Label(centre + 33.4 * PITCH, str(board), 22, INK, "start", bold=True)
    for row in ROW_Y:
        yield from (Label(_at(Hole(board, row, column)), row, 10, FAINT) for column in (0, COLUMNS + 1))
    for column in (1, *range(5, COLUMNS, 5)):
        yield Label(_at(Hole(board, "a", column)) - 2.25j * PITCH, str(column), 8.5, FAINT)
        yield Label(_at(Hole(board, "j", column)) + 2.25j * PITCH, str(column), 8.5, FAINT)
    for row in RAIL_Y:
        colour = PLUS if row[1] == "+" else MINUS
        for first in (1, 26):
            yield Line([_at(Hole(board, row, first)), _at(Hole(board, row, first + 24))], colour, 0.6)
        yield Label(_at(Hole(board, row, RAIL_HOLES)) + 1.6 * PITCH, row.replace("-", "−"), 10, colour)
    for column in range(1, RAIL_HOLES, 5):
        yield Label(_at(Hole(board, "T+", column)) - 0.8j * PITCH, str(column), 8.5, FAINT)


def _resistor(part: PlacedPart, tolerance: float, *, faded: bool) -> Iterator[Shape]:
    start = _at(part.start)
    end = _at(part.end)
    way = (end - start) / abs(end - start) * PITCH
    middle = (start + end) / 2
    yield Line([start, end], "#b4b6ba" if faded else "#55595f", 1.5)
    body = [middle + way * corner for corner in rectangle(0, BODY_LENGTH * 0.85, BODY_WIDTH * 0.68)]
    yield Polygon(body, "#eee6d6" if faded else "#dfc79b", "#c9c2b2" if faded else "#7d6b45", 0.7)
    if not faded:
        for index, band in enumerate(colour_bands(part.ohms, tolerance)):
            at = middle + way * (index * 0.34 - 0.72)
            yield Line([at - 0.32j * way, at + 0.32j * way], BAND_COLOURS[band], 2.8, round_ends=False)
        yield from (Circle(lead, 2.4, INK) for lead in (start, end))


def _device(device: Part, pins: list[complex]) -> Iterator[Shape]:
    middle = sum(pins) / len(pins)
    if device.type == LED:
        return _lamp(device.label or device.name, pins, middle)
    if device.type == NANO:
        return _nano(device, pins, middle)
    if device.type.package:
        return _chip(device, pins, middle)
    return _disc(device.name, middle)


def _lamp(label: str, pins: list[complex], middle: complex) -> Iterator[Shape]:
    yield Line(pins, "#55595f", 1.5)
    yield from (Circle(pin, 2.4, INK) for pin in pins)
    yield Polygon(rectangle(middle, 0.78 * PITCH, 1.7 * PITCH), "#e5484d", "#8f1d21", 0.7)
    is_word = len(label) > 3 and label.istitle()  # as a player's name is
    letters = label[:1] if is_word else printable(label)[-3:]
    for index, letter in enumerate(letters):
        yield Label(middle + 8j * (index - (len(letters) - 1) / 2), letter, 8.5, PAPER, bold=True)


def _nano(nano: Part, pins: list[complex], middle: complex) -> Iterator[Shape]:
    yield Polygon(rectangle(middle, 17 * PITCH, 6.9 * PITCH), "#1b5e8c")
    yield Polygon(rectangle(middle + 7.6 * PITCH, 3.2 * PITCH, 3 * PITCH), "#c4c4c4", "#55595f")
    yield Label(middle + 7.6 * PITCH, "USB", 11, INK, bold=True)
    yield Label(middle - PITCH, f"{nano.name} {nano.type.short_name}", 14, PAPER, bold=True)
    for at, pin in zip(pins, nano.type.pins, strict=True):
        inward = 0.75j * PITCH * (1 if at.imag < middle.imag else -1)
        yield Circle(at, 3.4, "#e8d9a0")
        yield Label(at + inward, pin.printed or pin.name, 6, PAPER)


def _chip(chip: Part, pins: list[complex], middle: complex) -> Iterator[Shape]:
    length = (len(pins) / 2 - 0.2) * PITCH
    width = pins[0].imag - pins[-1].imag - PITCH / 2
    yield from (Polygon(rectangle(pin, 6, 9), "#9a9da3") for pin in pins)
    yield Polygon(rectangle(middle, length, width), "#23262d")
    yield Circle(middle - length / 2, 5, "#e6e4da")  # its notch
    yield Label(middle, f"{chip.name} {chip.type.short_name}", 11, PAPER, bold=True)


def _disc(name: str, middle: complex) -> Iterator[Shape]:
    yield Circle(middle, 0.5 * PITCH, "#e8b04a", "#7d6b45", 0.7)
    yield Label(middle, name, 6.5, INK, bold=True)


def _wire(part: PlacedPart, shown: list[int], colour: str) -> Iterator[Shape]:
    """An arc, or a numbered plug if its other end is on a board that isn't shown."""
    ends = [_at(hole) for hole in part.holes if hole.board in shown]
    if len(ends) == 1:
        yield Circle(ends[0], 7.4, PAPER, colour, 1.6)
        size = 8 if len(part.name) < 4 else 6.5
        yield Label(ends[0], part.name.removeprefix("W")[:3], size, INK, bold=True)
    elif ends:
        start, end = sorted(ends, key=lambda at: at.real)
        bow = (end - start) * (0.0 if start.real == end.real else 0.09j if start.imag < end.imag else -0.09j)
        arc = [start + (end - start) * t + bow * 4 * t * (1 - t) for t in (step / 16 for step in range(17))]
        yield from (Line(arc, PAPER, 3.8), Line(arc, colour, 2.2))
        yield from (Circle(start, 3.2, colour), Circle(end, 3.2, colour))
