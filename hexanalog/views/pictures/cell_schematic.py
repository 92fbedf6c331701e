"""The circuit of a board of hexagons, drawn with its resistors, shorts and sources."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hexanalog.basics.quantities import si
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import Wiring
from hexanalog.games.cells import AROUND, CellGame
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE
from hexanalog.views.colours import ANSWER, FAINT, INK, PAPER, WINNING, ink_on, paled
from hexanalog.views.pictures.annotation import (
    Key,
    Subject,
    annotate,
    candidate_ring,
    fitted,
    line_key,
    ring_keys,
)
from hexanalog.views.pictures.hex_field import DOWN, OUTWARDS, STONE_COLOURS, cell_centre, chain_name
from hexanalog.views.pictures.scene import Circle, Label, Line, Scene, Shape, Spot
from hexanalog.views.pictures.symbols import (
    ground_symbol,
    odd_resistors,
    plate,
    rail_tag,
    resistor,
    resistor_key,
    source,
)

_RADIUS = 26.3
# Where each cell leaks to the rails, the board needs more room.
_HEX_PITCH, _LEAKY_PITCH = 112, 160
_SIDE_REACH, _LEAK_REACH, _GLUE_REACH = 95, 78, 108
_RAIL_SIGNS = {"black": "−", "white": "+"}
_LEAK_WAYS = {"minus": 1j, "plus": -1j}
_STONE_RAILS = {"black": "minus", "white": "plus"}


class _Network(NamedTuple):
    """What no move changes."""

    centres: list[complex]
    shapes: list[Shape]
    spots: list[Spot]


def cell_schematic(game: CellGame, subject: Subject, circuit: Circuit) -> Scene:
    radius, is_leaky, resistors = _RADIUS, not isinstance(game, Hex), circuit.resistors
    centres, shapes, spots = _network(game, circuit.wiring)
    is_leak = (circuit.wiring.head[resistors] >= len(centres)) & is_leaky
    sheet, leaks = resistors[~is_leak], resistors[is_leak]
    on_path, tint = set(subject.path), paled(ANSWER if subject.candidates else WINNING)
    steps = [spot.points for spot in spots if on_path.issuperset(spot.name.split("_")[1:])]
    scene = Scene([*(Line(step, tint, 20) for step in steps), *shapes], spots=list(spots))
    odd_values = odd_resistors(circuit, sheet) | odd_resistors(circuit, leaks)
    for _, name, (start, end), *_ in (spot for spot in spots if spot.name in odd_values):
        scene.add(*plate((start + end) / 2 + (end - start) / abs(end - start) * 17j, odd_values[name]))

    for name, centre, state in zip(game.sites, centres, subject.position.board.tolist(), strict=True):
        fill = subject.fill(name)
        if state != FREE:
            player = game.players[state - 1]
            fill = STONE_COLOURS[player]
            scene.add(*_short(centre, player, is_leaky=is_leaky))
        scene.add(Circle(centre, radius, fill, INK, 1.3))
        ink = ink_on(fill)
        scene.spots.append(Spot("site", name, (centre,), radius))
        value = subject.volts(name)
        if subject.shows_values and value is not None and state == FREE:
            stacked = subject.labels == "fractions"
            scene.add(Label(centre - (17j if stacked else 10j), name, 9 if stacked else 11, ink))
            scene.add(*subject.value_label(centre + 6j, value, subject.voltmeter, radius * 1.6, 11.5, ink))
        elif subject.labels != "none":
            scene.add(Label(centre, name, 14, ink))
        if name in subject.candidates:
            scene.add(candidate_ring(centre, radius + 2, name == subject.candidates[0]))

    volts = si(circuit.full_scale_volts, "V")
    ground = complex(max(centre.real for centre in centres) + _GLUE_REACH + 90, centres[0].imag + 20)
    for sign, way in (("+", -1j), ("−", 1j)):
        ends = (ground + way * 90, ground) if sign == "+" else (ground, ground + way * 90)
        scene.add(*source(*ends, volts), *rail_tag(ground + way * 90, sign, 11))
    earth = ground - 42 + 8j
    scene.add(Line([ground, ground - 42, earth]), Circle(ground, 3.5, INK), *ground_symbol(earth))

    move = "weakest link: the move" if subject.path else "the move"
    keys: list[Key] = ring_keys(subject, move)
    keys += [line_key(chain_name(subject), tint, 12, 8)] * bool(steps)
    keys += [resistor_key(circuit, sheet)] * bool(len(sheet))
    keys += [(_leak_sample, resistor_key(circuit, leaks, " to each rail")[1])] * bool(len(leaks))
    keys.append((lambda at: rail_tag(at, "+", 8.5), "tags with one sign are joined"))
    if game.ghosts:
        keys.append((lambda at: _glue_tag(at, "a1"), "goes to that cell"))
    note = f"Nodes in {subject.unit(subject.voltmeter)}" if subject.shows_values else ""
    annotate(scene, subject, keys, note)
    return scene


def _short(centre: complex, player: str, *, is_leaky: bool) -> list[Shape]:
    """To a tag of its own, or round the leak that goes to the same rail."""
    way = _LEAK_WAYS[_STONE_RAILS[player]] if is_leaky else -1j
    tag = centre + way * (_LEAK_REACH if is_leaky else _RADIUS + 24)
    wire = [centre, centre + 16, tag + 16, tag] if is_leaky else [centre, tag]
    return [Line(wire, INK, 3), *rail_tag(tag, _RAIL_SIGNS[player], 8.5)]


def _leak_sample(at: complex) -> list[Shape]:
    return [*resistor(at - 15, at + 4, 16), *rail_tag(at + 10, "±", 6)]


def _glue_tag(at: complex, name: str) -> list[Shape]:
    return [Circle(at, 13, PAPER, FAINT, 1, dashed=True), fitted(at, name, 22, 11)]


@lru_cache(maxsize=4)
def _network(game: CellGame, wiring: Wiring) -> _Network:
    pitch = _HEX_PITCH if isinstance(game, Hex) else _LEAKY_PITCH
    centres = [cell_centre(game, cell, pitch) for cell in range(len(game.site_names))]
    open_ways = _open_ways(game)
    resistors: list[Shape] = []
    ends: list[Shape] = []
    spots = []
    for branch in np.flatnonzero(wiring.is_resistor).tolist():
        name, tail, head = wiring.names[branch], int(wiring.tail[branch]), int(wiring.head[branch])
        start, to, length = centres[tail], name.rpartition("_")[2], 34
        if to in OUTWARDS:
            way, reach = OUTWARDS[to], float(_SIDE_REACH)
            ends.append(Circle(start + way * reach, 3.5, INK))
        elif to in _LEAK_WAYS:
            way, reach, length = _LEAK_WAYS[to], _LEAK_REACH, 24
            ends += rail_tag(start + way * reach, "+" if to == "plus" else "−", 8.5)
        elif abs(centres[head] - start) < 1.01 * pitch:
            way, reach = (centres[head] - start) / pitch, pitch - _RADIUS
        else:  # across a glued edge
            way, reach = open_ways[tail].pop(), _GLUE_REACH
            ends += _glue_tag(start + way * reach, game.sites[head])
        leads = start + way * _RADIUS, start + way * reach
        resistors += resistor(*leads, length)
        spots.append(Spot("branch", name, leads, 11))
    if isinstance(game, Hex):
        ends += _side_rails(game, centres)
    return _Network(centres, [*resistors, *ends], spots)


def _open_ways(game: CellGame) -> list[list[complex]]:
    """For each cell, the directions in which the page has no neighbour."""
    points = [game.point(cell) for cell in range(len(game.site_names))]
    taken = set(points)
    return [
        [right + down * DOWN for right, down in AROUND if (column + right, row + down) not in taken]
        for column, row in points
    ]


def _side_rails(game: Hex, centres: list[complex]) -> Iterator[Shape]:
    for name, player, cells in game.sides:
        along = 1 if player == "black" else DOWN
        first, last = (centres[cell] + OUTWARDS[name] * _SIDE_REACH for cell in (cells[0], cells[-1]))
        tag = last + along * 30 if name in ("bottom", "right") else first - along * 30
        yield from (Line([first, last, tag], INK, 3), *rail_tag(tag, _RAIL_SIGNS[str(player)], 11))
