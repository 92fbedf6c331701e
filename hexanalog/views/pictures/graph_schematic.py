"""The switching machine's circuit, drawn with its resistors, shorts and sources."""

from functools import partial

from hexanalog.basics.quantities import si
from hexanalog.circuits.circuit import Circuit
from hexanalog.games.position import FREE
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.colours import ANSWER, INK
from hexanalog.views.pictures import graph_field
from hexanalog.views.pictures.annotation import (
    Subject,
    annotate,
    shortened,
)
from hexanalog.views.pictures.graph_layout import SMALLEST_LABELLED, FreeSpace, lay_out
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


def graph_schematic(game: SwitchingGame, subject: Subject, circuit: Circuit) -> Scene:
    layout = lay_out(game, 190 if subject.labels == "fractions" else 170)
    amps, ammeter = graph_field.link_currents(game, subject)
    odd_values, length = odd_resistors(circuit, circuit.resistors), layout.pitch * 0.27
    scene, tags, space = Scene(), [], FreeSpace(layout)
    for name, state, route in zip(game.sites, subject.position.board.tolist(), layout.links, strict=True):
        (start, end), at = straight_part(route), middle(route)
        way = (end - start) / abs(end - start)
        colour, width = (ANSWER, 3.0) if name in subject.candidates else (INK, 1.5)
        leads = (route[: len(route) // 2], route[len(route) // 2 :])
        if state == game.state_of("cut"):
            scene.add(
                Line([*leads[0], at - way * length / 2]),
                Line([at + way * length / 2, *leads[1]]),
                *open_switch(at, way, length),
            )
        elif state != FREE:
            scene.add(Line(route, INK, 4))
        else:
            scene.add(Line([*leads[0], *zigzag(at, way, length), *leads[1]], colour, width))
        if layout.pitch >= SMALLEST_LABELLED:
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
        *source(high, low, si(circuit.full_scale_volts, "V")),
        Circle(low, 3.5, INK),
        *ground_symbol(low + 16j),
    )
    graph_field.draw_nodes(scene, game, subject, layout)

    keys = [*graph_field.answer_keys(subject), resistor_key(circuit, circuit.resistors)]
    keys.append((lambda at: [Line([at - 12, at + 12], INK, 4)], "solid: a short"))
    keys.append((lambda at: open_switch(at, 1, 22), "cut: open"))
    annotate(scene, subject, keys, graph_field.units_note(subject, ammeter, layout))
    return scene
