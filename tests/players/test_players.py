import json
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

import hexanalog as ha

from helpers import ROOT, as_json, graph_games, hex_games, needs_ngspice, oracles, positions, switching_games

FISCHER = "birdcage:3 a5 c5 c3 a1 b4 e3 e1 d2 c1 b2 e5 d4"


def test_lehman_matches_brute_force_on_a_thousand_multigraphs():
    draw = random.Random(1964)
    seen = Counter()
    for _ in range(1000):
        nodes = ["alpha", "beta", *"abcd"][: draw.randint(3, 6)]
        links = [("alpha", draw.choice(nodes[2:])), (draw.choice(nodes[2:]), "beta")]
        links += [tuple(draw.choices(nodes, k=2)) for _ in range(draw.randint(1, 6))]
        first = draw.choice(["cut", "short"])
        winner = ha.solve(ha.game(links, first=first).start()).winner
        assert (winner == "short") == oracles.short_wins(links, first == "short"), (links, first)
        seen[first, winner] += 1
    assert min(seen.values()) > 30


@given(positions(graph_games().filter(lambda game: len(game.sites) < 9) | hex_games(3)))
def test_solve_gives_every_winning_move(position):
    assert ha.solve(position).winning_moves == oracles.winning_moves(position)


@given(positions(hex_games(6) | switching_games()))
def test_the_compiled_referee_matches_the_rules(position):
    state = position.game.winners_on(position.board[None].copy())[0]
    assert [None, *position.game.players][state] == position.winner


@pytest.mark.parametrize("first", ["cut", "short"])
def test_perfect_never_loses_a_cage_that_it_starts(first):
    for other in ("machine:random", "mcts:200"):
        result = ha.match(ha.game("birdcage:5", first=first), "perfect", other, games=6)
        assert result.share(0, starter=0) == (3, 3)


def test_solve_on_the_command_line(cli):
    openings = json.loads((ROOT / "tests/data/hex-openings.json").read_text())
    report = as_json(cli("solve hex:4 --json"))
    assert report["winner"] == "black"
    assert report["winning_moves"] == openings["hex:4"]
    assert "The machine's move, b2, loses" in cli("solve hex:4").out
    assert as_json(cli("solve hex:2 a1 b1 a2 --json"))["winning_moves"] == []
    for line in ("hex:8 --seconds 0.05", "hex:30"):
        report = as_json(cli(f"solve {line} --json"))
        assert report["winner"] == "unknown"
        assert report["winning_moves"] is None


def test_review_marks_the_moves_that_threw_a_win_away(cli):
    game = ha.position("hex:3 a1 a2 b1 b2 c2")
    expected = [
        bool(wins := oracles.winning_moves(before)) and move not in wins
        for before, move in zip(game.history(), game.moves, strict=False)
    ]
    assert [turn.losing for turn in ha.review(game, "ideal").turns] == expected
    assert any(expected)
    assert cli(f"review {FISCHER} --solver ideal --plot c.png").out.count("(loses)") == 1
    assert [turn.losing for turn in ha.review(ha.position("hex:13 a1"), "ideal").turns] == [None]


@pytest.mark.parametrize("name", ["hex:5", "birdcage:3"])
def test_more_playouts_play_better(name):
    assert ha.match(ha.game(name), "mcts:500", "mcts:10", games=40).wins[0] >= 32


def test_mcts_takes_a_win_in_one_and_blocks_one():
    position = ha.position("hex:4 d3 b4 b3 a3 b2 a1 c1 d2")
    tree = ha.player("mcts:2000", position.game)
    assert tree.choose(position, 0.5) == tree.choose(position.play("pass"), 0.5) == "a4"


def test_chance_reaches_every_move_and_every_tie_evenly():
    start = ha.position("birdcage:2")
    chances = (np.arange(20) + 0.5) / 20
    for spec, moves in (("random", start.legal_moves), ("machine:random", ("a1", "c1", "a3", "c3"))):
        player = ha.player(spec, start.game)
        singly = [player.choose(start, chance) for chance in chances]
        assert Counter(singly) == dict.fromkeys(moves, 20 // len(moves))
        at_once = player.choose_many(start.game, np.tile(start.board, (20, 1)), 0, chances)
        assert [start.game.sites[site] for site in at_once] == singly
    assert ha.player("machine:ties=last", start.game).choose(start, 0) == "c3"


def test_a_machine_with_a_flaw_follows_its_rule_for_ties_too():
    # Links side by side have the same drop, however coarsely it is read.
    start = ha.game([("alpha", "beta", 1, "left"), ("alpha", "beta", 1, "right")]).start()
    assert ha.player("machine:ties=first,bits=8", start.game).choose(start, 0) == "left"
    assert ha.player("machine:ties=last,bits=8", start.game).choose(start, 0) == "right"


@needs_ngspice
def test_the_machine_plays_alike_on_any_solver_and_as_a_perfect_build():
    games = [
        ha.match(ha.game("hex:4"), spec, "machine", games=4).played
        for spec in ("machine", "machine:ngspice", "machine:solver=exact", "machine:tolerance=0%")
    ]
    assert games[1:] == games[:1] * 3
    assert ha.match(ha.game("hex:4"), "machine:bits=2", "machine", games=4).played != games[0]
