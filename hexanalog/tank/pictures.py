"""Gamow's three boards side by side, and a player's own with the commander's field on it."""

from collections.abc import Iterable, Iterator, Sequence

from hexanalog.basics.phrases import counted
from hexanalog.basics.quantities import si
from hexanalog.games.coordinates import column_name
from hexanalog.tank.battle import Battle, View
from hexanalog.tank.commander import Command
from hexanalog.tank.orders import Orders
from hexanalog.tank.terrain import PLAYERS, Terrain
from hexanalog.tank.text import recent, standing
from hexanalog.views.colours import FAINT, INK, PAPER, SIDES, WOODS, Scale
from hexanalog.views.pictures.annotation import shortened
from hexanalog.views.pictures.hex_grid import CORNERS, cell_centre
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, Spot, rectangle

_PITCH = 36
_OPEN = "#f7f7f4"
_WOODED = "#cfe3c8"
_DIAGONAL = 0.707 + 0.707j

_Key = tuple[list[Shape], str]


def draw_battle(battle: Battle, ordered: Command | None = None, *, show_orders: bool = True) -> Scene:
    if battle.winner:
        ordered = None
    red, blue = battle.views
    apart = (battle.terrain.grid.columns + 2.2) * _PITCH
    scene = Scene(title=f"{shortened(battle.name, 40)} after {counted(len(battle.moves), 'move')}")
    boards = {"Red's board": [red], "The referee's board": [red, blue], "Blue's board": [blue]}
    for index, (name, views) in enumerate(boards.items()):
        corner = index * apart
        scene.add(Label(corner - 10 - 52j, name, 17, anchor="start", bold=True))
        if ordered and [view.side for view in views] == [ordered.view.side]:
            scene.add(*_board(views, ordered, corner, ordered.orders if show_orders else {}))
        else:
            scene.add(*_board(views, None, corner, {}))
    scene.add(Label(-10 - 118j, scene.title, 22, anchor="start", bold=True))
    scene.add(Label(-10 - 90j, standing(battle), 16, anchor="start"))
    _add_legend(scene, _keys(battle.views, ordered, show_orders=show_orders))
    return scene


def draw_command(ordered: Command, *, show_orders: bool = True) -> Scene:
    scene = draw_own_board(ordered.view, ordered, ordered.orders if show_orders else {})
    scene.add(Label(-10 - 60j, f"{scene.title}, as the commander sees it", 19, anchor="start", bold=True))
    _add_legend(scene, _keys([ordered.view], ordered, show_orders=show_orders))
    return scene


def draw_own_board(view: View, ordered: Command | None, orders: Orders) -> Scene:
    """One player's board alone, with these orders as arrows."""
    places = zip(view.terrain.grid.sites, _places(view.terrain, 0), strict=True)
    spots = [Spot("site", name, (at,), _PITCH / 2) for name, at in places]
    return Scene([*_board([view], ordered, 0, orders)], f"{PLAYERS[view.side].capitalize()}'s board", spots)


def _keys(views: Sequence[View], ordered: Command | None, *, show_orders: bool) -> Iterator[_Key]:
    yield [*_cell(0, _WOODED, wooded=True)], "woods"
    yield from (([_tank(0, view.side)], f"{PLAYERS[view.side]} tank") for view in views)
    yield [*_wreck(0, INK)], "just destroyed"
    if ordered:
        yield [Circle(0, 8, "none", SIDES[1 - ordered.view.side], 2, dashed=True)], "enemy, as believed"
        if show_orders:
            yield [Line([-10, 10], INK, 2.5)], "the commander's orders"
        bar: list[Shape] = [
            Polygon(rectangle(4 * at - 14, 4.5, 14), Scale(0, 30).colour(at)) for at in range(31)
        ]
        yield bar, f"its field, 0 to {si(_highest(ordered), 'V')}; a machine of our own design"


def _add_legend(scene: Scene, keys: Iterable[_Key]) -> None:
    _, end = scene.bounds()
    at = complex(0, end.imag + 36)
    for shapes, words in keys:
        label = Label(max(Scene(shapes).bounds()[1].real, 14) + 10, words, 14, anchor="start")
        width = label.at.real + label.extent
        if at.real and at.real + width > end.real:  # it starts a new line
            at = complex(0, at.imag + 40)
        scene.add(*(_shifted(shape, at) for shape in shapes), label._replace(at=at + label.at))
        at += width + 28


