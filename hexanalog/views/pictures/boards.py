"""A kit's breadboards, as a builder sees them."""

from collections.abc import Collection, Iterator

from hexanalog.basics.phrases import printable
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
from hexanalog.hardware.checker import strip_nodes
from hexanalog.hardware.controller.devices import CAPACITOR, LED, MODELS, NANO, PRINTED, pin_holes
from hexanalog.hardware.kit import Kit, Part
from hexanalog.hardware.resistors import colour_bands
from hexanalog.views.colours import ANSWER, FAINT, INK, PAPER
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, rectangle

PITCH = 16
PLUS, MINUS, PROBE, MOVE = "#d55e00", "#0060b0", ANSWER, "#007a58"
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
_SHADE = "#e3e0d2"
_SUPPLY_SHADES = {"+": "#fbd9c3", "−": "#cfe3f5"}
_WIRE_COLOURS = ("#007a58", "#8a3fc9", "#a87400", "#37474f", "#0090a8")


def draw_boards(kit: Kit, boards: list[int] | None = None, *, wires: bool = True) -> Scene:
    """Resistors, nodes and the holes kept free; then, if wanted, the wires over them."""
    shown = boards or list(range(1, kit.boards + 1))
    scene = Scene(title=f"{kit.position.game.name}: board {', '.join(map(str, shown))}")
    for board in shown:
        scene.add(*_blank_board(board))
    nodes = strip_nodes(kit)
    signs = {kit.bench.wiring.nodes[kit.netlist.plus]: "+", kit.bench.wiring.nodes[kit.netlist.minus]: "−"}
    labels = []
    for strip, node in nodes.items():
        if strip.board in shown and strip.rows not in RAIL_Y:
            outer = _at(strip.holes[0])
            scene.add(_shading(strip, _SUPPLY_SHADES.get(signs.get(node, ""), _SHADE)))
            text = signs.get(node) or _tag(node)
            # Long names on neighbouring strips take turns.
            beside = (strip._replace(column=strip.column + step) for step in (-1, 1))
            crowded = len(text) > 1 and strip.column % 2 and any(other in nodes for other in beside)
            away = (1.7 if crowded else 1.0) * PITCH * (-1j if strip.rows == TOP else 1j)
            labels.append(Label(outer + away, text, 10.5 if len(text) < 3 else 9, INK, bold=True))
    for strip in _unnamed_strips(kit, nodes):
        if strip.board in shown:
            scene.add(_shading(strip, _SHADE))
    for board in shown:
        scene.add(*(Circle(_at(hole), 1.9, "#8f9298") for hole in _holes(board)))
    for part in kit.of_kind("resistor"):
        if part.start.board in shown:
            scene.add(*_resistor(part, kit.tolerance, faded=wires and boards is not None))
    for part in kit.devices:
        if part.start.board in shown and kit.controller and part.kind == "resistor":
            scene.add(*_resistor(part, kit.tolerance, faded=False))
        elif part.start.board in shown and kit.controller:
            scene.add(*_device(part, kit.controller.devices[part.name].label))
    kept = sorted({hole for _, wire in kit.move_wires for hole in wire.holes if hole.board in shown})
    scene.add(*(Polygon(rectangle(_at(hole), 9, 9), "none", MOVE, 1.6) for hole in kept))
    probed = (hole for hole in kit.probes.values() if hole.board in shown)
    scene.add(*(Circle(_at(hole), 5, "none", PROBE, 1.8) for hole in probed))
    if wires:
        drawn: list[Shape] = []
        for index, part in enumerate(kit.of_kind("wire")):
            sign = signs.get(nodes.get(part.start.strip, ""), "")
            colour = {"+": PLUS, "−": MINUS}.get(sign, _WIRE_COLOURS[index % len(_WIRE_COLOURS)])
            drawn += _wire(part, shown, colour)
        scene.add(*sorted(drawn, key=lambda shape: not isinstance(shape, Line)))  # no wire hides an end
        for hole, colour in zip(kit.of_kind("supply")[0][3:], (PLUS, MINUS), strict=True):
            if hole.board in shown and not kit.controller:
                at, text = _at(hole), f"{kit.supply:g} V" if colour == PLUS else "0 V"
                scene.add(Line([at, at - 3.6 * PITCH], colour, 3.5), Circle(at, 3.5, colour))
                labels.append(Label(at - 3.8 * PITCH, text, 11, colour, "end", bold=True))
    scene.add(*labels)
    return scene


