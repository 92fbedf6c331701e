"""Boards in the terminal. Colour only repeats what the characters already say."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text

from hexanalog.games.birdcage import BirdCage
from hexanalog.games.cells import CellGame, Point
from hexanalog.games.coordinates import column_name, point_name
from hexanalog.games.position import FREE, Position
from hexanalog.machines.reading import Reading
from hexanalog.views.colours import ANSWER, INK, PAPER, Scale, style_on
from hexanalog.views.notation import Notation, node_scale, notations

_STONE_STYLES = {"black": f"bold {PAPER} on {INK}", "white": f"bold {INK} on {PAPER}"}
_CANDIDATE_STYLE = f"bold {PAPER} on {ANSWER}"
# What stands between two cells, by whether the left one and the right one are candidates.
_SEPARATORS = {(False, False): " ", (False, True): "[", (True, False): "]", (True, True): "|"}
_WIDEST_RIGHT_ALIGNED_CELL = 5


@dataclass(frozen=True)
class _Values:
    """A solved reading, and how to show it."""

    reading: Reading
    notation: Notation
    scale: Scale
    candidates: frozenset[str]
    path: frozenset[str]

    def signals_name(self, standard_name: str) -> str:
        """What the key calls the values. Only the standard meters read plain voltages or currents."""
        return standard_name if self.reading.machine.has_standard_meters else "Signals"


class _Cell(NamedTuple):
    """What is written at one place on a board."""

    text: str
    style: str = ""
    is_candidate: bool = False
    padding: str = " "
    """What fills the rest of its width. In a cage, this draws a level link's wire."""


def board_text(
    position: Position, reading: Reading | None, width: int, *, show_answer: bool = True
) -> Text | None:
    """The board with the reading's field on it, in the fullest notation that fits; None if none does."""
    game = position.game
    if not isinstance(game, CellGame | BirdCage):
        return None
    # A rough bound, which saves laying out a huge board only to find it too wide.
    most_sites = width * width // 8
    if len(game.site_names) > most_sites:
        return None
    for values in _ways_to_show(reading, show_answer=show_answer):
        if isinstance(game, CellGame):
            lines = _hex_lines(game, position, values)
            key = _hex_key(game, values)
        else:
            lines = _cage_lines(game, position, values)
            key = _cage_key(values)
        if max(line.cell_len for line in lines) <= width:
            key += "; [ ] marks the machine's choice." if values and values.candidates else "."
            return Text("\n").join([*lines, Text(), Text(key, "dim")])
    return None


def _ways_to_show(reading: Reading | None, *, show_answer: bool) -> Iterable[_Values | None]:
    """Widest first. None stands for the board without values."""
    if reading is None or reading.point is None:
        return [None]
    candidates = frozenset(reading.candidates if show_answer else ())
    path = frozenset(reading.path if show_answer and reading.path else ())
    scale = node_scale(reading)
    return [_Values(reading, notation, scale, candidates, path) for notation in notations(reading)]


def _odd(width: int) -> int:
    return width if width % 2 else width + 1


def _hex_lines(game: CellGame, position: Position, values: _Values | None) -> list[Text]:
    cells = _hex_cells(game, position, values)
    columns = _span(column for column, _ in cells)
    rows = _span(row for _, row in cells)
    named_columns, named_rows = _named_columns_and_rows(game, cells)

    # An odd width and one space between cells let each row shift by exactly half a cell.
    longest_text = max(len(cell.text) for cell in cells.values())
    cell_width = _odd(max(len(column_name(columns[-1])), 3, longest_text))
    half_cell = (cell_width + 1) // 2
    number_width = len(str(rows[-1] + 1))

    letters = [column_name(column) if column in named_columns else "" for column in columns]
    heading = " ".join(letter.center(cell_width) for letter in letters).rstrip()
    lines = [Text(" " * (number_width + 2) + heading, "dim")]
    for rows_above, row in enumerate(rows):
        number = str(row + 1) if row in named_rows else ""
        indent = " " * (rows_above * half_cell)
        own_cells = [cells.get((column, row), _Cell(" ")) for column in columns]
        lines.append(_hex_row(indent + number.rjust(number_width), own_cells, cell_width))
    return lines


def _span(numbers: Iterable[int]) -> range:
    ordered = sorted(numbers)
    return range(ordered[0], ordered[-1] + 1)


def _named_columns_and_rows(game: CellGame, points: Iterable[Point]) -> tuple[set[int], set[int]]:
    """Those that hold a cell whose name a player can type."""
    columns = set()
    rows = set()
    for column, row in points:
        if column >= 0 and row >= 0 and game.find_site(point_name(column, row)) is not None:
            columns.add(column)
            rows.add(row)
    return columns, rows


def _hex_cells(game: CellGame, position: Position, values: _Values | None) -> dict[Point, _Cell]:
    """The board's cells, and their copies across glued edges."""
    cells = {}
    for index, (site, state) in enumerate(zip(game.site_names, position.board.tolist(), strict=True)):
        cell = _free_cell(site, values) if state == FREE else _stone(game.players[state - 1])
        if values and site in values.path:
            cell = cell._replace(style=f"{cell.style} underline")
        cells[game.point(index)] = cell
    for point, index in game.ghosts.items():
        state = position.board[index]
        letter = "~" if state == FREE else game.players[state - 1][0]
        cells[point] = _Cell(letter, "dim")
    return cells