def _places(terrain: Terrain, corner: complex) -> list[complex]:
    return [corner + cell_centre(terrain.grid, cell, _PITCH) for cell in range(len(terrain.around))]


def _board(
    views: Sequence[View], ordered: Command | None, corner: complex, orders: Orders
) -> Iterator[Shape]:
    terrain = views[0].terrain
    places = _places(terrain, corner)
    yield from _ground(terrain, places, ordered)
    yield from _coordinates(terrain, places)
    if ordered:
        yield from _believed_enemies(places, ordered)
    for cell, to in orders.items():
        yield from _arrow(places[cell], places[to])
    for heard in recent(views[0]):
        yield from _wreck(places[heard.lost_at], SIDES[heard.loser])
    for view in views:
        for cell in sorted(view.tanks):
            yield _tank(places[cell], view.side)


def _ground(terrain: Terrain, places: Sequence[complex], ordered: Command | None) -> Iterator[Shape]:
    for cell, at in enumerate(places):
        wooded = cell in terrain.woods
        if ordered:
            fill = Scale(0, _highest(ordered)).colour(float(ordered.point.node_volts[cell]))
        else:
            fill = _WOODED if wooded else _OPEN
        yield from _cell(at, fill, wooded=wooded)


def _coordinates(terrain: Terrain, places: Sequence[complex]) -> Iterator[Shape]:
    columns = terrain.grid.columns
    for column in range(columns):
        yield Label(places[column] - 30j, column_name(column), 12, FAINT)
    for row in range(terrain.grid.rows):
        yield Label(places[row * columns] - 23, str(row + 1), 12, FAINT, "end")


def _believed_enemies(places: Sequence[complex], ordered: Command) -> Iterator[Shape]:
    """A ring's area shows the chance of a tank."""
    colour = SIDES[1 - ordered.view.side]
    for at, expected in zip(places, ordered.belief.tolist(), strict=True):
        if expected > 0.05:
            yield Circle(at, 13 * min(expected, 1) ** 0.5, "none", colour, 1.6, dashed=expected > 0.2)


def _arrow(start: complex, towards: complex) -> Iterator[Shape]:
    tip = start + (towards - start) * 0.68
    way = (tip - start) / abs(tip - start)
    yield Line([start, tip], INK, 2.5)
    yield Polygon([tip + 4 * way, tip + way * (-5 + 5j), tip + way * (-5 - 5j)], INK)


def _highest(ordered: Command) -> float:
    """The top of the scale: the highest cell's voltage, to two digits."""
    volts = float(ordered.point.node_volts[: len(ordered.belief)].max())
    return float(f"{volts:.2g}") or 1.0


def _cell(at: complex, fill: str, *, wooded: bool) -> Iterator[Shape]:
    yield Polygon([at + corner * _PITCH for corner in CORNERS], fill, "#9aa0a8", 0.7)
    if wooded:  # hatched, as on Gamow's board
        for offset in (-12, -4, 4, 12):
            middle = at + offset * _DIAGONAL
            half = _DIAGONAL.conjugate() * (16.5 if abs(offset) < 10 else 11.5)
            yield Line([middle - half, middle + half], WOODS, 1.3, round_ends=False)


def _tank(at: complex, side: int) -> Shape:
    """Red's are round and Blue's square, for those who see no hue."""
    paint = SIDES[side], PAPER, 1.5
    return Polygon(rectangle(at, 17, 17), *paint) if side else Circle(at, 10, *paint)


def _wreck(at: complex, colour: str) -> Iterator[Shape]:
    return (Line([at - arm, at + arm], colour, 3.5) for arm in (8 + 8j, 8 - 8j))


def _shifted(shape: Shape, by: complex) -> Shape:
    if isinstance(shape, Circle):
        return shape._replace(centre=shape.centre + by)
    assert isinstance(shape, Line | Polygon)
    return shape._replace(points=[point + by for point in shape.points])
