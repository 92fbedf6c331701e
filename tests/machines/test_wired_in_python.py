"""Machines given as a dict or a function, meters of power, and what `read_many` says of the circuit."""

import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import hexanalog as ha

from helpers import FLOATING_ISLAND, SHORT_HAS_WON, SOLVERS, hex_games, oracles, positions, switching_games


def divider(game, reads="power"):
    """6 V across 1 Ω and 2 Ω in series, so 2 A flow and the lower resistor spends 8 W."""
    return {
        "ground": "ground",
        "selector": "greatest",
        "branches": [
            {"name": "Vsupply", "from": "plus", "to": "ground", "volts": 6},
            {"name": "R_upper", "from": "plus", "to": "middle", "ohms": 1},
            {"name": "R_lower", "from": "middle", "to": "ground", "ohms": 2},
        ],
        "meters": {site: [{reads: "R_lower"}] for site in game.sites},
    }


def black_s_mesh(game):
    """A unit resistor between any two cells that touch, unless White has one of them."""
    board = game.to_networkx()
    links = [(one, other, (one, other)) for one, other in board.edges]
    for side, rail in zip(board.graph["sides"]["black"], ("plus", "ground"), strict=True):
        links += [(cell, rail, (cell,)) for cell in side]
    branches = [{"name": "Vsupply", "from": "plus", "to": "ground", "volts": 1}]
    for tail, head, cells in links:
        when = dict.fromkeys(cells, ("free", "black"))
        branches.append({"name": f"R_{tail}_{head}", "from": tail, "to": head, "ohms": 1, "when": when})
    return {"ground": "ground", "branches": branches}


@given(hex_games())
def test_a_board_s_graph_has_the_cells_that_touch(game):
    expected = oracles.hex_graph(game.columns, game.rows, "black").subgraph(game.sites)
    assert set(map(frozenset, game.to_networkx().edges)) == set(map(frozenset, expected.edges))


def test_an_oblong_board_s_graph_has_each_player_s_sides():
    assert ha.game("hex:3x2").to_networkx().graph["sides"] == {
        "black": (("a1", "b1", "c1"), ("a2", "b2", "c2")),
        "white": (("a1", "a2"), ("c1", "c2")),
    }


def test_a_switching_game_s_graph_keeps_parallel_links_apart():
    graph = ha.game([("alpha", "beta", 5, "one"), ("alpha", "beta", None, "two")]).to_networkx()
    assert dict(graph["alpha"]["beta"]) == {"one": {"ohms": 5}, "two": {}}


def test_changing_a_board_s_graph_changes_no_later_one():
    game = ha.game("hex:2")
    game.to_networkx().remove_node("a1")
    assert "a1" in game.to_networkx()


@pytest.mark.parametrize(
    ("game", "name", "values"),
    [
        ("hex:3", "standard", {}),
        ("hex:4", "two-sheet", {}),
        ("birdcage:4", "unbeaten", {"ohms": "4k7", "volts": 9}),
        ("torus:3", "standard", {"supply": 5}),
    ],
)
def test_a_machine_s_dict_gives_it_back(game, name, values):
    game = ha.game(game)
    machine = ha.machine(game, name, **values)
    assert ha.machine(game, machine.to_dict()) == machine


def test_a_dict_and_its_file_are_one_machine(tmp_path):
    game = ha.game("hex:3")
    machine = ha.machine(game, black_s_mesh)
    machine.save(tmp_path / "mesh.json")
    assert ha.machine(game, tmp_path / "mesh.json") == machine


def test_a_selector_of_one_s_own_survives_the_dict():
    game = ha.game("hex:2")
    last = ha.machine(game).with_selector(lambda _, signals: max(signals))
    assert ha.read(game.start(), "ideal", machine=last.to_dict()).move == "b2"


def test_a_function_plays_a_match_under_its_name():
    assert ha.match(ha.game("hex:3"), black_s_mesh, "random", games=2).players[0] == "machine:black_s_mesh"


@pytest.mark.parametrize("ohms", [np.float32(2), np.int64(2), Fraction(2), "2Ω"])
def test_a_dict_takes_any_kind_of_number(ohms):
    game = ha.game("hex:1")
    entries = divider(game)
    entries["branches"][2]["ohms"] = ohms
    assert ha.read(game.start(), "exact", machine=entries).signals["a1"] == 8


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"ohm": 1}, "R_lower.*'ohm'"),
        ({"ohms": -1}, "R_lower.*ohms"),
        ({"ohms": math.nan}, "R_lower.*ohms"),
        ({"ohms": object()}, "R_lower.*ohms"),
        ({"to": 3j}, "R_lower.*to"),
        ({"when": {"z9": "free"}}, "R_lower.*z9"),
        ({"part": "diode"}, "R_lower.*a part has no ohms"),
        ({"part": "triode"}, "R_lower.*one of diode, led, bulb"),
    ],
)
def test_a_mistake_is_refused_by_its_branch_and_entry(change, words):
    game = ha.game("hex:1")
    entries = divider(game)
    entries["branches"][2] |= change
    with pytest.raises(ha.InputError, match=words):
        ha.machine(game, entries)


