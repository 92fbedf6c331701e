"""Under a board, each player's own network, for a machine that has one for each."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from hexanalog.basics.quantities import si
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.circuits.wiring import Wiring
from hexanalog.games.position import FREE
from hexanalog.machines.selectors.base import TIE_TOLERANCE
from hexanalog.views.colours import EMPTY, FAINT, INK
from hexanalog.views.pictures.annotation import Subject
from hexanalog.views.pictures.hex_grid import CELL_EDGE, STONE_COLOURS, Grid
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Spot

_SHRINK = 0.66  # a sheet's size, as a share of the board's
_ROOM_FOR_HEADING = 290
_LEAST_DRAWN_CURRENT = 0.02  # as a share of the sheet's greatest


def has_sheets(subject: Subject) -> bool:
    """Whether the nodes are named as the two-sheet machine's are, such as `black_a1`."""
    if not subject.solved:
        return False
    game = subject.position.game
    nodes = subject.solved.circuit.wiring.nodes
    names = (f"{player}_{site}" for player in game.players for site in game.sites)
    return all(nodes.find(name) is not None for name in names)


def draw_sheets(scene: Scene, subject: Subject, grid: Grid) -> None:
    """Side by side: the first player's ends, and the second's starts, under the middle of the board."""
    top_left, bottom_right = scene.bounds()
    middle = (top_left.real + bottom_right.real) / 2
    width = max((bottom_right - top_left).real * _SHRINK, _ROOM_FOR_HEADING)
    for index, player in enumerate(subject.position.game.players):
        left = middle + width * (index - 1)
        corner = complex(left, bottom_right.imag + 50)
        shift = corner - top_left * _SHRINK
        places = {f"{player}_{site}": centre * _SHRINK + shift for site, centre in grid.centres.items()}
        assert subject.solved
        assert subject.solved.point
        lines = _current_lines(subject.solved.point, places, widest=grid.pitch * 0.1)
        scene.add(*_heading(subject, player, corner, has_lines=bool(lines)))
        _draw_voltages(scene, subject, grid, places, shift)
        scene.add(*lines, *_stones(subject, grid, places))


def _heading(subject: Subject, player: str, corner: complex, *, has_lines: bool) -> list[Label]:
    assert subject.solved
    low, high = subject.solved.voltage_range
    title = f"{player.capitalize()}'s sheet, {si(low, 'V')} to {si(high, 'V')}"
    key = "a line's width follows its current" if has_lines else "a cell's colour shows its voltage"
    return [
        Label(corner + 24 - 12j, title, 15, INK, "start", bold=True),
        Label(corner + 24 + 8j, key, 12, FAINT, "start"),
    ]


def _draw_voltages(
    scene: Scene, subject: Subject, grid: Grid, places: dict[str, complex], shift: complex
) -> None:
    """A copy of the grid, shrunk and then shifted."""
    reading = subject.solved
    assert reading
    scale = subject.scale_type(*reading.voltage_range)
    for node, outline in zip(places, grid.outlines, strict=True):
        volts = reading.voltages[node]
        fill = EMPTY if volts is None else scale.colour(float(volts))
        scene.add(Polygon([corner * _SHRINK + shift for corner in outline], fill, CELL_EDGE, 0.6))
        scene.spots.append(Spot("node", node, (places[node],), grid.pitch * _SHRINK / 2))


def _stones(subject: Subject, grid: Grid, places: dict[str, complex]) -> Iterator[Circle]:
    position = subject.position
    for place, state in zip(places.values(), position.board.tolist(), strict=True):
        if state != FREE:
            fill = STONE_COLOURS[position.game.players[state - 1]]
            yield Circle(place, grid.pitch * _SHRINK * 0.27, fill, INK, 1)


def _current_lines(point: OperatingPoint, places: dict[str, complex], widest: float) -> list[Line]:
    """A line wherever branches join two of the sheet's nodes, as wide as the current that they carry."""
    wiring = point.circuit.wiring
    where = _node_places(wiring, places)
    flows: dict[tuple[int, int], float] = defaultdict(float)
    currents = np.nan_to_num(point.branch_amps.astype(float)).tolist()
    for tail, head, amps in zip(wiring.tail.tolist(), wiring.head.tolist(), currents, strict=True):
        if tail in where and head in where and where[tail] != where[head]:
            flows[min(tail, head), max(tail, head)] += amps if tail < head else -amps
    greatest = max(map(abs, flows.values()), default=0)
    if greatest <= TIE_TOLERANCE * point.full_scale_amps:  # only rounding is left
        return []
    return [
        Line([where[one], where[other]], "#3d4656", widest * abs(amps) / greatest)
        for (one, other), amps in flows.items()
        if abs(amps) > _LEAST_DRAWN_CURRENT * greatest
    ]


def _node_places(wiring: Wiring, places: dict[str, complex]) -> dict[int, complex]:
    """The cells' nodes, and any other that belongs to one cell or lies between two."""
    of_cells = {node: places[name] for node, name in enumerate(wiring.nodes) if name in places}
    rails = wiring.rails
    beside: dict[int, set[complex]] = defaultdict(set)
    for ends in zip(wiring.tail.tolist(), wiring.head.tolist(), strict=True):
        for node, neighbour in (ends, ends[::-1]):
            if neighbour in of_cells and node not in rails:
                beside[node].add(of_cells[neighbour])
    between = {node: sum(cells) / len(cells) for node, cells in beside.items() if len(cells) <= 2}
    return between | of_cells
