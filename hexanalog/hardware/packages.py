"""The holes that a device takes on a breadboard."""

from hexanalog.circuits.catalogue.chips import NANO
from hexanalog.circuits.catalogue.part_type import PartType
from hexanalog.hardware.breadboard import ROW_Y, Hole

_ROW_AT = {y: row for row, y in ROW_Y.items()}
_CHANNEL_Y = (ROW_Y["e"] + ROW_Y["f"]) / 2


def pin_holes(part_type: PartType, start: Hole, end: Hole) -> dict[str, Hole]:
    """A chip lies across the channel. Its pins count anticlockwise from the bottom left."""
    holes = [start, end]
    if part_type.package:
        top, bottom = _rows(part_type)
        columns = range(start.column, start.column + len(part_type.pins) // 2)
        holes = [Hole(start.board, bottom, column) for column in columns]
        holes += [Hole(start.board, top, column) for column in reversed(columns)]
    return dict(zip(part_type.pin_names, holes, strict=True))


def chip_ends(part_type: PartType, board: int, column: int) -> tuple[Hole, Hole]:
    """The holes of its first pin and of its last, which lie in one column."""
    top, bottom = _rows(part_type)
    return Hole(board, bottom, column), Hole(board, top, column)


def covered_holes(part_type: PartType, start: Hole) -> list[Hole]:
    """Those under a body that is wider than the channel."""
    if not part_type.package:
        return []
    top, bottom = _rows(part_type)
    overhang = part_type.package.overhang
    columns = range(start.column - overhang, start.column + len(part_type.pins) // 2 + overhang)
    return [Hole(start.board, row, column) for row in ROW_Y if top < row < bottom for column in columns]


def usb_holes(nano_start: Hole) -> tuple[Hole, Hole]:
    """The pins of a Nano through which its USB cable feeds the board, plus first."""
    holes = pin_holes(NANO, nano_start, nano_start)
    return holes["5V"], holes["GND2"]


def _rows(part_type: PartType) -> tuple[str, str]:
    """The upper and the lower row of a chip's pins."""
    assert part_type.package
    apart = part_type.package.rows_apart
    top = round(_CHANNEL_Y - apart / 2 + 0.25)  # one that can't lie in the middle lies lower
    return _ROW_AT[top], _ROW_AT[top + apart]
