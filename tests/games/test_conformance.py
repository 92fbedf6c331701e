"""What every game and its machine must do."""

import json
import pickle
import random
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hexanalog as ha
from hexanalog.games.registry import GAMES
from hexanalog.machines.swap_rule import wants_swap

from helpers import as_json, needs_ngspice, oracles, positions

# For each family: a board for brute force, a small one, and one of about fifty sites.
SIZES = {
    "hex": (3, 4, 7),
    "birdcage": (2, 3, 5),
    "misere": (3, 4, 7),
    "tate": (3, 4, 7),
    "triangle": (4, 5, 10),
    "torus": (3, 4, 7),
    "projective": (3, 3, 5),
}
every_family = pytest.mark.parametrize("family", SIZES)


def board(family, which):
    return ha.game(f"{family}:{SIZES[family][which]}")


def test_every_registered_game_is_here():
    assert {GAMES[family].from_size("3").name for family in GAMES} == {f"{family}:3" for family in SIZES}


@every_family
@settings(max_examples=25)
@given(st.data())
def test_positions_are_values_and_games_end(family, data):
    position = data.draw(positions(st.just(board(family, 1))))
    assert position == ha.position(str(position)) == pickle.loads(pickle.dumps(position))
    assert position == ha.position(ha.to_record(position, "json"))
    assert position.game.setup(position.stones).to_play == position.to_play
    assert bool(position.legal_moves) != bool(position.winner)
    assert [None, *position.game.players][
        position.game.winners_on(position.board[None].copy())[0]
    ] == position.winner
    assert ElementTree.fromstring(ha.picture(ha.read(position, "ideal")).to_bytes("svg")) is not None


@every_family
def test_no_full_board_is_a_draw(family):
    game = board(family, 2)
    full = np.random.default_rng(1).integers(1, 3, (3000, len(game.sites)), dtype=np.int8)
    connected = sum((game.winners_on(full * (full == state)) != 0).astype(int) for state in (1, 2))
    assert set(connected.tolist()) == ({1, 2} if family == "torus" else {1})


@needs_ngspice
@every_family
def test_the_solvers_and_the_batch_agree(family):
    game = board(family, 2)
    sample = [game.start(), *ha.random_positions(game.start(), 20)]
    comparison = ha.compare(sample, ohms="4k7", volts=5)
    assert comparison.agree
    assert comparison.near_ties == []
    batch = ha.read_many(game, [position.board for position in sample])
    for position, marked in zip(sample, batch.candidates, strict=True):
        assert tuple(np.array(game.sites)[marked]) == ha.read(position, "exact").candidates


@every_family
def test_the_machine_beats_random_play(family):
    assert ha.match(board(family, 2), "machine", "random", games=400).share(0).interval[0] > 0.9


@every_family
def test_solve_matches_brute_force(family):
    start = board(family, 0).start()
    late = [p for p in ha.random_positions(start, 40, seed=1) if len(p.legal_moves) <= 8]
    assert [ha.solve(position).winning_moves for position in late] == list(map(oracles.winning_moves, late))
    assert any(ha.solve(position).winning_moves for position in late)


@needs_ngspice
@every_family
def test_every_command_takes_it(cli, family, monkeypatch):
    game = board(family, 0)
    name = f"{game.name} {game.sites[1]}"
    assert as_json(cli(f"inspect {name} --json --plot field.png"))["move"] in game.sites
    cli(f"netlist {name} -o deck.cir")
    assert as_json(cli(f"inspect {name} --deck deck.cir --json"))["move"] == ha.read(ha.position(name)).move
    assert ("of our own design" in cli(f"inspect {name}").out) == (family not in ("hex", "birdcage"))
    refuted = as_json(cli(f"refute {game.name} --json"))
    assert (
        refuted["verdict"] == "unbeaten" or ha.position(game.name, *refuted["line"]).winner == game.players[1]
    )
    assert cli(f"build {name} --out kit").status == cli("diagnose kit kit/probes.csv").status == 0
    assert as_json(cli(f"match {game.name} perfect mcts:20 --games 2 --json"))["games"] == 2
    assert cli(f"tolerance {name} --builds 20").status == cli(f"review {name}").status == 0
    Path("moves.txt").write_text("\n".join(game.sites))
    with Path("moves.txt").open() as typed:
        monkeypatch.setattr("sys.stdin", typed)
        assert json.loads(cli(f"play {game.name} --json").out)["winner"] in game.players


