"""Boards in the terminal. Colour only repeats what the characters already say."""

from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text

from hexanalog.basics.arrays import Number
from hexanalog.basics.quantities import fraction_text
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.cells import CellGame
from hexanalog.games.coordinates import column_name, point_name
from hexanalog.games.position import FREE, Position
from hexanalog.machines.provider import full_scale
from hexanalog.machines.reading import Reading
from hexanalog.views.colours import ANSWER, INK, PAPER, Scale, style_on
from hexanalog.views.wording import Meter

_LONGEST_FRACTION = 17
_STONE_STYLES = {"black": f"bold {PAPER} on {INK}", "white": f"bold {INK} on {PAPER}"}
_CANDIDATE_STYLE = f"bold {PAPER} on {ANSWER}"


class Notation(NamedTuple):
    """One way to write a board's values, and the words that explain it."""

    volts: Callable[[Number], str]
    amps: Callable[[Number], str]
    volts_unit: str
    amps_unit: str


def board_text(
    position: Position, reading: Reading | None, width: int, *, show_answer: bool = True
) -> Text | None:
    """The board with the reading's field on it, in the fullest notation that fits; None if none does."""
    game = position.game
    if not isinstance(game, CellGame | BirdCage) or len(game.site_names) > width * width // 8:
        return None
    if reading is not None and reading.point is None:
        reading = None
    marked = frozenset(reading.candidates if reading and show_answer else ())
    notations: list[Notation | None] = [*_notations(reading)] if reading else [None]
    for notation in notations:
        if isinstance(game, CellGame):
            path = frozenset(reading.path or () if reading and show_answer else ())
            lines, key = _hex_lines(game, position, reading, notation, marked, path)
        else:
            lines, key = _cage_lines(game, position, reading, notation, marked)
        if max(line.cell_len for line in lines) <= width:
            key += "; [ ] marks the machine's choice." if marked else "."
            return Text("\n").join([*lines, Text(), Text(key, "dim")])
    return None


def _notations(reading: Reading) -> list[Notation]:
    assert reading.point is not None
    unit, on_cells = reading.machine.meters.unit, isinstance(reading.position.game, CellGame)
    scale = Scale(*(reading.signal_range if on_cells else reading.voltage_range))
    greatest = max((abs(float(signal or 0)) for signal in reading.signals.values()), default=0.0)
    full_amps = max(greatest, full_scale(reading.machine, reading.point) / 5) or 1.0
    volts, amps = Meter.ranged(scale.high, unit if on_cells else "V"), Meter.ranged(full_amps, unit)
    signed = scale.low < 0

    def percent(value: Number, whole: float, sign: bool) -> str:
        share = max(-99, min(99, round(100 * float(value) / whole)))
        return f"{share:+d}" if sign and share else str(share)

    notations = [
        Notation(lambda value: volts.show(value, signed=signed), amps.show, volts.unit, amps.unit),
        Notation(
            lambda value: percent(value, scale.high, signed),
            lambda value: percent(value, full_amps, False),
            f"% of {volts.show(scale.high)} {volts.unit}",
            f"% of {amps.show(full_amps)} {amps.unit}",
        ),
    ]
    values = reading.fractions
    if values and all(len(fraction_text(value)) <= _LONGEST_FRACTION for value in values):
        notations.insert(0, Notation(str, str, volts.unit[-1], unit))
    return notations


def _signals_are(reading: Reading | None, usually: str) -> str:
    return usually if reading and reading.machine.has_standard_meters else "Signals"


