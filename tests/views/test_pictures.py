import base64
import io
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.image import imread
from PIL import Image, ImageColor

import hexanalog as ha
from hexanalog.views.colours import ANSWER, CURRENT, Scale
from hexanalog.views.pictures.annotation import Subject
from hexanalog.views.pictures.flow import cage_equipotentials, link_equipotentials
from hexanalog.views.pictures.graph_layout import lay_out
from hexanalog.views.pictures.picture import draw
from hexanalog.views.pictures.scene import Polygon

from helpers import AWKWARD_NAMES, graph_games, hex_games, positions, switching_games


def elements(picture, tag):
    return ElementTree.fromstring(picture.to_bytes("svg")).findall(f"{{*}}{tag}")


def colours_in_png(picture):
    image = Image.open(io.BytesIO(picture.to_bytes("png"))).convert("RGB")
    return {colour for _, colour in image.getcolors(maxcolors=100_000)}


def texts(picture):
    return [element.text for element in elements(picture, "text")]


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<svg"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF")])
@pytest.mark.parametrize("options", ["hex:3 b2", "birdcage:3 a5 c5 --schematic"])
def test_each_format_is_written_the_same_each_time(cli, options, suffix, start):
    for name in ("one", "two"):
        assert cli(f"inspect {options} --solver ideal --plot {name}.{suffix}").status == 0
    assert Path(f"one.{suffix}").read_bytes().startswith(start)
    assert Path(f"one.{suffix}").read_bytes() == Path(f"two.{suffix}").read_bytes()


def test_the_ring_is_on_the_weakest_link():
    picture = ha.picture(ha.read(ha.position("hex:7 d4 c5"), "ideal"), labels="names")
    ring = next(circle for circle in elements(picture, "circle") if circle.get("stroke") == ANSWER)
    label = next(text for text in elements(picture, "text") if text.text == "e5")
    assert float(ring.get("cx")) == float(label.get("x"))
    assert abs(float(ring.get("cy")) - float(label.get("y"))) < 8


def test_line_widths_follow_the_currents():
    picture = ha.picture(ha.read(ha.position("birdcage:3 a5 c5"), "ideal"))
    lines = [line for line in elements(picture, "polyline") if line.get("stroke") in (ANSWER, CURRENT)][:11]
    widths = sorted((float(line.get("stroke-width")) for line in lines), reverse=True)
    published = [71, 58, 54, 50, 49, 40, 40, 25, 25, 9, 4]
    assert widths == pytest.approx([max(widths[0] * amps / 71, 1) for amps in published], rel=0.01)


def test_the_schematic_has_every_resistor():
    picture = ha.picture(ha.game("hex:7").start(), schematic=True)
    zigzags = [line for line in elements(picture, "polyline") if len(line.get("points").split()) == 10]
    assert len(zigzags) == 148 + 1  # one is in the legend


@pytest.mark.parametrize("schematic", [False, True])
@pytest.mark.parametrize("text", ["hex:4 b2", "birdcage:3 a5 c5"])
def test_a_hidden_answer_leaves_no_trace(text, schematic):
    reading = ha.read(ha.position(text), "ideal")
    shown, hidden = (ha.picture(reading, schematic=schematic, hide_answer=hide) for hide in (False, True))
    for trace in (ANSWER.encode(), b" plays "):
        assert trace in shown.to_bytes("svg")
        assert trace not in hidden.to_bytes("svg")
    assert ImageColor.getrgb(ANSWER) in colours_in_png(shown)
    assert ImageColor.getrgb(ANSWER) not in colours_in_png(hidden)


def test_labels():
    reading = ha.read(ha.position("hex:3 b2"), "exact")
    assert "−0.554" in texts(ha.picture(reading))
    assert {"−103", "186"} <= set(texts(ha.picture(reading, labels="fractions")))
    assert {"−1 V", "0 V", "+1 V"} <= set(bare := texts(ha.picture(reading, labels="none")))
    assert "−0.554" not in bare
    with pytest.warns(ha.Notice, match="decimals"):
        ha.picture(ha.read(ha.position("hex:7 d4 c5"), "exact"), labels="fractions")


def test_each_half_of_the_scale_darkens_steadily_for_those_who_see_no_hue():
    colours = [bytes.fromhex(Scale(-1, 1).colour(volts)[1:]) for volts in np.linspace(-1, 1, 21)]
    lightness = np.array([list(colour) for colour in colours]) @ [0.2126, 0.7152, 0.0722]
    assert (np.diff(lightness[:11]) > 0).all()
    assert (np.diff(lightness[10:]) < 0).all()


