"""The first Bird Cage as it looked: a bulb in each link, at its brightness."""

from hexanalog.circuits.catalogue.non_linear import bulb_light
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.colours import ANSWER, PAPER
from hexanalog.views.pictures.annotation import Subject, annotate, fitted, line_key, shortened
from hexanalog.views.pictures.graph_field import link_currents, link_spots
from hexanalog.views.pictures.graph_layout import SMALLEST_LABELLED, lay_out
from hexanalog.views.pictures.link_routes import middle
from hexanalog.views.pictures.scene import Circle, Line, Polygon, Scene, Shape, rectangle

_NIGHT, _COLD, _WARM, _WHITE_HOT = (22, 24, 31), (48, 44, 44), (255, 150, 40), (255, 248, 214)
_WIRE, _DIM = "#59606e", "#a9b0bd"
# A screen's values go as light to about this power, and so does the eye's sense of it.
_GAMMA = 1 / 2.2


def draw_bulbs(game: SwitchingGame, subject: Subject) -> Scene:
    reading, labels, hide_answer = subject.reading, subject.labels, subject.hide_answer
    assert reading
    layout, position = lay_out(game, 150), reading.position
    amps, _ = link_currents(game, subject)
    light = {site: bulb_light(float(amps.get(site, 0))) for site in reading.signals}
    brightest = 0.0 if position.winner else max(light.values(), default=0.0)
    radius, wires, bulbs = layout.pitch * 0.11, Scene(), list[Shape]()
    for site, state, route in zip(game.sites, position.board.tolist(), layout.links, strict=True):
        is_cut, is_solid, at = state == game.state_of("cut"), state == game.state_of("short"), middle(route)
        wires.add(Line(route, _DIM if is_solid else _WIRE, 4 if is_solid else 1.2, dashed=is_cut))
        if site not in light:
            continue
        share = light[site] / brightest if brightest else 0.0
        bulbs += _bulb(at, radius, share**_GAMMA)
        if site in subject.candidates:
            bulbs.append(Circle(at, radius * 1.35, stroke=ANSWER, width=2.5, dashed=site != reading.move))
        if labels != "none" and layout.pitch >= SMALLEST_LABELLED:
            text = shortened(site) + f" {share:.0%}" * (labels == "values" and not hide_answer)
            label = fitted(at + 2.1j * radius, text, layout.pitch * 0.6, 12, PAPER)
            is_upright = abs((route[-1] - route[0]).real) < 1
            bulbs.append(label._replace(at=at + 1.6 * radius, anchor="start") if is_upright else label)
    wires.add(*(Line(ends, _DIM, 6) for ends in layout.bars.values()))
    wires.add(*(Circle(at, 4, _DIM) for at in layout.nodes))
    start, end = wires.bounds(layout.pitch * 0.5)
    panel = rectangle((start + end) / 2, (end - start).real, (end - start).imag)
    scene = Scene([Polygon(panel, _mixed(_NIGHT, _NIGHT, 0)), *wires.shapes, *bulbs])
    scene.spots += link_spots(game, layout, "site", radius)
    keys = [line_key("solid", _DIM, 4)] * bool(position.stones["short"])
    keys += [line_key("cut", _WIRE, 1.2, dashed=True)] * bool(position.stones["cut"])
    if subject.candidates:
        # A machine that compares drops, or that has gains, may well choose a dimmer bulb.
        are_brightest = all(light[site] >= brightest * (1 - 1e-6) for site in subject.candidates)
        ringed = "the brightest" if are_brightest else "the machine's move"
        keys.append((lambda at: [Circle(at, 8, stroke=ANSWER, width=2.5)], ringed))
    note = (
        f"Light is shown as a share of the brightest bulb's, which is {100 * brightest:.3g}% of a bulb's "
        "rated light"
    ) + ", and too faint to see" * (brightest < 1e-3)
    annotate(scene, subject, keys, note * bool(brightest), has_scale=False)
    return scene


def _bulb(at: complex, radius: float, glow: float) -> list[Shape]:
    rings = {ring: _mixed(_NIGHT, _WARM, 0.5 * glow * (1 - ring / 9) ** 2) for ring in range(8, 0, -1)}
    halo = [Circle(at, radius * (1 + 1.1 * glow * ring / 8), colour) for ring, colour in rings.items()]
    glass = _mixed(_COLD, _WARM, glow / 0.6) if glow < 0.6 else _mixed(_WARM, _WHITE_HOT, (glow - 0.6) / 0.4)
    return [*halo, Circle(at, radius, glass, _WIRE, 1)]


def _mixed(one: tuple[int, ...], other: tuple[int, ...], share: float) -> str:
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(one, other, strict=True)).hex()
