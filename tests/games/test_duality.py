import random
from itertools import combinations, permutations

import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.games.isomorphism import Shape, isomorphic

from helpers import as_json, graph_games, positions

OTHER = {"cut": "short", "short": "cut", None: None}


def series_parallel(shape):
    """A game from nested lists (in series) and tuples (in parallel), with 1 for a link."""
    links = []

    def build(part, tail, head):
        if part == 1:
            links.append((tail, head))
        elif isinstance(part, tuple):
            for branch in part:
                build(branch, tail, head)
        else:
            nodes = [tail, *(f"n{len(links)}_{id(part)}_{index}" for index in range(len(part) - 1)), head]
            for index, piece in enumerate(part):
                build(piece, nodes[index], nodes[index + 1])

    build(shape, "alpha", "beta")
    return ha.game(links)


def dual_if_any(game):
    try:
        return ha.dual(game)
    except ha.InputError:
        assume(False)


@given(positions(graph_games([None, 2.0, 0.25])))
def test_blocking_in_one_is_solidifying_in_the_other(position):
    mirrored = dual_if_any(position.game).start().play(*position.moves)
    assert mirrored.stones["short"] == position.stones["cut"]
    assert mirrored.winner == OTHER[position.winner]
    if not position.winner:
        assert ha.read(position, "exact").resistance * ha.read(mirrored, "exact").resistance == 1


@pytest.mark.parametrize("size", [2, 3, 4])
def test_the_machine_plays_the_cage_and_its_dual_alike(size):
    game = ha.game(f"birdcage:{size}")
    for position in ha.random_positions(game.start(), 30):
        mirrored = ha.dual(game).start().play(*position.moves)
        assert mirrored.winner == OTHER[position.winner]
        assert ha.read(mirrored, "exact").candidates == ha.read(position, "exact").candidates


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7, 30])
def test_the_cage_is_self_dual(size):
    assert ha.is_self_dual(ha.game(f"birdcage:{size}")) is True


def test_series_and_parallel_are_each_other_s_duals():
    dual = ha.dual(series_parallel([1, 1, 1]))
    assert [{link.tail, link.head} for link in dual.links] == [{"alpha", "beta"}] * 3
    assert ha.is_self_dual(series_parallel([1, 1, 1])) is False
    assert ha.is_self_dual(series_parallel(([1, 1], 1))) is False


def test_a_self_dual_graph_with_the_wrong_terminals_is_not_a_self_dual_game():
    # A wheel's duality swaps spokes with rim edges, so it can't keep either.
    wheel = nx.wheel_graph(5)
    wheel.remove_edge(0, 1)
    assert ha.is_self_dual(ha.game(wheel, terminals=(0, 1))) is False


def test_self_duality_does_not_depend_on_the_drawing():
    # A bridge whose opposite arms are duals is self-dual, in whatever order an arm's parts are strung.
    def bridge(order, seed):
        arms = {("alpha", "p"): order, ("q", "beta"): (1, [1, 1], [1, 1, 1])}
        links = [("alpha", "q"), ("p", "beta"), ("p", "q")]
        for index, ((tail, head), shape) in enumerate(arms.items()):
            names = {"alpha": tail, "beta": head}
            links += [
                tuple(names.get(n, f"{index}{n}") for n in link[:2]) for link in series_parallel(shape).links
            ]
        random.Random(seed).shuffle(links)
        return links

    verdicts = {
        ha.is_self_dual(ha.game(bridge(list(order), seed)))
        for seed, order in enumerate(permutations([1, (1, 1), (1, 1, 1)]))
    }
    assert verdicts == {True}


@pytest.mark.parametrize(
    ("links", "cause"),
    [
        (list(combinations(["alpha", "beta", *"abc"], 2)), "not planar"),
        (list(combinations(["alpha", "beta", *"abc"], 2))[1:], "share no face"),
        ([("alpha", "a"), ("b", "beta")], "no path joins"),
    ],
)
def test_a_game_without_a_dual_says_why(links, cause):
    with pytest.raises(ha.InputError, match=cause):
        ha.dual(ha.game(links))


def test_the_written_dual_opens_as_a_game(cli):
    assert as_json(cli("dual birdcage:3 -o dual.csv --json"))["self_dual"] is True
    # Fischer's game, which Short wins.
    mirrored = as_json(
        cli("inspect graph:dual.csv a5 c5 c3 a1 b4 e3 e1 d2 c1 b2 e5 d4 --first short --solver ideal --json")
    )
    assert mirrored["winner"] == "cut"
    assert "birdcage:3 is self-dual." in cli("dual birdcage:3").out


@given(st.integers(0, 1000), st.integers(0, 1000), st.permutations(range(8)))
def test_isomorphism_matches_networkx_where_refinement_alone_is_blind(seed, other_seed, order):
    one, other = (nx.random_regular_graph(3, 8, seed=number) for number in (seed, other_seed))
    renamed = nx.relabel_nodes(one, dict(enumerate(order)))
    shapes = [Shape.of(list(graph.edges), mark_last_edge=False) for graph in (one, other, renamed)]
    assert isomorphic(shapes[0], shapes[1], lambda: None) == nx.is_isomorphic(one, other)
    assert isomorphic(shapes[0], shapes[2], lambda: None)


def test_resistances_invert_about_the_standard_one(cli, tmp_path):
    (tmp_path / "g.txt").write_text("alpha a 10M\na beta\nalpha beta 4M7")
    for ohms in (1, 470):
        cli(f"dual graph:g.txt --ohms {ohms} -o dual.csv --force")
        one, other = (
            as_json(cli(f"inspect graph:{name} --ohms {ohms} --solver exact --json"))["resistance"]
            for name in ("g.txt", "dual.csv")
        )
        assert one * other == pytest.approx(ohms**2)