def _hex_lines(
    game: CellGame,
    position: Position,
    reading: Reading | None,
    notation: Notation | None,
    marked: frozenset[str],
    path: frozenset[str],
) -> tuple[list[Text], str]:
    scale = Scale(*reading.signal_range) if reading else None
    cells = []
    for name, state in zip(game.site_names, position.board.tolist(), strict=True):
        if state != FREE:
            player = game.players[state - 1]
            text, style = player[0].upper(), _STONE_STYLES[player]
        elif reading and notation and scale:
            volts = reading.signals[name] or 0
            fill = scale.colour(float(volts))
            text = notation.volts(volts)
            style = _CANDIDATE_STYLE if name in marked else style_on(fill)
        else:
            text, style = ".", ""
        cells.append((text, f"{style} underline" if name in path else style, name in marked))

    drawn = {game.point(cell): entry for cell, entry in enumerate(cells)}
    for point, cell in game.ghosts.items():
        drawn[point] = (cells[cell][0].lower() if position.board[cell] else "~", "dim", False)
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*drawn, strict=True))
    typable = (point for point in drawn if min(point) >= 0 and game.find_site(point_name(*point)) is not None)
    own_columns, own_rows = map(set, zip(*typable, strict=True))

    # An odd width and one space between cells let each row shift by exactly half a cell.
    size = max(len(column_name(columns[-1])), 3, *(len(text) for text, _, _ in cells)) | 1
    margin, shift = len(str(rows[-1] + 1)), (size + 1) // 2
    letters = " ".join(
        (column_name(column) if column in own_columns else "").center(size) for column in columns
    ).rstrip()
    lines = [Text(" " * (margin + 2) + letters, "dim")]
    for row in rows:
        indent, number = " " * ((row - rows[0]) * shift), row + 1 if row in own_rows else ""
        line = Text.assemble((f"{indent}{number:>{margin}} ", "dim"))
        was_marked = False
        for text, style, is_marked in (drawn.get((column, row), (" ", "", False)) for column in columns):
            line.append(" []|"[2 * was_marked + is_marked], "bold")
            is_decimal = text[-1].isdigit() and "/" not in text and size < 6
            line.append(text.rjust(size) if is_decimal else text.center(size), style)
            was_marked = is_marked
        line.append("]" if was_marked else "", "bold")
        line.rstrip()
        lines.append(line)
    key = game.aim + "; ~, b and w are copies" * bool(game.ghosts)
    return lines, f"{_signals_are(reading, 'Voltages')} in {notation.volts_unit}. {key}" if notation else key


def _cage_lines(
    game: BirdCage,
    position: Position,
    reading: Reading | None,
    notation: Notation | None,
    marked: frozenset[str],
) -> tuple[list[Text], str]:
    scale = Scale(*reading.voltage_range) if reading else None

    def point(column: int, row: int) -> tuple[str, str, str]:
        """Its text, the character that pads it, and its style."""
        name, upright = point_name(column, row), column % 2 == 0
        site = game.site_names.find(name)
        if site is None and not upright:
            return "", " ", ""
        if site is None:
            if not (reading and notation and scale):
                return "o", " ", "dim"
            if (volts := reading.voltages[name]) is None:
                return "(?)", " ", "dim"
            fill = scale.colour(float(volts))
            return f"({notation.volts(volts)})", " ", style_on(fill)
        if position.board[site] == game.state_of("cut"):
            return "x", " ", "dim"
        if position.board[site] != FREE:
            return ("#", " ", "bold") if upright else ("#", "#", "bold")
        text = notation.amps(reading.signals[name] or 0) if reading and notation else name
        padding = " " if upright else "-"
        return (f"[{text}]", padding, _CANDIDATE_STYLE) if name in marked else (text, padding, "")

    grid = [[point(column, row) for column in range(game.width)] for row in range(game.width)]
    size = max(4, *(len(text) for row in grid for text, _, _ in row)) | 1
    margin = len(str(game.width)) + 1

    def rail(name: str) -> Text:
        volts = reading.voltages[name] if reading else None
        label = f" {name} "
        if notation and volts is not None and "%" not in notation.volts_unit:
            label += f"({notation.volts(volts)}) "
        return Text(" " * margin + label.center(size * game.width, "="), "bold")

    lines = [rail("alpha")]
    for row in reversed(range(game.width)):
        line = Text.assemble((f"{row + 1:>{margin - 1}} ", "dim"))
        for text, padding, style in grid[row]:
            before, after = (size - len(text)) // 2, (size - len(text) + 1) // 2
            line.append(padding * before).append(text, style).append(padding * after)
        line.rstrip()
        lines.append(line)
    letters = "".join(column_name(column).center(size) for column in range(game.width)).rstrip()
    lines += [rail("beta"), Text(" " * margin + letters, "dim")]
    key = "# is solid, x is cut"
    if reading and notation:
        floats = ", (?) floats" if None in reading.voltages.values() else ""
        signals = f"{_signals_are(reading, 'Currents')} in {notation.amps_unit}"
        key = f"{signals}, (voltages) in {notation.volts_unit}; {key}{floats}"
    return lines, key
