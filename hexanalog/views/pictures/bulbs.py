"""The first Bird Cage as it looked: a bulb in each link, at its brightness."""

from hexanalog.circuits.catalogue.non_linear import bulb_light
from hexanalog.games.switching import SwitchingGame
from hexanalog.views.colours import ANSWER, PAPER, blended, channels
from hexanalog.views.pictures.annotation import Subject, fitted, shortened
from hexanalog.views.pictures.graph_layout import Layout, lay_out
from hexanalog.views.pictures.graph_marks import link_currents, link_spots
from hexanalog.views.pictures.legend import Key, annotate, line_key
from hexanalog.views.pictures.link_routes import middle
from hexanalog.views.pictures.scene import Circle, Label, Line, Polygon, Scene, Shape, rectangle

_PITCH = 150
_BULB_RADIUS = 0.11  # in pitches
_NIGHT = "#16181f"
_COLD = "#302c2c"
_WARM = "#ff9628"
_WHITE_HOT = "#fff8d6"
_WIRE = "#59606e"
_SOLID = "#a9b0bd"
# A screen's values go as light to about this power, and so does the eye's sense of it.
_GAMMA = 1 / 2.2
_WARM_GLOW = 0.6  # the glow at which the glass is orange, on its way from dark to white
_HALO_RINGS = 8
_FAINTEST_VISIBLE = 1e-3  # of a bulb's rated light


def draw_bulbs(game: SwitchingGame, subject: Subject) -> Scene:
    assert subject.reading
    layout = lay_out(game, _PITCH)
    amps, _ = link_currents(game, subject)
    light = {site: bulb_light(float(amps.get(site, 0))) for site in subject.reading.signals}
    brightest = 0.0 if subject.position.winner else max(light.values(), default=0.0)

    scene = _wires_at_night(game, subject, layout)
    radius = layout.pitch * _BULB_RADIUS
    for site, route in zip(game.sites, layout.links, strict=True):
        if site not in light:
            continue
        share = light[site] / brightest if brightest else 0.0
        scene.add(*_bulb(middle(route), radius, glow=share**_GAMMA))
        if site in subject.candidates:
            is_tied = site != subject.reading.move
            scene.add(Circle(middle(route), radius * 1.35, stroke=ANSWER, width=2.5, dashed=is_tied))
        if subject.labels != "none" and layout.has_room_for_labels:
            scene.add(_bulb_label(subject, site, share, route, layout.pitch))
    scene.spots += link_spots(game, layout, "site", radius)
    annotate(scene, subject, _keys(subject, light, brightest), _light_note(brightest), has_scale=False)
    return scene


def _wires_at_night(game: SwitchingGame, subject: Subject, layout: Layout) -> Scene:
    """The links, bars and nodes, on a dark panel."""
    wires = Scene()
    for state, route in zip(subject.position.board.tolist(), layout.links, strict=True):
        if state == game.state_of("short"):
            wires.add(Line(route, _SOLID, 4))
        else:
            wires.add(Line(route, _WIRE, 1.2, dashed=state == game.state_of("cut")))
    wires.add(*(Line(ends, _SOLID, 6) for ends in layout.bars.values()))
    wires.add(*(Circle(at, 4, _SOLID) for at in layout.nodes))
    top_left, bottom_right = wires.bounds(layout.pitch * 0.5)
    size = bottom_right - top_left
    panel = rectangle((top_left + bottom_right) / 2, size.real, size.imag)
    return Scene([Polygon(panel, _NIGHT), *wires.shapes])


def _bulb(at: complex, radius: float, glow: float) -> list[Shape]:
    """The glass, inside a halo of rings that fade outwards. `glow` runs from 0 to 1."""
    halo = []
    for ring in range(_HALO_RINGS, 0, -1):
        warmth = 0.5 * glow * (1 - ring / (_HALO_RINGS + 1)) ** 2
        spread = 1 + 1.1 * glow * ring / _HALO_RINGS
        halo.append(Circle(at, radius * spread, _mixed(_NIGHT, _WARM, warmth)))
    if glow < _WARM_GLOW:
        glass = _mixed(_COLD, _WARM, glow / _WARM_GLOW)
    else:
        glass = _mixed(_WARM, _WHITE_HOT, (glow - _WARM_GLOW) / (1 - _WARM_GLOW))
    return [*halo, Circle(at, radius, glass, _WIRE, 1)]


def _bulb_label(subject: Subject, site: str, share: float, route: list[complex], pitch: float) -> Label:
    """Under the bulb, or to its right if the link is upright."""
    text = shortened(site)
    if subject.labels == "values" and not subject.hide_answer:
        text += f" {share:.0%}"
    bulb = middle(route)
    radius = pitch * _BULB_RADIUS
    label = fitted(bulb + 2.1j * radius, text, pitch * 0.6, 12, PAPER)
    is_upright = abs((route[-1] - route[0]).real) < 1
    if is_upright:
        return label._replace(at=bulb + 1.6 * radius, anchor="start")
    return label


def _keys(subject: Subject, light: dict[str, float], brightest: float) -> list[Key]:
    keys = []
    if subject.position.stones["short"]:
        keys.append(line_key("solid", _SOLID, 4))
    if subject.position.stones["cut"]:
        keys.append(line_key("cut", _WIRE, 1.2, dashed=True))
    if subject.candidates:
        # A machine that compares drops, or that has gains, may well choose a dimmer bulb.
        are_brightest = all(light[site] >= brightest * (1 - 1e-6) for site in subject.candidates)
        words = "the brightest" if are_brightest else "the machine's move"
        keys.append(Key(lambda at: [Circle(at, 8, stroke=ANSWER, width=2.5)], words))
    return keys


def _light_note(brightest: float) -> str:
    if not brightest:
        return ""
    note = (
        f"Light is shown as a share of the brightest bulb's, which is {100 * brightest:.3g}% of a bulb's "
        "rated light"
    )
    if brightest < _FAINTEST_VISIBLE:
        note += ", and too faint to see"
    return note


def _mixed(one: str, other: str, share: float) -> str:
    """The colour at this share of the way from one to the other."""
    return blended(channels(one), channels(other), share)