def touching(points):
    return nx.Graph(
        [
            (p, q)
            for p in points
            for down, right in oracles.STEPS
            if (q := (p[0] + down, p[1] + right)) in points
        ]
    )


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_torus_loop_is_a_path_to_a_shifted_copy_in_the_plane(size):
    game = ha.game(f"torus:{size}")
    draw = random.Random(size)
    span = range(-size * size, size * size + size)
    for _ in range(25):
        stones = {(row, column) for row in range(size) for column in range(size) if draw.random() < 0.45}
        plane = touching(
            {(row, column) for row in span for column in span if (row % size, column % size) in stones}
        )
        groups = [(cell, nx.node_connected_component(plane, cell)) for cell in stones if cell in plane]
        shifts = [
            (row - cell[0], column - cell[1])
            for cell, group in groups
            for row, column in group
            if (row % size, column % size) == cell
        ]
        for axis, player in enumerate(game.players):
            position = game.setup({player: [oracles.cell(*cell) for cell in stones]}, player)
            assert (position.winner == player) == any(shift[axis] for shift in shifts)


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_projective_loop_is_a_path_to_the_antipode_on_the_sphere(size):
    game = ha.game(f"projective:{size}")
    draw = random.Random(size)
    reach = size - 1
    assert len(game.sites) == 3 * reach**2 + 1
    disc = touching({(r, c) for r in range(-reach, size) for c in range(-reach, size) if abs(r + c) < size})

    def on_sphere(point, north):
        return point, north or max(*map(abs, point), abs(sum(point))) == reach

    for _ in range(60):
        chosen = [site for site in game.sites if draw.random() < 0.45]
        held = {
            p for p in disc if game.sites[game.find_site(oracles.cell(p[0] + reach, p[1] + reach))] in chosen
        }
        sphere = nx.Graph()
        for one, other in disc.subgraph(held).edges:
            sphere.add_edge(on_sphere(one, True), on_sphere(other, True))
            sphere.add_edge(*(on_sphere((-r, -c), False) for r, c in (one, other)))
        ends = ((on_sphere(p, True), on_sphere((-p[0], -p[1]), False)) for p in held)
        looped = any(one in sphere and nx.has_path(sphere, one, other) for one, other in ends)
        assert bool(game.setup({"black": chosen}, "white").winner) == looped


@pytest.mark.parametrize("size", [2, 3, 5, 8])
def test_triangle_and_misere_follow_openspiel(size):
    pyspiel = pytest.importorskip("pyspiel")
    draw = random.Random(size)
    theirs = {"triangle": f"y(board_size={size})", "misere": f"misere(game=hex(board_size={size}))"}
    for family in [*theirs] * 20:
        position = ha.position(f"{family}:{size}")
        state = pyspiel.load_game(theirs[family]).new_initial_state()
        while not state.is_terminal():
            actions = {oracles.cell(*divmod(action, size)): action for action in state.legal_actions()}
            assert position.legal_moves == tuple(actions)
            position = position.play(move := draw.choice(position.legal_moves))
            state.apply_action(actions[move])
        assert position.winner == ("black" if state.returns()[0] > 0 else "white")


def test_tate_gives_one_stone_and_then_two():
    assert [p.to_play[0] for p in ha.position("tate:5 a1 b1 c1 d1 e1 a2 b2").history()] == list("bwwbbwwb")


