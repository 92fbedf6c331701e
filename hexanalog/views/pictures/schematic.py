"""Each machine's circuit, drawn with its resistors, shorts and sources."""

from collections import Counter
from functools import lru_cache, partial

import numpy as np

from hexanalog.basics.quantities import si
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import Kind, Wiring
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.colours import ANSWER, FAINT, INK, PAPER, ink_on
from hexanalog.views.pictures import graph_field
from hexanalog.views.pictures.annotation import (
    Key,
    Subject,
    annotate,
    candidate_ring,
    fitted,
    ring_keys,
    shortened,
)
from hexanalog.views.pictures.graph_layout import FreeSpace, lay_out
from hexanalog.views.pictures.hex_field import DOWN, OUTWARDS, STONE_COLOURS, cell_centre
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, Spot, rectangle

_HEX_PITCH = 112
_HEX_RADIUS = _HEX_PITCH * 0.235
_RAIL_SIGNS = {"black": "−", "white": "+"}


def hex_schematic(game: Hex, subject: Subject, circuit: Circuit) -> Scene:
    pitch, radius = _HEX_PITCH, _HEX_RADIUS
    centres, resistors, spots = _hex_network(game, circuit.wiring)
    scene, odd_values = Scene(list(resistors), spots=list(spots)), _odd_values(circuit)
    for _, name, (start, end), _ in (spot for spot in spots if spot.name in odd_values):
        scene.add(*_plate((start + end) / 2 + (end - start) / abs(end - start) * 17j, odd_values[name]))
    volts = si(circuit.full_scale_volts, "V")
    for name, player, cells in game.sides:
        along = 1 if player == "black" else DOWN
        first, last = (centres[cell] + OUTWARDS[name] * pitch * 0.85 for cell in (cells[0], cells[-1]))
        tag = last + along * 30 if name in ("bottom", "right") else first - along * 30
        scene.add(Line([first, last, tag], INK, 3), *_rail_tag(tag, _RAIL_SIGNS[str(player)], 11))

    for name, centre, state in zip(game.sites, centres, subject.position.board.tolist(), strict=True):
        fill = subject.fill(name)
        if state != FREE:
            player = game.players[state - 1]
            fill, tag = STONE_COLOURS[player], centre - 1j * (radius + 24)
            scene.add(Line([centre, tag], INK, 3), *_rail_tag(tag, _RAIL_SIGNS[player], 8.5))
        scene.add(Circle(centre, radius, fill, INK, 1.3))
        scene.spots.append(Spot("site", name, (centre,), radius))
        value = subject.volts(name)
        if subject.shows_values and value is not None and state == FREE:
            stacked = subject.labels == "fractions"
            scene.add(Label(centre - (17j if stacked else 10j), name, 9 if stacked else 11, ink_on(fill)))
            scene.add(
                *subject.value_label(centre + 6j, value, subject.voltmeter, radius * 1.6, 11.5, ink_on(fill))
            )
        elif subject.labels != "none":
            scene.add(Label(centre, name, 14, ink_on(fill)))
        if name in subject.candidates:
            scene.add(candidate_ring(centre, radius + 2, name == subject.candidates[0]))

    ground = complex(centres[-1].real + pitch * 0.85 + 96, centres[0].imag + 20)
    for sign, way in (("+", -1j), ("−", 1j)):
        ends = (ground + way * 90, ground) if sign == "+" else (ground, ground + way * 90)
        scene.add(*_source(*ends, volts), *_rail_tag(ground + way * 90, sign, 11))
    scene.add(
        Line([ground, ground - 42, ground - 42 + 8j]), Circle(ground, 3.5, INK), *_ground(ground - 42 + 8j)
    )

    move = "the move" if isinstance(game, Misere) else "weakest link: the move"
    keys: list[Key] = [*ring_keys(subject, move), _resistor_key(circuit)]
    keys.append((lambda at: _rail_tag(at, "+", 8.5), "tags with one sign are joined"))
    annotate(
        scene, subject, keys, f"Nodes in {subject.unit(subject.voltmeter)}" if subject.shows_values else ""
    )
    return scene


@lru_cache(maxsize=4)
def _hex_network(game: Hex, wiring: Wiring) -> tuple[list[complex], list[Shape], list[Spot]]:
    """The cells' centres, the resistors and their spots, which no move changes."""
    centres = [cell_centre(game, cell, _HEX_PITCH) for cell in range(len(game.site_names))]
    resistors: list[Shape] = []
    joints, spots = [], []
    for branch in np.flatnonzero(wiring.kind == Kind.RESISTOR).tolist():
        name, start = wiring.names[branch], centres[wiring.tail[branch]]
        side = OUTWARDS.get(name.rpartition("_")[2])
        end = centres[wiring.head[branch]] if side is None else start + side * _HEX_PITCH * 0.85
        rim = (end - start) / abs(end - start) * _HEX_RADIUS
        leads = start + rim, end - rim * (side is None)
        resistors += _resistor(*leads, 34)
        spots.append(Spot("branch", name, leads, 11))
        joints += [Circle(end, 3.5, INK)] * (side is not None)
    return centres, [*resistors, *joints], spots


