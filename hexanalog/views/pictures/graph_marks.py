"""What the pictures of a switching game share: its nodes, and the currents and tags of its links."""

from collections.abc import Iterable, Iterator

from hexanalog.basics.arrays import Number
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.colours import ANSWER, FAINT, INK, PAPER, ink_on
from hexanalog.views.pictures.annotation import Subject, fitted, shortened
from hexanalog.views.pictures.graph_layout import NODE_RADIUS, Layout
from hexanalog.views.pictures.legend import Key
from hexanalog.views.pictures.scene import (
    Circle,
    Label,
    Line,
    Polygon,
    Scene,
    Shape,
    Spot,
    direction,
    rectangle,
)
from hexanalog.views.wording import Meter

IDLE = "#b6bcc6"
_BAR_HEIGHT = 24
# Where a node's name may stand, best first: the diagonals from the upper right, and then the four sides.
_NAME_WAYS = [way / abs(way) for way in (1 - 1j, -1 - 1j, 1 + 1j, -1 + 1j, 1, -1, -1j, 1j)]


def link_currents(
    game: SwitchingGame, subject: Subject, prefix: str = "R_"
) -> tuple[dict[str, Number], Meter]:
    """The signed current in each link where it is known, and a meter that suits them.

    A link's resistor has the link's name after `prefix`.
    """
    if subject.solved is None or subject.solved.point is None:
        return {}, Meter.ranged(1, "A")
    by_part = {current.name: current.amps for current in subject.solved.currents}
    known = {}
    for link in game.sites:
        # The first of these that is in the circuit counts: the link's resistor, its short, its real switch.
        parts = [part for part in (prefix + link, f"V_{link}", f"Rswitch_{link}") if part in by_part]
        amps = by_part[parts[0]] if parts else None
        if amps is not None:
            known[link] = amps
    full_scale = max(greatest_size(known.values()), subject.solved.point.full_scale_amps / 5)
    return known, Meter.ranged(full_scale, "A", digits=4)


def greatest_size(values: Iterable[Number]) -> float:
    return max((abs(float(value)) for value in values), default=0.0)


def link_tag(
    subject: Subject,
    name: str,
    amps: Number | None,
    ammeter: Meter,
    pitch: float,
    at: complex,
    title: str = "",
) -> list[Shape]:
    """A small plate with the link's name, or else a longer `title`, over its current."""
    if subject.labels == "none":
        return []
    size = pitch * (0.08 if subject.shows_fractions else 0.1)
    room = pitch * (0.7 if title else 0.46)
    caption = fitted(at, title or shortened(name), room, size * 0.95, FAINT)
    contents: list[Shape] = [caption]
    height = size * 1.7
    if subject.shows_values and amps is not None:
        height = size * (4.1 if subject.shows_fractions else 2.8)
        raised_caption = caption._replace(at=at - 1j * (height / 2 - size * 0.8))
        value = subject.value_label(at + 0.58j * size, max(amps, -amps), ammeter, pitch * 0.4, size, INK)
        contents = [raised_caption, *value]
    width = max(shape.extent for shape in contents if isinstance(shape, Label)) + size * 0.7
    return [_tag_plate(subject, name, rectangle(at, width, height)), *contents]


def _tag_plate(subject: Subject, link: str, corners: list[complex]) -> Polygon:
    if link == subject.move:
        return Polygon(corners, PAPER, ANSWER, 3.0)
    if link in subject.candidates:
        return Polygon(corners, PAPER, ANSWER, 1.2)
    return Polygon(corners, PAPER, IDLE, 0.8)


def link_spots(game: SwitchingGame, layout: Layout, kind: str, reach: float) -> list[Spot]:
    return [
        Spot(kind, name, tuple(route), reach) for name, route in zip(game.sites, layout.links, strict=True)
    ]