@pytest.mark.parametrize("family", ["triangle", "torus", "projective"])
@settings(max_examples=20)
@given(st.data())
def test_the_level_is_the_least_at_which_the_mover_could_win(family, data):
    position = data.draw(positions(st.just(board(family, 1)), unfinished=True))
    reading = ha.read(position, "exact")
    player = position.to_play
    sign = 1 if player == "black" else -1

    def wins_with(cells):
        return position.game.setup({player: [*position.stones[player], *cells]}, player).winner == player

    assert wins_with(site for site, volts in reading.signals.items() if sign * volts <= sign * reading.level)
    assert not wins_with(
        site for site, volts in reading.signals.items() if sign * volts < sign * reading.level
    )
    assert wins_with(reading.path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect torus:2", "at least 3"),
        ("inspect projective:2", "at least 3"),
        ("inspect triangle:0", "at least 1"),
        ("inspect triangle:4x4", "needs a size"),
        ("inspect torus:1000", "too large"),
        ("inspect triangle:4 d2", "'d2', is no site"),
        ("inspect projective:3 c1 c5", "already occupied"),
        ("pairing torus:3", "for Hex"),
    ],
)
def test_bad_input(cli, line, cause):
    outcome = cli(line)
    assert outcome.status == 2
    assert cause in outcome.err


def test_a_search_out_of_reach_is_unknown(cli):
    assert {
        as_json(cli(f"solve {line} --json"))["winner"] for line in ("torus:7", "misere:5 --seconds 0.1")
    } == {"unknown"}


@pytest.mark.parametrize("line", ["torus:4 b2 c2", "torus:5", "projective:3", "projective:4", "triangle:6"])
def test_the_best_path_goes_through_the_move(line):
    reading = ha.read(ha.position(line), "exact")
    assert reading.move in reading.path
    assert reading.position.game.setup({"black": reading.path}, "white").winner == "black"


@pytest.mark.parametrize("family", ["triangle", "torus", "projective"])
def test_the_margin_is_to_a_move_that_could_take_over(family):
    for position in ha.random_positions(board(family, 1).start(), 25):
        reading = ha.read(position, "exact")
        if not reading.margin:
            continue
        sign = 1 - 2 * position.mover
        mover = position.to_play
        levels = []
        others = sorted(
            set(reading.signals) - set(reading.candidates), key=lambda s: sign * reading.signals[s]
        )
        for held in (position.stones[mover], (*position.stones[mover], *reading.candidates)):
            wins = (position.game.setup({mover: [*held, *others[:n]]}, mover).winner for n in range(99))
            if needed := next((count for count, won in enumerate(wins) if won), 0):
                levels.append(reading.signals[others[needed - 1]])
        assert reading.margin == min(
            abs(v - reading.level) for v in levels or map(reading.signals.get, others)
        )


@pytest.mark.parametrize(
    ("line", "stone"), [("triangle:4 b1", "b1"), ("projective:3 c5", "c1"), ("torus:4 c1", "a3")]
)
def test_the_swap_hands_over_the_stone(line, stone):
    assert ha.position(f"{line} swap").stones == {"black": (), "white": (stone,)}


def test_the_machine_swaps_like_openings_alike():
    def swapped(name):
        return {site for site in ha.game(name).sites if wants_swap(ha.position(name, site))}

    assert len(swapped("torus:4")) == 16
    assert swapped("triangle:5") == {"b2", "c2", "b3", "c1", "a3", "c3"}
    assert {"a1", "d4"} <= swapped("misere:4") <= set(ha.solve(ha.position("misere:4")).winning_moves)


@pytest.mark.parametrize("size", [2, 200])
def test_a_chain_in_the_negative_game_is_the_loser_s(size):
    position = ha.game(f"misere:{size}").setup({"black": [f"a{row + 1}" for row in range(size)]}, "white")
    assert b"losing chain" in ha.picture(ha.read(position, "ideal")).to_bytes("svg")


def test_another_game_s_diagram_is_not_taken_for_hex(cli):
    Path("board.txt").write_text(cli("inspect misere:3 b2").out.partition("\n")[2])
    assert "another game" in cli("inspect board.txt").err