def _stone(player: str) -> _Cell:
    return _Cell(player[0].upper(), _STONE_STYLES[player])


def _free_cell(site: str, values: _Values | None) -> _Cell:
    if values is None:
        return _Cell(".")
    signal = values.reading.signals[site] or 0
    text = values.notation.node_text(signal)
    if site in values.candidates:
        return _Cell(text, _CANDIDATE_STYLE, is_candidate=True)
    return _Cell(text, style_on(values.scale.colour(float(signal))))


def _hex_row(start: str, cells: list[_Cell], cell_width: int) -> Text:
    line = Text.assemble((f"{start} ", "dim"))
    follows_candidate = False
    for cell in cells:
        line.append(_SEPARATORS[follows_candidate, cell.is_candidate], "bold")
        line.append(_aligned(cell.text, cell_width), cell.style)
        follows_candidate = cell.is_candidate
    if follows_candidate:
        line.append("]", "bold")
    line.rstrip()
    return line


def _aligned(text: str, cell_width: int) -> str:
    """A decimal number in a narrow cell goes to the right, and anything else in the centre."""
    is_decimal = text[-1].isdigit() and "/" not in text
    if is_decimal and cell_width <= _WIDEST_RIGHT_ALIGNED_CELL:
        return text.rjust(cell_width)
    return text.center(cell_width)


def _hex_key(game: CellGame, values: _Values | None) -> str:
    key = game.aim
    if game.ghosts:
        key += "; ~, b and w are copies"
    if values is None:
        return key
    return f"{values.signals_name('Voltages')} in {values.notation.node_unit}. {key}"


def _cage_lines(game: BirdCage, position: Position, values: _Values | None) -> list[Text]:
    span = range(game.width)
    rows = [[_cage_cell(game, position, values, column, row) for column in span] for row in span]
    longest_text = max(len(cell.text) for cells in rows for cell in cells)
    cell_width = _odd(max(4, longest_text))
    digits = len(str(game.width))
    margin = " " * (digits + 1)

    def rail(terminal: str) -> Text:
        return Text(margin + _rail_label(terminal, values).center(cell_width * game.width, "="), "bold")

    lines = [rail("alpha")]
    for row in reversed(span):
        lines.append(_cage_row(str(row + 1).rjust(digits), rows[row], cell_width))
    lines.append(rail("beta"))
    letters = "".join(column_name(column).center(cell_width) for column in span)
    lines.append(Text(margin + letters.rstrip(), "dim"))
    return lines


def _cage_cell(game: BirdCage, position: Position, values: _Values | None, column: int, row: int) -> _Cell:
    """Nodes and upright links take turns in the even columns, and gaps and level links in the odd ones."""
    name = point_name(column, row)
    is_upright = column % 2 == 0
    site = game.site_names.find(name)
    if site is None:
        return _cage_node(name, values) if is_upright else _Cell("")
    state = position.board[site]
    if state == game.state_of("cut"):
        return _Cell("x", "dim")
    if state != FREE:
        return _Cell("#", "bold", padding=" " if is_upright else "#")
    return _free_link(name, values, padding=" " if is_upright else "-")


def _cage_node(name: str, values: _Values | None) -> _Cell:
    if values is None:
        return _Cell("o", "dim")
    volts = values.reading.voltages[name]
    if volts is None:
        return _Cell("(?)", "dim")
    return _Cell(f"({values.notation.node_text(volts)})", style_on(values.scale.colour(float(volts))))


def _free_link(name: str, values: _Values | None, padding: str) -> _Cell:
    if values is None:
        return _Cell(name, padding=padding)
    text = values.notation.link_text(values.reading.signals[name] or 0)
    if name in values.candidates:
        return _Cell(f"[{text}]", _CANDIDATE_STYLE, padding=padding)
    return _Cell(text, padding=padding)


def _cage_row(number: str, cells: list[_Cell], cell_width: int) -> Text:
    line = Text.assemble((f"{number} ", "dim"))
    for cell in cells:
        spare = cell_width - len(cell.text)
        before = spare // 2
        line.append(cell.padding * before)
        line.append(cell.text, cell.style)
        line.append(cell.padding * (spare - before))
    line.rstrip()
    return line


def _rail_label(terminal: str, values: _Values | None) -> str:
    if values and not values.notation.is_percent:
        volts = values.reading.voltages[terminal]
        if volts is not None:
            return f" {terminal} ({values.notation.node_text(volts)}) "
    return f" {terminal} "


def _cage_key(values: _Values | None) -> str:
    key = "# is solid, x is cut"
    if values is None:
        return key
    if None in values.reading.voltages.values():
        key += ", (?) floats"
    signals = f"{values.signals_name('Currents')} in {values.notation.link_unit}"
    return f"{signals}, (voltages) in {values.notation.node_unit}; {key}"