def draw_nodes(
    scene: Scene, game: SwitchingGame, subject: Subject, layout: Layout, *, playable: bool = True
) -> None:
    """Also add the spots of the nodes and the links. A playable link is a site, and any other a branch."""
    scene.spots += link_spots(game, layout, "site" if playable else "branch", layout.pitch * 0.14)
    for node, (name, at) in enumerate(zip(game.node_names, layout.nodes, strict=True)):
        scene.spots.append(Spot("node", name, layout.bars.get(node, (at,)), layout.pitch * NODE_RADIUS))
        if node in layout.bars:
            scene.add(*_bar(subject, name, *layout.bars[node]))
            continue
        is_terminal = node in game.terminal_nodes
        scene.add(_disc(subject, name, at, layout, is_terminal=is_terminal))
        if layout.has_room_for_labels and subject.labels != "none":
            scene.add(*_node_labels(subject, name, at, layout, is_terminal=is_terminal))


def _bar(subject: Subject, name: str, left: complex, right: complex) -> list[Shape]:
    text = name
    volts = subject.volts(name)
    if volts is not None:
        meter = subject.voltmeter
        text += f", {float(volts) / meter.step:.4g} {meter.unit}"
    centre = (left + right) / 2
    width = abs(right - left)
    fill = subject.fill(name)
    return [
        Polygon(rectangle(centre, width, _BAR_HEIGHT), fill, INK, 1.2),
        fitted(centre, text, width - 4, 16, ink_on(fill)),
    ]


def _disc(subject: Subject, name: str, at: complex, layout: Layout, *, is_terminal: bool) -> Circle:
    radius = layout.pitch * NODE_RADIUS
    rim = 3.0 if is_terminal else min(1.2, radius / 6)
    floats = subject.solved is not None and subject.volts(name) is None
    return Circle(at, radius, subject.fill(name), INK, rim, dashed=floats)


def _node_labels(
    subject: Subject, name: str, at: complex, layout: Layout, *, is_terminal: bool
) -> Iterator[Shape]:
    """The voltage in the disc and the name beside it, or just the name in the disc."""
    radius = layout.pitch * NODE_RADIUS
    size = layout.pitch * (0.078 if subject.shows_fractions else 0.095)
    ink = ink_on(subject.fill(name))
    if not subject.shows_values:
        yield fitted(at, shortened(name), radius * 1.8, size, ink)
        return

    volts = subject.volts(name)
    if volts is None:
        yield fitted(at, "floats", radius * 1.7, size, FAINT)
    else:
        yield from subject.value_label(at, volts, subject.voltmeter, radius * 1.7, size, ink)
    way = _clearest_way(at, layout, is_terminal=is_terminal)
    colour = INK if is_terminal else FAINT
    label = Label(at + way * (radius + size * 0.85), shortened(name), size, colour, bold=is_terminal)
    yield _shifted_outwards(label, way)


def _clearest_way(node: complex, layout: Layout, *, is_terminal: bool) -> complex:
    """The direction from a node that is farthest from its links."""
    if layout.bars:  # in a cage, every diagonal is clear
        return _NAME_WAYS[0]
    taken = []
    for route in layout.links:
        for end, onward in ((route[0], route[1]), (route[-1], route[-2])):
            if abs(end - node) < 1e-6:
                taken.append(direction(node, onward))
    if is_terminal:
        taken += [1j, -1j]  # where a schematic runs the supply's leads

    def clearance(way: complex) -> float:
        return round(min((abs(way - link) for link in taken), default=0), 1)

    return max(_NAME_WAYS, key=clearance)


def _shifted_outwards(label: Label, way: complex) -> Label:
    """So that a label to one side of a node has its near end, not its middle, by the node."""
    shift = label.extent / 2 - 4
    if way.real > 0.1:
        return label._replace(at=label.at + shift)
    if way.real < -0.1:
        return label._replace(at=label.at - shift)
    return label


def answer_keys(subject: Subject) -> list[Key]:
    def sample(at: complex, border: float) -> list[Shape]:
        link = Line([at - 13, at + 13], ANSWER, 6, round_ends=False)
        return [link, Polygon(rectangle(at, 13, 14), PAPER, ANSWER, border)]

    keys = []
    if subject.candidates:
        keys.append(Key(lambda at: sample(at, 3), "the move"))
    if len(subject.candidates) > 1:
        keys.append(Key(lambda at: sample(at, 1), "tied with it"))
    return keys


def units_note(subject: Subject, ammeter: Meter, layout: Layout) -> str:
    if not subject.shows_values or not layout.has_room_for_labels:
        return ""
    return f"Nodes in {subject.unit(subject.voltmeter)}, links in {subject.unit(ammeter)}"
