"""A switching game with its currents as line widths, and the pieces that its schematic shares."""

from itertools import pairwise

from hexanalog.basics.arrays import Number
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.position import FREE, Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.colours import ANSWER, CURRENT, FAINT, INK, PAPER, WINNING, ink_on
from hexanalog.views.pictures.annotation import (
    Key,
    Subject,
    annotate,
    fitted,
    last_move_dot,
    line_key,
    shortened,
)
from hexanalog.views.pictures.flow import cage_equipotentials, equipotential_keys, link_equipotentials
from hexanalog.views.pictures.graph_layout import SMALLEST_LABELLED, Layout, lay_out
from hexanalog.views.pictures.link_routes import middle
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, Spot, rectangle
from hexanalog.views.wording import Meter

PITCH = 150
_IDLE = "#b6bcc6"


def draw_graph_field(game: SwitchingGame, subject: Subject) -> Scene:
    layout = lay_out(game, 170 if subject.labels == "fractions" else PITCH)
    amps, ammeter = link_currents(game, subject)
    by_signal = subject.solved is not None and not subject.solved.machine.has_standard_meters
    if subject.solved and by_signal:
        amps = {name: signal or 0 for name, signal in subject.solved.signals.items()}
        ammeter = Meter.ranged(subject.solved.signal_range[1], subject.solved.machine.meters.unit, digits=4)
    greatest = max((abs(float(value)) for value in amps.values()), default=0.0)
    # Once Cut has won, what is left is rounding noise, which must not be scaled up to full width.
    widest, flowing = layout.pitch * 0.13, subject.position.winner is None and greatest > 0
    scene, tags = Scene(), []
    if subject.solved and "equipotentials" in subject.layers:
        if isinstance(game, BirdCage):
            scene.add(*cage_equipotentials(game, subject, layout))
        else:
            scene.add(*link_equipotentials(game, subject, layout))
    won_by = _winning_route(game, subject.position)
    scene.add(*(Line(layout.links[link], WINNING, layout.pitch * 0.12) for link in won_by))
    has_widths = "plain" not in subject.layers
    for name, state, route in zip(game.sites, subject.position.board.tolist(), layout.links, strict=True):
        share = float(amps.get(name, 0)) / greatest if flowing else 0.0
        width = max(widest * abs(share), 1.0) if has_widths else 2.5
        if state == game.state_of("cut"):
            scene.add(Line(route, _IDLE, 1.2, dashed=True), *cross(middle(route), layout.pitch * 0.05))
        elif state != FREE:
            scene.add(Line(route, INK, max(width, layout.pitch * 0.03)))
        else:
            colour = ANSWER if name in subject.candidates else CURRENT if abs(share) > 1e-9 else _IDLE
            scene.add(Line(route, colour, width if subject.solved else 2.5, round_ends=len(route) > 2))
        if layout.pitch >= SMALLEST_LABELLED and state != game.state_of("cut"):
            tags += [] if by_signal else _arrow(route, share, width)
            tags += link_tag(subject, name, amps.get(name), ammeter, layout.pitch, middle(route))
        if name == subject.last_move:
            tags += last_move_dot(middle(route) + layout.pitch * (0.16 - 0.14j), 7)
    scene.add(*tags)
    draw_nodes(scene, game, subject, layout)

    keys = answer_keys(subject)
    keys += [line_key("the winning route", WINNING, 9, 9)] * bool(won_by)
    if flowing and has_widths:
        follows = "signal" if by_signal else "current"
        words = f"{ammeter.show(greatest)} {ammeter.unit}; width follows {follows}"
        keys.append(line_key(words, CURRENT, widest, 12, round_ends=False))
    keys += equipotential_keys(subject)
    keys += [line_key("solid", INK, 5)] * bool(subject.position.stones["short"])
    if subject.position.stones["cut"]:
        keys.append((lambda at: cross(at, 6), "cut"))
    annotate(scene, subject, keys, units_note(subject, ammeter, layout))
    return scene


def _winning_route(game: SwitchingGame, position: Position) -> list[int]:
    if position.winner != "short":
        return []
    import networkx as nx

    solid = (link for link, state in enumerate(position.board) if state == game.state_of("short"))
    graph = nx.Graph([(game.ends[0][link], game.ends[1][link], {"link": link}) for link in solid])
    return [graph.edges[step]["link"] for step in pairwise(nx.shortest_path(graph, *game.terminal_nodes))]


def link_currents(
    game: SwitchingGame, subject: Subject, prefix: str = "R_"
) -> tuple[dict[str, Number], Meter]:
    """The signed current in each link where it is known, and a meter that suits them."""
    if subject.solved is None or subject.solved.point is None:
        return {}, Meter.ranged(1, "A")
    by_part = {current.name: current.amps for current in subject.solved.currents}
    # Of a link's parts that are in the circuit, the last of these counts.
    parts = ((name, kind + name) for name in game.sites for kind in ("Rswitch_", "V_", prefix))
    amps = {name: by_part[part] for name, part in parts if part in by_part}
    known = {name: value for name, value in amps.items() if value is not None}
    greatest = max((abs(float(value)) for value in known.values()), default=0.0)
    return known, Meter.ranged(max(greatest, subject.solved.point.full_scale_amps / 5), "A", digits=4)


def cross(at: complex, reach: float) -> list[Shape]:
    return [
        Line([at - reach * arm, at + reach * arm], FAINT, max(reach / 3.5, 0.8)) for arm in (1 + 1j, 1 - 1j)
    ]


