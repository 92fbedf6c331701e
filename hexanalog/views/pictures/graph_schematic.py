"""A circuit that is laid out as a graph, drawn with its resistors, shorts and sources."""

from functools import partial
from itertools import compress

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import TooLargeError
from hexanalog.basics.quantities import si
from hexanalog.circuits.circuit import Circuit
from hexanalog.circuits.wiring import Kind
from hexanalog.games.graph import GraphGame, Link
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.machine import Machine
from hexanalog.views.colours import ANSWER, INK
from hexanalog.views.pictures import graph_field
from hexanalog.views.pictures.annotation import (
    Subject,
    annotate,
    line_key,
    shortened,
)
from hexanalog.views.pictures.graph_layout import SMALLEST_LABELLED, FreeSpace, check_drawable, lay_out
from hexanalog.views.pictures.link_routes import middle, straight_part
from hexanalog.views.pictures.scene import Circle, Line, Scene
from hexanalog.views.pictures.symbols import (
    ground_symbol,
    odd_resistors,
    open_switch,
    resistor_key,
    source,
    zigzag,
)

MAX_SCHEMATIC_BRANCHES = 150


def any_schematic(machine: Machine, subject: Subject, circuit: Circuit) -> Scene:
    """Any wiring: the resistors and shorts that are closed, laid out as a graph between the rails."""
    wiring = circuit.wiring
    shown = [branch for branch in compress(wiring.branches(), circuit.closed) if branch.kind != Kind.SOURCE]
    if len(shown) > MAX_SCHEMATIC_BRANCHES:
        raise TooLargeError(
            f"Too large to draw: {len(shown):,} branches are closed, and a schematic of another wiring takes "
            f"{MAX_SCHEMATIC_BRANCHES}. The field can still be drawn."
        )
    links = [Link(wiring.nodes[tail], wiring.nodes[head], None, name) for name, _, tail, head, *_ in shown]
    graph = GraphGame.from_links(links, machine.rails, nodes=machine.rails)
    check_drawable(graph)
    states = np.array([graph.state_of("short") * (branch.kind == Kind.SHORT) for branch in shown])
    return graph_schematic(graph, states, subject, circuit)


def graph_schematic(game: SwitchingGame, states: Ints, subject: Subject, circuit: Circuit) -> Scene:
    layout = lay_out(game, 190 if subject.labels == "fractions" else 170)
    is_board = game is subject.position.game
    amps, ammeter = graph_field.link_currents(game, subject, "R_" * is_board)
    odd_values, length = odd_resistors(circuit, circuit.resistors), layout.pitch * 0.27
    scene, tags, space = Scene(), [], FreeSpace(layout)
    for name, state, route in zip(game.sites, states.tolist(), layout.links, strict=True):
        (start, end), at = straight_part(route), middle(route)
        way = (end - start) / abs(end - start)
        colour, width = (ANSWER, 3.0) if name in subject.candidates else (INK, 1.5)
        leads = (route[: len(route) // 2], route[len(route) // 2 :])
        if state == game.state_of("cut"):
            scene.add(Line([*leads[0], at - way * length / 2]), Line([at + way * length / 2, *leads[1]]))
            scene.add(*open_switch(at, way, length))
        elif state != FREE:
            scene.add(Line(route, INK, 4))
        else:
            scene.add(Line([*leads[0], *zigzag(at, way, length), *leads[1]], colour, width))
        if layout.pitch >= SMALLEST_LABELLED:
            title = ", ".join(filter(None, [shortened(name), odd_values.get("R_" * is_board + name)]))
            tag = partial(
                graph_field.link_tag, subject, name, amps.get(name), ammeter, layout.pitch * 0.8, title=title
            )
            tags += space.place(tag, at, way, clearance=length * 0.3)
    scene.add(*tags)

    top_left, bottom_right = scene.bounds(margin=0 if layout.bars else layout.pitch * 0.32)
    alpha, beta = (layout.nodes[node] for node in game.terminal_nodes)
    high, low = complex(top_left.real - 110, top_left.imag), complex(top_left.real - 110, bottom_right.imag)
    scene.add(Line([alpha, complex(alpha.real, high.imag), high]))
    scene.add(Line([beta, complex(beta.real, low.imag), low]))
    scene.add(*source(high, low, si(np.ptp([0, *circuit.value[circuit.sources]]), "V")))
    if circuit.wiring.nodes[circuit.wiring.ground] == game.terminals[1]:
        scene.add(Line([low, low + 16j]), Circle(low, 3.5, INK), *ground_symbol(low + 16j))
    graph_field.draw_nodes(scene, game, subject, layout, playable=is_board)

    keys = [*graph_field.answer_keys(subject) * is_board, resistor_key(circuit, circuit.resistors)]
    keys.append(line_key("solid: a short" if is_board else "a short", INK, 4, 12))
    keys += [(lambda at: open_switch(at, 1, 22), "cut: open")] * is_board
    annotate(scene, subject, keys, graph_field.units_note(subject, ammeter, layout))
    return scene
