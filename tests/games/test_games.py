import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.basics import connectivity

from helpers import graph_games, hex_games, oracles, positions


def test_hex_sites_are_in_board_order():
    assert ha.game("hex:3x2").sites == ("a1", "b1", "c1", "a2", "b2", "c2")
    assert ha.game("hex:28x1").sites[25:] == ("z1", "aa1", "ab1")


@pytest.mark.parametrize("size", range(1, 7))
def test_the_cage_has_the_defined_links(size):
    game = ha.game(f"birdcage:{size}")
    links = oracles.cage_links(size)
    assert game.sites == tuple(links)
    wired = {c.name: {c.tail, c.head} for c in ha.read(game.start(), "ideal").currents if c.name[0] == "R"}
    assert wired == {f"R_{name}": set(ends) for name, ends in links.items()}


@pytest.mark.parametrize(
    ("typed", "name"),
    [("hex:7x7", "hex:7"), ("HEX:8X5", "hex:8x5"), (" hex: 7 ", "hex:7"), ("bridgit:4", "birdcage:4")],
)
def test_games_have_one_spelling(typed, name):
    assert ha.game(typed).name == name
    assert ha.game(typed) == ha.game(name)


@pytest.mark.parametrize(
    "words",
    [
        ["hex:11 d4 c10"],
        ["hex:11", "D4,", "C10"],
        ["hex:11", "d4c10"],
        ["hex:11", "1. d4 2. c10"],
        ["hex:11", "1.", "d4", "2.", "c10"],
        ["hex:11, 1.d4; 2)C10"],
        ["hex:11\nd4\tc10\n"],
        ["hex:11 1.d4 2.c10."],
    ],
)
def test_moves_read_however_they_are_typed(words):
    assert ha.position(*words).moves == ("d4", "c10")


def test_playing_leaves_the_old_position_alone():
    start = ha.game("hex:3").start()
    after = start.play("b2", "a1")
    assert start.moves == ()
    assert start.to_play == "black"
    assert after.stones == {"black": ("b2",), "white": ("a1",)}
    assert after.board.tolist() == [2, 0, 0, 0, 1, 0, 0, 0, 0]
    assert after == start.play("b2").play("A1") != start
    with pytest.raises(ValueError, match="read-only"):
        after.board[1] = 1


def test_first_decides_who_starts():
    assert ha.position("birdcage:3 a1").stones == {"cut": ("a1",), "short": ()}
    assert ha.position("birdcage:3 a1", first="short").stones == {"cut": (), "short": ("a1",)}


@pytest.mark.parametrize(
    ("moves", "error", "words"),
    [
        ("a1 a1", ha.IllegalMoveError, "Move 2, 'a1', is already occupied"),
        ("a1 c1", ha.UnknownSiteError, "Move 2, 'c1', is no site of hex:2"),
        ("a0", ha.UnknownSiteError, "'a0'"),
        ("a1 b1 a2 b2", ha.IllegalMoveError, "Move 4, 'b2', comes after the end.*black has won"),
        ("a1 b1 a2 zz9", ha.IllegalMoveError, "Move 4, 'zz9', comes after the end"),
        ("a1 b1 a2 b2 b2 q", ha.IllegalMoveError, "Move 4, 'b2', comes after the end"),
        ("a1 a1 b1 a2 b2", ha.IllegalMoveError, "Move 2, 'a1', is already occupied"),
    ],
)
def test_the_first_bad_move_is_named(moves, error, words):
    with pytest.raises(error, match=words):
        ha.game("hex:2").start().play(*moves.split())


@given(positions(hex_games(6)))
def test_hex_is_won_by_a_chain(position):
    assert position.winner == oracles.hex_winner(position.game.columns, position.game.rows, position.stones)


@given(positions(graph_games()))
def test_a_switching_game_is_won_by_a_path_or_a_cut(position):
    links = {link.name: link[:2] for link in position.game.links}
    assert position.winner == oracles.switching_winner(links, position.stones)


@given(positions(hex_games() | graph_games([None, 4700.0]) | st.just(ha.game("birdcage:3", first="short"))))
def test_a_position_survives_its_repr_and_pickling(position):
    assert eval(repr(position), {"ha": ha}) == position
    assert pickle.loads(pickle.dumps(position)) == position


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19))), st.sampled_from([20, 30_000]))
def test_components_match_networkx_on_both_routes(edges, node_count):
    graph = nx.empty_graph(20)
    graph.add_edges_from(edges)
    tails, heads = np.array(edges, dtype=int).reshape(-1, 2).T
    labels = connectivity.components(node_count, tails, heads)
    assert labels[:20].tolist() == [min(nx.node_connected_component(graph, node)) for node in range(20)]


def test_random_positions_follow_the_seed_and_the_start():
    start = ha.position("hex:4 b2")
    drawn = list(ha.random_positions(start, 50, seed=3))
    assert (
        drawn == list(ha.random_positions(start, 50, seed=3)) != list(ha.random_positions(start, 50, seed=4))
    )
    assert {position.moves[0] for position in drawn} == {"b2"}
    assert {position.winner for position in drawn} == {None, "black", "white"}
