"""Under a board, each player's own network, for a machine that has one for each."""

from collections.abc import Iterator

import numpy as np

from hexanalog.basics.quantities import si
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.games.position import FREE
from hexanalog.views.colours import EMPTY, FAINT, INK
from hexanalog.views.pictures.annotation import Subject
from hexanalog.views.pictures.hex_grid import CELL_EDGE, STONE_COLOURS, Grid
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Spot

_SHRINK = 0.66  # a sheet's size, as a share of the board's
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
    width = (bottom_right - top_left).real
    for index, player in enumerate(subject.position.game.players):
        left = top_left.real + width * (0.5 + (index - 1) * _SHRINK)
        corner = complex(left, bottom_right.imag + 50)
        scene.add(*_heading(subject, player, corner))
        _draw_sheet(scene, subject, grid, player, shift=corner - top_left * _SHRINK)


def _heading(subject: Subject, player: str, corner: complex) -> list[Label]:
    assert subject.solved
    low, high = subject.solved.voltage_range
    title = f"{player.capitalize()}'s sheet, {si(low, 'V')} to {si(high, 'V')}"
    return [
        Label(corner + 24 - 12j, title, 15, INK, "start", bold=True),
        Label(corner + 24 + 8j, "a line's width follows its current", 12, FAINT, "start"),
    ]


def _draw_sheet(scene: Scene, subject: Subject, grid: Grid, player: str, shift: complex) -> None:
    """A copy of the grid, shrunk and then shifted, with its voltages, currents and stones."""
    reading = subject.solved
    assert reading
    assert reading.point
    scale = subject.scale_type(*reading.voltage_range)
    places = {f"{player}_{site}": centre * _SHRINK + shift for site, centre in grid.centres.items()}
    for node, outline in zip(places, grid.outlines, strict=True):
        volts = reading.voltages[node]
        fill = EMPTY if volts is None else scale.colour(float(volts))
        scene.add(Polygon([corner * _SHRINK + shift for corner in outline], fill, CELL_EDGE, 0.6))
        scene.spots.append(Spot("node", node, (places[node],), grid.pitch * _SHRINK / 2))

    scene.add(*_current_lines(reading.point, places, widest=grid.pitch * 0.1))
    position = subject.position
    for place, state in zip(places.values(), position.board.tolist(), strict=True):
        if state != FREE:
            fill = STONE_COLOURS[position.game.players[state - 1]]
            scene.add(Circle(place, grid.pitch * _SHRINK * 0.27, fill, INK, 1))


def _current_lines(point: OperatingPoint, places: dict[str, complex], widest: float) -> Iterator[Line]:
    """A line for each branch between two of these nodes, as wide as its current."""
    wiring = point.circuit.wiring
    node_places = np.array([places.get(node, np.nan) for node in wiring.nodes], complex)
    tails = node_places[wiring.tail]
    heads = node_places[wiring.head]
    amps = np.nan_to_num(np.abs(point.branch_amps.astype(float)))
    amps[np.isnan(tails) | np.isnan(heads)] = 0
    greatest = amps.max()
    for branch in np.flatnonzero(amps > _LEAST_DRAWN_CURRENT * greatest):
        yield Line([tails[branch], heads[branch]], "#3d4656", widest * amps[branch] / greatest)