def test_a_function_that_forgets_to_return_is_told_so():
    with pytest.raises(ha.InputError, match="to return a dict"):
        ha.machine(ha.game("hex:1"), lambda game: None)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_meter_reads_power(solver):
    assert ha.read(ha.position("hex:1"), solver, machine=divider).signals["a1"] == pytest.approx(8)


def test_power_in_bulk_follows_each_board_s_own_resistor():
    batch = ha.read_many(ha.game("hex:1"), [[0], [0]], machine=divider, parts={"R_lower": [2, 5]})
    assert batch.signals[:, 0] == pytest.approx([8, 5])


def test_other_values_change_no_move_of_a_meter_that_adds_power_to_voltage():
    game = ha.game("hex:1")
    entries = divider(game)
    entries["meters"]["a1"].append({"voltage": "middle"})
    scaled = ha.read(game.start(), "ideal", machine=entries, ohms="10k", volts=12)
    assert scaled.signals["a1"] == pytest.approx(2 * (8 + 4))


def test_the_controller_refuses_meters_of_power():
    game = ha.game("birdcage:2")
    entries = {"meters": {link: [{"power": f"R_{link}"}] for link in game.sites}}
    with pytest.raises(ha.InputError, match="controller can't be added"):
        ha.build(game.start(), machine=entries, controller="nano", solver="ideal")


@given(positions(hex_games(4)))
def test_the_supply_s_current_in_bulk_is_the_conductance_that_networkx_finds(position):
    game = position.game
    mesh = nx.Graph((branch["from"], branch["to"]) for branch in black_s_mesh(game)["branches"][1:])
    mesh.remove_nodes_from(position.stones["white"])
    fed = mesh.subgraph(nx.node_connected_component(mesh, "plus"))
    expected = 1 / nx.resistance_distance(fed, "plus", "ground") if "ground" in fed else 0
    [amps] = ha.read_many(game, [position.board], machine=black_s_mesh).supply_current
    assert amps == pytest.approx(expected, rel=1e-9, abs=0)


@given(positions(switching_games() | hex_games(4), unfinished=True))
def test_voltages_in_bulk_are_the_exact_solver_s(position):
    batch = ha.read_many(position.game, [position.board], position.to_play)
    exact = ha.read(position, "exact").voltages
    expected = [math.nan if exact[node] is None else float(exact[node]) for node in batch.nodes]
    assert batch.voltages[0] == pytest.approx(expected, abs=1e-12, nan_ok=True)


def test_nodes_that_float_have_no_voltage_in_bulk():
    position = ha.position(FLOATING_ISLAND)
    batch = ha.read_many(position.game, [position.board])
    assert set(np.array(batch.nodes)[np.isnan(batch.voltages[0])]) == {"a2", "a4"}


def test_a_shorted_supply_has_no_current_in_bulk():
    position = ha.position(SHORT_HAS_WON)
    assert np.isnan(ha.read_many(position.game, [position.board]).supply_current[0])


def test_voltages_are_those_of_the_boards_as_they_were_given():
    boards = np.zeros((1, 5), np.int8)
    batch = ha.read_many(ha.game("birdcage:2"), boards)
    boards[0, 0] = 1
    assert dict(zip(batch.nodes, batch.voltages[0], strict=True))["a2"] == pytest.approx(0.5)


def test_a_build_gives_its_own_voltages_in_bulk():
    position = ha.position("hex:3 b2")
    build = ha.real_machine(position.game, tolerance="20%", seed=1)
    batch = ha.read_many(position.game, [position.board], "white", machine=build)
    single = ha.read(position, "ideal", machine=build).voltages
    assert batch.voltages[0] == pytest.approx([single[node] for node in batch.nodes])


def test_voltages_are_those_of_the_resistors_as_they_were_given():
    ohms = np.array([2.0, 5.0])
    batch = ha.read_many(ha.game("hex:1"), [[0], [0]], machine=divider, parts={"R_lower": ohms})
    ohms[:] = 1
    assert batch.supply_current == pytest.approx([2, 1])


def test_a_dict_takes_a_number_in_an_array_of_no_dimensions():
    game = ha.game("hex:1")
    entries = divider(game)
    entries["branches"][2]["ohms"] = np.array(5.0)
    assert ha.read(game.start(), "exact", machine=entries).supply_current == 1


@pytest.mark.parametrize(
    ("meters", "words"),
    [
        ({"a1": []}, "the meter of 'a1': it has no terms"),
        ({}, "'a1' has no meter"),
        ({"a1": [{"current": "Vsupply"}]}, "put a small resistor in series"),
    ],
)
def test_a_meter_that_can_t_be_read_is_refused(meters, words):
    game = ha.game("hex:1")
    with pytest.raises(ha.InputError, match=words):
        ha.machine(game, divider(game) | {"meters": meters})


@pytest.mark.parametrize("original", ["standard", "two-sheet"])
def test_a_changed_copy_of_our_machine_doesn_t_keep_its_name(original):
    def contrary(game):
        return ha.machine(game, original).to_dict() | {"selector": "least"}

    game = ha.game("hex:2")
    assert ha.machine(game, contrary).name == "contrary"
    assert ha.machine(game, contrary(game)).name == "custom"


def test_a_function_doesn_t_take_the_name_of_our_machine():
    def unbeaten(game):
        return divider(game)

    assert ha.machine(ha.game("hex:1"), unbeaten).name == "custom"
