import math
from functools import cache
from itertools import combinations, pairwise, product
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import hexanalog as ha
from hexanalog.experiments.misere_pairing import pairing_wins_misere
from hexanalog.players.minimal_wins import second_players_wins
from hexanalog.players.pairing import Pairing, holds

from helpers import ROOT, as_json, needs_ngspice, oracles


@pytest.mark.parametrize("name", ["hex:2", "hex:3", "hex:4", "hex:5", "hex:4x3"])
def test_a_pairing_wins_every_division(cli, name):
    report = as_json(cli(f"pairing {name} --json --plot pairs.svg"))
    game = ha.game(name)
    assert sorted(
        [report["first"], *report["dummies"], *(s for pair in report["pairs"] for s in pair)]
    ) == sorted(game.sites)
    for division in product(*report["pairs"]):  # Black gets one cell of each pair, and none of the dummies
        assert oracles.joins_sides(game.columns, game.rows, "black", [report["first"], *division]), division
    assert Path("pairs.svg").read_text().count(">1</text>") >= 2


@pytest.mark.parametrize("first", ["cut", "short"])
def test_the_cage_s_pairing_beats_perfect_play(first):
    game = ha.game("birdcage:4", first=first)
    found = ha.pairing(game)
    assert not holds(game, found.first, found.pairs[1:])
    for other in ("perfect", "mcts:100"):
        assert ha.match(game, "pairing", other, games=8).share(0, starter=0).value == 1


def test_none_needs_every_first_move_ruled_out(cli):
    # White's sides are the nearer, so White wins even moving second.
    assert ha.pairing(ha.game("hex:3x4")).verdict == "none"
    assert [as_json(cli(f"pairing {line} --json"))["verdict"] for line in ("hex:6 --seconds 0", "hex:9")] == [
        "unknown"
    ] * 2


def test_a_wrong_pairing_does_not_win_the_negative_game():
    assert not pairing_wins_misere(Pairing(ha.game("hex:3"), "found", "a1", (("b1", "c3"), ("c1", "a3"))))


@needs_ngspice
def test_the_verdicts(cli):
    found = {claim["name"]: claim for claim in as_json(cli("claims --quick --json"))["claims"]}
    assert {name for name, claim in found.items() if claim["verdict"] == "refuted"} == {
        "tate",
        "unbeaten-cage",
    }
    assert ha.position(found["unbeaten-cage"]["witness"]).winner == "short"
    manual = (ROOT / "docs/findings.md").read_text(encoding="utf-8")
    assert all(f"| {claim['statement']} |" in manual for claim in found.values())


def test_black_wins_tate_on_4x4_against_nash_s_conjecture():
    """A search of its own, on sets of cells."""
    cells = ha.game("hex:4").sites
    chains = {}
    for player in ("black", "white"):
        graph = oracles.hex_graph(4, 4, player)
        paths = {frozenset(path[1:-1]) for path in nx.all_simple_paths(graph, "start", "goal", cutoff=9)}
        chains[player] = [path for path in paths if not any(other < path for other in paths)]

    @cache
    def wins(own, theirs, player, other):
        if any(len(chain - own) <= 2 and not chain & theirs for chain in chains[player]):
            return True
        pairs = combinations([cell for cell in cells if cell not in own | theirs], 2)
        return any(not wins(theirs, own | set(pair), other, player) for pair in pairs)

    assert not wins(frozenset(), frozenset(["b2"]), "white", "black")
    assert ha.solve(ha.position("tate:4")).winner == "black"


@pytest.mark.parametrize("seed", range(12))
def test_short_s_pairing_must_cover_every_minimal_cut(seed):
    graph = nx.relabel_nodes(nx.gnm_random_graph(6, 4 + seed % 5, seed), {0: "alpha", 1: "beta"})
    game = ha.game(
        [("alpha", "x"), ("y", "beta"), *((str(u), str(v)) for u, v in graph.edges)], first="short"
    )
    cuts = [
        set(links)
        for size in range(len(game.sites) + 1)
        for links in combinations(range(len(game.sites)), size)
        if not game.joins_terminals(~np.isin(range(len(game.sites)), links))
    ]
    minimal = [sorted(cut) for cut in cuts if not any(cut - {link} in cuts for link in cut)]
    assert sorted(second_players_wins(game, math.inf)) == sorted(minimal)


def test_pairings_on_graphs_without_a_dual():
    complete = list(combinations(["alpha", "beta", "a", "b", "c"], 2))[1:]
    assert ha.pairing(ha.game(complete, first="short")).verdict == "found"
    apart = [("alpha", "a"), ("b", "beta")]
    assert ha.pairing(ha.game(apart, first="short")).verdict == "none"
    with pytest.raises(ha.InputError, match="no first move"):
        ha.pairing(ha.game(apart))


def test_the_budget_covers_the_check_of_a_pairing():
    doubled = [*pairwise(["alpha", *(f"n{node}" for node in range(30)), "beta"])] * 2
    assert ha.pairing(ha.game(doubled, first="short"), seconds=0.5).verdict == "unknown"