def _unnamed_strips(kit: Kit, named: Collection[Strip]) -> list[Strip]:
    """Those that hold a resistor's lead but are no node, as between a link's resistor and its wire."""
    strips = {hole.strip for resistor in kit.of_kind("resistor") for hole in resistor.holes}
    return sorted(strip for strip in strips if strip not in named and strip.rows not in RAIL_Y)


def _shading(strip: Strip, colour: str) -> Polygon:
    middle = _at(strip.holes[2])
    return Polygon(rectangle(middle, PITCH * 0.8, PITCH * 4.8), colour)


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


def _resistor(part: Part, tolerance: float, *, faded: bool) -> Iterator[Shape]:
    start, end = _at(part.start), _at(part.end)
    way, middle = (end - start) / abs(end - start) * PITCH, (start + end) / 2
    yield Line([start, end], "#b4b6ba" if faded else "#55595f", 1.5)
    body = [middle + way * corner for corner in rectangle(0, BODY_LENGTH * 0.85, BODY_WIDTH * 0.68)]
    yield Polygon(body, "#eee6d6" if faded else "#dfc79b", "#c9c2b2" if faded else "#7d6b45", 0.7)
    if not faded:
        for index, band in enumerate(colour_bands(part.ohms, tolerance)):
            at = middle + way * (index * 0.34 - 0.72)
            yield Line([at - 0.32j * way, at + 0.32j * way], BAND_COLOURS[band], 2.8, round_ends=False)
        yield from (Circle(lead, 2.4, INK) for lead in (start, end))


def _device(part: Part, label: str) -> Iterator[Shape]:
    name, kind, _, start, end = part
    pins = list(map(_at, pin_holes(kind, start, end)))
    middle = sum(pins) / len(pins)
    if kind == LED:
        yield Line(pins, "#55595f", 1.5)
        yield from (Circle(pin, 2.4, INK) for pin in pins)
        yield Polygon(rectangle(middle, 0.78 * PITCH, 1.7 * PITCH), "#e5484d", "#8f1d21", 0.7)
        letters = printable(label)[-3:] if len(label) < 4 or not label.istitle() else label[:1]
        for index, letter in enumerate(letters):
            yield Label(middle + 8j * (index - (len(letters) - 1) / 2), letter, 8.5, PAPER, bold=True)
    elif kind == CAPACITOR:
        yield Circle(middle, 0.5 * PITCH, "#e8b04a", "#7d6b45", 0.7)
        yield Label(middle, name, 6.5, INK, bold=True)
    elif kind == NANO:
        yield Polygon(rectangle(middle, 17 * PITCH, 6.9 * PITCH), "#1b5e8c")
        yield Polygon(rectangle(middle + 7.6 * PITCH, 3.2 * PITCH, 3 * PITCH), "#c4c4c4", "#55595f")
        yield Label(middle + 7.6 * PITCH, "USB", 11, INK, bold=True)
        yield Label(middle - PITCH, f"{name} Nano", 14, PAPER, bold=True)
        for pin, text in zip(pins, MODELS[kind].pins, strict=True):
            inward = 0.75j * PITCH * (1 if pin.imag < middle.imag else -1)
            yield from (Circle(pin, 3.4, "#e8d9a0"), Label(pin + inward, PRINTED.get(text, text), 6, PAPER))
    else:
        yield from (Polygon(rectangle(pin, 6, 9), "#9a9da3") for pin in pins)
        yield Polygon(rectangle(middle, 7.8 * PITCH, 2.5 * PITCH), "#23262d")
        yield Circle(middle - 3.9 * PITCH, 5, "#e6e4da")
        yield Label(middle, f"{name} {kind.upper()}", 11, PAPER, bold=True)


def _wire(part: Part, shown: list[int], colour: str) -> Iterator[Shape]:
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