def graph_schematic(game: SwitchingGame, subject: Subject, circuit: Circuit) -> Scene:
    layout = lay_out(game, 190 if subject.labels == "fractions" else 170)
    amps, ammeter = graph_field.link_currents(game, subject)
    odd_values, length = _odd_values(circuit), layout.pitch * 0.27
    scene, tags, space = Scene(), [], FreeSpace(layout)
    for name, state, route in zip(game.sites, subject.position.board.tolist(), layout.links, strict=True):
        (start, end), at = graph_field.straight_part(route), graph_field.middle(route)
        way = (end - start) / abs(end - start)
        colour, width = (ANSWER, 3.0) if name in subject.candidates else (INK, 1.5)
        leads = (route[: len(route) // 2], route[len(route) // 2 :])
        if state == game.state_of("cut"):
            scene.add(
                Line([*leads[0], at - way * length / 2]),
                Line([at + way * length / 2, *leads[1]]),
                *_open_switch(at, way, length),
            )
        elif state != FREE:
            scene.add(Line(route, INK, 4))
        else:
            scene.add(Line([*leads[0], *_zigzag(at, way, length), *leads[1]], colour, width))
        if layout.pitch >= graph_field.SMALLEST_LABELLED:
            title = shortened(name) + (f", {odd_values[f'R_{name}']}" if f"R_{name}" in odd_values else "")
            tag = partial(
                graph_field.link_tag,
                subject,
                name,
                amps=amps.get(name),
                ammeter=ammeter,
                pitch=layout.pitch * 0.8,
                title=title,
            )
            tags += space.place(tag, at, way, clearance=length * 0.3)
    scene.add(*tags)

    top_left, bottom_right = scene.bounds(margin=0 if layout.bars else layout.pitch * 0.32)
    alpha, beta = (layout.nodes[node] for node in game.terminal_nodes)
    high, low = complex(top_left.real - 110, top_left.imag), complex(top_left.real - 110, bottom_right.imag)
    scene.add(
        Line([alpha, complex(alpha.real, high.imag), high]),
        Line([beta, complex(beta.real, low.imag), low, low + 16j]),
    )
    scene.add(
        *_source(high, low, si(circuit.full_scale_volts, "V")), Circle(low, 3.5, INK), *_ground(low + 16j)
    )
    graph_field.draw_nodes(scene, game, subject, layout)

    keys = [*graph_field.answer_keys(subject), _resistor_key(circuit)]
    keys.append((lambda at: [Line([at - 12, at + 12], INK, 4)], "solid: a short"))
    keys.append((lambda at: _open_switch(at, 1, 22), "cut: open"))
    annotate(scene, subject, keys, graph_field.units_note(subject, ammeter, layout))
    return scene


def _commonest_ohms(circuit: Circuit) -> float:
    return next((ohms for ohms, _ in Counter(circuit.value[circuit.resistors].tolist()).most_common(1)), 1.0)


def _odd_values(circuit: Circuit) -> dict[str, str]:
    """The resistors that differ from the legend's, and their values."""
    is_usual = np.isclose(circuit.value[circuit.resistors], _commonest_ohms(circuit), rtol=1e-9, atol=0)
    odd = circuit.resistors[~is_usual].tolist()
    return {circuit.wiring.names[branch]: si(circuit.value[branch], "Ω") for branch in odd}


def _resistor_key(circuit: Circuit) -> Key:
    words = si(_commonest_ohms(circuit), "Ω") + (" unless marked" if _odd_values(circuit) else "")
    return lambda at: _resistor(at - 14, at + 14, 22), words


def _zigzag(at: complex, way: complex, length: float) -> list[complex]:
    peaks = [complex((turn + 0.5) / 6 - 0.5, 0.14 * (-1) ** turn) for turn in range(6)]
    return [at + way * length * point for point in (-0.5, *peaks, 0.5)]


def _resistor(start: complex, end: complex, length: float) -> list[Shape]:
    return [
        Line([start, *_zigzag((start + end) / 2, (end - start) / abs(end - start), length), end], INK, 1.3)
    ]


def _open_switch(at: complex, way: complex, length: float) -> list[Shape]:
    hinge, contact = at - way * length / 2, at + way * length / 2
    lift = 0.4j if way.real < way.imag else -0.4j
    return [
        Line([hinge, hinge + way * length * (0.9 + lift)]),
        *(Circle(end, 2.8, PAPER, INK, 1.2) for end in (hinge, contact)),
    ]


def _source(plus: complex, minus: complex, value: str) -> list[Shape]:
    """An upright source, with its plus end above."""
    at = (plus + minus) / 2
    signs = [Label(at - 8j, "+", 13), Label(at + 8j, "−", 13)]
    return [
        Line([plus, minus]),
        Circle(at, 18, PAPER, INK, 1.5),
        *signs,
        Label(at + 25, value, 14, anchor="start"),
    ]


def _ground(at: complex) -> list[Shape]:
    return [Line([at - half + drop, at + half + drop]) for half, drop in ((12, 0j), (7.5, 5j), (3, 10j))]


def _rail_tag(at: complex, sign: str, radius: float) -> list[Shape]:
    return [
        Polygon(rectangle(at, 2 * radius, 2 * radius), PAPER, INK, 1.5),
        Label(at, sign, radius * 1.6, bold=True),
    ]


def _plate(at: complex, text: str) -> list[Shape]:
    label = fitted(at, text, 60, 11)
    return [Polygon(rectangle(at, label.extent + 4, 15), PAPER, FAINT, 0.5), label]