def link_tag(
    subject: Subject,
    name: str,
    amps: Number | None,
    ammeter: Meter,
    pitch: float,
    at: complex,
    title: str = "",
) -> list[Shape]:
    """A small plate with the link's name over its current."""
    if subject.labels == "none":
        return []
    size = pitch * (0.08 if subject.labels == "fractions" else 0.1)
    caption = fitted(at, title or shortened(name), pitch * (0.7 if title else 0.46), size * 0.95, FAINT)
    value: list[Shape] = []
    height = size * 1.7
    if subject.shows_values and amps is not None:
        height = size * (4.1 if subject.labels == "fractions" else 2.8)
        caption = caption._replace(at=at - 1j * (height / 2 - size * 0.8))
        value = subject.value_label(at + 0.58j * size, max(amps, -amps), ammeter, pitch * 0.4, size, INK)
    width = max(shape.extent for shape in [caption, *value] if isinstance(shape, Label)) + size * 0.7
    chosen = name in subject.candidates
    border = 3.0 if chosen and name == subject.candidates[0] else 1.2 if chosen else 0.8
    plate = Polygon(rectangle(at, width, height), PAPER, ANSWER if chosen else _IDLE, border)
    return [plate, caption, *value]


def link_spots(game: SwitchingGame, layout: Layout, kind: str, reach: float) -> list[Spot]:
    return [
        Spot(kind, name, tuple(route), reach) for name, route in zip(game.sites, layout.links, strict=True)
    ]


def draw_nodes(
    scene: Scene, game: SwitchingGame, subject: Subject, layout: Layout, *, playable: bool = True
) -> None:
    radius = layout.pitch * 0.16
    scene.spots += link_spots(game, layout, "site" if playable else "branch", layout.pitch * 0.14)
    labelled = layout.pitch >= SMALLEST_LABELLED
    for node, (name, at) in enumerate(zip(game.node_names, layout.nodes, strict=True)):
        scene.spots.append(Spot("node", name, layout.bars.get(node, (at,)), radius))
        fill, volts = subject.fill(name), subject.volts(name)
        if node in layout.bars:
            left, right = layout.bars[node]
            scene.add(Polygon(rectangle((left + right) / 2, abs(right - left), 24), fill, INK, 1.2))
            meter = subject.voltmeter
            reading = "" if volts is None else f", {float(volts) / meter.step:.4g} {meter.unit}"
            scene.add(fitted((left + right) / 2, name + reading, abs(right - left) - 4, 16, ink_on(fill)))
            continue
        terminal, floating = node in game.terminal_nodes, subject.solved is not None and volts is None
        scene.add(Circle(at, radius, fill, INK, 3.0 if terminal else min(1.2, radius / 6), dashed=floating))
        if not labelled or subject.labels == "none":
            continue
        size, ink = layout.pitch * (0.078 if subject.labels == "fractions" else 0.095), ink_on(fill)
        if not subject.shows_values:
            scene.add(fitted(at, shortened(name), radius * 1.8, size, ink))
            continue
        if volts is None:
            scene.add(fitted(at, "floats", radius * 1.7, size, FAINT))
        else:
            scene.add(*subject.value_label(at, volts, subject.voltmeter, radius * 1.7, size, ink))
        scene.add(_node_name(name, at, radius, size, layout, terminal))


def answer_keys(subject: Subject) -> list[Key]:
    def sample(at: complex, border: float) -> list[Shape]:
        link = Line([at - 13, at + 13], ANSWER, 6, round_ends=False)
        return [link, Polygon(rectangle(at, 13, 14), PAPER, ANSWER, border)]

    keys: list[Key] = [(lambda at: sample(at, 3), "the move"), (lambda at: sample(at, 1), "tied with it")]
    return keys[: len(subject.candidates)]


def units_note(subject: Subject, ammeter: Meter, layout: Layout) -> str:
    if not subject.shows_values or layout.pitch < SMALLEST_LABELLED:
        return ""
    return f"Nodes in {subject.unit(subject.voltmeter)}, links in {subject.unit(ammeter)}"


def _node_name(name: str, at: complex, radius: float, size: float, layout: Layout, bold: bool) -> Label:
    """Beside the node, as far from its links as it can be."""
    ends = (way[:2] for route in layout.links for way in (route, route[::-1]))
    leaving = [onward - at for end, onward in ends if abs(end - at) < 1e-6]
    if bold:
        leaving += [1j, -1j]  # where a schematic runs the supply's leads
    ways = [way / abs(way) for way in (1 - 1j, -1 - 1j, 1 + 1j, -1 + 1j, 1, -1, -1j, 1j)]

    def clearance(way: complex) -> float:
        return round(min((abs(way - link / abs(link)) for link in leaving), default=0), 1)

    way = ways[0] if layout.bars else max(ways, key=clearance)
    label = Label(at + way * (radius + size * 0.85), shortened(name), size, INK if bold else FAINT, bold=bold)
    side = (way.real > 0.1) - (way.real < -0.1)
    return label._replace(at=label.at + side * (label.extent / 2 - 4))


def _arrow(route: list[complex], share: float, width: float) -> list[Shape]:
    """An arrowhead beside the tag, pointing with the current."""
    if abs(share) <= 1e-9:
        return []
    flow = route if share > 0 else route[::-1]
    # A tag that has slid towards the end leaves more room before it.
    early = abs(flow[1] - flow[0]) > 1.1 * abs(flow[-1] - flow[-2])
    before, tip = flow[:2] if early else flow[-2:]
    way = (tip - before) / abs(tip - before)
    at = before + (tip - before) * (0.745 if len(route) == 2 else 0.8 if early else 0.2)
    reach = max(width * 0.3, 4.5)
    head = [at + way * reach, at + way * reach * (-0.9 + 0.9j), at + way * reach * (-0.9 - 0.9j)]
    return [Polygon(head, PAPER, INK, 0.8)]
