"""A picture of a machine of one's own says only what it shows."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

import hexanalog as ha

LINES = "width follows its current"
LINE_COLOUR = "#3d4656"


def two_circuits(inner_nodes):
    """Each link between two cells is a chain of resistors, with so many nodes inside it."""

    def entries(game):
        board = game.to_networkx()
        chains = []
        for player in game.players:
            for one, other in board.edges:
                inner = [f"{player}_{one}_{other}_{index}" for index in range(inner_nodes)]
                chains.append([f"{player}_{one}", *inner, f"{player}_{other}"])
            for side, rail in zip(board.graph["sides"][player], ("plus", "ground"), strict=True):
                chains += [[f"{player}_{cell}", rail] for cell in side]
        branches = [{"name": "Vsupply", "from": "plus", "to": "ground", "volts": 1}]
        for chain in chains:
            for tail, head in pairwise(chain):
                branches.append({"name": f"R_{tail}_{head}", "from": tail, "to": head, "ohms": 1})
        meters = {cell: [{"voltage": f"black_{cell}"}] for cell in game.sites}
        return {"ground": "ground", "branches": branches, "meters": meters}

    return entries


def drawn(shown):
    return ha.picture(shown).to_bytes("svg").decode()


@pytest.mark.parametrize(("inner_nodes", "has_lines"), [(0, True), (1, True), (2, True), (4, False)])
def test_the_legend_speaks_of_lines_just_when_there_are_some(inner_nodes, has_lines):
    svg = drawn(ha.read(ha.position("hex:3"), "ideal", machine=two_circuits(inner_nodes)))
    assert (LINE_COLOUR in svg) == has_lines
    assert (LINES in svg) == has_lines


def test_a_match_s_chart_names_its_players():
    svg = drawn(ha.match(ha.game("hex:3"), "perfect", "random", games=2))
    assert "Won so far by perfect" in svg
    assert "A starts" not in svg


def test_a_schematic_tells_of_the_sources_that_it_leaves_out():
    position = ha.position("hex:1")
    entries = ha.machine(position.game).to_dict()
    entries["branches"] += [
        {"name": "Vbias", "from": "bias", "to": "ground", "volts": 0.5},
        {"name": "R_bias", "from": "bias", "to": "a1", "ohms": 1},
        {"name": "R_leak", "from": "a1", "to": "ground", "ohms": 1},
    ]
    svg = ha.picture(ha.read(position, "ideal", machine=entries), schematic=True).to_bytes("svg")
    words = " ".join(ElementTree.fromstring(svg).itertext()).split()
    assert "not drawn hold bias at 500 mV, ground at 0 V" in " ".join(words)


@pytest.mark.parametrize("name", ["hex:1", "hex:2x3", "hex:3"])
def test_the_headings_of_two_small_sheets_stay_apart(name):
    axes = ha.picture(ha.read(ha.position(name), "ideal", machine=two_circuits(0))).draw(Figure().subplots())
    axes.figure.draw_without_rendering()
    first, second = (text.get_window_extent() for text in axes.texts if "'s sheet" in text.get_text())
    assert not first.overlaps(second)