def test_users_names_stay_text():
    star = ha.game([(end, name) for name in [*AWKWARD_NAMES[-12:], "$x$"] for end in ("alpha", "beta")])
    picture = ha.picture(ha.read(star.start(), "ideal"))
    assert {"<script>", "$x$"} <= set(texts(picture))
    assert picture.to_bytes("pdf").startswith(b"%PDF")


@settings(max_examples=80)
@given(positions(hex_games() | switching_games() | graph_games([None, 0.01, 1e7])), st.booleans())
def test_any_position_can_be_drawn(position, schematic):
    for shown in (position, ha.read(position, "ideal")):
        svg = ha.picture(shown, schematic=schematic).to_bytes("svg")
        assert ElementTree.fromstring(svg).find("{*}title").text.startswith(position.game.name)
        assert b"nan" not in svg


def test_notebooks_get_pictures_unless_the_graph_is_huge():
    position = ha.position("hex:3 b2")
    assert "White to play" in position._repr_svg_()
    assert "White plays b1" in ha.read(position, "ideal")._repr_svg_()
    assert (
        ha.game([("alpha", "beta"), *(("alpha", node) for node in range(400))]).start()._repr_svg_() is None
    )


@pytest.mark.parametrize("text", ["hex:150x90 c3 bb40", "birdcage:90 a1"])
def test_a_large_board_gets_a_picture_and_a_summary(cli, text):
    out = cli(f"inspect {text} --solver ideal --plot big.svg").out
    assert len(out.splitlines()) < 40
    assert "A sample of the field" in out
    image = ElementTree.parse("big.svg").find("{*}image")
    pixels = imread(io.BytesIO(base64.b64decode(image.get("href").partition(",")[2])))
    top = pixels[2, pixels.shape[1] // 3]
    assert (top[2] > top[0]) == text.startswith("hex")  # minus is blue, and the supply orange


@pytest.mark.parametrize("schematic", [False, True])
def test_a_merged_picture_has_the_same_strokes_in_fewer_elements(schematic):
    reading = ha.read(ha.position("hex:7 d4 c5"), "ideal")
    layers = frozenset(["equipotentials", "currents"])
    scene = draw(Subject(reading.position, reading, "values", False, layers=layers), schematic=schematic)
    plain = scene.to_svg()
    merged = scene.to_svg(merged=True)

    def strokes(svg):
        drawn = re.findall(r'(?:points="|d="M)([^"]*)"(.*)', svg)
        return [(points, paint) for run, paint in drawn for points in run.split("M")]

    assert strokes(merged) == strokes(plain)
    assert merged.count("<") < plain.count("<") - 100


@pytest.mark.parametrize(
    ("name", "cells", "pairs"),
    # Euler's formula gives the pairs: 3n on the torus, and 3n − 3 on the projective plane.
    [
        ("triangle:1", 1, 0),
        ("triangle:4", 10, 18),
        ("torus:3", 9, 27),
        ("torus:5", 25, 75),
        ("projective:3", 13, 36),
        ("projective:6", 76, 225),
    ],
)
def test_a_shaped_board_s_schematic_has_each_resistor_once_in_a_place_of_its_own(name, cells, pairs):
    scene = draw(Subject(ha.position(name), None, "names", False), schematic=True)
    branches = [spot for spot in scene.spots if spot.kind == "branch"]
    middles = {(round(sum(spot.points).real), round(sum(spot.points).imag)) for spot in branches}
    assert len(branches) == len({spot.name for spot in branches}) == len(middles) == pairs + 2 * cells


@pytest.mark.parametrize("size", [2, 4, 5])
def test_the_empty_cage_s_equipotentials_are_level_and_evenly_spaced(size):
    reading = ha.read(ha.position(f"birdcage:{size}"), "ideal")
    game = reading.position.game
    lines = list(
        cage_equipotentials(game, Subject(reading.position, reading, "none", False), lay_out(game, 100))
    )
    # beta's bar is at y = 50, and alpha's is 100 higher for each link.
    heights = {round((50 - point.imag) / (100 * size), 6) for line in lines for point in line.points}
    assert heights == {tenths / 10 for tenths in range(1, 10)}


def test_a_graph_s_link_has_a_tick_in_sight_for_each_tenth_that_it_passes():
    # 1 V over 1 Ω and 3 Ω puts mid at 0.75 V.
    game = ha.game([("alpha", "mid", 1), ("beta", "mid", 3), ("mid", "loose")])
    subject = Subject(game.start(), ha.read(game.start(), "ideal"), "values", False)
    layout = lay_out(game, 150)
    ticks = [sum(tick.points) / 2 for tick in link_equipotentials(game, subject, layout)]
    on_links = [
        sum(abs(at - one) + abs(at - other) < abs(one - other) + 1e-6 for at in ticks)
        for one, other in layout.links
    ]
    assert on_links == [2, 7, 0]
    scene = draw(subject, schematic=False)
    assert not any(abs(at - node) < 0.16 * 150 for at in ticks for node in layout.nodes)
    assert not any(
        low.real < at.real < high.real and low.imag < at.imag < high.imag
        for at in ticks
        for low, high in plates(scene)
    )


def plates(scene):
    boxes = [shape.points for shape in scene.shapes if isinstance(shape, Polygon) and len(shape.points) == 4]
    return [(low, high) for low, _, high, _ in boxes if (high - low).imag > 30]


@pytest.mark.parametrize(
    "graph",
    [nx.complete_graph(4), nx.complete_graph(5), nx.complete_bipartite_graph(3, 3), nx.petersen_graph()],
)
def test_links_that_cross_have_labels_that_do_not_overlap(graph):
    start = ha.game(nx.relabel_nodes(graph, {0: "alpha", 1: "beta"})).start()  # long names, wide labels
    boxes = plates(draw(Subject(start, ha.read(start, "ideal"), "values", False), schematic=False))
    assert len(boxes) == len(graph.edges)
    for (low, high), (other_low, other_high) in combinations(boxes, 2):
        gaps = (other_low - high, low - other_high)
        assert max(max(gap.real, gap.imag) for gap in gaps) > 0


@pytest.mark.parametrize("graph", [nx.karate_club_graph(), nx.path_graph(40), nx.star_graph(30)])
def test_a_graph_that_the_workbench_takes_has_its_nodes_named(graph):
    game = ha.game([(f"n{one}", f"n{other}") for one, other in graph.edges], terminals=("n0", "n9"))
    svg = ha.picture(game.start()).to_bytes("svg").decode()
    assert all(f">n{node}<" in svg for node in graph)


def test_a_schematic_marks_the_resistors_along_the_path():
    reading = ha.read(ha.position("hex:5 c3 a1"), "ideal")
    shown, hidden = (
        ha.picture(reading, schematic=True, hide_answer=hide).to_bytes("svg").decode()
        for hide in (False, True)
    )
    assert shown.count('stroke-width="20"') == len(reading.path) - 1
    assert "best path" in shown
    assert "best path" not in hidden
    assert 'stroke-width="20"' not in hidden


def test_a_command_s_picture_has_its_own_side_alone():
    battle = ha.battle("tank", "all se", "all nw")
    both, own, hidden = (
        ha.picture(shown, hide_answer=hide).to_bytes("svg").decode()
        for shown, hide in [
            (battle, False),
            *((ha.command(battle.view("red"), "ideal"), h) for h in (False, True)),
        ]
    )
    blue_tank = 'fill="#1f5fbf"'
    assert both.count(blue_tank) == 10 + 10 + 1  # on two boards, and in the legend
    assert own.count(blue_tank) == 0
    assert ["orders" in svg for svg in (both, own, hidden)] == [False, True, False]
    with pytest.raises(ha.InputError, match="no schematic"):
        ha.picture(battle, schematic=True)


def test_a_picture_is_drawn_on_a_user_s_axes_at_their_size():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 6))
    small, large = figure.subplots(1, 2, width_ratios=[1, 2])
    drawn = ha.picture(ha.read(ha.position("hex:3"), "exact"), bare=True)
    assert drawn.draw(small) == small
    assert drawn.draw(large) == large
    figure.draw_without_rendering()
    assert large.texts[0].get_fontsize() == pytest.approx(2 * small.texts[0].get_fontsize())
    assert not [text for text in small.texts if "hex" in text.get_text() or "move" in text.get_text()]


@pytest.mark.parametrize(
    "view", ["hex:3 b2", "hex:3 b2 --schematic", "birdcage:3 a5", "birdcage:3 a5 --schematic"]
)
def test_grey_has_no_colour_and_an_unsolved_figure_no_answer(cli, view):
    for name, flag in (("grey", "--grey"), ("open", "--unsolved")):
        cli(f"inspect {view} --solver exact --ohms 4k7 --plot {name}.svg {flag}")
    colours = set(re.findall(r'"#(..)(..)(..)"', Path("grey.svg").read_text()))
    assert len(colours) > 3
    assert all(red == green == blue for red, green, blue in colours)
    exercise = Path("open.svg").read_text()
    assert "4.7 kΩ" in exercise
    assert not re.search(r"plays|#d1106b|>−?\d+\.\d+<", exercise)
